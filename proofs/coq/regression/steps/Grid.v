(* The points x_k = (k/n, 0, ..., 0) of the proof of Theorem 2. *)
From Squasher Require Export regression.steps.MeanLabel.

Definition grid s n k : point := INR k / INR n :: repeat 0 (d s - 1).

Lemma delta_n_range x : 1 <= x -> 0 < delta_n x <= / 8 /\ delta_n x <= / x.
Proof.
  intros Hx. assert (8 <= (x + 1) ^ 3 /\ x <= (x + 1) ^ 3) by (split; nra). unfold delta_n.
  repeat split; [apply Rinv_0_lt_compat | apply Rinv_le_contravar ..]; lra.
Qed.

Section Grid.
Variables (s : architecture) (n : nat).
Hypotheses (Hd : (1 <= d s)%nat) (Hn : (1 <= n)%nat).

Let N_ge_1 : 1 <= INR n.
Proof. now apply INR_ge_1. Qed.

Lemma grid_in_cube k : (k <= n)%nat -> in_unit_cube s (grid s n k).
Proof.
  intros Hk%le_INR. split; [simpl; rewrite repeat_length; lia|].
  intros j _. unfold coord, grid. destruct (j - 1)%nat; simpl; [|rewrite nth_repeat; lra].
  pose proof (pos_INR k). split; [apply le_div | apply Rle_div_l]; lra.
Qed.

Lemma grid_norm k : (k <= n)%nat -> point_norm s (grid s n k) <= 1.
Proof.
  intros [_ Cube]%grid_in_cube. apply supnorm_le; [lra|]. intros j Hj%in_seq.
  specialize (Cube j ltac:(lia)). apply Rabs_le. lra.
Qed.

Lemma grid_distance j k : j <> k -> delta_n (INR n) <= distance s (grid s n j) (grid s n k).
Proof.
  intros Hjk. eapply Rle_trans; [|apply (supnorm_ge _ _ 1%nat), in_seq; lia].
  eapply Rle_trans; [now apply delta_n_range|]. unfold coord. simpl.
  assert (0 < / INR n) by (apply Rinv_0_lt_compat; lra).
  assert (S j <= k \/ S k <= j)%nat as [Gap%le_INR | Gap%le_INR] by lia; rewrite S_INR in Gap;
    [rewrite Rabs_minus_sym|]; (eapply Rle_trans; [|apply Rle_abs]); unfold Rdiv; nra.
Qed.

Lemma same_grid j k : same (grid s n j) (grid s n k) = unit_vec k j.
Proof.
  destruct (Nat.eq_dec j k) as [-> | Hjk]; [now rewrite same_refl, unit_same|].
  rewrite unit_other by easy. destruct (same_cases (grid s n j) (grid s n k)) as [[[= Eq] _] | ?];
    [|easy].
  elim Hjk. apply INR_eq. assert (0 < / INR n) by (apply Rinv_0_lt_compat; lra).
  unfold Rdiv in Eq. nra.
Qed.

Definition on_grid (X : nat -> point) :=
  forall i, (1 <= i <= n)%nat -> exists k, (1 <= k <= n)%nat /\ X i = grid s n k.

Lemma grid_on_grid : on_grid (grid s n).
Proof. intros i Hi. now exists i. Qed.

Lemma on_grid_separated X : on_grid X -> separated s n X (delta_n (INR n)).
Proof.
  intros HX i j (a & _ & ->)%HX (b & _ & ->)%HX Hab. apply grid_distance. congruence.
Qed.

Lemma on_grid_norm X : on_grid X -> forall i, (1 <= i <= n)%nat -> point_norm s (X i) <= 1.
Proof. intros HX i (k & Hk & ->)%HX. now apply grid_norm. Qed.
End Grid.
