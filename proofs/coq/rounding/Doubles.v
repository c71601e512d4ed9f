(* IEEE 754 doubles in Flocq, with subnormals and without overflow, and a calculus for radii. *)
From Flocq Require Import Core Relative Plus_error Mult_error.
From Squasher Require Export common.Sigma.

Definition double := generic_format radix2 (FLT_exp (-1074) 53).
Definition rounded (mode : R -> Z) := round radix2 (FLT_exp (-1074) 53) mode.
Definition nearest := ZnearestE.
Notation fl := (rounded nearest).
Notation two_to := (bpow radix2).

(* Round down, up, toward zero, or to nearest. *)
Notation rounding_mode := Valid_rnd.

Definition fused a b c := fl (a * b + c).

(* a b + c, which the processor may fuse or not. *)
Definition mul_add mode (fuses : bool) a b c :=
  if fuses then rounded mode (a * b + c) else rounded mode (rounded mode (a * b) + c).

Record ball := { mid : R; rad : R }.
Definition holds (b : ball) x := Rabs (x - mid b) <= rad b.

(* The unit roundoff, and the least positive double. *)
Notation u := 0x1p-53.
Notation eta := 0x1p-1074.

#[local] Instance precision : Prec_gt_0 53 := eq_refl.

#[export] Instance nearest_is_a_mode : rounding_mode nearest := valid_rnd_N _.

Lemma two_to_pos k : 0 < two_to k.
Proof. apply bpow_gt_0. Qed.

Lemma two_to_le j k : (j <= k)%Z -> two_to j <= two_to k.
Proof. apply bpow_le. Qed.

Lemma two_to_opp k : two_to (- k) = / two_to k.
Proof. apply bpow_opp. Qed.

Lemma rounded_double mode `{rounding_mode mode} x : double (rounded mode x).
Proof. apply generic_format_round; auto with typeclass_instances. Qed.

Lemma double_0 : double 0.
Proof. apply generic_format_0. Qed.

Lemma double_power k : (-1074 <= k)%Z -> double (two_to k).
Proof. now apply generic_format_FLT_bpow. Qed.

Lemma double_abs x : double x -> double (Rabs x).
Proof. apply generic_format_abs. Qed.

Lemma fl_exact x : double x -> fl x = x.
Proof. apply round_generic. auto with typeclass_instances. Qed.

Lemma fl_opp x : fl (- x) = - fl x.
Proof. apply round_NE_opp. Qed.

Lemma double_per_u x : double x -> double (x / u).
Proof.
  intros. replace (x / u) with (x * two_to 53) by (simpl; lra). now apply mult_bpow_pos_exact_FLT.
Qed.

Lemma underflow_error mode `{rounding_mode mode} x :
  Rabs x < two_to (-1022) -> Rabs (rounded mode x - x) <= eta.
Proof.
  intros Small. eapply Rle_trans; [apply error_le_ulp; auto with typeclass_instances|].
  rewrite ulp_FLT_small; [simpl; lra | easy |].
  eapply Rlt_trans; [apply Small | now apply bpow_lt].
Qed.

Lemma fl_error x : Rabs (fl x - x) <= u * Rabs (fl x) + eta.
Proof.
  pose proof (Rabs_pos (fl x)). destruct (Rle_or_lt (two_to (-1022)) (Rabs x)) as [Normal | Small].
  - eapply Rle_trans; [now apply relative_error_N_FLT_round|]. fold nearest fl. simpl. lra.
  - pose proof (underflow_error nearest x Small). lra.
Qed.

(* Scaling by a power of two is exact unless it underflows. *)
Lemma scaling_error x k : double x -> Rabs (fl (x * two_to k) - x * two_to k) <= eta.
Proof.
  intros Hx. destruct (Rle_or_lt (two_to (-1022)) (Rabs (x * two_to k))) as [Normal | Small];
    [|now apply underflow_error; auto with typeclass_instances].
  rewrite fl_exact, Rminus_eq_0, Rabs_R0; [lra|]. apply mult_bpow_exact_FLT; [easy|].
  assert (x <> 0).
  { intros ->. rewrite Rmult_0_l, Rabs_R0 in Normal. pose proof (two_to_pos (-1022)). lra. }
  apply (mag_ge_bpow radix2 _ (-1021)) in Normal. rewrite mag_mult_bpow in Normal by easy. lia.
Qed.

(* Rounding a non-negative number loses at most a share v of it, and eta. *)
Class Loses mode (v : R) : Prop := {
  share_range : 0 <= v <= 1;
  loss : forall x, 0 <= x -> 0 <= rounded mode x /\ (1 - v) * x - eta <= rounded mode x
}.

Lemma rounded_nonneg mode `{rounding_mode mode} x : 0 <= x -> 0 <= rounded mode x.
Proof. apply round_ge_generic; auto with typeclass_instances. apply double_0. Qed.

#[export] Instance nearest_loses : Loses nearest u.
Proof.
  split; [lra|]. intros x Hx. pose proof (rounded_nonneg nearest x Hx).
  pose proof (fl_error x) as Error. rewrite (Rabs_pos_eq (fl x)) in Error by easy.
  apply Rabs_le_between in Error. lra.
Qed.

#[export] Instance any_mode_loses mode `{rounding_mode mode} : Loses mode 0x1p-52.
Proof.
  split; [lra|]. intros x Hx. split; [now apply rounded_nonneg|].
  destruct (Rle_or_lt (two_to (-1022)) (Rabs x)) as [Normal | Small].
  - apply (relative_error_FLT radix2 (-1074) 53 eq_refl mode), Rabs_lt_between in Normal.
    rewrite Rabs_pos_eq in Normal by easy. unfold rounded. simpl in Normal. lra.
  - apply (underflow_error mode), Rabs_le_between in Small. lra.
Qed.

(* The computed y falls short of the exact x >= 0 by at most k roundings and j underflows. *)
Definition under (v k j x y : R) :=
  0 <= k /\ 0 <= j /\ 0 <= x /\ 0 <= y /\ (1 - k * v) * x - j * eta <= y.

Lemma under_exact v x : 0 <= x -> under v 0 0 x x.
Proof. unfold under. lra. Qed.

Lemma under_weaken v k j x y k' j' x' :
  under v k j x y -> 0 <= v -> k <= k' -> j <= j' -> 0 <= x' <= x -> under v k' j' x' y.
Proof.
  intros (? & ? & ? & ? & Short) ? ? ? ?. repeat split; try lra.
  assert (k * v <= k' * v) by nra. destruct (Rle_dec (k' * v) 1); nra.
Qed.

Lemma under_bound v k j x y K J :
  under v k j x y -> 0 <= v -> k <= K -> j <= J ->
    0 <= x /\ 0 <= y /\ (1 - K * v) * x - J * eta <= y.
Proof.
  intros H ? ? ?. apply (under_weaken v k j x y K J x); auto. split; [apply H | lra].
Qed.

Lemma under_accumulate v k j x y k' j' x' y' :
  under v k j x y -> under v k' j' x' y' -> 0 <= v -> k' <= k ->
    under v k (j + j') (x + x') (y + y').
Proof.
  intros H H' Hv Hk. pose proof (under_bound _ _ _ _ _ k j' H' Hv Hk (Rle_refl _)).
  unfold under in *. lra.
Qed.

Lemma under_plus v k j x y k' j' x' y' :
  under v k j x y -> under v k' j' x' y' -> 0 <= v -> under v (k + k') (j + j') (x + x') (y + y').
Proof.
  intros H H' Hv. apply under_accumulate with k'; auto; [apply (under_weaken _ _ _ _ _ _ _ _ H)|];
    unfold under in *; lra.
Qed.

Lemma under_round mode v `{Loses mode v} k j x y :
  under v k j x y -> under v (k + 1) (j + 1) x (rounded mode y).
Proof.
  intros (? & ? & ? & Hy & Short). destruct H as [Hv Loss]. destruct (Loss y Hy).
  repeat split; try lra. assert (0 <= k * v * v * x) by (repeat apply Rmult_le_pos; lra).
  apply (Rmult_le_compat_l (1 - v)) in Short; [|lra]. assert (0 <= j * v) by nra. lra.
Qed.

Lemma under_mul_add mode v `{Loses mode v} fuses a b c k j x k' j' x' :
  under v k j x c -> under v k' j' x' (a * b) -> k' + 1 <= k ->
  under v (k + 1) (j + j' + 2) (x + x') (mul_add mode fuses a b c).
Proof.
  intros Hc Hab Hk. pose proof share_range as Hv. unfold mul_add. rewrite !(Rplus_comm _ c).
  destruct fuses; [|apply (under_round mode v) in Hab];
    (eapply under_weaken; [apply under_round, (under_accumulate _ _ _ _ _ _ _ _ _ Hc Hab) | ..]);
    unfold under in *; easy || lra.
Qed.

Lemma under_times v B c k j x y : under v k j x y -> 0 <= c <= B ->
  under v k (B * j) (x * c) (y * c).
Proof.
  intros (? & ? & ? & ? & Short) Hc. apply (Rmult_le_compat_r c) in Short; [|lra].
  assert (j * c <= j * B) by nra. repeat split; nra.
Qed.

Lemma under_times_l v B c k j x y :
  under v k j x y -> 0 <= c <= B -> under v k (B * j) (c * x) (c * y).
Proof. rewrite !(Rmult_comm c). apply under_times. Qed.

(* Without underflows, any two factors may be multiplied. *)
Lemma under_mult v k x y k' x' y' :
  under v k 0 x y -> under v k' 0 x' y' -> 0 <= v -> under v (k + k') 0 (x * x') (y * y').
Proof.
  intros (? & _ & ? & ? & Short) (? & _ & ? & ? & Short') Hv.
  assert (0 <= x * x' /\ 0 <= y * y' /\ 0 <= k * v /\ 0 <= k' * v) as (Hx & Hy & Ha & Hb)
    by (repeat split; now apply Rmult_le_pos).
  repeat split; try lra. destruct (Rle_dec (k * v + k' * v) 1) as [Few | Many].
  - apply Rle_trans with ((1 - k * v) * x * ((1 - k' * v) * x')).
    + pose proof (Rmult_le_pos _ _ (Rmult_le_pos _ _ Ha Hb) Hx). lra.
    + apply Rmult_le_compat; try apply Rmult_le_pos; lra.
  - clear - Hx Hy Many. nra.
Qed.

(* Underflows are negligible beside a number that is not tiny. *)
Lemma under_absorb v k j x y : under v k j x y -> j * eta <= v * x -> under v (k + 1) 0 x y.
Proof. unfold under. lra. Qed.

(* A sum of doubles is exact where it underflows. *)
Lemma under_sum_of_doubles k x a b :
  double a -> double b -> under u k 0 x (a + b) -> under u (k + 1) 0 x (fl (a + b)).
Proof.
  intros Ha Hb (? & _ & ? & Hsum & Short).
  destruct (FLT_plus_error_N_ex radix2 (-1074) 53 (fun n => negb (Z.even n)) a b Ha Hb)
    as (e & He & Eq).
  apply (fun H => Rle_trans _ _ _ H (u_rod1pu_ro_le_u_ro radix2 53)), Rabs_le_between in He.
  unfold u_ro in He. simpl in He. unfold rounded, nearest. rewrite Eq.
  assert ((1 - u) * (a + b) <= (a + b) * (1 + e)) by nra. assert (0 <= k * x) by nra.
  repeat split; lra.
Qed.

Lemma under_mul_add_anew mode v `{Loses mode v} fuses a b c k j x k' j' x' :
  under v k j x c -> under v k' j' x' (a * b) ->
  under v (k + k' + 1 + 1) (j + j' + 2) (x + x') (mul_add mode fuses a b c).
Proof.
  intros Hc Hab. pose proof share_range.
  apply under_mul_add with k'; auto; [apply (under_weaken _ _ _ _ _ _ _ _ Hc)|];
    unfold under in *; lra.
Qed.

(* Counts the roundings of an expression. One factor of each product is exact and at most 4. *)
Ltac count_roundings :=
  first
  [ eassumption
  | lazymatch goal with
    | |- under _ _ _ _ (fused _ _ _) => unfold fused at 1; count_roundings
    | |- under _ _ _ _ (rounded _ _) => eapply under_round; [typeclasses eauto | count_roundings]
    | |- under _ _ _ _ (mul_add _ _ _ _ _) =>
      eapply under_mul_add_anew; [typeclasses eauto | count_roundings ..]
    | |- under _ _ _ _ (_ + _) => eapply under_plus; [count_roundings .. | lra]
    end
  | eapply (under_times _ 4); [|lra]; count_roundings
  | eapply (under_times_l _ 4); [|lra]; count_roundings
  | apply under_exact; first [lra | apply Rmult_le_pos; lra] ].

(* Shows [under v k j x y] for given k, j and x. *)
Ltac by_counting := eapply under_weaken; [count_roundings | lra ..].

(* The radius of a product. *)
Lemma product_spread a b x y :
  holds a x -> holds b y ->
  Rabs (x * y - mid a * mid b) <= rad a * (Rabs (mid b) + rad b) + Rabs (mid a) * rad b.
Proof.
  intros Hx Hy.
  replace (_ - _) with ((x - mid a) * (mid b + (y - mid b)) + mid a * (y - mid b)) by ring.
  apply abs_plus; apply abs_mult; auto using abs_plus, Rle_refl.
Qed.

Lemma holds_nonneg b x : holds b x -> 0 <= rad b.
Proof. apply Rle_trans, Rabs_pos. Qed.

Lemma abs_via x y z a b : Rabs (x - y) <= a -> Rabs (y - z) <= b -> Rabs (x - z) <= a + b.
Proof. intros. replace (x - z) with (x - y + (y - z)) by ring. now apply abs_plus. Qed.

Lemma abs_add x y x' y' a b :
  Rabs (x - y) <= a -> Rabs (x' - y') <= b -> Rabs (x + x' - (y + y')) <= a + b.
Proof. intros. replace (_ - _) with (x - y + (x' - y')) by ring. now apply abs_plus. Qed.

Lemma abs_scale x y c a : 0 <= c -> Rabs (x - y) <= a -> Rabs (x * c - y * c) <= a * c.
Proof.
  intros. rewrite <- Rmult_minus_distr_r. apply abs_mult; [easy | rewrite Rabs_pos_eq; lra].
Qed.

Lemma after_rounding x y a : Rabs (x - y) <= a -> Rabs (x - fl y) <= a + (u * Rabs (fl y) + eta).
Proof. intros H. apply (abs_via _ _ _ _ _ H). rewrite Rabs_minus_sym. apply fl_error. Qed.
