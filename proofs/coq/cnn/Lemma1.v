(* Lemma 1 of the CNN paper: the excess risk of a plug-in classifier.

   Departures from the paper:
   - X takes values in any type T, not only in the images. Its law is any [law] (model/Law.v).
   - The data D_n are fixed, so the estimate eta_n is one function.
   - eta_n is bounded, so that the integrals exist. For an unbounded one, apply the lemma to its
     truncation T_1 eta_n, which has the same classifier and is nowhere further from eta. *)
From Squasher Require Export cnn.model.Classifier.

Record hypotheses {T} (eta eta_n : T -> R) : Prop := {
  eta_probability : forall x, 0 <= eta x <= 1;
  estimate_bounded : is_bounded eta_n
}.

Definition statement :=
  forall T (P : law T) (eta eta_n : T -> R), hypotheses eta eta_n ->
    misclassification P eta (plug_in eta_n) - misclassification P eta (bayes eta)
      <= 2 * mean P (fun x => Rabs (eta_n x - eta x))
      <= 2 * sqrt (mean P (fun x => Rabs (eta_n x - eta x) ^ 2)).

(** * Proof *)

Theorem lemma1 : statement.
Proof.
  intros T P eta eta_n [Heta%bounded_between Hn]. split.
  - unfold misclassification. rewrite <- mean_minus, <- mean_scal by bounded.
    apply mean_le; try bounded. intros x. unfold plug_in, bayes.
    pose proof (abs_between (eta_n x - eta x) _ (Rle_refl _)).
    destruct Rle_dec, Rlt_dec; lra.
  - apply Rmult_le_compat_l, mean_le_sqrt; [lra | bounded].
Qed.

(* A coin for X, and an estimate that errs on one side of it, at a cost of 1/4. *)
Example lemma1_instance :
  let eta (x : bool) := if x then 3 / 4 else 1 / 4 in
  hypotheses eta (fun _ => 1) /\
  misclassification coin eta (plug_in (fun _ => 1)) - misclassification coin eta (bayes eta) = / 4.
Proof.
  split; [split; [intros []; simpl; lra | bounded]|].
  unfold misclassification, plug_in, bayes; simpl; unfold average; simpl.
  destruct Rle_dec; repeat destruct Rlt_dec; lra.
Qed.
