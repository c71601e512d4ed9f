(* For one good start: the trained network and the comparison networks lie in one class, and the
   comparison networks lie within the envelope. *)
From Squasher Require Export cnn.risk.Conditions cnn.risk.Training cnn.risk.Oracle.
From Squasher Require Export cnn.approximation.Bounds.

(* The outer weights a_1, ..., a_m, moved to the subnets pick 1, ..., pick m. *)
Section Scatter.
Context (m K : nat) (pick : nat -> nat) (a : nat -> R).
Context (Range : forall t, (1 <= t <= m)%nat -> (1 <= pick t <= K)%nat).

Definition scatter k := Sum t to m, a t * indicator (k =? pick t).

Lemma scatter_sum g : Sum k to K, scatter k * g k = Sum t to m, a t * g (pick t).
Proof.
  rewrite (sum_ext _ _ (fun k => Sum t to m, a t * indicator (k =? pick t) * g k))
    by (intros; now rewrite sum_scal_r).
  rewrite sum_swap. apply sum_ext. intros t Ht%in_seq. rewrite (sum_only _ _ (pick t)).
  - rewrite Nat.eqb_refl. simpl. ring.
  - apply Range. lia.
  - intros k ->%Nat.eqb_neq. simpl. ring.
Qed.

Lemma scatter_abs : Sum k to K, Rabs (scatter k) <= Sum t to m, Rabs (a t).
Proof.
  rewrite (sum_ext _ _ (fun k => scatter k * (if Rle_dec 0 (scatter k) then 1 else -1))).
  - rewrite scatter_sum. apply sum_le. intros t _.
    pose proof (abs_between (a t) _ (Rle_refl _)). destruct Rle_dec; lra.
  - intros. unfold Rabs. destruct Rcase_abs, Rle_dec; lra.
Qed.

Lemma scatter_squares :
  (forall t u, (1 <= t <= m)%nat -> (1 <= u <= m)%nat -> pick t = pick u -> t = u) ->
  Sum k to K, scatter k ^ 2 = Sum t to m, a t ^ 2.
Proof.
  intros Distinct.
  rewrite (sum_ext _ _ (fun k => scatter k * scatter k)), scatter_sum by (intros; ring).
  apply sum_ext. intros t Ht%in_seq. unfold scatter.
  rewrite (sum_ext _ _ (fun u => a t * indicator (u =? t))), sum_scal, count_equal.
  - destruct in_dec as [|[]]; [ring | apply in_seq; lia].
  - apply seq_NoDup.
  - intros u Hu%in_seq. destruct (Nat.eqb_spec u t) as [-> | Other]; [now rewrite Nat.eqb_refl|].
    destruct (Nat.eqb_spec (pick t) (pick u))
      as [Same%Distinct | ?]; [lia | lia | lia | simpl; ring].
Qed.
End Scatter.

Section Class.
Context (s : shape) (w0 v : index -> R) (A B r : R).
Context (Outer_zero : forall k, w0 (Outer k) = 0).
Context (Start : forall k m i j, Rabs (w0 (Inner k m i j)) <= if (m =? 1)%nat then A else B).
Context (Near : Lemma2.distance (weights s) v w0 <= r).

Lemma inner_moved k : (1 <= k <= subnets s)%nat ->
  perturbed (pixels s) (hidden s) (depth s) r (block w0 k) (block v k).
Proof.
  intros Hk m i j Slot. eapply Rle_trans; [|apply Near].
  now apply (norm2_ge _ (fun p => v p - w0 p) (Inner k m i j)), inner_in_weights.
Qed.

Lemma outer_moved : Sum k to (subnets s), Rabs (v (Outer k)) <= r * sqrt (INR (subnets s)).
Proof.
  apply Rle_trans with (Lemma2.distance (weights s) v w0 * sqrt (INR (subnets s))); [|monotone].
  unfold Lemma2.distance. apply le_of_squares; [nonneg|].
  rewrite Rpow_mult_distr, norm2_sq, pow2_sqrt, Rmult_comm by nonneg.
  eapply Rle_trans; [apply sum_square|]. rewrite seq_length. monotone.
  unfold dot, weights. rewrite sum_flat_map. apply sum_le. intros k _. cbn [sum].
  pose proof (dot_nonneg (inner_weights s k) (fun p => v p - w0 p)) as Rest. unfold dot in Rest.
  rewrite Outer_zero, pow2_abs. lra.
Qed.

Lemma in_class u C : block u = block v -> Sum k to (subnets s), Rabs (u (Outer k)) <= C ->
  networks sigma s (A + r) (B + r) C (network sigma s u).
Proof.
  intros Same Total. exists u. repeat split; [easy|]. intros k Hk m i j Hm Hi Hj. rewrite Same.
  pose proof (abs_between _ _ (inner_moved k Hk m i j ltac:(apply in_slots; lia))) as Move.
  pose proof (abs_between _ _ (Start k m i j)). unfold block in *. apply Rabs_le.
  destruct (m =? 1)%nat; lra.
Qed.
End Class.
