(* One entry of a large matrix product of Balls: BlockedProduct in blocked_product-inl.hpp.

   The midpoint is a product of doubles. Its error, in units of the roundoff, is bounded by one or
   two products P Q without signs. Overflow is not modelled, as in Ball.v. *)
From Squasher Require Import rounding.Summation rounding.Ball rounding.Constants.

Section Entry.
(* The terms j = 1, ..., n are a j times b j, with true values x j and y j. *)
Variables (n : nat) (a b : nat -> ball) (x y : nat -> R).

(* s is the sum of the p j q j, with at most k roundings on each. *)
Definition computed k (p q : nat -> R) s :=
  summation k (INR n) (Sum j to n, p j * q j) (Sum j to n, Rabs (p j * q j)) s.

Definition norm_of squares := fl (sqrt (fl (squares + least_radius))).

(* The two ways to bound P Q. *)
Inductive product_bound (p q : nat -> R) : R -> Prop :=
| term_by_term k s : INR k <= 0x1p32 + 64 -> computed k p q s -> product_bound p q s
| by_norms k s t :
  INR k <= 0x1p32 + 64 -> computed k p p s -> computed k q q t ->
  product_bound p q (fl (norm_of t * norm_of s)).

(* A left radius below two roundoffs counts as rounding. *)
Definition wide_radius j :=
  if Rlt_dec (fl (per_roundoff (rad (a j)) / 2)) (Rabs (mid (a j))) then 0 else rad (a j).

Definition right_entry (factor : R) j :=
  fused (Rabs (mid (b j))) factor (fl (per_roundoff (rad (b j)))).

Record hypotheses (k : nat) (g : Z) (m e : R) : Prop := {
  few_terms : INR n <= 0x1p32 /\ INR k <= 0x1p32;
  factors : forall j, of_doubles (a j) /\ of_doubles (b j) /\ holds (a j) (x j) /\
    holds (b j) (y j);
  midpoint : computed k (fun j => mid (a j)) (fun j => mid (b j)) m;
  g_large : per_roundoff (product_error k) + 2 <= IZR g;
  errors : exists e0, product_bound (fun j => Rabs (mid (a j))) (right_entry (IZR g)) e0 /\
    ((forall j, wide_radius j = 0) /\ e = e0 \/
     exists e1, product_bound wide_radius (right_entry (per_roundoff 1)) e1 /\ e = fl (e0 + e1))
}.

Definition statement : Prop :=
  forall k g m e start z, hypotheses k g m e -> holds start z ->
    let s := plus_term {| total := m; error := e |} start in
    holds {| mid := total s;
             rad := fused (error s) (unit_roundoff * (1 + blocked_inflation)) least_radius |}
          (Sum j to n, x j * y j + z).

(** * Proof *)

(* What all the roundings of a bound can lose. *)
Notation lost := 0x1.1p-21.

Lemma computed_nonneg k p q s :
  INR n <= 0x1p32 -> INR k <= 0x1p32 + 64 -> computed k p q s -> (forall j, 0 <= p j * q j) ->
  0 <= s /\ 0 <= dot (seq 1 n) p q <= (1 + 0x1.01p-21) * s + 0x1p33 * eta.
Proof.
  unfold computed. intros Hn Hk Hs Nonneg.
  rewrite (sum_ext _ (fun j => Rabs _) (fun j => p j * q j)) in Hs
    by (intros; now apply Rabs_pos_eq).
  pose proof (sum_nonneg (seq 1 n) _ (fun j _ => Nonneg j)) as Total. fold (dot (seq 1 n) p q) in *.
  pose proof (summation_bound _ _ _ _ _ Hs ltac:(lra)) as Error%Rabs_le_between.
  apply summation_facts in Hs as (_ & _ & _ & Sign).
  apply (Rmult_le_compat_r _ _ _ Total) in Hk. unfold product_error in Error. lra.
Qed.

Lemma norm_bound k p s :
  INR n <= 0x1p32 -> INR k <= 0x1p32 + 64 -> computed k p p s ->
  0 <= norm_of s /\ dot (seq 1 n) p p <= (1 + 0x1.02p-21) * norm_of s ^ 2.
Proof.
  intros Hn Hk Hs. apply computed_nonneg in Hs; auto; [|intros; nra]. unfold norm_of.
  unfold_constants.
  destruct (loss (mode := nearest) (v := u) (s + 0x1p-1000)) as [Hsquares Squares]; [lra|].
  set (t := fl (s + _)) in *. destruct (loss (mode := nearest) (v := u) _ (sqrt_pos t)) as [? Root].
  assert (0x1p-501 <= sqrt t)
    by (rewrite <- (sqrt_square 0x1p-501) by lra; apply sqrt_le_1_alt; lra).
  pose proof (pow_incr ((1 - 2 * u) * sqrt t) (fl (sqrt t)) 2 ltac:(lra)) as Square.
  rewrite Rpow_mult_distr, pow2_sqrt in Square by easy. lra.
Qed.

Lemma product_bound_holds p q e :
  INR n <= 0x1p32 -> product_bound p q e -> (forall j, 0 <= p j * q j) ->
  0 <= e /\ dot (seq 1 n) p q <= (1 + lost) * e + 0x1p33 * eta.
Proof.
  intros Hn [k s Hk Hs | k s t Hk Hs Ht] Nonneg; [apply computed_nonneg in Hs; auto; lra|].
  apply norm_bound in Hs as [Hs Rows], Ht as [Ht Columns]; auto.
  pose proof (Rmult_le_pos _ _ Ht Hs) as Norms.
  destruct (loss (mode := nearest) (v := u) _ Norms).
  enough (dot (seq 1 n) p q <= (1 + 0x1.02p-21) * (norm_of t * norm_of s)) by lra.
  apply Rsqr_incr_0_var; [|lra]. rewrite !Rsqr_pow2. eapply Rle_trans; [apply cauchy_sq|].
  eapply Rle_trans; [apply Rmult_le_compat; eauto using dot_nonneg | lra].
Qed.

Lemma right_entry_under g j :
  of_doubles (b j) -> 0 <= rad (b j) -> 0 <= IZR g ->
  under u 1 0 (Rabs (mid (b j)) * IZR g + rad (b j) / u) (right_entry (IZR g) j).
Proof.
  intros [Dm Dr] Hr Hg. unfold right_entry. rewrite per_u, fl_exact by now apply double_per_u.
  pose proof (Rmult_le_pos _ _ (Rabs_pos (mid (b j))) Hg).
  apply under_whole_factor; auto using double_abs, double_per_u. lra.
Qed.

Lemma one_term k g m e j :
  hypotheses k g m e ->
  let first := Rabs (mid (a j)) * right_entry (IZR g) j in
  let second := wide_radius j * right_entry (per_roundoff 1) j in
  0 <= first /\ 0 <= second /\
  Rabs (x j * y j - mid (a j) * mid (b j)) + product_error k * Rabs (mid (a j) * mid (b j))
  <= (1 + 4 * u) * u * (first + second).
Proof.
  intros [_ Factors _ Hg _]. destruct (Factors j) as ([_ Dr] & Db & Hx & Hy). rewrite per_u in Hg.
  replace (per_roundoff 1) with (IZR 9007199254740992) by (rewrite per_u; lra).
  pose proof (holds_nonneg _ _ Hx) as Ra. pose proof (holds_nonneg _ _ Hy) as Rb.
  pose proof (Rabs_pos (mid (a j))) as Ma. pose proof (Rabs_pos (mid (b j))) as Mb.
  assert (Hk : 0 <= product_error k) by (pose proof (pos_INR k); unfold product_error; lra).
  assert (Wide : 0 <= wide_radius j /\ rad (a j) <= wide_radius j + 2 * u * Rabs (mid (a j))).
  { unfold wide_radius. rewrite per_u.
    replace (rad (a j) / u / 2) with (rad (a j) * two_to 52) by (simpl; lra).
    rewrite fl_exact by now apply Mult_error.mult_bpow_pos_exact_FLT. simpl. destruct Rlt_dec; lra.
    }
  destruct Wide as [Hwide Wide].
  destruct (right_entry_under g j Db Rb ltac:(lra)) as (_ & _ & _ & Hq & First).
  destruct (right_entry_under 9007199254740992 j Db Rb ltac:(lra)) as (_ & _ & _ & Hq' & Second).
  split; [|split]; [now apply Rmult_le_pos ..|].
  pose proof (product_spread _ _ _ _ Hx Hy). rewrite Rabs_mult.
  apply (Rmult_le_compat_l _ _ _ Ma) in First. apply (Rmult_le_compat_l _ _ _ Hwide) in Second.
  apply (Rmult_le_compat_r (Rabs (mid (b j)) + rad (b j))) in Wide; [|lra].
  pose proof (Rmult_le_pos _ _ Ma Mb) as Mab. apply (Rmult_le_compat_l _ _ _ Mab) in Hg.
  pose proof (Rmult_le_pos _ _ Mab Hk). pose proof (Rmult_le_pos _ _ Ma Rb).
  pose proof (Rmult_le_pos _ _ Hwide Rb). pose proof (Rmult_le_pos _ _ Hwide Mb). lra.
Qed.

Lemma products_error k g m e :
  hypotheses k g m e ->
    0 <= e /\ Rabs (Sum j to n, x j * y j - m) <= (1 + 1.1 * lost) * u * e + 0x1p33 * eta.
Proof.
  intros H. pose proof (fun j => one_term k g m e j H) as Term. cbv zeta in Term.
  destruct H as [[Hn Hk] _ Midpoint%sum_of_products _ (e0 & First & Second)].
  specialize (Midpoint Hk).
  apply product_bound_holds in First; [|easy | apply Term].
  set (P := dot _ _ _) in First.
  set (P' := dot (seq 1 n) wide_radius (right_entry (per_roundoff 1))).
  assert (Both : 0 <= e /\ P + P' <= (1 + 1.05 * lost) * e + 0x1p35 * eta).
  { destruct Second as [[Tight ->] | (e1 & Second & ->)].
    - replace P' with 0; [lra|]. symmetry. apply sum_zero. intros. rewrite Tight. ring.
    - apply product_bound_holds in Second; [|easy | apply Term]. fold P' in Second.
      destruct (loss (mode := nearest) (v := u) (e0 + e1)); lra. }
  pose proof (sum_le (seq 1 n) _ _ (fun j _ => proj2 (proj2 (Term j)))) as Terms.
  rewrite sum_plus, !sum_scal, sum_plus in Terms.
  unfold P, P', dot in Both.
  pose proof (sum_abs (seq 1 n) (fun j => x j * y j - mid (a j) * mid (b j))) as Spread.
  rewrite sum_minus in Spread. rewrite Rabs_minus_sym in Midpoint. split; [easy|].
  eapply Rle_trans; [apply (abs_via _ _ _ _ _ Spread Midpoint) | lra].
Qed.

Theorem blocked_product : statement.
Proof.
  intros k g m e start z [He Error]%products_error Hz s. pose proof (holds_nonneg _ _ Hz).
  pose proof (Rabs_pos (total s)).
  assert (Short : under u 2 2 (e + rad start / u + Rabs (total s)) (error s)).
  { cbn [s plus_term total error] in *. rewrite per_u. by_counting. }
  destruct Short as (_ & _ & _ & ? & ?). unfold holds, fused. cbn [mid rad]. unfold_constants.
  eapply Rle_trans; [apply (after_rounding _ _ _ (abs_add _ _ _ _ _ _ Error Hz))|].
  change (fl (m + mid start)) with (total s). eapply Rle_trans; [|apply (loss (v := u))]; lra.
Qed.
End Entry.

(* One term: exactly 1 times 1 +- 1. *)
Example blocked_product_instance :
  let a _ := {| mid := 1; rad := 0 |} in let b _ := {| mid := 1; rad := 1 |} in
  hypotheses 1 a b (fun _ => 1) (fun _ => 2) 1 4 (fused 1 1 0)
    (fused (Rabs 1) (right_entry b 4 1) 0).
Proof.
  intros a b. assert (double 1) by now apply (double_power 0). pose proof double_0.
  assert (One : forall p q, computed 1 1 p q (fused (p 1%nat) (q 1%nat) 0)).
  { intros. unfold computed. cbn [sum seq INR]. rewrite <- (Rplus_0_l 1).
    rewrite <- Rabs_R0 at 3. now apply multiply_add, start. }
  split.
  - simpl. lra.
  - intros j. repeat split; auto; apply Rabs_le; simpl; lra.
  - apply (One (fun _ => 1) (fun _ => 1)).
  - rewrite per_u. unfold product_error. simpl. lra.
  - eexists. split; [apply term_by_term with 1%nat; [simpl; lra | apply One]|].
    left. split; [|easy]. intros j. unfold wide_radius. now destruct Rlt_dec.
Qed.
