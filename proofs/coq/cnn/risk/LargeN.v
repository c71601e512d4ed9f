(* For large n, (S1)-(S5) hold and U is n^(-tau) up to any power. l is about tau log2 n. *)
From Squasher Require Export cnn.risk.Comparison cnn.risk.Orders.

Section Large.
Context (c : setting) (Hc : admissible c).
Let d := (side c * side c)%nat.
Notation log n := (ln (INR n)).
Notation tau := (tau c).
Notation L := (layers c).

Definition levels n := floor_nat (tau * log n / ln 2).

Let Hd : (1 <= d)%nat.
Proof. destruct Hc. unfold d. nia. Qed.
Let H23 := ranges_positive c Hc.
Let H4 := c4_positive c Hc.
Let H5 := c5_positive c Hc.
Let Hp := smooth_p_range c Hc.
Let Ht0 := proj1 (t0_facts d Hd).

Lemma tau_facts : 0 < tau <= / 2 /\ INR d * tau = 1 - tau.
Proof.
  pose proof (INR_ge_1 d Hd). unfold Conditions.tau. fold d. split; [|field; lra].
  split; [apply Rinv_0_lt_compat | apply Rinv_le_contravar]; lra.
Qed.
Let Htau := tau_facts.

(* The bounds on W, V and S hold for any smooth function, such as 0. *)
Let zero_function : patch_function d (smooth_p c) (smooth_C c) 1 (fun _ => 0).
Proof.
  split; try apply Hc; [easy | | rewrite Rabs_R0; lra]. intros x z _ _. rewrite Rminus_0_r, Rabs_R0.
  destruct Hc. unfold power. destruct Rle_dec; nonneg.
Qed.

Lemma levels_spec : for_large_n (fun n =>
  2 ^ levels n <= Rpower (INR n) tau <= 2 * 2 ^ levels n /\ INR (levels n) <= log n).
Proof.
  given (log_large 0). fix_n. intros n Hlog. pose proof ln_lt_2.
  destruct (floor_nat_spec (tau * log n / ln 2)) as [Lo Hi]; [nonneg|]. fold (levels n) in Lo, Hi.
  apply Rle_div_r in Lo; [|lra]. apply Rlt_div_l in Hi; [|lra].
  change (2 * 2 ^ levels n) with (2 ^ S (levels n)). rewrite <- !Rpower_pow, S_INR by lra.
  split; [split; apply exp_le; lra | pose proof (pos_INR (levels n)); nra].
Qed.

Lemma levels_grow : grows (fun n => INR (levels n)) 0.
Proof.
  eapply grows_dominated, grows_log. given levels_spec. fix_n. intros. split; [nonneg | easy].
Qed.

Lemma cubes_growth : grows (fun n => cubes d (levels n)) (1 - tau).
Proof.
  assert (Side : grows (fun n => 2 ^ levels n + 1) tau).
  { apply grows_plus; [|growth]. eapply grows_dominated, grows_power.
    given levels_spec. fix_n. intros. split; [nonneg | easy]. }
  unfold cubes. growth.
Qed.

Lemma mesh_growth : grows (fun n => / 2 ^ levels n) (- tau).
Proof.
  apply (grows_dominated (fun n => 2 * Rpower (INR n) (- tau))); [|growth].
  given levels_spec. fix_n. intros n [Scale _]. split; [nonneg|].
  pose proof (Rpower_pos (INR n) tau). rewrite Rpower_Ropp.
  replace (2 * _) with (/ (Rpower (INR n) tau / 2)) by (field; lra). apply Rinv_le_contravar; lra.
Qed.

Lemma travel_growth : grows (fun n => travel c n) 0.
Proof. unfold travel. growth. Qed.

Lemma later_growth : grows (fun n => later_range c n) 0.
Proof. unfold later_range. growth. Qed.

Lemma travel_small :
  for_large_n (fun n => 1 <= log n /\ 1 <= travel c n /\ 2 * travel c n <= log n).
Proof.
  given (log_large 1). given (linear_below_square (8 * c5 c) 8 1 Rlt_0_1). fix_n. intros n Big Hlog.
  destruct (travel_facts c n Hc ltac:(lra)). repeat split; auto. apply le_of_squares; lra.
Qed.

Section Conditions.
Context (K : nat -> nat) (Many : for_large_n (fun n => INR n ^ (2 * d + 7) <= INR (K n))).
Notation gamma n := (2 * travel c n).
Notation B n := (later_range c n + 2 * travel c n).

Lemma K_large : for_large_n (fun n => 1 <= INR n <= INR (K n)).
Proof.
  given Many. given (n_large 1). fix_n. intros n Hn%INR_ge_1 HK.
  pose proof (Rle_pow (INR n) 1 (2 * d + 7) Hn ltac:(lia)). lra.
Qed.

Lemma S1_large : for_large_n (fun n =>
  G4 (side c) L 1 (/ 4) curvature (c4 c) (INR (K n)) (gamma n) (B n)
    <= INR (K n) * sqrt (INR (K n))).
Proof.
  pose proof (lipschitz_sign _ _ sigma'_lipschitz). pose proof travel_growth.
  pose proof later_growth.
  set (c10 := c10 (side c) L 1 (/ 4) curvature (c4 c)).
  assert (0 <= c10) by (apply c10_nonneg; lra).
  assert (Small : grows (fun n => c10 * (gamma n * B n ^ L) ^ 2) 0) by growth.
  given (grows_below _ _ (/ 2) Small ltac:(lra)). given K_large. given travel_small. fix_n.
  intros n Hr HK [_ Below]. rewrite Rpower_sqrt in Below by lra.
  assert (0 <= later_range c n) by (unfold later_range; nonneg).
  eapply Rle_trans; [apply G4_growth; lra|]. fold c10. rewrite (Rmult_comm c10), Rmult_assoc.
  monotone. eapply Rle_trans; [apply Below | monotone].
Qed.

Lemma S2_large : for_large_n (fun n =>
  G3 (side c) L 1 (/ 4) (c4 c) (INR (K n)) (gamma n) (B n)
  <= log n ^ (6 * L + 2) * (INR (K n) * sqrt (INR (K n))) * sqrt (2 * c5 c * log n)).
Proof.
  set (c8 := c8 (side c) L 1 (/ 4) (c4 c)). assert (0 <= c8) by (apply c8_nonneg; lra).
  given (log_large (c2 c + 1)). given (log_large c8). given (log_large (/ (2 * c5 c))).
  given K_large. given travel_small. fix_n. intros n Hr HK Hc5 Hc8 Hc2.
  rewrite <- (Rmult_1_l (/ _)) in Hc5. apply Rle_div_l in Hc5; [|lra].
  assert (0 <= later_range c n) by (unfold later_range; nonneg).
  assert (B n <= log n ^ 3) by (unfold later_range; clear - Hr Hc2; nra).
  eapply Rle_trans; [apply G3_growth; lra|]. fold c8.
  eapply Rle_trans; [|apply scale_up; [nonneg | rewrite <- sqrt_1 at 1; monotone]].
  apply Rle_trans with (log n * (INR (K n) * sqrt (INR (K n))) * (log n ^ 3) ^ L * log n ^ 2);
    [monotone|].
  apply Rle_trans with (log n ^ (1 + 3 * L + 2) * (INR (K n) * sqrt (INR (K n)))).
  - rewrite !pow_add, pow_mult. lra.
  - monotone. destruct Hc. apply Rle_pow; [easy | lia].
Qed.

Lemma S3_large : for_large_n (fun n =>
  gain d (2 * d) (log n + travel c n) (log n) + log n <= later_range c n).
Proof.
  given (linear_below_square (8 * (INR (2 * d) + 1) + 5) (4 * t0 d) (c2 c) (proj1 H23)).
  given travel_small. fix_n. intros n Hr Big. unfold gain, later_range.
  assert (Rmax (log n) (t0 d) <= log n + t0 d) by (apply Rmax_lub; lra).
  assert ((INR (2 * d) + 1) * (log n + travel c n) <= (INR (2 * d) + 1) * (2 * log n)) by monotone.
  lra.
Qed.

Lemma S4_large : for_large_n (fun n => let delta := (/ 2) ^ S (levels n) in
  (1 + delta) * slope d (log n + travel c n) delta + log n <= first_range c n).
Proof.
  given (linear_below_square (8 * (INR d + 1) + 1) (4 * t0 d) (c3 c) (proj2 H23)).
  given travel_small. given levels_spec. fix_n. intros n [Scale _] Hr Big delta.
  assert (0 <= delta <= 1)
    by (unfold delta; split; [nonneg | rewrite <- (pow1 (S (levels n))); monotone]).
  pose proof (pow_R1_Rle 2 (levels n) ltac:(lra)). set (x := Rpower (INR n) tau) in *.
  unfold slope, Rdiv.
  replace (/ delta) with (2 * 2 ^ levels n) by (unfold delta; now rewrite pow_inv, Rinv_inv).
  assert (log n <= log n * x) by (apply scale_up; lra).
  apply Rle_trans with ((1 + 1) * (((INR d + 1) * (2 * log n) + t0 d) * (2 * x)) + log n * x);
    [monotone|].
  apply (Rmult_le_compat_r x) in Big; [|lra]. unfold first_range. fold x. lra.
Qed.

Lemma S5_large : for_large_n (fun n => let m := targets c n (levels n) in
  INR m * exp (- (p0 c n * INR (K n / m))) <= / INR n).
Proof.
  pose proof levels_grow. pose proof cubes_growth.
  set (odds n := (c3 c * log n * Rpower (INR n) tau) ^ first_count d (2 * d)
                 * (c2 c * log n) ^ later_count (2 * d) L).
  assert (Odds : grows (fun n => odds n) (INR (2 * d))).
  { unfold odds. growth. unfold first_count. rewrite (mult_INR (2 * d)), plus_INR.
    rewrite Rmult_assoc. replace ((INR d + INR 1) * _) with 1 by (change (INR 1) with 1; lra).
    lra. }
  assert (Targets : grows (fun n => INR (targets c n (levels n))) 2).
  { apply (grows_dominated (fun n => INR n + INR (levels n) * cubes d (levels n) * INR n));
      [|growth].
    fix_n. intros n. split; [nonneg|]. unfold targets. fold d.
    rewrite <- INR_cubes, <- !mult_INR, <- plus_INR. apply le_INR.
    pose proof (term_count_bound d (levels n)) as [_ Count]. clear - Count. nia. }
  pose proof (pos_INR (2 * d)).
  assert (Need : grows (fun n => let m := INR (targets c n (levels n)) in
                                 m * (m * INR n * odds n) + m) (INR (2 * d) + 5)).
  { cbv zeta. growth. }
  cbv zeta in Need.
  given (grows_below _ _ (INR (2 * d + 7)) Need ltac:(rewrite plus_INR; simpl (INR 7); lra)).
  given Many. given (n_large 1). given (log_large 1). fix_n. intros n Hlog Hn HK [_ Enough].
  cbv zeta. set (t := targets c n (levels n)) in *.
  assert (Ht : (1 <= t)%nat).
  { pose proof (term_count_bound d (levels n)) as [Count _]. unfold t, targets. fold d.
    clear - Count Hn. nia. }
  apply INR_ge_1 in Hn. rewrite Rpower_pow in Enough by lra. pose proof (INR_ge_1 t Ht).
  assert (Share : INR t * INR n * odds n <= INR (K n / t)).
  { assert (Floor : INR (K n) < INR (t * S (K n / t))) by (apply lt_INR, Nat.mul_succ_div_gt; lia).
    rewrite mult_INR, S_INR in Floor. apply (Rmult_le_reg_l (INR t)); lra. }
  assert (Inverse : p0 c n * odds n = 1).
  { pose proof (Rpower_pos (INR n) tau). unfold p0, hit_chance, odds. fold d.
    assert (Swap : forall a b u v i j, a ^ i * b ^ j * (u ^ i * v ^ j) = (a * u) ^ i * (b * v) ^ j)
      by (intros; rewrite !Rpow_mult_distr; ring).
    rewrite Swap. unfold first_range, later_range.
    replace (_ / (c3 c * _ * _) * _) with 1 by (field; lra).
    replace (_ / (c2 c * _) * _) with 1 by (field; lra). rewrite !pow1. ring. }
  assert (0 <= odds n) by (unfold odds; nonneg).
  assert (Hp0 : 0 <= p0 c n) by (clear - Inverse H3; nra).
  apply (Rmult_le_compat_l _ _ _ Hp0) in Share.
  replace (p0 c n * (_ * odds n)) with (INR t * INR n * (p0 c n * odds n)) in Share by ring.
  rewrite Inverse in Share. pose proof (exp_ineq1_le (p0 c n * INR (K n / t))). rewrite exp_Ropp.
  replace (/ INR n) with (INR t * / (INR t * INR n)) by (field; lra).
  monotone. apply Rinv_le_contravar; [apply Rmult_lt_0_compat|]; lra.
Qed.

Theorem conditions_large : for_large_n (fun n => forall Ln,
  log n ^ (6 * L + 2) * (INR (K n) * sqrt (INR (K n))) <= Ln ->
  1 <= Ln /\ conditions c n (levels n) (K n) Ln).
Proof.
  given S5_large. given S4_large. given S3_large. given S2_large. given S1_large.
  given K_large. given (log_large 1). fix_n. intros n Hlog HK C1 C2 C3 C4 C5 Ln HLn.
  pose proof (pow_R1_Rle _ (6 * L + 2) Hlog) as Logs.
  assert (Root : 1 * sqrt 1 <= INR (K n) * sqrt (INR (K n))) by monotone. rewrite sqrt_1 in Root.
  assert (INR (K n) * sqrt (INR (K n)) <= Ln) by (clear - Logs Root HLn; nra).
  split; [lra|]. split; auto; [lra|]. eapply Rle_trans; [apply C2 | monotone].
Qed.
End Conditions.

Lemma W_growth : grows (fun n => W_bound d (smooth_p c) (smooth_C c) 1 (levels n)) (1 - tau).
Proof.
  pose proof cubes_growth. pose proof (Lambda_nonneg _ _ _ _ _ zero_function).
  pose proof (power_above_one _ _ _ _ _ zero_function 2 ltac:(lra)).
  eapply grows_dominated.
  - fix_n. intros n. split; [eapply W_nonneg | eapply W_bound_le]; apply zero_function.
  - growth.
Qed.

Lemma approximation_growth : grows (fun n => approximation_error c n (levels n)) (- tau).
Proof.
  pose proof W_growth. pose proof mesh_growth. pose proof (Lambda_nonneg _ _ _ _ _ zero_function).
  destruct (decay_range (smooth_p c) (proj1 Hp)) as [Hr Half].
  assert (grows (fun n => S_bound (smooth_p c) (levels n)) 0).
  { eapply grows_dominated, levels_grow. fix_n. intros. eapply S_bound_le, zero_function. }
  assert (grows (fun n => decay (smooth_p c) ^ S (levels n)) (- tau / 2)).
  { apply (grows_dominated (fun n => sqrt (/ 2 ^ levels n))); [|growth]. fix_n. intros n.
    split; [nonneg|]. apply le_of_squares; [nonneg|].
    rewrite pow2_sqrt, <- pow_inv, <- pow_mult, Nat.mul_comm, pow_mult by nonneg.
    apply Rle_trans with (mesh (S (levels n))); [unfold mesh; monotone | apply mesh_le; lia]. }
  unfold approximation_error, E_bound, level_size. fold d.
  apply grows_weaken with (INR 2 * (- tau / 2)); [apply grows_pow; growth | simpl; lra].
Qed.

(* log N as in Lemma 5, with a smoothness k of the activation that is large against 1 / eps. *)
Definition log_cover constant k K n :=
  constant * ((first_range c n + travel c n) * (later_range c n + travel c n) ^ (L - 1)) ^ d
  * Rpower (outer_total c n (levels n) K / / INR n) (INR d / INR k).

Lemma outer_total_positive n l K : 0 <= log n -> (1 <= K)%nat -> 0 < outer_total c n l K.
Proof.
  intros Hlog HK%INR_ge_1. destruct (travel_facts c n Hc Hlog).
  eapply Rlt_le_trans; [|apply Rmax_l]. apply Rmult_lt_0_compat; [|apply sqrt_lt_R0]; lra.
Qed.

Theorem U_growth (K : nat -> nat) rho constant k eps :
  for_large_n (fun n => (1 <= K n)%nat) -> 0 <= rho -> grows (fun n => INR (K n)) rho ->
  0 <= constant -> (1 <= k)%nat -> (rho + 2) * (INR d / INR k) <= eps ->
  grows (fun n => U c n (levels n) (log_cover constant k (K n) n)) (- tau + eps).
Proof.
  intros Some_ Hrho HK Hconst Hk%INR_ge_1 Heps. pose proof (INR_ge_1 d Hd).
  assert (Ratio : 0 < INR d / INR k) by (apply Rdiv_lt_0_compat; lra). assert (0 <= eps) by nra.
  pose proof travel_growth. pose proof later_growth. pose proof W_growth as HW.
  pose proof approximation_growth. pose proof cubes_growth.
  assert (grows (fun n => first_range c n + travel c n) tau) by (unfold first_range; growth).
  assert (grows (fun n => outer_total c n (levels n) (K n)) (rho + 1)).
  { apply (grows_dominated
      (fun n => travel c n * sqrt (INR (K n)) + W_bound d (smooth_p c) (smooth_C c) 1 (levels n)));
      [|growth].
    fix_n. intros n. pose proof (W_nonneg _ (levels n) _ _ _ _ zero_function).
    assert (0 <= travel c n * sqrt (INR (K n))) by (unfold travel; nonneg).
    unfold outer_total, Rmax. fold d. destruct Rle_dec; lra. }
  assert (grows (fun n => Rpower (outer_total c n (levels n) (K n) / / INR n) (INR d / INR k)) eps).
  { eapply grows_weaken, Heps. apply grows_root; [easy | |].
    - given Some_. given (log_large 0). given (n_large 1). fix_n. intros n Hn%INR_ge_1 ? ?.
      apply Rdiv_lt_0_compat; [now apply outer_total_positive | apply Rinv_0_lt_compat; lra].
    - replace (fun n => _ / / INR n) with (fun n => outer_total c n (levels n) (K n) * INR n);
        [growth|].
      extensionality n. unfold Rdiv. now rewrite Rinv_inv. }
  assert (grows (fun n => V_bound d (smooth_p c) (smooth_C c) 1 (levels n)) (1 - tau)).
  { assert (0 <= c21 d (smooth_p c) (smooth_C c) 1).
    { pose proof (power_above_one _ _ _ _ _ zero_function 4 ltac:(lra)). unfold c21. nonneg. }
    eapply grows_dominated; [fix_n; intros; eapply V_bound_le, zero_function | growth]. }
  unfold U, log_cover. fold d. growth.
Qed.
End Large.
