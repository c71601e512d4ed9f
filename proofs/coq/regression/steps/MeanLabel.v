(* The mean label minimises the risk: the first step of the proofs of Lemmas 2 and 9. *)
From Squasher Require Export regression.steps.Weights.

Lemma same_refl x : same x x = 1.
Proof. unfold same. now destruct list_eq_dec. Qed.

Lemma same_cases x z : (x = z /\ same x z = 1) \/ (x <> z /\ same x z = 0).
Proof. unfold same. destruct list_eq_dec; auto. Qed.

Lemma same_nonneg x z : 0 <= same x z.
Proof. destruct (same_cases x z); lra. Qed.

Section MeanLabel.
Variables (n : nat) (X : nat -> point) (Y : nat -> R).
Notation mbar := (mean_label n X Y).

(* How often x was drawn. *)
Definition count x := Sum i to n, same (X i) x.

Lemma count_pos i : In i (seq 1 n) -> 1 <= count (X i).
Proof.
  intros Hi. rewrite <- (same_refl (X i)).
  apply (sum_term _ (fun j => same (X j) (X i))); auto using same_nonneg.
Qed.

Lemma orthogonal h : Sum i to n, h (X i) * (mbar (X i) - Y i) = 0.
Proof.
  rewrite (sum_ext _ _ (fun i =>
    Sum j to n, h (X i) / count (X i) * (Y j * same (X j) (X i)) - h (X i) * Y i)).
  2:{ intros i Hi%count_pos. rewrite sum_scal. unfold mean_label. fold (count (X i)). field. lra. }
  rewrite sum_minus, sum_swap, <- sum_minus. apply sum_zero. intros j Hj%count_pos.
  rewrite (sum_ext _ _ (fun i => h (X j) / count (X j) * Y j * same (X i) (X j))).
  - rewrite sum_scal. fold (count (X j)). field. lra.
  - intros i _. unfold same. do 2 destruct list_eq_dec; try congruence; [rewrite e|]; ring.
Qed.

Lemma pythagoras f :
  risk n X Y f = / INR n * (Sum i to n, (f (X i) - mbar (X i)) ^ 2) + risk n X Y mbar.
Proof.
  unfold risk. rewrite <- Rmult_plus_distr_l. f_equal. rewrite <- (Rplus_0_r (_ + _)).
  rewrite <- (orthogonal (fun x => 2 * (f x - mbar x))), <- !sum_plus. apply sum_ext; intros; ring.
Qed.

Lemma mean_square_nonneg (e : nat -> R) : 0 <= / INR n * (Sum i to n, e i ^ 2).
Proof.
  apply Rmult_le_pos; [|apply sum_nonneg; intros; apply pow2_ge_0].
  destruct (pos_INR n) as [H | <-]; [left; now apply Rinv_0_lt_compat | rewrite Rinv_0; lra].
Qed.

Lemma risk_nonneg f : 0 <= risk n X Y f.
Proof. apply mean_square_nonneg. Qed.

(* The greatest lower bound is attained, so it is the paper's minimum. *)
Theorem min_risk_attained : min_risk n X Y = risk n X Y mbar.
Proof.
  unfold min_risk. rewrite (is_glb_Rbar_unique _ (risk n X Y mbar)); [easy|]. split.
  - intros r [g ->]. simpl. rewrite (pythagoras g).
    pose proof (mean_square_nonneg (fun i => g (X i) - mbar (X i))). lra.
  - intros b Hb. apply Hb. now exists mbar.
Qed.

Lemma excess_risk f :
  risk n X Y f - min_risk n X Y = / INR n * (Sum i to n, (f (X i) - mbar (X i)) ^ 2).
Proof. rewrite min_risk_attained, (pythagoras f). ring. Qed.

Lemma excess_nonneg f : 0 <= risk n X Y f - min_risk n X Y.
Proof. rewrite excess_risk. apply mean_square_nonneg. Qed.

Lemma deviations_bound f kappa :
  (1 <= n)%nat -> risk n X Y f <= min_risk n X Y + kappa ->
  Sum i to n, (f (X i) - mbar (X i)) ^ 2 <= INR n * kappa.
Proof.
  intros Hn%INR_ge_1 Hfit. pose proof (excess_risk f). rewrite Rmult_comm. apply Rle_div_l; lra.
Qed.
End MeanLabel.
