(* Lemma 3: under (11) and (12) the excess risk falls geometrically.

   Departures from the paper:
   - The last layer of a subnet has one neuron (erratum E11).
   - L_n > 0 is spelled out. The paper has it in Lemma 1, to which (11) belongs. *)
From Squasher Require Import regression.steps.Lipschitz regression.steps.Planted.
From Squasher Require regression.Lemma2.

Record hypotheses s kn n X Y (Ln : R) (c : nat -> index -> R) (tn : nat) : Prop := {
  sizes : proper s;
  Ln_positive : 0 < Ln;
  steps : forall t, (t < tn)%nat -> c (S t) = fun p => c t p - / Ln * grad (Fn s kn n X Y) (c t) p;
  h11 : forall t, (t < tn)%nat ->
    lipschitz_on_segment (weights s kn) (grad (Fn s kn n X Y)) Ln (c t) (c (S t));
  h12 : forall t, (t < tn)%nat -> condition12 s kn n X (c t);
  n_large : (5 <= n)%nat
}.

Definition statement : Prop :=
  forall s kn n X Y Ln c tn, hypotheses s kn n X Y Ln c tn ->
    Fn s kn n X Y (c tn) - min_risk n X Y
    <= (1 - / (2 * INR n * Ln)) ^ tn * (Fn s kn n X Y (c O) - min_risk n X Y).

(** * Proof *)

(* The factor may be negative: then every term is 0. *)
Lemma geometric (e : nat -> R) q tn :
  (forall t, 0 <= e t) -> (forall t, (t < tn)%nat -> e (S t) <= q * e t) -> e tn <= q ^ tn * e O.
Proof.
  intros Nonneg. induction tn as [|tn IH]; intros Step; simpl; [lra|].
  specialize (IH ltac:(auto)). pose proof (Step tn ltac:(lia)).
  destruct (Rle_lt_dec 0 q); [nra|].
  pose proof (Step O ltac:(lia)). pose proof (Nonneg O). pose proof (Nonneg 1%nat).
  pose proof (Nonneg tn). replace (e O) with 0 by nra. nra.
Qed.

Theorem lemma3 : statement.
Proof.
  intros s kn n X Y Ln c tn [Hs HLn Steps H11 H12 Hn].
  apply (geometric (fun t => Fn s kn n X Y (c t) - min_risk n X Y)); [intros; apply excess_nonneg|].
  intros t Ht. specialize (H11 t Ht). rewrite Steps in * by easy.
  pose proof (descent_lemma _ _ _ Ln (c t) (Fn_gradient s kn n X Y ltac:(apply Hs)) HLn H11)
    as Fall.
  pose proof (Lemma2.lemma2 s kn n X Y (c t) ltac:(split; auto)) as Steep.
  apply (Rmult_le_compat_l (/ (2 * Ln))) in Steep; [|left; apply Rinv_0_lt_compat; lra].
  pose proof (INR_ge_1 n ltac:(lia)).
  replace (/ (2 * INR n * Ln)) with (/ (2 * Ln) * / INR n) by (field; lra).
  unfold step in Fall. lra.
Qed.

(* One step from the planted network, with the L_n of Lemma 6. *)
Example lemma3_instance :
  let Ln := lemma6_constant smallest (INR 5) (planted_size + 1) in
  hypotheses smallest 5 5 planted_X planted_Y Ln
             (descent (grad (Fn smallest 5 5 planted_X planted_Y)) (/ Ln) planted) 1.
Proof.
  intros Ln. destruct planted_radius as (Size & _).
  pose proof (admissible_proper _ smallest_admissible) as Hs.
  assert (HLn : 1 <= Ln) by (apply (constant_ge_1 _ _ 5); auto; lra).
  assert (Data : forall i, (1 <= i <= 5)%nat ->
    point_norm smallest (planted_X i) <= planted_size + 1 /\
    Rabs (planted_Y i) <= planted_size + 1).
  { intros i Hi%planted_norm. rewrite planted_label. lra. }
  assert (Start : supnorm (weights smallest 5) planted <= planted_size)
    by (unfold planted_size; lra).
  split; [easy | lra | reflexivity | intros t ->%Nat.lt_1_r .. | lia]; [|apply planted_12].
  intros u Hu. apply gradient_lipschitz; auto; [lra | | change (descent _ _ _ 0) with planted; lra].
  apply supnorm_le; [lra|]. intros p Hp. rewrite descent_S. change (descent _ _ _ 0) with planted.
  apply abs_plus; [now apply (supnorm_bounds _ _ _ _ Start)|]. unfold step.
  set (G := grad _ planted). replace (u * _) with (- u * / Ln * G p) by ring.
  replace 1 with (/ Ln * Ln) by (field; lra). assert (0 < / Ln) by (apply Rinv_0_lt_compat; lra).
  apply abs_mult; [apply Rabs_le; nra|].
  apply (supnorm_bounds (weights smallest 5)); [|easy]. apply gradient_bounded; auto; lra.
Qed.
