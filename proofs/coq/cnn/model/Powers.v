(* Real powers. Coq's [Rpower 0 p] is 1, so the statements use [power], which is 0 there. *)
From Squasher Require Export cnn.model.Averages.

Definition power x p := if Rle_dec x 0 then 0 else Rpower x p.

Lemma Rpower_pos x p : 0 < Rpower x p.
Proof. apply exp_pos. Qed.

Lemma power_le x y p : 0 < y -> 0 <= p -> x <= y -> 0 <= power x p <= Rpower y p.
Proof.
  intros. unfold power. destruct Rle_dec; split; try nonneg. apply Rle_Rpower_l; lra.
Qed.

Lemma Rpower_root x n m : 0 < x -> Rpower x (/ INR n) ^ m = Rpower x (INR m / INR n).
Proof. intros. rewrite <- Rpower_pow, Rpower_mult by apply Rpower_pos. f_equal. lra. Qed.

Lemma dyadic_scale t : 1 <= t -> exists J, 2 ^ J <= t < 2 ^ S J.
Proof.
  intros Ht. destruct (Pow_x_infinity 2 ltac:(rewrite Rabs_pos_eq; lra) (t + 1)) as [N HN].
  specialize (HN N (le_n N)). rewrite Rabs_pos_eq in HN by nonneg.
  assert (Below : t < 2 ^ N) by lra. clear HN. induction N as [|N IH]; [simpl in Below; lra|].
  destruct (Rlt_dec t (2 ^ N)); [auto | exists N; lra].
Qed.

Lemma nat_above x : exists N, x < INR N.
Proof.
  destruct (nfloor_ex (Rabs x) (Rabs_pos x)) as [N HN]. exists (S N).
  rewrite S_INR. pose proof (Rle_abs x). lra.
Qed.
