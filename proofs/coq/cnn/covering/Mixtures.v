(* The entropy of the combinations of dense networks, in the supremum norm. *)
From Squasher Require Export cnn.covering.Refinement cnn.covering.Taylor.

Definition in_box d lo side (z : nat -> R) := forall i, (1 <= i <= d)%nat -> lo <= z i <= lo + side.

Section Mixtures.
Context (act : R -> R) (k d h L : nat).
Context (Hk : (1 <= k)%nat) (Hd : (1 <= d)%nat) (HL : (1 <= L)%nat) (Hact : smooth_to k act).

(* On any cube of side s, large or small. *)
Lemma mixture_near : exists q c, 1 <= c /\ forall A B C f,
  1 <= A -> 1 <= B -> mixtures act d h L A B C f ->
  (forall z, Rabs (f z) <= C * c) /\
  forall a s, 0 <= s -> near d q (C * (c * (s * A * B ^ (L - 1)) ^ k)) (fun u => f (zoom a s u)).
Proof.
  destruct (common_bound k act Hact) as (M & M0 & HM).
  destruct (dense_tame act k d M Hk Hact M0 HM h L (L - 1)) as (q & c & Hc & Tame); [lia|].
  assert (Size : forall W z, Rabs (dense act d h W z L 1) <= c + M + 1).
  { intros. destruct L; [lia|]. eapply Rle_trans; [apply (HM 0%nat); lia | lra]. }
  replace (S (L - 1)) with L in Tame by lia.
  exists q, (c + M + 1). split; [lra|]. intros A B C f HA HB (K & w & W & Total & HW & ->). split.
  - intros z. eapply Rle_trans; [apply sum_abs_le; intros; apply abs_mult, Size; apply Rle_refl|].
    rewrite sum_scal_r. monotone.
  - intros a s Hs. set (theta := s * A * B ^ (L - 1)).
    assert (0 <= theta) by (unfold theta; nonneg).
    apply near_weaken with (Sum j to K, Rabs (w j) * ((c + M + 1) * theta ^ k));
      [|rewrite sum_scal_r; monotone].
    apply near_sum. intros j Hj%in_seq. apply near_scal; [lra|].
    destruct (Rle_dec theta 1) as [Small | Large].
    + apply near_weaken with (c * theta ^ k); [|apply Rmult_le_compat_r; [nonneg | lra]].
      apply Tame; auto; [apply HW | rewrite width_last]; lia.
    + exists (fun _ => 0). split; [apply polynomial_const|]. intros u _. rewrite Rminus_0_r.
      eapply Rle_trans; [apply Size|]. pose proof (pow_R1_Rle theta k ltac:(lra)). nra.
Qed.

Theorem mixture_entropy : exists c, 0 <= c /\ forall lo side A B C eps,
  1 <= side -> 1 <= A -> 1 <= B -> 0 < C -> 0 < eps ->
  entropy_le (in_box d lo side) (mixtures act d h L A B C) eps
    (c * (side * A * B ^ (L - 1)) ^ d * Rpower (C / eps) (INR d / INR k)).
Proof.
  destruct mixture_near as (q & c & Hc & Near), (flat_entropy d q k Hd) as (c' & Hc' & Flat).
  exists (c' * Rpower (2 * c) (INR d / INR k)). split; [nonneg|].
  intros lo side A B C eps Hside HA HB HC Heps. set (rho := side * A * B ^ (L - 1)).
  assert (1 <= rho).
  { pose proof (pow_R1_Rle B (L - 1) HB). assert (1 <= side * A) by nra. unfold rho. nra. }
  assert (1 <= rho ^ k) by now apply pow_R1_Rle.
  assert (0 < C / eps) by now apply Rdiv_lt_0_compat.
  set (scale := C * c * rho ^ k).
  assert (0 < C * c <= scale) by (unfold scale; split; [|assert (0 < C * c)]; nra).
  set (t := rho * Rpower (2 * c * (C / eps)) (/ INR k)).
  assert (Ht : 0 < t) by (apply Rmult_lt_0_compat; [lra | apply Rpower_pos]).
  assert (Radius : scale * (2 / t ^ k) = eps).
  { pose proof (INR_ge_1 k Hk). unfold t, scale. rewrite Rpow_mult_distr, Rpower_root by nra.
    replace (INR k / INR k) with 1 by (field; lra). rewrite Rpower_1 by nra. field. lra. }
  set (back (z : nat -> R) i := (z i - lo) / side).
  apply (entropy_image (fun g z => scale * g (back z)) _ _ _ _ _ _ _ _ (Flat t Ht)).
  { unfold t. rewrite Rpow_mult_distr, Rpower_root, <- Rpower_mult_distr by nra. lra. }
  intros f [Size Local]%Near; auto.
  assert (Inverse : Rabs (/ scale) <= / scale) by (right; apply Rabs_pos_eq; nonneg).
  exists (fun u => / scale * f (zoom (fun _ => lo) side u)). repeat split.
  - intros u _. apply Rle_trans with (/ scale * scale); [|rewrite Rinv_l; lra].
    apply abs_mult; [easy|]. eapply Rle_trans; [apply Size | lra].
  - intros a s [Hs _].
    replace (s ^ k) with (/ scale * (C * (c * (side * s * A * B ^ (L - 1)) ^ k))).
    2:{ replace (side * s * A * _) with (s * rho) by (unfold rho; ring).
        unfold scale. rewrite Rpow_mult_distr. field. lra. }
    apply near_scal; [easy|].
    replace (fun u => f _) with (fun u => f (zoom (zoom (fun _ => lo) side a) (side * s) u))
      by (extensionality u; now rewrite zoom_zoom).
    apply Local. nonneg.
  - intros g Close z Hz.
    assert (Hu : in_cube d (back z)).
    { intros i Hi%Hz. unfold back. split; [nonneg | apply Rle_div_l; lra]. }
    specialize (Close _ Hu). cbv beta in Close.
    replace (zoom _ side (back z)) with z in Close
      by (extensionality i; unfold zoom, back; field; lra).
    rewrite <- Radius.
    eapply Rle_trans; [|apply (abs_mult scale), Close; right; apply Rabs_pos_eq; lra].
    right. f_equal. field. lra.
Qed.
End Mixtures.
