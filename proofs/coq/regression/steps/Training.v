(* Steps 3 to 6 of the proof of Theorem 1: from a good start, descent fits the sample. *)
From Squasher Require Export regression.steps.Lipschitz regression.steps.GoodStart.
From Squasher Require regression.Lemma3 regression.Lemma4 regression.Lemma8.

Section Training.
Variables (s : architecture) (n : nat) (X : nat -> point) (Y : nat -> R) (c0 : index -> R).
Hypotheses (Hs : admissible s) (Side : side_conditions s (INR n))
  (Apart : separated s n X (delta_n (INR n)))
  (X_bounded : forall i, (1 <= i <= n)%nat -> point_norm s (X i) <= 1)
  (Y_bounded : forall i, (1 <= i <= n)%nat -> Rabs (Y i) <= INR n ^ 2)
  (Start : possible_start s n c0) (Good : good_start s n X c0).
Let N := INR n.
Let kn := k_n s n.
Let Ln := N ^ (8 * W s + 16 * L s + 7).
Let F := Fn s kn n X Y.
Let c := descent (grad F) (/ Ln) c0.

Let Hn : (32 <= n)%nat := n_ge_32 s n Hs Side.
Let Hproper : proper s := admissible_proper s Hs.
Let HN : 32 <= N.
Proof. pose proof (le_INR _ _ Hn). simpl in *. unfold N. lra. Qed.
Let HLn : 1 <= Ln.
Proof. apply pow_R1_Rle. lra. Qed.
Let Hkn : (1 <= kn)%nat.
Proof. apply INR_le. unfold kn. rewrite k_n_value. apply pow_R1_Rle. fold N. lra. Qed.
Let powers : 1 <= N ^ 2 <= N ^ 4.
Proof. split; [apply pow_R1_Rle | apply Rle_pow; [|lia]]; lra. Qed.

Let radius_value c3 : radius c3 4 n = c3 * N ^ 4.
Proof. unfold radius. fold N. rewrite <- Rpower_pow by lra. do 2 f_equal. simpl. lra. Qed.

Let data_bounded B : N ^ 4 <= B ->
  forall i, (1 <= i <= n)%nat -> point_norm s (X i) <= B /\ Rabs (Y i) <= B.
Proof.
  intros HB i Hi. pose proof (X_bounded i Hi). pose proof (Y_bounded i Hi : _ <= N ^ 2). lra.
Qed.

Lemma initial_risk : F c0 <= N ^ 4.
Proof.
  unfold F, Fn, risk. rewrite Rmult_comm. fold N. apply Rle_div_l; [lra|].
  eapply Rle_trans; [apply Rle_abs|]. rewrite (Rmult_comm _ N). apply sum_bound. intros i Hi.
  replace (net s kn c0 (X i)) with 0.
  - rewrite <- RPow_abs, Rminus_0_l, Rabs_Ropp. replace (N ^ 4) with ((N ^ 2) ^ 2) by ring.
    apply pow_incr. split; [apply Rabs_pos | now apply Y_bounded].
  - unfold net. rewrite sum_zero; intros; rewrite (proj1 Start); ring.
Qed.

(* S4 says that Lemma 6 applies on the cube of radius 3 n^4. *)
Lemma step_small_enough : lemma6_constant s (INR kn) (3 * N ^ 4) <= Ln.
Proof.
  pose proof (S4 _ _ Side) as H4. fold N in H4.
  assert (Positive : forall k, 0 <= N ^ k) by (intros; apply pow_le; lra).
  assert (Root : sqrt (INR kn ^ 3) = N ^ (7 * W s + 3) * sqrt (N ^ W s)).
  { rewrite <- (sqrt_square (N ^ (7 * W s + 3))), <- sqrt_mult by auto using Rmult_le_pos.
    unfold kn. rewrite k_n_value, <- pow_mult, <- !pow_add. do 2 f_equal. lia. }
  unfold lemma6_constant. rewrite Root, Rpow_mult_distr.
  replace Ln
    with (sqrt (N ^ W s) * (sqrt (N ^ W s) * (N ^ (7 * W s + 3) * (N ^ 4) ^ (4 * L s + 1)))).
  - eapply Rle_trans; [|apply Rmult_le_compat_r; [|apply H4]]; [right; ring|].
    rewrite <- pow_mult. auto using Rmult_le_pos, sqrt_pos.
  - rewrite <- Rmult_assoc, sqrt_sqrt, <- pow_mult, <- !pow_add by easy. unfold Ln. f_equal. lia.
Qed.

(* Step 3. *)
Lemma meets_lemma4 : Lemma4.hypotheses (weights s kn) F (grad F) (t_n s n) Ln 1 4 n c0.
Proof.
  pose proof step_small_enough as Small. split; rewrite ?radius_value, ?Rmult_1_l.
  - apply Fn_gradient, Hproper.
  - intros. apply risk_nonneg.
  - lra.
  - intros a Ha. eapply Rle_trans; [|apply grow; lra]. eapply Rle_trans; [|apply Small].
    apply gradient_bounded; auto; try apply data_bounded; lia || lra.
  - intros a1 a2 H1 H2.
    eapply Rle_trans; [|apply Rmult_le_compat_r; [apply norm2_nonneg | apply Small]].
    apply gradient_lipschitz; auto; try apply data_bounded; lia || lra.
  - apply supnorm_le; [lra|]. intros p [Hp | (k & <- & _)%in_map_iff]%in_app_or; [now apply Start|].
    rewrite (proj1 Start), Rabs_R0. lra.
  - eapply Rle_trans; [|apply (S5 _ _ Side)]. fold N.
    rewrite <- sqrt_pow2 by (pose proof (pow_le N 3); lra). apply sqrt_le_1_alt.
    rewrite t_n_value. fold N Ln. replace (2 * _ / Ln) with (4 * N ^ 2) by (field; lra).
    eapply Rle_trans; [apply Rmult_le_compat_l; [lra | apply initial_risk] | lra].
Qed.

Lemma eq52 t : (t <= t_n s n)%nat -> supnorm (weights s kn) (c t) <= 2 * N ^ 4.
Proof.
  intros Ht. pose proof (Lemma4.lemma4 _ _ _ _ _ _ _ _ _ _ meets_lemma4 t Ht) as H.
  now rewrite radius_value, Rmult_1_l in H.
Qed.

Lemma eq53 t : (t <= t_n s n)%nat ->
  lipschitz_on_segment (weights s kn) (grad F) Ln (c t) (c (S t)).
Proof.
  intros. apply (Lemma4.segment meets_lemma4 (c t)). rewrite radius_value, Rmult_1_l.
  now apply eq52.
Qed.

(* Step 4. *)
Lemma eq54 t : (t <= t_n s n)%nat -> F (c t) <= N ^ 4.
Proof.
  intros. eapply Rle_trans; [now apply (Lemma4.never_rises meets_lemma4) | apply initial_risk].
Qed.

(* Step 5: a subnet that indicates an input barely moves, so it goes on indicating it. *)
Lemma small_derivative t k i p :
  (t <= t_n s n)%nat -> (1 <= k <= kn)%nat -> indicates s n X (c t) k i (exp (- N)) ->
  In p (inner s k) -> Rabs (grad F (c t) p) <= / (2 * N ^ 3).
Proof.
  intros Ht Hk Indicates Hp. eapply Rle_trans.
  { apply (Lemma8.lemma8 s kn n X Y 2 4 (c t) k); [|easy]. split; rewrite ?radius_value.
    - split; [easy | lia].
    - lra.
    - intros l. apply indicates_saturated with i; [apply Hproper | easy].
    - now apply eq52.
    - apply data_bounded. lra. }
  assert (Root : sqrt (F (c t)) <= N ^ 2).
  { rewrite <- sqrt_pow2 by lra. apply sqrt_le_1_alt. pose proof (eq54 t Ht). lra. }
  rewrite radius_value. fold N F. pose proof (exp_pos N). pose proof (pos_INR (k0 s)).
  apply Rle_trans with (2 * N ^ 2 * (INR (k0 s) ^ L s * (2 * N ^ 4) ^ (L s + 1) * exp (- N))).
  { apply Rmult_le_compat_r; [|lra].
    apply Rmult_le_pos; [apply Rmult_le_pos; apply pow_le; lra | left; apply exp_pos]. }
  pose proof (pow_lt N 3 ltac:(lra)). rewrite <- (Rmult_1_l (/ _)). apply le_div; [lra|].
  apply Rmult_le_reg_r with (exp N); [easy|]. rewrite Rmult_1_l.
  eapply Rle_trans; [|apply (S6 _ _ Side)]. fold N. right.
  rewrite exp_Ropp, Rpow_mult_distr, !pow_add, pow_mult. field. lra.
Qed.

Lemma eq55 k i t :
  (1 <= i <= n)%nat -> (1 <= k <= kn)%nat -> near s N (X i) k (rho s) c0 -> (t <= t_n s n)%nat ->
  indicates s n X (c t) k i (exp (- N)).
Proof.
  intros Hi Hk Near. set (pace := / Ln * / (2 * N ^ 3)).
  assert (0 < / Ln) by (apply Rinv_0_lt_compat; lra).
  assert (Pace : 0 <= pace /\ INR (t_n s n) * pace <= rho s).
  { pose proof (pow_lt N 3).
    split; [apply Rmult_le_pos; [lra | left; apply Rinv_0_lt_compat; lra]|].
    eapply Rle_trans; [|now apply (rho_large s n)].
    rewrite t_n_value. fold N Ln. right. unfold pace. field. lra. }
  assert (Stays : forall t, (t <= t_n s n)%nat -> near s N (X i) k (rho s + INR t * pace) (c t) ->
                            indicates s n X (c t) k i (exp (- N))).
  { intros t' Ht%le_INR Drift. apply centre_indicates; auto. intros p Hp.
    eapply Rle_trans; [now apply Drift|]. clear - Ht Pace. nra. }
  intros Ht. apply Stays; [easy|]. induction t as [|t IH]; intros p Hp.
  - simpl. specialize (Near p Hp). lra.
  - specialize (IH ltac:(lia)).
    replace (c (S t) p - _) with (c t p - centre s N (X i) p + - / Ln * grad F (c t) p)
      by (unfold c; rewrite descent_S; unfold step; ring).
    replace (rho s + _) with (rho s + INR t * pace + pace) by (rewrite S_INR; ring).
    apply abs_plus; [now apply IH|]. apply abs_mult; [apply Rabs_le; lra|].
    apply (small_derivative t k i); [lia | easy | apply Stays; [lia | easy] | easy].
Qed.

Lemma meets_lemma3 : Lemma3.hypotheses s kn n X Y Ln c (t_n s n).
Proof.
  split; [easy | lra | reflexivity | intros; apply eq53; lia | | lia].
  intros t Ht i Hi. destruct (Good i Hi) as (k & Hk & Near). exists k. split; [easy|].
  eapply indicates_weaken; [|apply eq55; auto; lia].
  apply (tail_small N); [lra|]. pose proof (S7 s N Side). pose proof (exp_pos N). lra.
Qed.

(* Step 6. *)
Lemma excess_exponentially_small : F (c (t_n s n)) - min_risk n X Y <= exp (- N) * N ^ 4.
Proof.
  eapply Rle_trans; [apply (Lemma3.lemma3 _ _ _ _ _ _ _ _ meets_lemma3)|]. fold N.
  assert (Rate : / (2 * N * Ln) <= 1).
  { rewrite <- Rinv_1. apply Rinv_le_contravar; [lra | clear - HN HLn; nra]. }
  apply Rmult_le_compat; [apply pow_le; lra | apply excess_nonneg | |].
  - eapply Rle_trans; [now apply one_minus_pow|]. apply exp_le. rewrite t_n_value. fold N Ln.
    right. field. lra.
  - pose proof initial_risk. pose proof (risk_nonneg n X Y (mean_label n X Y)).
    rewrite min_risk_attained. change (Fn s kn n X Y (c 0)) with (F c0). lra.
Qed.

Theorem good_start_fits :
  risk n X Y (estimate s n X Y c0) <= min_risk n X Y + / (INR n * ln (INR n)).
Proof.
  unfold estimate. rewrite lambda_n_value. change (risk _ _ _ _) with (F (c (t_n s n))). fold N.
  enough (exp (- N) * N ^ 4 <= / (N * ln N)) by (pose proof excess_exponentially_small; lra).
  assert (0 < ln N) by (rewrite <- ln_1; apply ln_increasing; lra).
  rewrite <- (Rmult_1_l (/ _)). apply le_div; [apply Rmult_lt_0_compat; lra|].
  pose proof (exp_pos N). apply Rmult_le_reg_r with (exp N); [easy|]. rewrite Rmult_1_l.
  eapply Rle_trans; [|apply (S8 _ _ Side)]. fold N. right. rewrite exp_Ropp. field. lra.
Qed.
End Training.
