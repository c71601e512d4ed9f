(* The constants of Lemma 6 and Theorem 1, the estimate, and the side conditions S1-S8. *)
From Squasher Require Export regression.definitions.Network.

Definition M s := Nat.max (Nat.max (k0 s) (L s)) (d s).

(* L_n of Lemma 6, with B for c3 n^c4 and sqrt (x^3) for x^(3/2). *)
Definition lemma6_constant s (kn B : R) :=
  45 * INR (L s) * 3 ^ L s * sqrt (INR (M s) ^ 3) * INR (k0 s) ^ (2 * L s) * sqrt (kn ^ 3)
  * B ^ (4 * L s + 1).

(* The number in Remark 3. *)
Definition W s := ((L s - 2) * (k0 s ^ 2 + k0 s) + k0 s * (d s + 2) + 1)%nat.

(* The schedule of Theorem 1. *)
Definition k_n s (n : nat) :=
  (n ^ (5 * (L s - 2) * (k0 s ^ 2 + k0 s) + 5 * k0 s * (d s + 2) + 7))%nat.
Definition lambda_n s (n : nat) :=
  / INR n ^ (8 * (L s - 2) * (k0 s ^ 2 + k0 s) + 8 * k0 s * (d s + 2) + 16 * L s + 15).
Definition t_n s (n : nat) :=
  (2 * n ^ (8 * (L s - 2) * (k0 s ^ 2 + k0 s) + 8 * k0 s * (d s + 2) + 16 * L s + 17))%nat.

(* The estimate of Section 2: the network after t_n steps on all weights from the start c0. *)
Definition estimate s n X Y c0 : point -> R :=
  net s (k_n s n) (descent (grad (Fn s (k_n s n) n X Y)) (lambda_n s n) c0 (t_n s n)).

Definition delta_n (n : R) := / (n + 1) ^ 3.
Definition ell s := ln (8 * INR (d s) - 1).
Definition rho s := / (16 * INR (k0 s)).

(* The first layer's slope in step 1 of the proof, with erratum E6. *)
Definition slope s n := 8 * ell s / delta_n n + 2 * rho s.

(* These make "for sufficiently large n" explicit. *)
Record side_conditions s (n : R) : Prop := {
  S1 : 24 * n ^ 2 <= n ^ 4 + 8;
  S2 : slope s n * (1 + delta_n n / 2) + rho s <= n ^ 4;
  S3 : 16 * INR (k0 s) <= n;
  S4 : 45 * INR (L s) * 3 ^ L s * sqrt (INR (M s) ^ 3) * INR (k0 s) ^ (2 * L s)
       * 3 ^ (4 * L s + 1) <= sqrt (n ^ W s);
  S5 : 2 * n ^ 3 <= n ^ 4;
  S6 : 2 ^ (L s + 3) * INR (k0 s) ^ L s * n ^ (4 * L s + 9) <= exp n;
  S7 : n ^ 2 <= exp n;
  S8 : n ^ 5 * ln n <= exp n
}.
