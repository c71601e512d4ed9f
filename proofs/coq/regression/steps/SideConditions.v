(* The schedule in terms of W, and from which n the side conditions hold. *)
From Squasher Require Export regression.steps.Centre.

Lemma k_n_value s n : INR (k_n s n) = INR n ^ (5 * W s + 2).
Proof. unfold k_n, W. rewrite pow_INR. f_equal. ring. Qed.

Lemma lambda_n_value s n : lambda_n s n = / INR n ^ (8 * W s + 16 * L s + 7).
Proof. unfold lambda_n, W. do 2 f_equal. ring. Qed.

Lemma t_n_value s n : INR (t_n s n) = 2 * INR n ^ 2 * INR n ^ (8 * W s + 16 * L s + 7).
Proof.
  unfold t_n, W. rewrite mult_INR, pow_INR, Rmult_assoc, <- pow_add. do 2 f_equal. ring.
Qed.

Lemma one_minus_pow x m : x <= 1 -> (1 - x) ^ m <= exp (- (INR m * x)).
Proof.
  intros Hx. rewrite Ropp_mult_distr_r, <- exp_pow. apply pow_incr.
  pose proof (exp_ineq1_le (- x)). lra.
Qed.

Lemma ln_le_self x : 0 < x -> ln x <= x.
Proof. intros Hx. pose proof (exp_ineq1_le (ln x)) as H. rewrite exp_ln in H; lra. Qed.

Lemma nat_above x : exists n, x < INR n.
Proof.
  destruct (nfloor_ex (Rabs x) (Rabs_pos x)) as [n Hn].
  exists (S n). rewrite S_INR. pose proof (Rle_abs x). lra.
Qed.

(* x^k e^-x falls from x = k on. *)
Lemma power_below_exp C k a x :
  0 <= C -> 0 < a -> INR k <= a <= x -> C * a ^ k <= exp a -> C * x ^ k <= exp x.
Proof.
  intros HC Ha Hx Start. set (t := (x - a) / a).
  assert (Ht : 0 <= t /\ t * a = x - a) by (unfold t; split; [apply le_div | field]; lra).
  replace (x ^ k) with (a ^ k * (1 + t) ^ k) by (rewrite <- Rpow_mult_distr; f_equal; lra).
  replace (exp x) with (exp a * exp (x - a)) by (rewrite <- exp_plus; f_equal; ring).
  rewrite <- Rmult_assoc.
  apply Rmult_le_compat; [apply Rmult_le_pos; [|apply pow_le]; lra | apply pow_le; lra | easy |].
  apply Rle_trans with (exp t ^ k); [apply pow_incr; pose proof (exp_ineq1_le t); lra|].
  rewrite exp_pow. apply exp_le. nra.
Qed.

Lemma exp_beats_power C k x : 0 < x -> C * INR (S k) ^ S k <= x -> C * x ^ k <= exp x.
Proof.
  intros Hx Large. assert (Hm : 0 < INR (S k)) by (apply lt_0_INR; lia).
  replace (exp x) with (exp (x / INR (S k)) ^ S k) by (rewrite exp_pow; f_equal; field; lra).
  apply Rle_trans with ((x / INR (S k)) ^ S k).
  - unfold Rdiv. rewrite Rpow_mult_distr, pow_inv. apply le_div; [now apply pow_lt|].
    change (x ^ S k) with (x * x ^ k). pose proof (pow_lt x k Hx). nra.
  - apply pow_incr. pose proof (exp_ineq1_le (x / INR (S k))).
    pose proof (Rdiv_lt_0_compat _ _ Hx Hm). lra.
Qed.

Section Thresholds.
Variable s : architecture.
Hypothesis Hs : admissible s.

Let Hk0 : 2 <= INR (k0 s).
Proof. apply (le_INR 2). destruct Hs. lia. Qed.
Let Hell : 1 <= ell s.
Proof. apply Lemma7.ell_ge_1, Hs. Qed.
Let Hrho : 0 < rho s <= / 16.
Proof. apply rho_range. destruct Hs. lia. Qed.

Let S2_left x := slope s x * (1 + delta_n x / 2) + rho s.
Let S4_left :=
  45 * INR (L s) * 3 ^ L s * sqrt (INR (M s) ^ 3) * INR (k0 s) ^ (2 * L s) * 3 ^ (4 * L s + 1).
Let S6_factor := 2 ^ (L s + 3) * INR (k0 s) ^ L s.

Let S6_factor_ge_1 : 1 <= S6_factor.
Proof.
  pose proof (pow_R1_Rle 2 (L s + 3) ltac:(lra)).
  pose proof (pow_R1_Rle (INR (k0 s)) (L s) ltac:(lra)). unfold S6_factor. nra.
Qed.

Lemma S2_expanded x :
  0 < x -> S2_left x = 8 * ell s * (x + 1) ^ 3 + (4 * ell s + 3 * rho s) + rho s * delta_n x.
Proof. intros. unfold S2_left, slope, delta_n. field. lra. Qed.

(* S1, S5, S7 and S8 follow from the others. *)
Lemma four_conditions x :
  S2_left x <= x ^ 4 -> 16 * INR (k0 s) <= x -> S4_left <= sqrt (x ^ W s) ->
  S6_factor * x ^ (4 * L s + 9) <= exp x -> side_conditions s x.
Proof.
  intros H2 H3 H4 H6. assert (Hx : 32 <= x) by lra.
  assert (Power : forall k, (k <= 9)%nat -> x ^ k <= exp x).
  { intros k Hk. pose proof (Rle_pow x k (4 * L s + 9) ltac:(lra) ltac:(lia)).
    pose proof (pow_le x (4 * L s + 9) ltac:(lra)). nra. }
  split; try easy.
  - assert (24 <= x ^ 2) as Square by (clear - Hx; nra). clear - Square. nra.
  - pose proof (pow_le x 3 ltac:(lra)) as Cube. clear - Hx Cube. nra.
  - apply Power. lia.
  - eapply Rle_trans; [apply Rmult_le_compat_l; [apply pow_le | apply ln_le_self]; lra|].
    specialize (Power 6%nat ltac:(lia)). lra.
Qed.

Theorem side_conditions_persist a x : side_conditions s a -> a <= x -> side_conditions s x.
Proof.
  intros [_ H2 H3 H4 _ H6 _ _] Hx. assert (Ha : 32 <= a) by lra.
  fold (S2_left a) in H2. fold S6_factor in H6. apply four_conditions; [|lra| |].
  - rewrite S2_expanded in * by lra. set (t := x / a).
    assert (Ht : 1 <= t /\ x = t * a) by (unfold t; split; [apply le_div | field]; lra).
    assert (delta_n x <= delta_n a)
      by (apply Rinv_le_contravar; [apply pow_lt | apply pow_incr]; lra).
    assert (Cube : (x + 1) ^ 3 <= t ^ 4 * (a + 1) ^ 3).
    { apply Rle_trans with ((t * (a + 1)) ^ 3); [apply pow_incr; lra|]. rewrite Rpow_mult_distr.
      apply Rmult_le_compat_r; [apply pow_le; lra | apply Rle_pow; [lra | lia]]. }
    replace (x ^ 4) with (t ^ 4 * a ^ 4) by (rewrite <- Rpow_mult_distr; f_equal; lra).
    pose proof (pow_R1_Rle t 4 ltac:(lra)) as Large.
    eapply Rle_trans; [|apply Rmult_le_compat_l; [lra | apply H2]].
    destruct (delta_n_range a ltac:(lra)) as [[? _] _].
    assert (Rest : 0 <= rho s * delta_n x <= rho s * delta_n a).
    { destruct (delta_n_range x ltac:(lra)) as [[? _] _].
      split; [apply Rmult_le_pos | apply Rmult_le_compat_l]; lra. }
    revert Cube Large Rest.
    generalize (t ^ 4) ((x + 1) ^ 3) ((a + 1) ^ 3) (rho s * delta_n x) (rho s * delta_n a).
    clear - Hell Hrho. intros. nra.
  - eapply Rle_trans; [apply H4|]. apply sqrt_le_1_alt, pow_incr. lra.
  - apply power_below_exp with a; try lra. split; [|easy].
    apply Rnot_lt_le. intros Few%exp_increasing.
    rewrite <- (Rmult_1_r (INR _)), <- exp_pow in Few. pose proof exp_le_3.
    pose proof (pow_incr (exp 1) a (4 * L s + 9) ltac:(pose proof (exp_pos 1); lra)).
    pose proof (pow_le a (4 * L s + 9) ltac:(lra)). nra.
Qed.

Lemma S2_from x : 1 <= x -> 70 * ell s <= x -> S2_left x <= x ^ 4.
Proof.
  intros Hx Large. rewrite S2_expanded by lra. destruct (delta_n_range x Hx) as [Hdelta _].
  pose proof (pow_incr (x + 1) (2 * x) 3 ltac:(lra)) as Cube. rewrite Rpow_mult_distr in Cube.
  pose proof (pow_R1_Rle x 3 Hx) as One. change (x ^ 4) with (x * x ^ 3).
  revert Cube One. generalize (x ^ 3) ((x + 1) ^ 3). clear - Large Hell Hrho Hdelta. intros. nra.
Qed.

Theorem side_conditions_eventually : exists n0, forall n, (n0 <= n)%nat ->
  side_conditions s (INR n).
Proof.
  destruct (nat_above (Rmax (Rmax (70 * ell s) (16 * INR (k0 s)))
    (Rmax S4_left (S6_factor * INR (S (4 * L s + 9)) ^ S (4 * L s + 9))))) as [n0 Large].
  apply Rmax_Rlt in Large as [[H2 H3]%Rmax_Rlt [H4 H6]%Rmax_Rlt].
  exists n0. intros n Hn%le_INR. apply four_conditions.
  - apply S2_from; lra.
  - lra.
  - apply Rle_trans with (sqrt (INR n ^ 2)); [rewrite sqrt_pow2; lra|].
    apply sqrt_le_1_alt, Rle_pow; [lra|]. destruct Hs. unfold W. nia.
  - apply exp_beats_power; lra.
Qed.
End Thresholds.

Theorem side_conditions_from_340 n :
  (340 <= n)%nat -> side_conditions {| d := 1; k0 := 2; L := 2 |} (INR n).
Proof.
  intros Hn%le_INR. set (s := {| d := 1; k0 := 2; L := 2 |}).
  assert (Hs : admissible s) by (repeat split; simpl; lia).
  rewrite INR_IZR_INZ in Hn. apply (side_conditions_persist s Hs 340); [|exact Hn].
  apply (four_conditions s Hs).
  - pose proof (ln_le_self (8 * 1 - 1) ltac:(lra)). unfold slope, delta_n, ell, rho. simpl. lra.
  - simpl. lra.
  - change (W s) with 7%nat. change (M s) with 2%nat. cbn [s k0 L INR Nat.mul Nat.add].
    pose proof (pow2_sqrt ((1 + 1) ^ 3) ltac:(lra)). eapply Rle_trans; [apply Rle_abs|].
    apply abs_le_sqrt. lra.
  - apply Rle_trans with ((2 ^ 20) ^ 17); [simpl; lra|].
    replace 340 with (INR 17 * (INR 20 * 1)) by (simpl; lra). rewrite <- !exp_pow.
    pose proof (exp_ineq1_le 1). apply pow_incr. split; [|apply pow_incr]; lra.
Qed.
