(* Five samples, and a network with a centre planted at each: the instance of Lemmas 2, 3, 6, 8. *)
From Squasher Require Export regression.steps.Centre.

Definition smallest := {| d := 1; k0 := 2; L := 2 |}.
Definition planted_X := grid smallest 5.
Definition planted_Y (i : nat) := (-1) ^ i.
Definition planted p := centre smallest (INR 5) (planted_X (owner p)) p.

Lemma smallest_admissible : admissible smallest.
Proof. repeat split; simpl; lia. Qed.

Lemma planted_norm i : (1 <= i <= 5)%nat -> point_norm smallest (planted_X i) <= 1.
Proof. intros. apply grid_norm; simpl; lia. Qed.

Lemma planted_label i : Rabs (planted_Y i) = 1.
Proof. apply pow_1_abs. Qed.

Lemma planted_indicates i :
  (1 <= i <= 5)%nat -> indicates smallest 5 planted_X planted i i (exp (- INR 5)).
Proof.
  intros Hi. apply centre_indicates; auto using smallest_admissible, planted_norm.
  - apply on_grid_separated, grid_on_grid; simpl; lia.
  - intros p Hp%inner_owner. unfold planted. rewrite Hp, Rminus_eq_0, Rabs_R0.
    pose proof (rho_range smallest ltac:(simpl; lia)). lra.
Qed.

Lemma planted_12 : condition12 smallest 5 5 planted_X planted.
Proof.
  intros i Hi. exists i. split; [easy|]. eapply indicates_weaken; [|now apply planted_indicates].
  apply tail_small; [simpl; lra|]. rewrite <- (Rmult_1_r (INR 5)) at 2. rewrite <- exp_pow.
  assert (2 ^ 5 <= exp 1 ^ 5) by (apply pow_incr; pose proof (exp_ineq1_le 1); lra).
  simpl INR. lra.
Qed.

(* A c3 that bounds these weights and data. *)
Definition planted_size := 1 + supnorm (weights smallest 5) planted.

Lemma planted_radius :
  1 <= planted_size /\ 1 <= radius planted_size 1 5 /\
  supnorm (weights smallest 5) planted <= radius planted_size 1 5.
Proof.
  pose proof (supnorm_nonneg (weights smallest 5) planted).
  unfold radius, planted_size. rewrite Rpower_1; simpl INR; lra.
Qed.
