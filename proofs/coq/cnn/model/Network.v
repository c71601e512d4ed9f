(* The network (3)-(6) with the topology (13), and its risk (8). Indices start at 1. *)
From Squasher Require Export cnn.model.Dense.

(* Images have d1 = size1 columns and d2 = size2 rows. depth is L, and subnets is K_n. *)
Record shape := { size1 : nat; size2 : nat; kappa : nat; depth : nat; subnets : nat }.

Record valid (s : shape) : Prop := {
  kappa_positive : (1 <= kappa s)%nat;
  kappa_fits : (kappa s <= size1 s /\ kappa s <= size2 s)%nat;
  two_layers : (2 <= depth s)%nat
}.

Definition image := nat -> nat -> R.

Definition is_image s (x : image) :=
  forall i j, (1 <= i <= size1 s)%nat -> (1 <= j <= size2 s)%nat -> 0 <= x i j <= 1.

Definition pixels s := (kappa s * kappa s)%nat.
Definition hidden s := (2 * pixels s)%nat.

(* (13): M_r and k_r, for r <= L. The pooling window M_(L+1) is kappa. *)
Definition window s r := if (r =? 1)%nat then kappa s else 1%nat.
Definition channels s r := if ((r =? 0) || (r =? depth s))%nat%bool then 1%nat else hidden s.

(* The weights are w_k, and for each subnet k, layer r and channel s2 a bias (j = 0) and the
   filter's entries (j >= 1), which are stored row by row. *)
Inductive index := Outer (k : nat) | Inner (k r s2 j : nat).

#[export] Instance index_eq_dec : EqDec index.
Proof. intros p q. repeat decide equality. Defined.

Definition bias (w : index -> R) k r s2 := w (Inner k r s2 0).
Definition filter_entry s (w : index -> R) k r t1 t2 s1 s2 :=
  w (Inner k r s2 (((s1 - 1) * window s r + (t1 - 1)) * window s r + t2)).

Definition inner_weights s k :=
  map (fun '(r, i, j) => Inner k r i j) (slots (pixels s) (hidden s) (depth s)).
Definition weights s := flat_map (fun k => Outer k :: inner_weights s k) (seq 1 (subnets s)).

(* The pairs (i, j) with 1 <= i <= d1 - kappa + 1 and 1 <= j <= d2 - kappa + 1. *)
Definition corners s := list_prod (seq 1 (size1 s - kappa s + 1)) (seq 1 (size2 s - kappa s + 1)).

Section Network.
Variables (act : R -> R) (s : shape).

(* (5) and (6): channel s2 of layer r of subnet k, at the pixel (i, j). *)
Fixpoint feature (w : index -> R) (x : image) k r i j s2 : R :=
  match r with
  | O => x i j
  | S q =>
    act (Sum s1 to (channels s q), (Sum t1 to (window s (S q)), (Sum t2 to (window s (S q)),
           (if ((i + t1 - 1 <=? size1 s) && (j + t2 - 1 <=? size2 s))%nat%bool
            then filter_entry s w k (S q) t1 t2 s1 s2
                 * feature w x k q (i + t1 - 1)%nat (j + t2 - 1)%nat s1
            else 0)))
         + bias w k (S q) s2)
  end.

(* (4) *)
Definition subnet w x k := average (corners s) (fun c => feature w x k (depth s) (fst c) (snd c) 1).

(* (3) *)
Definition network (w : index -> R) x := Sum k to (subnets s), w (Outer k) * subnet w x k.

(* (8) *)
Definition risk c4 n (X : nat -> image) (Y : nat -> R) w :=
  average (seq 1 n) (fun i => (Y i - network w (X i)) ^ 2)
  + c4 * (Sum k to (subnets s), w (Outer k) ^ 2).
End Network.

(* n images with labels in [0, 1]; the paper's are 0 or 1. *)
Record is_sample s n (X : nat -> image) (Y : nat -> R) : Prop := {
  sample_size : (1 <= n)%nat;
  sample_images : forall i, (1 <= i <= n)%nat -> is_image s (X i);
  sample_labels : forall i, (1 <= i <= n)%nat -> 0 <= Y i <= 1
}.

(* The kappa x kappa patch with the corner c, read row by row. *)
Definition patch s (x : image) (c : nat * nat) (t : nat) :=
  x (fst c + (t - 1) / kappa s)%nat (snd c + (t - 1) mod kappa s)%nat.

(* Definition 1 a): the average of f over all patches. *)
Definition pooled s (f : (nat -> R) -> R) x := average (corners s) (fun c => f (patch s x c)).

(* The inner weights of subnet k, and the dense network that they make on one patch. *)
Definition block (w : index -> R) k : matrices := fun r i j => w (Inner k r i j).
Definition on_patch act s (W : matrices) z := dense act (pixels s) (hidden s) W z (depth s) 1.
