(* Step 2, and the recursion of step 4: Lemmas 2, 3, 4 and 9 applied to the risk. *)
From Squasher Require Export cnn.smoothness.Risk cnn.smoothness.Logistic.
From Squasher Require cnn.Lemma2 cnn.Lemma9.

(* w with other outer weights: the paper's w*. *)
Definition with_outer (a : nat -> R) (w : index -> R) p :=
  match p with Outer k => a k | _ => w p end.

Section Training.
Context (s : shape) (c4 : R) (n : nat) (X : nat -> image) (Y : nat -> R).
Context (Hs : valid s) (H4 : 0 < c4) (Hdata : is_sample s n X Y).
Notation F := (risk sigma s c4 n X Y).
Notation K := (INR (subnets s)).

Lemma risk_as_ridge w v : block v = block w ->
  F v = Lemma9.ridge n (subnets s) (fun i => subnet sigma s w (X i)) Y c4 (fun k => v (Outer k)).
Proof.
  intros Same. unfold risk, Lemma9.ridge. f_equal. apply average_ext. intros i _. unfold network.
  rewrite (sum_ext _ _ (fun k => v (Outer k) * subnet sigma s w (X i) k)); [ring|].
  intros k _. now rewrite !subnet_pooled, Same.
Qed.

Lemma gap_by_gradient w a :
  4 * c4 * (F w - F (with_outer a w)) <= norm2 (weights s) (grad F w) ^ 2.
Proof.
  rewrite (risk_as_ridge w w), (risk_as_ridge w (with_outer a w)) by easy.
  eapply Rle_trans; [now apply Rge_le, Lemma9.lemma9|]. rewrite !norm2_sq. unfold dot, weights.
  rewrite sum_flat_map. apply sum_le. intros k _. cbn [sum].
  replace (grad (Lemma9.ridge _ _ _ _ _) _ k) with (grad F w (Outer k)).
  - pose proof (dot_nonneg (inner_weights s k) (grad F w)) as Rest. unfold dot in Rest. lra.
  - apply Derive_ext. intros t. rewrite (risk_as_ridge w).
    + f_equal. extensionality m. unfold line. do 2 f_equal.
      destruct (Nat.eq_dec m k)
        as [-> | ?]; [now rewrite !unit_same | rewrite !unit_other; congruence].
    + extensionality m; extensionality r; extensionality i; extensionality j.
      unfold block, line. rewrite unit_other by easy. ring.
Qed.

Context (w0 : index -> R) (B r Ln : R) (tn : nat) (HB : 0 <= B) (Hr : 0 <= r) (HLn : 0 < Ln).
Context (Outer_zero : forall k, w0 (Outer k) = 0).
Context (Later : forall k m i j, (2 <= m)%nat -> Rabs (w0 (Inner k m i j)) <= B).
Context (Short : 2 * (INR tn / Ln) <= r ^ 2).
Context (S1 : G4 (kappa s) (depth s) 1 (/ 4) curvature c4 K (2 * r) (B + 2 * r) <= Ln).
Context (S2 : G3 (kappa s) (depth s) 1 (/ 4) c4 K (2 * r) (B + 2 * r) <= sqrt (2 * INR tn * Ln)).
Notation w := (descent (grad F) (/ Ln) w0).
Notation distance := (Lemma2.distance (weights s)).

Lemma start_risk : F w0 <= 1.
Proof.
  unfold risk. rewrite sum_zero, Rmult_0_r, Rplus_0_r by (intros; rewrite Outer_zero; ring).
  destruct Hdata as [Hn _ Labels]. apply average_at_most; [now apply seq_nonempty|].
  intros i Hi%in_seq. unfold network. rewrite sum_zero by (intros; rewrite Outer_zero; ring).
  specialize (Labels i ltac:(lia)). nra.
Qed.

Lemma risk_nonneg v : 0 <= F v.
Proof. apply Rplus_le_le_0_compat; [apply average_nonneg; intros|]; nonneg. Qed.

Lemma ball_within v : distance v w0 <= 2 * r -> weights_within s (2 * r) (B + 2 * r) v.
Proof.
  intros Near. assert (Entry : forall p, In p (weights s) -> Rabs (v p - w0 p) <= 2 * r).
  { intros p Hp. eapply Rle_trans; [exact (norm2_ge _ (fun p => v p - w0 p) p Hp) | easy]. }
  split.
  - intros k Hk%outer_in_weights%Entry. now rewrite Outer_zero, Rminus_0_r in Hk.
  - intros k m i j Hk Hm Hi Hj. destruct m as [|[|m]]; try lia. unfold filter_entry, window.
    cbn [Nat.eqb]. replace (((j - 1) * 1 + (1 - 1)) * 1 + 1)%nat with j by lia.
    pose proof (abs_between _ _ (Later k (S (S m)) i j (proj1 Hm))).
    assert (Rabs (v (Inner k (S (S m)) i j) - w0 (Inner k (S (S m)) i j)) <= 2 * r)
      as Move%abs_between; [|apply Rabs_le; lra].
    apply Entry, inner_in_weights, in_slots; [easy|]. split; [lia|]. split; [exact Hi | simpl; lia].
Qed.

Lemma descent_applies : Lemma2.hypotheses (weights s) F (grad F) tn Ln w0.
Proof.
  assert (Ball : forall x, x <= 4 * r ^ 2 -> sqrt x <= 2 * r).
  { intros. rewrite <- (sqrt_pow2 (2 * r)) by lra. apply sqrt_le_1_alt. lra. }
  pose proof (pow2_ge_0 r). split; rewrite ?(Rmax_right _ _ start_risk).
  - apply risk_nonneg.
  - now apply (risk_gradient _ _ _ _ _ _ _ _ _ sigma_activation).
  - easy.
  - intros v Near. rewrite Rmult_1_r. eapply Rle_trans; [|apply S2].
    eapply gradient_bound; eauto using sigma_activation; try lra.
    apply ball_within. eapply Rle_trans; [apply Near | apply Ball; lra].
  - intros u v Hu Hv. eapply Rle_trans; [|apply Rmult_le_compat_r, S1; apply sqrt_pos].
    eapply gradient_lipschitz; eauto using sigma_activation, sigma'_lipschitz; try lra;
      apply ball_within; (eapply Rle_trans; [eassumption | apply Ball; lra]).
Qed.

(* (49) *)
Theorem stays_near t : (t <= tn)%nat -> distance (w t) w0 <= r.
Proof.
  intros Ht. destruct (Lemma2.lemma2 _ _ _ _ _ _ _ descent_applies) as [Near _].
  eapply Rle_trans; [now apply Near|]. rewrite <- (sqrt_pow2 r) by easy. apply sqrt_le_1_alt.
  pose proof start_risk. pose proof (risk_nonneg (w t)). apply le_INR in Ht.
  assert (0 <= INR t / Ln) by nonneg. assert (INR t / Ln <= INR tn / Ln) by monotone.
  clear S1 S2. nra.
Qed.

Lemma contraction : 0 <= 1 - 2 * c4 / Ln <= 1.
Proof.
  assert (0 <= 2 * c4 / Ln) by nonneg. assert (2 * c4 / Ln <= 1); [|lra].
  apply Rle_div_l; [easy|]. rewrite Rmult_1_l. eapply Rle_trans; [|apply S1].
  pose proof (G_nonneg (kappa s) (depth s) 1 (/ 4) ltac:(lra) (B + 2 * r)).
  pose proof (lipschitz_sign _ _ sigma'_lipschitz).
  assert (0 <= H_bound (kappa s) (depth s) 1 (/ 4) curvature (B + 2 * r)) by (apply Q_nonneg; lra).
  rewrite <- (Rplus_0_l (2 * c4)) at 1. apply Rplus_le_compat_r. nonneg.
Qed.

Theorem risk_falls a M : (forall t, (t <= tn)%nat -> F (with_outer a (w t)) <= M) ->
  let rest := (1 - 2 * c4 / Ln) ^ tn in F (w tn) <= rest + (1 - rest) * M.
Proof.
  intros Compare. destruct (Lemma2.lemma2 _ _ _ _ _ _ _ descent_applies) as (_ & _ & Down).
  pose proof contraction as Rate. set (rate := 1 - 2 * c4 / Ln) in *.
  assert (All : forall t, (t <= tn)%nat -> F (w t) <= rate ^ t + (1 - rate ^ t) * M);
    [|now apply All].
  induction t as [|t IH]; intros Ht; [pose proof start_risk; simpl; lra|].
  specialize (Down (S t) ltac:(lia)). replace (S t - 1)%nat with t in Down by lia.
  assert (Gap : / (2 * Ln) * (4 * c4 * (F (w t) - M))
    <= / (2 * Ln) * norm2 (weights s) (grad F (w t)) ^ 2).
  { apply Rmult_le_compat_l; [nonneg|]. eapply Rle_trans; [|apply (gap_by_gradient _ a)].
    specialize (Compare t ltac:(lia)). monotone. }
  replace (/ (2 * Ln) * (4 * c4 * _)) with ((1 - rate) * (F (w t) - M)) in Gap
    by (unfold rate; field; lra).
  specialize (IH ltac:(lia)). apply (Rmult_le_compat_l rate) in IH; [|easy].
  change (rate ^ S t) with (rate * rate ^ t). lra.
Qed.
End Training.
