(* Lemma 6: the gradient of F_n is bounded and Lipschitz continuous, with the printed L_n.

   Departures from the paper:
   - The last layer of a subnet has one neuron (erratum E11).
   - The paper's proof needs d <= 2 k0 (erratum E5). Ours, in steps/Lipschitz.v, does not.
   L_n is [lemma6_constant] in definitions/Schedule.v. *)
From Squasher Require Import regression.steps.Lipschitz regression.steps.Planted.

Record hypotheses s kn n (X : nat -> point) (Y : nat -> R) (c3 c4 : R) c1 c2 : Prop := {
  sizes : proper s /\ (1 <= kn)%nat /\ (1 <= n)%nat;
  constants : 1 <= c3 /\ 1 <= c4;
  c1_bounded : supnorm (weights s kn) c1 <= radius c3 c4 n;
  c2_bounded : supnorm (weights s kn) c2 <= radius c3 c4 n;
  data_bounded : forall i, (1 <= i <= n)%nat ->
    point_norm s (X i) <= radius c3 c4 n /\ Rabs (Y i) <= radius c3 c4 n
}.

Definition statement : Prop :=
  forall s kn n X Y c3 c4 c1 c2, hypotheses s kn n X Y c3 c4 c1 c2 ->
    let Ln := lemma6_constant s (INR kn) (radius c3 c4 n) in
    let gradient := grad (Fn s kn n X Y) in
    (* (23) *)
    supnorm (weights s kn) (gradient c1) <= Ln * radius c3 c4 n
    /\
    (* (24) *)
    norm2 (weights s kn) (fun p => gradient c1 p - gradient c2 p)
    <= Ln * norm2 (weights s kn) (fun p => c1 p - c2 p).

(** * Proof *)

Theorem lemma6 : statement.
Proof.
  intros s kn n X Y c3 c4 c1 c2 [(Hs & Hkn & Hn) [H3 H4] H1 H2 Data].
  pose proof (radius_ge_1 c3 c4 n H3 H4 Hn) as HB.
  split; [|now apply gradient_lipschitz].
  eapply Rle_trans; [now apply (gradient_bounded s kn n X Y (radius c3 c4 n))|].
  pose proof (constant_ge_1 s kn n (radius c3 c4 n) Hs Hkn Hn HB). apply grow; lra.
Qed.

Example lemma6_instance :
  hypotheses smallest 5 5 planted_X planted_Y planted_size 1 planted (fun _ => 1).
Proof.
  destruct planted_radius as (? & ? & ?). split; try lra.
  - repeat split; simpl; lia.
  - apply supnorm_le; intros; rewrite ?Rabs_R1; lra.
  - intros i Hi%planted_norm. rewrite planted_label. lra.
Qed.
