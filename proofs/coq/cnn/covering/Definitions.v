(* The notions in Lemmas 5 and 6: covering numbers (section 1.6), and smooth activations. *)
From Squasher Require Export cnn.model.Law cnn.model.Powers cnn.model.Network.

(* act is k times differentiable, and its derivatives of the orders 0, ..., k are bounded. *)
Record smooth_to (k : nat) (act : R -> R) : Prop := {
  derivatives_exist : forall j x, (j < k)%nat -> ex_derive (Derive_n act j) x;
  derivatives_bounded : forall j, (j <= k)%nat -> is_bounded (Derive_n act j)
}.

Definition lp_distance {T} p n (x : nat -> T) (f g : T -> R) :=
  power (average (seq 1 n) (fun i => power (Rabs (f (x i) - g (x i))) p)) (/ p).

(* N_p(eps, T_beta F, x_1^n) <= N *)
Definition covering_number_le {T} p eps beta (F : (T -> R) -> Prop) n (x : nat -> T) (N : R) :=
  exists cover : list (T -> R), INR (length cover) <= N /\
    forall f, F f ->
      exists g, In g cover /\ lp_distance p n x (fun y => clip (- beta) beta (f y)) g < eps.

(* The weights of layer 1 are at most A in size, and the later ones at most B. Biases are free. *)
Definition matrices_within d h L A B (W : matrices) := forall r i j,
  (1 <= r <= L)%nat -> (1 <= i <= width h L r)%nat -> (1 <= j <= fan d h (r - 1))%nat ->
  Rabs (W r i j) <= if (r =? 1)%nat then A else B.

(* (27)-(32): combinations of any number K of dense networks. *)
Definition mixtures act d h L A B C (f : (nat -> R) -> R) :=
  exists K (a : nat -> R) (W : nat -> matrices),
    Sum k to K, Rabs (a k) <= C /\
    (forall k, (1 <= k <= K)%nat -> matrices_within d h L A B (W k)) /\
    f = fun z => Sum k to K, a k * dense act d h (W k) z L 1.

(* (24)-(26), without the biases. *)
Definition networks act s A B C (f : image -> R) := exists w,
  Sum k to (subnets s), Rabs (w (Outer k)) <= C /\
  (forall k, (1 <= k <= subnets s)%nat ->
     matrices_within (pixels s) (hidden s) (depth s) A B (block w k)) /\
  f = network act s w.
