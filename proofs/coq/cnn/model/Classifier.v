(* Classifiers and their risk (section 1.2). X has the law P, and eta x = P(Y = 1 | X = x). *)
From Squasher Require Export cnn.model.Law.

(* P{g(X) <> Y}: the answer 1 is wrong with probability 1 - eta, and 0 with probability eta. *)
Definition misclassification {T} (P : law T) (eta : T -> R) (g : T -> bool) :=
  mean P (fun x => if g x then 1 - eta x else eta x).

(* The Bayes classifier f*. *)
Definition bayes {T} (eta : T -> R) x := if Rlt_dec (/ 2) (eta x) then true else false.

(* The plug-in classifier (10). *)
Definition plug_in {T} (estimate : T -> R) x := if Rle_dec (/ 2) (estimate x) then true else false.

Lemma bayes_is_best {T} (P : law T) eta g :
  is_bounded eta -> misclassification P eta (bayes eta) <= misclassification P eta g.
Proof.
  intros. apply mean_le; try bounded. intros x. unfold bayes. destruct Rlt_dec, (g x); lra.
Qed.
