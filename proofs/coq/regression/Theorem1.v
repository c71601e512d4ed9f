(* Theorem 1: with probability 1 - 1/n, gradient descent from the random start fits the sample.

   The schedule and the estimate are in definitions/Schedule.v, the probability in
   definitions/RandomStart.v.

   Departures from the paper:
   - "For sufficiently large n" is explicit: it holds for every n that meets S1-S8. Those hold for
     all large n, and from 340 on for (d, k0, L) = (1, 2, 2).
   - The sample is any fixed one in the paper's event. The probability is over the start alone.
   - The last layer of a subnet has one neuron (erratum E11).
   - The proof has the repairs E1, E2, E6, E7 and E8. *)
From Squasher Require Import regression.steps.Training.

Record hypotheses s n (X : nat -> point) (Y : nat -> R) : Prop := {
  sizes : admissible s;
  n_large : side_conditions s (INR n);
  inputs_apart : separated s n X (/ (INR n + 1) ^ 3);
  inputs_bounded : forall i, (1 <= i <= n)%nat -> point_norm s (X i) <= 1;
  labels_bounded : forall i, (1 <= i <= n)%nat -> Rabs (Y i) <= INR n ^ 2
}.

Definition eq10 s n X Y c0 : Prop :=
  risk n X Y (estimate s n X Y c0) <= min_risk n X Y + / (INR n * ln (INR n)).

Definition statement : Prop :=
  (forall s n X Y, hypotheses s n X Y -> probability_at_least s n (eq10 s n X Y) (1 - / INR n))
  /\
  (forall s, admissible s -> exists n0, forall n, (n0 <= n)%nat -> side_conditions s (INR n))
  /\
  (forall n, (340 <= n)%nat -> side_conditions {| d := 1; k0 := 2; L := 2 |} (INR n)).

(** * Proof *)

(* The failure probability that the proof reaches, and that [squasher bounds regression] prints. *)
Lemma sharper_probability s n X Y :
  hypotheses s n X Y -> probability_at_least s n (eq10 s n X Y) (1 - INR n * exp (- INR n)).
Proof.
  intros [Hs Side Apart HX HY].
  eapply probability_monotone; [now apply (good_start_likely s n Hs Side X) | lra |].
  intros. now apply good_start_fits.
Qed.

Theorem theorem1 : statement.
Proof.
  split; [|split; [apply side_conditions_eventually | apply side_conditions_from_340]].
  intros s n X Y H. eapply probability_monotone; [apply sharper_probability, H | | easy].
  destruct H as [Hs Side _ _ _]. pose proof (failure_small s n Hs Side). lra.
Qed.

Example theorem1_instance :
  let s := {| d := 1; k0 := 2; L := 2 |} in hypotheses s 340 (grid s 340) (fun i => (-1) ^ i).
Proof.
  intros s. assert (Hn : (1 <= 340)%nat) by lia. split.
  - repeat split; simpl; lia.
  - now apply side_conditions_from_340.
  - now apply on_grid_separated, grid_on_grid.
  - now apply on_grid_norm, grid_on_grid.
  - intros. rewrite pow_1_abs. now apply pow_R1_Rle, INR_ge_1.
Qed.
