(* Lemma 1: a step of size 1/L_n lowers F.

   Departures from the paper:
   - R^K is the space of functions on the coordinates I.
   - F need only be differentiable along every line, with gradient G. That is a weaker hypothesis.
   - The paper cites the proof. It is in common/Descent.v. *)
From Squasher Require Import regression.steps.Parabola.

Record hypotheses {A} (I : list A) F G (Ln : R) (a1 a2 : A -> R) : Prop := {
  differentiable : has_gradient I F G;
  Ln_positive : 0 < Ln;
  one_step : a2 = fun p => a1 p - / Ln * G a1 p;
  h11 : forall s, 0 <= s <= 1 ->
    let a := fun p => a1 p + s * (a2 p - a1 p) in
    norm2 I (fun p => G a p - G a1 p) <= Ln * norm2 I (fun p => a p - a1 p)
}.

Definition statement : Prop :=
  forall A (I : list A) F G Ln a1 a2, hypotheses I F G Ln a1 a2 ->
    F a2 <= F a1 - / (2 * Ln) * norm2 I (G a1) ^ 2.

(** * Proof *)

Theorem lemma1 : statement.
Proof. intros A I F G Ln a1 a2 [HG HL -> H11]. now apply descent_lemma. Qed.

Example lemma1_instance :
  hypotheses [tt] parabola parabola_gradient 4 (fun _ => 1) (fun _ => / 2).
Proof.
  split; [apply parabola_has_gradient | lra | | intros; apply parabola_lipschitz].
  extensionality p. unfold parabola_gradient. lra.
Qed.
