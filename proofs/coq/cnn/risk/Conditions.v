(* The conditions (S1)-(S5) at one n, and the explicit bound U. *)
From Squasher Require Export cnn.smoothness.Logistic cnn.risk.Start.

(* The constants of Theorem 1: kappa, L, c2, ..., c5, and the smoothness (p, C). *)
Record setting := {
  side : nat; layers : nat; c2 : R; c3 : R; c4 : R; c5 : R; smooth_p : R; smooth_C : R
}.

Record admissible (c : setting) : Prop := {
  side_positive : (1 <= side c)%nat;
  layers_many : (2 <= layers c)%nat;
  ranges_positive : 0 < c2 c /\ 0 < c3 c;
  c4_positive : 0 < c4 c;
  c5_large : / (2 * c4 c) <= c5 c;
  smooth_p_range : / 2 <= smooth_p c <= 1;
  smooth_C_positive : 0 < smooth_C c
}.

Section Conditions.
Variables (c : setting) (n : nat).
Let d := (side c * side c)%nat.
Let log := ln (INR n).

Definition tau := / (1 + INR d).

(* The ranges of the start in layer 1 and later, and how far training can move a weight. *)
Definition first_range := c3 c * log ^ 2 * Rpower (INR n) tau.
Definition later_range := c2 c * log ^ 2.
Definition travel := sqrt (2 * (c5 c * log + 1)).

(* The approximation has l levels, delta = 2^(-l-1), s = 1, R = n and F0 = 1. *)
Variables (l K : nat) (Ln : R).
Let delta := (/ 2) ^ S l.
Let k := INR K.

Definition targets := (term_count d l * n)%nat.
Definition p0 := hit_chance first_range later_range log d (2 * d) (layers c).

Record conditions : Prop := {
  S1 : G4 (side c) (layers c) 1 (/ 4) curvature (c4 c) k (2 * travel) (later_range + 2 * travel)
    <= Ln;
  S2 : G3 (side c) (layers c) 1 (/ 4) (c4 c) k (2 * travel) (later_range + 2 * travel)
       <= Ln * sqrt (2 * c5 c * log);
  S3 : gain d (2 * d) (log + travel) log + log <= later_range;
  S4 : (1 + delta) * slope d (log + travel) delta + log <= first_range;
  S5 : INR targets * exp (- (p0 * INR (K / targets))) <= / INR n
}.

(* The bound C on the sum of the outer weights, in the class that is covered. *)
Definition outer_total := Rmax (travel * sqrt k) (W_bound d (smooth_p c) (smooth_C c) 1 l).

Definition approximation_error :=
  E_bound d (smooth_p c) (smooth_C c) 1 l (/ INR n) (INR d * S_bound (smooth_p c) l / 2 ^ l).

Definition U log_N :=
  / INR n + 4 * log_N / INR n + 4 * approximation_error + 2 * Rpower (INR n) (- (2 * c4 c * c5 c))
  + 2 * c4 c * V_bound d (smooth_p c) (smooth_C c) 1 l / INR n
  + (8 + 4 * sqrt approximation_error + 2 / INR n) / INR n.
End Conditions.

Lemma c5_positive c : admissible c -> 0 < c5 c /\ 1 <= 2 * c4 c * c5 c.
Proof.
  intros [_ _ _ H4 H5 _ _]. rewrite <- (Rmult_1_l (/ _)) in H5. apply Rle_div_l in H5; [|lra]. nra.
Qed.

Lemma travel_facts c n : admissible c -> 0 <= ln (INR n) ->
  1 <= travel c n /\ travel c n ^ 2 = 2 * (c5 c * ln (INR n) + 1).
Proof.
  intros [H5 _]%c5_positive Hlog. unfold travel. split; [|apply pow2_sqrt; nra].
  rewrite <- sqrt_1 at 1. apply sqrt_le_1_alt. nra.
Qed.
