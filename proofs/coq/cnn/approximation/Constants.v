(* The smoothness class and the constants of Lemmas 7 and 8. *)
From Squasher Require Export cnn.model.Eventually cnn.model.Dense.

(* (p, C)-smooth on [0, 1]^d, for 0 < p <= 1. *)
Definition hoelder d p C (f : (nat -> R) -> R) := forall x z, in_cube d x -> in_cube d z ->
  Rabs (f x - f z) <= C * power (norm2 (seq 1 d) (fun i => x i - z i)) p.

(* f is smooth, and at most F0 in size at the centre of the cube. *)
Record patch_function d p C F0 f : Prop := {
  some_input : (1 <= d)%nat;
  p_range : / 2 <= p <= 1;
  C_positive : 0 < C;
  f_smooth : hoelder d p C f;
  f_centre : Rabs (f (fun _ => / 2)) <= F0
}.

(* Every weight of W' is within the radius of that of W. *)
Definition perturbed d h L radius (W W' : matrices) :=
  forall r i j, In (r, i, j) (slots d h L) -> Rabs (W' r i j - W r i j) <= radius.

Section Constants.
Variables (d : nat) (p C F0 : R).

Definition Lambda := C * Rpower (INR d) (p / 2).
Definition decay := / Rpower 2 p.

Definition c19 c18 :=
  3 * Rmax (Lambda ^ 2 * Rpower (c18 / 2) (2 * p))
        (Rmax (4 ^ (d + 1) * INR d * Lambda ^ 2 / (1 - decay) ^ 2)
              ((F0 + Lambda / (Rpower 2 p - 1)) ^ 2)).
Definition c20 := F0 + 2 ^ d * Lambda / (Rpower 2 p - 1).
Definition c21 := F0 ^ 2 + Lambda ^ 2 / (Rpower 4 p - 1).

(* The construction with l levels: b_k, the number of cubes of level k, T, W, V and S. *)
Definition level_size k := Lambda * decay ^ k.
Definition cubes k := (2 ^ k + 1) ^ d.
Fixpoint term_count l : nat :=
  match l with
  | O => 1
  | S l' => term_count l' + (2 ^ l + 1) ^ d
  end.
Definition W_bound l := F0 + Sum k to l, level_size k * cubes k.
Definition V_bound l := F0 ^ 2 + Sum k to l, level_size k ^ 2 * cubes k.
Definition S_bound l := Sum k to l, (2 * decay ^ 2) ^ k.

(* (A1), where load is d S / J. *)
Definition E_bound l eta load :=
  (level_size (S l) + 2 ^ d * Lambda / (1 - decay) * sqrt load + eta * W_bound l) ^ 2.

(* (A2) *)
Definition height_bound l eta := F0 + 2 ^ d * (Sum k to l, level_size k) + eta * (W_bound l - F0).
End Constants.

(* The weights of an indicator network of width h that bears perturbations of the given radius.
   Its output errs by at most exp (- sharp) outside a border of half-width delta. *)
Definition t0 d := ln (8 * INR d - 1).
Definition slope d radius delta := ((INR d + 1) * radius + t0 d) / delta.
Definition gain d h radius sharp := 4 * ((INR h + 1) * radius + Rmax sharp (t0 d)).
