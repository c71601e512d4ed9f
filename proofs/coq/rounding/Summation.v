(* A sum of products of doubles, in any order: the error bound of lib/simd/matrix_product.hpp.
   Overflow is not modelled. *)
From Flocq Require Import Core Relative Plus_error.
From Squasher Require Export rounding.Doubles.

(* [summation k n exact size s]: s is computed from n products a b, by fused multiply-adds and
   additions, and no part passes through more than k roundings. [exact] is the sum of the a b and
   of any starts, and [size] the sum of their sizes. *)
Inductive summation : nat -> R -> R -> R -> R -> Prop :=
| start k x : double x -> summation k 0 x (Rabs x) x
| multiply_add k n exact size s a b :
  summation k n exact size s ->
  summation (S k) (n + 1) (a * b + exact) (Rabs (a * b) + size) (fused a b s)
| add k n exact size s n' exact' size' s' :
  summation k n exact size s -> summation k n' exact' size' s' ->
  summation (S k) (n + n') (exact + exact') (size + size') (fl (s + s')).

Definition product_error (k : nat) := INR k * (u + 0x1p-73).

Definition statement : Prop :=
  forall k n exact size s, summation k n exact size s -> INR k <= 0x1p32 ->
    Rabs (s - exact) <= product_error k * size + n * eta.

(** * Proof *)

Lemma fl_relative x : Rabs (fl x - x) <= u * Rabs x + eta / 2.
Proof.
  destruct (error_N_FLT radix2 (-1074) 53 eq_refl (fun n => negb (Z.even n)) x)
    as (e & h & He & Hh & _ & Eq).
  unfold rounded, nearest. rewrite Eq. replace (_ - x) with (e * x + h) by ring. simpl in He, Hh.
  apply abs_plus; [apply abs_mult|]; lra.
Qed.

Lemma fl_sum_relative a b : double a -> double b ->
  Rabs (fl (a + b) - (a + b)) <= u * Rabs (a + b) + 0.
Proof.
  intros Ha Hb. assert (Prec_gt_0 53) by easy.
  destruct (FLT_plus_error_N_ex radix2 (-1074) 53 (fun n => negb (Z.even n)) a b Ha Hb)
    as (e & He & Eq).
  pose proof (u_rod1pu_ro_le_u_ro radix2 53) as Unit. unfold u_ro in Unit at 3. simpl in Unit.
  unfold rounded, nearest. rewrite Eq, Rplus_0_r. replace (_ - _) with (e * (a + b)) by ring.
  apply abs_mult; lra.
Qed.

Lemma summation_facts k n exact size s :
  summation k n exact size s ->
    double s /\ 0 <= n /\ Rabs exact <= size /\ (size <= exact -> 0 <= s).
Proof.
  induction 1 as [k x Dx | k n exact size s a b _ (_ & Hn & Size & Sign)
                  | k n exact size s n' exact' size' s' _ (_ & Hn & Size & Sign) _
                    (_ & Hn' & Size' & Sign')];
    (split; [try apply rounded_double; auto with typeclass_instances|]); (split; [lra|]);
    (split; [try apply abs_plus; lra|]); intros Equal;
    try apply (rounded_nonneg nearest); split_Rabs; lra.
Qed.

Lemma one_more_rounding G y exact size tiny underflow :
  Rabs exact <= size -> Rabs (y - exact) <= (G - 1) * size + G * tiny ->
  Rabs (fl y - y) <= u * Rabs y + underflow ->
  Rabs (fl y - exact) <= ((1 + u) * G - 1) * size + (1 + u) * G * tiny + underflow.
Proof.
  intros Size Before Rounding. pose proof (Rabs_triang_inv y exact).
  eapply Rle_trans; [apply (abs_via _ _ _ _ _ Rounding Before) | lra].
Qed.

Lemma summation_error k n exact size s :
  summation k n exact size s ->
    Rabs (s - exact) <= ((1 + u) ^ k - 1) * size + (1 + u) ^ k * (n * eta / 2).
Proof.
  induction 1 as [k x _ | k n exact size s a b Hs IH
                  | k n exact size s n' exact' size' s' Hs IH Hs' IH'];
    pose proof (pow_R1_Rle (1 + u) k ltac:(lra)) as Growth; cbn [pow].
  - rewrite Rminus_eq_0, Rabs_R0. pose proof (Rabs_pos x). nra.
  - apply summation_facts in Hs as (_ & _ & Size & _). eapply Rle_trans.
    + apply (one_more_rounding ((1 + u) ^ k) _ _ (Rabs (a * b) + size) (n * eta / 2));
        [apply abs_plus; lra | | apply fl_relative].
      replace (_ - _) with (s - exact) by ring. pose proof (Rabs_pos (a * b)). nra.
    + lra.
  - apply summation_facts in Hs as (Ds & _ & Size & _), Hs' as (Ds' & _ & Size' & _).
    eapply Rle_trans.
    + apply (one_more_rounding ((1 + u) ^ k) _ _ (size + size') ((n + n') * eta / 2));
        [now apply abs_plus | | now apply fl_sum_relative].
      eapply Rle_trans; [apply (abs_add _ _ _ _ _ _ IH IH') | lra].
    + lra.
Qed.

Lemma growth_bound k : INR k <= 0x1p40 -> (1 + u) ^ k <= 1 + INR k * u * (1 + INR k * u).
Proof.
  induction k as [|k IH]; [simpl; lra|]. rewrite S_INR. intros Few. specialize (IH ltac:(lra)).
  pose proof (pos_INR k). assert (INR k * INR k <= 0x1p40 * INR k) by nra. cbn [pow]. lra.
Qed.

Lemma summation_bound k n exact size s :
  summation k n exact size s -> INR k <= 0x1p33 ->
    Rabs (s - exact) <= product_error k * size + n * eta.
Proof.
  intros Hs Few. eapply Rle_trans; [apply (summation_error _ _ _ _ _ Hs)|].
  apply summation_facts in Hs as (_ & Hn & Size & _). pose proof (Rabs_pos exact).
  pose proof (growth_bound k ltac:(lra)). pose proof (pos_INR k).
  assert (INR k * INR k <= 0x1p33 * INR k) by nra.
  apply Rplus_le_compat; [apply Rmult_le_compat_r; unfold product_error; lra|].
  assert ((1 + u) ^ k <= 2) as Two by lra. clear - Two Hn. nra.
Qed.

Theorem sum_of_products : statement.
Proof. intros k n exact size s Hs Few. apply summation_bound; [easy | lra]. Qed.

Example sum_of_products_instance a b :
  summation 1 (0 + 1) (a * b + 0) (Rabs (a * b) + Rabs 0) (fused a b 0).
Proof. apply multiply_add, start, double_0. Qed.

(* Rounding a whole multiple of eta has no error from underflow. *)
Lemma under_whole_factor a g c :
  double a -> double c -> 0 <= a * IZR g + c -> under u 1 0 (a * IZR g + c) (fused a (IZR g) c).
Proof.
  intros Ha Hc Nonneg. pose proof (rounded_nonneg nearest _ Nonneg). unfold fused.
  repeat split; try lra. assert (Prec_gt_0 53) by easy. set (x := a * IZR g + c) in *.
  destruct (Rle_or_lt (two_to (-1022)) (Rabs x)) as [Normal | Small].
  - apply (relative_error_N_FLT radix2 (-1074) 53 eq_refl (fun n => negb (Z.even n))) in Normal.
    rewrite (Rabs_pos_eq x) in Normal by easy. apply Rabs_le_between in Normal.
    unfold rounded, nearest. simpl in Normal. lra.
  - rewrite fl_exact; [lra|]. apply generic_format_FLT_FIX; [easy | |].
    + left. eapply Rlt_trans; [apply Small | now apply bpow_lt].
    + apply generic_format_FIX_FLT, FIX_format_generic in Ha as [[ma ea] Ha Ea], Hc
        as [[mc ec] Hc Ec].
      apply generic_format_FIX. exists (Float radix2 (ma * g + mc) (-1074)); [|easy].
      unfold x. rewrite Ha, Hc. unfold F2R. cbn [Fnum Fexp] in *. subst ea ec.
      rewrite plus_IZR, mult_IZR. ring.
Qed.
