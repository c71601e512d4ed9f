(* The constants of Lemmas 3 and 4, for an activation with |act| <= s0, |act'| <= s1 and an
   s2-Lipschitz act'. The logistic squasher has s0 = 1, s1 = 1/4 and s2 = 1 / (6 sqrt 3). *)
From Squasher Require Export cnn.model.Network.

Record activation (act act' : R -> R) (s0 s1 : R) : Prop := {
  act_derivative : forall x, is_derive act x (act' x);
  act_bound : forall x, Rabs (act x) <= s0;
  slope_bound : forall x, Rabs (act' x) <= s1
}.

Definition lipschitz (f : R -> R) c := forall x y, Rabs (f x - f y) <= c * Rabs (x - y).

(* (17) and (18), without the biases. *)
Record weights_within s (gamma B : R) (w : index -> R) : Prop := {
  outer_within : forall k, (1 <= k <= subnets s)%nat -> Rabs (w (Outer k)) <= gamma;
  filters_within : forall k r s2 s1,
    (1 <= k <= subnets s)%nat -> (2 <= r <= depth s)%nat ->
    (1 <= s2 <= channels s r)%nat -> (1 <= s1 <= hidden s)%nat ->
    Rabs (filter_entry s w k r 1 1 s1 s2) <= B
}.

Section Layers.
Variables (d h L : nat) (s0 s1 s2 B : R).

(* Bounds on the squared norm of layer r, and on the norm of the matrix of layer r >= 2. *)
Definition energy (r : nat) := match r with O => INR d | _ => INR h * s0 ^ 2 end.
Definition omega r := sqrt (INR (width h L r) * INR h) * B.

Fixpoint P_bound r :=
  match r with
  | O => 0
  | S r => sqrt (energy r + 1 + (omega (S r) * (s1 * P_bound r)) ^ 2)
  end.

Fixpoint Q_bound r :=
  match r with
  | O => 0
  | S r => s2 * P_bound (S r) ^ 2 + s1 * (s1 * P_bound r + omega (S r) * Q_bound r)
  end.
End Layers.

Section Risk.
Variables (kappa L : nat) (s0 s1 s2 c4 : R).
Let d := (kappa * kappa)%nat.

(* One subnet's gradient is at most G, and changes at most at the rate H. *)
Definition G_bound B := s1 * P_bound d (2 * d) L s0 s1 B L.
Definition H_bound B := Q_bound d (2 * d) L s0 s1 s2 B L.

Definition G3 K gamma B :=
  2 * sqrt K * ((K * gamma * s0 + 1) * sqrt (s0 ^ 2 + (gamma * G_bound B) ^ 2) + c4 * gamma).
Definition G4 K gamma B :=
  2 * K * (s0 ^ 2 + (gamma * G_bound B) ^ 2)
  + 2 * (K * gamma * s0 + 1) * (G_bound B + gamma * H_bound B) + 2 * c4.

Definition c8 := G3 1 1 1.
Definition c10 := G4 1 1 1.
End Risk.
