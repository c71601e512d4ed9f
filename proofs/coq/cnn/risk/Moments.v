(* Hoeffding's lemma for a label, and the largest of finitely many sums of independent terms. *)
From Squasher Require Export cnn.risk.Estimate.

Lemma hoeffding q t : 0 <= q <= 1 ->
  q * exp (t * (1 - q)) + (1 - q) * exp (t * (0 - q)) <= exp (t ^ 2 / 8).
Proof.
  intros Hq.
  assert (Pos : forall t, 0 < 1 - q + q * exp t) by (intros u; pose proof (exp_pos u); nra).
  set (tilted t := q * exp t / (1 - q + q * exp t)).
  assert (Near : forall t, Rabs (tilted t - q) <= / 4 * Rabs (t - 0)).
  { intros u. replace q with (tilted 0) at 1 by (unfold tilted; rewrite exp_0; field; lra).
    apply (bounded_variation tilted (fun t => tilted t * (1 - tilted t))). intros x _.
    specialize (Pos x). split; [unfold tilted; auto_derive; [|field]; lra|].
    pose proof (exp_pos x). assert (0 <= tilted x) by (unfold tilted; nonneg).
    assert (tilted x <= 1) by (apply Rle_div_l; lra).
    pose proof (pow2_ge_0 (tilted x - / 2)). apply Rabs_le. nra. }
  set (gap t := ln (1 - q + q * exp t) - t * q - t ^ 2 / 8).
  assert (Slope : forall t, derivable_pt_lim gap t (tilted t - q - t / 4)).
  { intros u. specialize (Pos u). apply is_derive_Reals. unfold gap, tilted.
    auto_derive; [|field]; lra. }
  assert (Zero : gap 0 = 0).
  { unfold gap. rewrite exp_0. replace (1 - q + q * 1) with 1 by ring. rewrite ln_1. lra. }
  assert (Gap : gap t <= 0).
  { destruct (Rtotal_order t 0) as [Sign | [-> | Sign]]; [|lra|];
      destruct (MVT_cor2 gap _ _ _ Sign (fun c _ => Slope c)) as (c & Mean & Hc);
      pose proof (abs_between _ _ (Near c)) as Hnear;
      [rewrite Rabs_left in Hnear by lra | rewrite Rabs_pos_eq in Hnear by lra]; nra. }
  apply Rle_trans with (exp (ln (1 - q + q * exp t) + t * (0 - q)));
    [|apply exp_le; unfold gap in Gap; lra].
  replace (t * (1 - q)) with (t + t * (0 - q)) by ring. rewrite !exp_plus, exp_ln by easy. lra.
Qed.

Section Labels.
Context {T : Type} (P : law T) (eta : T -> R) (Heta : forall x, 0 <= eta x <= 1).

Definition noise (y : T * bool) := indicator (snd y) - eta (fst y).

Lemma labelled_mean g :
  mean (labelled P eta) g = mean P (fun x => eta x * g (x, true) + (1 - eta x) * g (x, false)).
Proof. apply (mean_ext P). intros x. simpl. now rewrite clip_id. Qed.

Lemma label_moment (a b : T -> R) : is_bounded a -> is_bounded b ->
  mean (labelled P eta) (fun y => exp (a (fst y) + b (fst y) * noise y))
  <= mean P (fun x => exp (a x + b x ^ 2 / 8)).
Proof.
  intros Ha Hb. pose proof (bounded_between _ _ _ Heta). rewrite labelled_mean. unfold noise.
  cbn [fst snd indicator]. apply mean_le; try bounded. intros x. rewrite !exp_plus.
  pose proof (hoeffding (eta x) (b x) (Heta x)). pose proof (exp_pos (a x)). nra.
Qed.

Lemma exp_quadratic t : 0 <= t <= 1 -> exp (- (4 / 9 * t)) <= 1 - t / 3.
Proof.
  intros Ht. rewrite exp_Ropp, <- (Rmult_1_l (/ exp _)). apply Rle_div_l; [apply exp_pos|].
  replace (4 / 9 * t) with (INR 3 * (4 / 27 * t)) by (simpl; lra). rewrite <- exp_pow.
  pose proof (exp_ineq1_le (4 / 27 * t)).
  apply Rle_trans with ((1 - t / 3) * (1 + 4 / 27 * t) ^ 3); [|monotone].
  assert (0 <= t ^ 2 <= t) by nra. assert (0 <= t ^ 3 <= t) by nra. assert (t ^ 4 <= t) by nra. lra.
Qed.

(* The excess loss Z = D^2 - 2 D xi of a function that is off by D. *)
Lemma first_moment (D : T -> R) : (forall x, Rabs (D x) <= 1) ->
  let m := mean P (fun x => D x ^ 2) in
  mean (labelled P eta)
    (fun y => exp (m / 3 - 2 / 3 * D (fst y) ^ 2 + 4 / 3 * D (fst y) * noise y)) <= 1.
Proof.
  intros HD m. assert (is_bounded D) by now exists 1.
  eapply Rle_trans;
    [apply (label_moment (fun x => m / 3 - 2 / 3 * D x ^ 2) (fun x => 4 / 3 * D x)); bounded|].
  apply Rle_trans with (mean P (fun x => exp (m / 3) * (1 - / 3 * D x ^ 2))).
  - apply mean_le; try bounded. intros x. pose proof (square_le _ _ (HD x)).
    replace (_ + _) with (m / 3 + - (4 / 9 * D x ^ 2)) by field. rewrite exp_plus. monotone.
    pose proof (exp_quadratic (D x ^ 2) ltac:(nra)). lra.
  - rewrite mean_scal, mean_minus, mean_const, mean_scal by bounded. fold m.
    apply Rle_trans with (exp (m / 3) * exp (- (m / 3))).
    + pose proof (exp_ineq1_le (- (m / 3))). monotone.
    + rewrite <- exp_plus, Rplus_opp_r, exp_0. lra.
Qed.

Lemma second_moment (D : T -> R) : is_bounded D ->
  mean (labelled P eta) (fun y => exp (-2 * D (fst y) ^ 2 + -4 * D (fst y) * noise y)) <= 1.
Proof.
  intros. eapply Rle_trans;
    [apply (label_moment (fun x => -2 * D x ^ 2) (fun x => -4 * D x)); bounded|].
  rewrite (mean_ext _ _ (fun _ => 1)), mean_const; [lra|]. intros. rewrite <- exp_0. f_equal. field.
Qed.
End Labels.

(* The expected maximum of exp y sample means, each with an exponential moment of at most 1, is
   at most y / n. M stands in for the maximum. *)
Lemma maximal_inequality {A S} (P : law S) n (items : list A) (Z : A -> S -> R) y :
  (1 <= n)%nat -> INR (length items) <= exp y -> (forall a, is_bounded (Z a)) ->
  (forall a, mean P (fun x => exp (Z a x)) <= 1) ->
  exists M, is_bounded M /\ mean (iid (seq 1 n) P) M <= y / INR n /\
    forall a data, In a items -> average (seq 1 n) (fun i => Z a (data i)) <= M data.
Proof.
  intros Hn%INR_ge_1 Few Bounded Moment.
  set (total (data : nat -> S) := sum items (fun a => exp (Sum i to n, Z a (data i)))).
  assert (is_bounded total) by (unfold total; bounded).
  exists (fun data => / INR n * (y - 1 + exp (- y) * total data)). split; [bounded|]. split.
  - rewrite mean_scal, mean_plus, mean_const, mean_scal, Rmult_comm by bounded.
    apply Rmult_le_compat_r; [nonneg|].
    assert (exp (- y) * mean (iid (seq 1 n) P) total <= exp (- y) * exp y);
      [|rewrite <- exp_plus, Rplus_opp_l, exp_0 in *; lra].
    monotone. eapply Rle_trans; [|apply Few]. rewrite <- (Rmult_1_r (INR _)), <- sum_const.
    unfold total. rewrite (mean_sum _ items (fun a data => exp (Sum i to n, Z a (data i))))
      by (intros; bounded).
    apply sum_le. intros a _. erewrite mean_ext by (intros; apply exp_sum).
    rewrite (mean_product P (fun _ x => exp (Z a x)))
      by (auto using seq_NoDup, incl_refl; intros; bounded).
    rewrite product_const, <- (pow1 (length (seq 1 n))). apply pow_incr. split; [|easy].
    apply mean_nonneg; [bounded | intros; nonneg].
  - intros a data Ha. unfold average. rewrite seq_length. monotone.
    pose proof (exp_ineq1_le (- y + Sum i to n, Z a (data i))) as Tangent.
    rewrite exp_plus in Tangent.
    assert (exp (- y) * exp (Sum i to n, Z a (data i)) <= exp (- y) * total data); [monotone | lra].
    apply (sum_term _ (fun a => exp (Sum i to n, Z a (data i)))); [intros; nonneg | easy].
Qed.
