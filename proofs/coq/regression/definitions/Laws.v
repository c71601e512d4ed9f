(* Laws of (X, Y) with finite support, samples from them, and the L2 error.

   Theorem 2 and Corollary 1 say that a law exists, so finding a finite one loses nothing. *)
From Squasher Require Export regression.definitions.RandomStart.

(* A law lists its atoms (x, y), each with its probability. *)
Definition law := list (R * (point * R)).

Definition expect (P : law) (f : point -> R -> R) :=
  sum P (fun '(p, (x, y)) => p * f x y).

Definition surely (P : law) (property : point -> R -> Prop) :=
  forall p x y, In (p, (x, y)) P -> property x y.

Definition is_law (P : law) :=
  (forall p z, In (p, z) P -> 0 < p) /\ expect P (fun _ _ => 1) = 1.

Definition in_unit_cube s (x : point) :=
  length x = d s /\ forall j, (1 <= j <= d s)%nat -> 0 <= coord x j <= 1.

(* m(x) = E{Y | X = x}, multiplied by P(X = x). *)
Definition is_regression_function P (m : point -> R) :=
  forall x, expect P (fun X Y => Y * same X x) = m x * expect P (fun X _ => same X x).

(* A sample is a list of pairs. *)
Definition sample := list (point * R).
Definition inputs (D : sample) i := fst (nth (i - 1) D ([], 0)).
Definition labels (D : sample) i := snd (nth (i - 1) D ([], 0)).

(* The expectation of f over n independent draws from P. *)
Fixpoint expect_sample P n (f : sample -> R) : R :=
  match n with
  | O => f []
  | S n => expect P (fun x y => expect_sample P n (fun D => f ((x, y) :: D)))
  end.

(* E integral |m_n(x) - m(x)|^2 P_X(dx), for the estimate m_n that maps samples to functions. *)
Definition L2_error P n (m_n : sample -> point -> R) (m : point -> R) :=
  expect_sample P n (fun D => expect P (fun x _ => (m_n D x - m x) ^ 2)).

(* [E f a] says that f(U) has the finite expectation a. We use just two facts, which hold for
   every random variable U on every probability space. *)
Record is_expectation {U : Type} (E : (U -> R) -> R -> Prop) : Prop := {
  monotone : forall f g a b, E f a -> E g b -> (forall u, f u <= g u) -> a <= b;
  affine : forall f a b c, E f a -> E (fun u => b + c * f u) (b + c * a)
}.

(* m is (p, C)-smooth for p = q + e: all its partial derivatives of order q exist, and are
   Hoelder continuous with exponent e and constant C. *)
Definition moved s x j t :=
  map (fun i => if (i =? j)%nat then coord x i + t else coord x i) (seq 1 (d s)).

Fixpoint hoelder_smooth s (q : nat) (e C : R) (m : point -> R) : Prop :=
  match q with
  | O => forall x z, length x = d s -> length z = d s -> x <> z ->
           Rabs (m x - m z) <= C * Rpower (norm2 (seq 1 (d s)) (fun j => coord x j - coord z j)) e
  | S q => forall j, (1 <= j <= d s)%nat -> exists partial,
             (forall x, length x = d s -> is_derive (fun t => m (moved s x j t)) 0 (partial x)) /\
             hoelder_smooth s q e C partial
  end.
