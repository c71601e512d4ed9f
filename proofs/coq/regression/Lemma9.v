(* Lemma 9: a function that nearly minimises the risk is near the mean labels.

   Departures from the paper: none. *)
From Squasher Require Import regression.steps.MeanLabel.

Record hypotheses n (x : nat -> point) (y : nat -> R) (f : point -> R) (kappa : R) : Prop := {
  kappa_positive : 0 < kappa;
  h56 : risk n x y f <= min_risk n x y + kappa
}.

Definition statement : Prop :=
  forall n x y f kappa, hypotheses n x y f kappa ->
    forall i, (1 <= i <= n)%nat -> Rabs (f (x i) - mean_label n x y (x i)) <= sqrt (INR n * kappa).

(** * Proof *)

Theorem lemma9 : statement.
Proof.
  intros n x y f kappa [_ H56] i Hi. apply abs_le_sqrt.
  eapply Rle_trans; [|apply (deviations_bound n x y f); [lia | easy]].
  apply (sum_term _ (fun i => (f (x i) - mean_label n x y (x i)) ^ 2)).
  - intros. apply pow2_ge_0.
  - apply in_seq. lia.
Qed.

(* Any two samples, and a function that is off by 1/2. *)
Example lemma9_instance x y : hypotheses 2 x y (fun z => mean_label 2 x y z + / 2) (/ 4).
Proof.
  split; [lra|]. pose proof (excess_risk 2 x y (fun z => mean_label 2 x y z + / 2)) as H.
  cbn [sum seq INR] in H. lra.
Qed.
