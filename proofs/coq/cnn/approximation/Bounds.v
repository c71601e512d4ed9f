(* From (A1)-(A3) to the constants c19, c20 and c21. *)
From Squasher Require Export cnn.approximation.Construction.

Lemma cubes_grow d k l : (k <= l)%nat -> 1 <= cubes d k <= cubes d l.
Proof.
  intros H%(Rle_pow 2); [|lra]. assert (0 <= 2 ^ k) by nonneg. unfold cubes.
  split; [apply pow_R1_Rle; lra | monotone].
Qed.

Lemma geometric_sum x l : 1 < x -> 0 <= Sum k to l, (/ x) ^ k <= / (x - 1).
Proof.
  intros Hx. split; [nonneg|].
  replace (Sum k to l, (/ x) ^ k) with (/ (x - 1) - (/ x) ^ l * / (x - 1)).
  - assert (0 <= (/ x) ^ l * / (x - 1)) by nonneg. lra.
  - induction l as [|l IH]; [simpl; ring|]. rewrite sum_last, <- IH. simpl. field. lra.
Qed.

Lemma geometric_cubes d x c l : 1 < x -> 0 <= c ->
  Sum k to l, c * (/ x) ^ k * cubes d k <= c / (x - 1) * cubes d l.
Proof.
  intros Hx Hc. apply Rle_trans with (Sum k to l, c * (/ x) ^ k * cubes d l).
  - apply sum_le. intros k Hk%in_seq. monotone. apply cubes_grow. lia.
  - rewrite sum_scal_r, sum_scal. destruct (cubes_grow d l l (le_n l)), (geometric_sum x l Hx).
    unfold Rdiv. monotone.
Qed.

Lemma term_count_bound d l : (1 <= term_count d l <= 1 + l * (2 ^ l + 1) ^ d)%nat.
Proof.
  induction l as [|l IH]; [simpl; lia|]. cbn [term_count].
  assert ((2 ^ l + 1) ^ d <= (2 ^ S l + 1) ^ d)%nat by (apply Nat.pow_le_mono_l; simpl; lia). nia.
Qed.

Section Bounds.
Context (d : nat) (p C F0 : R) (f : (nat -> R) -> R) (Hf : patch_function d p C F0 f) (l : nat).
Notation Lambda := (Lambda d p C).
Let H0 := F0_nonneg _ _ _ _ _ Hf.
Let HLambda := Lambda_nonneg _ _ _ _ _ Hf.
Let Hdecay := decay_range p (proj1 (p_range _ _ _ _ _ Hf)).
Let Hcubes := proj1 (cubes_grow d l l (le_n l)).

Lemma power_above_one x : 1 < x -> 1 < Rpower x p.
Proof. intros. destruct Hf. rewrite <- (Rpower_O x) by lra. apply Rpower_lt; lra. Qed.

Let Two := power_above_one 2 ltac:(lra).

Lemma W_bound_le : W_bound d p C F0 l <= (F0 + Lambda / (Rpower 2 p - 1)) * cubes d l.
Proof.
  pose proof (geometric_cubes d _ _ l Two HLambda). unfold W_bound, level_size, decay. nra.
Qed.

Lemma V_bound_le : 0 <= V_bound d p C F0 l <= c21 d p C F0 * cubes d l.
Proof.
  split; [unfold V_bound, cubes; nonneg|].
  pose proof (geometric_cubes d _ (Lambda ^ 2) l (power_above_one 4 ltac:(lra)) ltac:(nonneg)).
  unfold V_bound, c21. rewrite (sum_ext _ _ (fun k => Lambda ^ 2 * (/ Rpower 4 p) ^ k * cubes d k)).
  - pose proof (pow2_ge_0 F0). nra.
  - intros k _. replace 4 with (2 * 2) by lra. unfold level_size, decay.
    rewrite <- Rpower_mult_distr, Rinv_mult, (Rpow_mult_distr (/ _)) by lra. ring.
Qed.

Lemma S_bound_le : 0 <= S_bound p l <= INR l.
Proof.
  unfold S_bound. split; [nonneg|]. rewrite <- (Rmult_1_r (INR l)), <- sum_count.
  apply sum_le. intros k _. rewrite <- (pow1 k). monotone.
Qed.

(* (35) and (39) *)
Lemma height_le eta : 0 <= eta ->
  height_bound d p C F0 l eta <= c20 d p C F0 * (1 + cubes d l ^ 2 * eta).
Proof.
  intros Heta. pose proof W_bound_le. destruct (geometric_sum _ l Two).
  assert (Hd : 1 <= 2 ^ d) by (apply pow_R1_Rle; lra).
  assert (0 <= Lambda / (Rpower 2 p - 1)) by nonneg.
  assert (Large : F0 + Lambda / (Rpower 2 p - 1) <= c20 d p C F0) by (unfold c20; nra).
  assert (cubes d l <= cubes d l ^ 2) by nra.
  apply Rle_trans with
    (F0 + 2 ^ d * (Lambda * / (Rpower 2 p - 1)) + eta * (c20 d p C F0 * cubes d l ^ 2));
    [|unfold c20; lra].
  unfold height_bound, level_size, decay. rewrite sum_scal. monotone.
  apply Rle_trans with ((F0 + Lambda / (Rpower 2 p - 1)) * cubes d l); [lra | monotone].
Qed.

(* (34) and (38), for a law with at most N times the load *)
Lemma E_bound_le eta N J delta c18 :
  0 <= eta <= 1 -> 0 <= N -> 0 < J -> 0 < delta -> / J <= 4 * delta -> mesh l <= c18 * delta ->
  (1 <= l)%nat ->
  E_bound d p C F0 l eta (N * (INR d * S_bound p l / J))
  <= c19 d p C F0 c18
     * (INR l ^ 2 * N * delta + Rpower delta (2 * p) + INR l * cubes d l ^ 2 * eta).
Proof.
  intros Heta HN HJ Hdelta Fine Coarse Hl%INR_ge_1.
  destruct S_bound_le, (mesh_facts l) as (? & _ & ?).
  unfold E_bound, c19. set (c1 := Lambda ^ 2 * _). set (c2 := _ / (1 - decay p) ^ 2).
  set (c3 := (F0 + _) ^ 2). set (c := Rmax c1 (Rmax c2 c3)).
  assert (c1 <= c /\ c2 <= c /\ c3 <= c) as (? & ? & ?).
  { unfold c, Rmax. destruct (Rle_dec c2 c3), Rle_dec; lra. }
  assert (Step : level_size d p C (S l) ^ 2 <= c * Rpower delta (2 * p)).
  { apply Rle_trans with (c1 * Rpower delta (2 * p)); [|monotone]. unfold c1, level_size.
    rewrite Rpow_mult_distr, Rmult_assoc, <- mesh_power, Rpower_mult_distr by nra. monotone.
    rewrite <- Rpower_pow, Rpower_mult, (Rmult_comm p) by apply Rpower_pos.
    destruct Hf. apply Rle_Rpower_l; simpl INR; lra. }
  set (y := 2 ^ d * Lambda / (1 - decay p) * sqrt _).
  assert (Border : y ^ 2 <= c * (INR l ^ 2 * N * delta)).
  { apply Rle_trans with (c2 * (INR l ^ 2 * N * delta)); [|monotone].
    unfold y. rewrite Rpow_mult_distr, pow2_sqrt by nonneg.
    assert (S_bound p l <= INR l ^ 2) by nra.
    apply Rle_trans with
      ((2 ^ d * Lambda / (1 - decay p)) ^ 2 * (N * (INR d * INR l ^ 2 * (4 * delta))));
      [unfold Rdiv; monotone | right].
    unfold c2. rewrite pow_add. replace (4 ^ d) with (2 ^ d * 2 ^ d)
      by (rewrite <- Rpow_mult_distr; f_equal; lra).
    field. lra. }
  assert (Leak : (eta * W_bound d p C F0 l) ^ 2 <= c * (INR l * cubes d l ^ 2 * eta)).
  { pose proof W_bound_le. pose proof (W_nonneg d l p C F0 f Hf).
    apply Rle_trans with ((eta * ((F0 + Lambda / (Rpower 2 p - 1)) * cubes d l)) ^ 2); [monotone|].
    apply Rle_trans with (c3 * (eta * cubes d l ^ 2 * eta)); [right; unfold c3; ring|].
    assert (0 <= c3) by apply pow2_ge_0. monotone. }
  assert (Three : forall u v w, (u + v + w) ^ 2 <= 3 * (u ^ 2 + v ^ 2 + w ^ 2)).
  { clear. intros. generalize (pow2_ge_0 (u - v)) (pow2_ge_0 (v - w)) (pow2_ge_0 (u - w)). lra. }
  eapply Rle_trans; [apply Three | clear - Step Border Leak; lra].
Qed.
End Bounds.
