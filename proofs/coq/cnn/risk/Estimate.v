(* The estimate of section 2, and the model of Theorem 1. *)
From Squasher Require Export cnn.model.Network cnn.model.Classifier cnn.model.Independent.
From Squasher Require Export cnn.approximation.Constants.

#[export] Instance slot_eq_dec : EqDec (nat * nat * nat).
Proof. intros p q. repeat decide equality. Defined.

(* Definition 1: X is an image, and P(Y = 1 | X = x) is the average of f over the patches of x. *)
Record pooling_model {T} s p C (X : T -> image) f : Prop := {
  model_images : forall x, is_image s (X x);
  model_smooth : hoelder (pixels s) p C f;
  model_probability : forall x, is_image s x -> 0 <= pooled s f x <= 1
}.

(* All that the proof uses of a uniform variable u on [-A, A]: it lies in that range, and falls
   within the radius of a point a with probability at least radius / A. *)
Record spread {V} (Q : law V) (u : V -> R) (A radius : R) : Prop := {
  spread_range : forall v, Rabs (u v) <= A;
  spread_mass : forall a, Rabs a + radius <= A ->
    radius / A <= mean Q (fun v => indicator (at_most (Rabs (u v - a)) radius))
}.

(* The law of (X, Y), and of the data. *)
Definition labelled {T} (P : law T) (eta : T -> R) := pair_law P (fun x => bernoulli (eta x)).
Definition data_law {T} n (P : law T) eta := iid (seq 1 n) (labelled P eta).

(* One independent draw for each inner weight of each subnet. *)
Definition seed_law {V} s (Q : law V) :=
  iid (seq 1 (subnets s)) (iid (slots (pixels s) (hidden s) (depth s)) Q).

Section Estimate.
Context {T V : Type} (s : shape) (P : law T) (X : T -> image) (f : (nat -> R) -> R).
Context (Q : law V) (first later : V -> R) (c4 : R) (n : nat) (Ln : R) (tn : nat).

Definition posterior x := pooled s f (X x).

(* w^(0) *)
Definition start (seed : nat -> nat * nat * nat -> V) (p : index) :=
  match p with
  | Outer _ => 0
  | Inner k r i j => (if (r =? 1)%nat then first else later) (seed k (r, i, j))
  end.

(* (9), after t_n steps *)
Definition trained seed (data : nat -> T * bool) :=
  let Fn := risk sigma s c4 n (fun i => X (fst (data i))) (fun i => indicator (snd (data i))) in
  descent (grad Fn) (/ Ln) (start seed) tn.

Definition estimate seed data x := network sigma s (trained seed data) (X x).

(* P{f_n(X) <> Y} for the classifier (10), over the start, the data and (X, Y). *)
Definition error_probability :=
  mean (seed_law s Q) (fun seed => mean (data_law n P posterior) (fun data =>
    misclassification P posterior (plug_in (estimate seed data)))).
End Estimate.
