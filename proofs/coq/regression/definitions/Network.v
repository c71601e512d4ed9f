(* The network (6)-(8), its risk, and the conditions on it that several statements share.

   Indices start at 1, as in the paper, and j = 0 is a bias. The last layer of a subnet has one
   neuron (erratum E11), so f_{k,k}^(L) of the paper is [subnet s c x k]. *)
From Squasher Require Export common.Descent.

Record architecture := { d : nat; k0 : nat; L : nat }.

(* The paper's natural numbers start at 1. *)
Definition proper s := (1 <= d s /\ 1 <= k0 s /\ 1 <= L s)%nat.

(* What Theorem 1 and Lemma 7 ask of the architecture. *)
Definition admissible s := (1 <= d s /\ 2 * d s <= k0 s /\ 2 <= L s)%nat.

(* A weight vector is a function c on these indices. *)
Inductive index :=
| Inner (k r i j : nat) (* c_{k,i,j}^(r), for r < L *)
| Outer (k : nat).      (* c_{1,1,k}^(L) *)

#[export] Instance index_eq_dec : EqDec index.
Proof. intros p q. decide equality; apply Nat.eq_dec. Defined.

(* A point of R^d is the list of its coordinates. *)
Definition point := list R.
Definition coord (x : point) j := nth (j - 1) x 0.
Definition point_norm s x := supnorm (seq 1 (d s)) (coord x).
Definition distance s x z := supnorm (seq 1 (d s)) (fun j => coord x j - coord z j).

(* The weights c^(r) lead from [fan_in s r] values to [width s r] neurons. *)
Definition fan_in s r := match r with O => d s | _ => k0 s end.
Definition width s r := if (S r =? L s)%nat then 1%nat else k0 s.

(* f_{k,i}^(r)(x) of (7) and (8). Layer 0 is the input. *)
Fixpoint neuron s (c : index -> R) x k r i : R :=
  match r with
  | O => coord x i
  | S r =>
    sigma (Sum j to (fan_in s r), c (Inner k r i j) * neuron s c x k r j + c (Inner k r i 0))
  end.

Definition subnet s c x k := neuron s c x k (L s) 1.

(* f_c(x) of (6). *)
Definition net s kn c x := Sum k to kn, c (Outer k) * subnet s c x k + c (Outer 0).

(* The weights of subnet k, of all subnets, and of the network, in the library's order. *)
Definition inner s k :=
  flat_map (fun r => flat_map (fun i => map (Inner k r i) (seq 0 (S (fan_in s r))))
                              (seq 1 (width s r)))
           (seq 0 (L s)).
Definition inner_weights s kn := flat_map (inner s) (seq 1 kn).
Definition weights s kn := inner_weights s kn ++ map Outer (seq 0 (S kn)).

(* The empirical L2 risk of f on the sample (X 1, Y 1), ..., (X n, Y n). *)
Definition risk n (X : nat -> point) (Y : nat -> R) (f : point -> R) :=
  / INR n * (Sum i to n, (f (X i) - Y i) ^ 2).

Definition Fn s kn n X Y c := risk n X Y (net s kn c).

(* The minimum of the risk over all functions g, as a greatest lower bound. *)
Definition min_risk n X Y := real (Glb_Rbar (fun r => exists g, r = risk n X Y g)).

(* I_{x = z}, and the mean label at x. In Coq 0/0 = 0, which is the paper's convention. *)
Definition same (x z : point) := if list_eq_dec Req_EM_T x z then 1 else 0.
Definition mean_label n X (Y : nat -> R) x :=
  (Sum i to n, Y i * same (X i) x) / (Sum i to n, same (X i) x).

(* Distinct inputs are at least delta apart in the sup norm. *)
Definition separated s n (X : nat -> point) delta :=
  forall i j, (1 <= i <= n)%nat -> (1 <= j <= n)%nat -> X i <> X j ->
    delta <= distance s (X i) (X j).

(* Subnet k is within eps of 1 at X i, and of 0 at the other inputs. *)
Definition indicates s n (X : nat -> point) c k i eps :=
  1 - eps <= subnet s c (X i) k /\
  forall t, (1 <= t <= n)%nat -> X t <> X i -> subnet s c (X t) k <= eps.

Definition condition12 s kn n X c :=
  forall i, (1 <= i <= n)%nat ->
    exists j, (1 <= j <= kn)%nat /\ indicates s n X c j i (2 / INR n ^ 2).

(* c3 n^c4 *)
Definition radius c3 c4 n := c3 * Rpower (INR n) c4.
