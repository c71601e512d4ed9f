(* The random start of Section 2, by iterated Riemann integrals. No probability space is assumed. *)
From Squasher Require Export regression.definitions.Schedule.

Definition update (c : index -> R) p x := fun q => if eq_dec q p then x else c q.

(* [averages r J f m]: m c is the mean of f when the coordinates J are independent and uniform on
   [-r, r] and the others are those of c. Every integral on the way has to exist. *)
Fixpoint averages (r : R) (J : list index) (f m : (index -> R) -> R) : Prop :=
  match J with
  | [] => forall c, m c = f c
  | p :: J => exists g, averages r J f g /\
                        forall c, is_RInt (fun x => g (update c p x)) (- r) r (2 * r * m c)
  end.

(* What a start can be: (9), and every other weight in [-n^4, n^4]. *)
Definition possible_start s n (c0 : index -> R) :=
  (forall k, c0 (Outer k) = 0) /\
  (forall p, In p (inner_weights s (k_n s n)) -> Rabs (c0 p) <= INR n ^ 4).

(* E f(c0) >= bound: some g <= f has a mean of at least [bound]. The outer weights are not
   integrated, and stay at 0. If f is measurable, as it is wherever we use this, Tonelli's theorem
   makes the mean of g a lower bound of the Lebesgue integral of f. *)
Definition expectation_at_least s n (f : (index -> R) -> R) (bound : R) :=
  exists g m,
    (forall c0, possible_start s n c0 -> g c0 <= f c0) /\
    averages (INR n ^ 4) (inner_weights s (k_n s n)) g m /\
    bound <= m (fun _ => 0).

(* P(event) >= bound: the same for the indicator of the event. *)
Definition probability_at_least s n (event : (index -> R) -> Prop) (bound : R) :=
  exists f,
    (forall c0, possible_start s n c0 -> f c0 <= 1 /\ (~ event c0 -> f c0 <= 0)) /\
    expectation_at_least s n f bound.
