(* How far the sigmoid, its slope and a reciprocal move over a ball. *)
From Squasher Require Export rounding.Doubles.

Definition sigma' x := sigma x * (1 - sigma x).

Lemma sigma'_range x : 0 < sigma' x <= / 4.
Proof.
  pose proof (sigma_range x). pose proof (pow2_ge_0 (sigma x - / 2)). unfold sigma'. split; nra.
Qed.

Lemma exp_below_parabola r : 0 <= r <= 1 -> exp r - 1 <= r * r + r.
Proof.
  intros [[Hr | <-] Hr1]; [|rewrite exp_0; lra].
  pose (cubic t := 1 - t + t ^ 2 / 2 - t ^ 3 / 6).
  destruct (MVT_cor2 (fun t => exp t * cubic t) (fun t => - (exp t * t ^ 3) / 6) 0 r Hr)
    as (t & Mean & Ht).
  { intros. apply is_derive_Reals. unfold cubic. auto_derive; [easy | field]. }
  assert (Falls : exp r * cubic r <= 1).
  { assert (0 <= exp t * t ^ 3 * r).
    { pose proof (exp_pos t). pose proof (pow_le t 3).
      apply Rmult_le_pos; [apply Rmult_le_pos|]; lra. }
    rewrite exp_0 in Mean. unfold cubic in *. lra. }
  assert (Inverse : 1 <= (1 + r + r * r) * cubic r).
  { assert (0 <= r * r * (1 - r) * (3 - r + r * r)) by (repeat apply Rmult_le_pos; nra).
    unfold cubic. lra. }
  assert (0 < cubic r) by (clear - Inverse Hr; nra). nra.
Qed.

Lemma sigma_drift m x r :
  Rabs (x - m) <= r -> r <= 1 -> Rabs (sigma x - sigma m) <= sigma' m * (r * r + r).
Proof.
  intros Near%Rabs_le_between Hr. set (E := exp (x - m)). assert (HE : 0 < E) by apply exp_pos.
  pose proof (exp_below_parabola r ltac:(lra)). pose proof (sigma_range m) as Range.
  assert (Up : E <= exp r) by (apply exp_le; lra).
  assert (Down : 1 <= exp r * E) by (unfold E; rewrite <- exp_plus, <- exp_0; apply exp_le; lra).
  assert (Er : 1 <= exp r) by (rewrite <- exp_0; apply exp_le; lra).
  set (mix := 1 - sigma m + sigma m * E). assert (Mix : 0 < mix) by (unfold mix; nra).
  replace (sigma x - sigma m) with (sigma' m * ((E - 1) / mix)).
  - pose proof (sigma'_range m). apply abs_mult; [apply Rabs_le; lra|].
    apply Rle_trans with (exp r - 1); [|easy]. rewrite Rabs_div, (Rabs_pos_eq mix) by lra.
    apply Rle_div_l; [easy|]. destruct (Rle_dec 1 E).
    + assert (1 <= mix) by (unfold mix; nra). apply Rabs_le. nra.
    + assert (E <= mix) by (unfold mix; nra). apply Rabs_le. nra.
  - unfold mix, sigma', sigma, E. replace (- m) with (- x + (x - m)) by ring. rewrite exp_plus.
    pose proof (exp_pos (- x)). fold E. field. repeat split; nra.
Qed.

Lemma slope_difference m x : Rabs (sigma' x - sigma' m) <= Rabs (sigma x - sigma m).
Proof.
  replace (sigma' x - _) with ((sigma x - sigma m) * (1 - sigma x - sigma m))
    by (unfold sigma'; ring).
  pose proof (sigma_range x). pose proof (sigma_range m).
  rewrite <- Rmult_1_r. apply abs_mult; [lra | apply Rabs_le; lra].
Qed.

Lemma sigma_tails t m x :
  (t <= m /\ t <= x) \/ (m <= - t /\ x <= - t) -> Rabs (sigma x - sigma m) <= / exp t.
Proof.
  pose proof (sigma_range x). pose proof (sigma_range m).
  assert (/ (1 + exp t) <= / exp t) by (apply Rinv_le_contravar; [apply exp_pos | lra]).
  intros [[?%sigma_high ?%sigma_high] | [?%sigma_low ?%sigma_low]]; apply Rabs_le; lra.
Qed.

(* If r <= share |m|, then 1/x is within r / (m^2 (1 - share)) of 1/m. *)
Lemma reciprocal_drift m x r share :
  Rabs (x - m) <= r -> m <> 0 -> r <= share * Rabs m -> share < 1 ->
  x <> 0 /\ Rabs (/ x - / m) <= r * Rabs (/ m) * Rabs (/ m) / (1 - share).
Proof.
  intros Near Hm Narrow Share. pose proof (Rabs_pos_lt m Hm) as Size.
  assert (Far : (1 - share) * Rabs m <= Rabs x) by (clear - Near Narrow; split_Rabs; lra).
  assert (Positive : 0 < (1 - share) * Rabs m) by nra.
  assert (Hx : x <> 0) by (intros ->; rewrite Rabs_R0 in Far; lra). split; [easy|].
  replace (/ x - / m) with ((m - x) * / m * / x) by now field.
  unfold Rdiv. rewrite (Rmult_assoc (r * _)).
  apply abs_mult; [apply abs_mult; [now rewrite Rabs_minus_sym | lra]|].
  rewrite !Rabs_inv, <- Rinv_mult. apply Rinv_le_contravar; lra.
Qed.

(* A result c with a small relative error nearly bounds the true T. *)
Lemma relative_error_bounds e c T :
  0 <= e <= 8 * u -> 0 <= T -> Rabs (c - T) <= e * T -> 0 <= c <= 2 * T /\ T <= (1 + 9 * u) * c.
Proof. intros He HT H%Rabs_le_between. assert (e * T <= 8 * u * T) by nra. lra. Qed.
