(* One dense network, (28) and (29), with d inputs and h units in each hidden layer.

   W r i j is the weight from unit j of layer r - 1 to unit i of layer r, and j = 0 is the bias.
   Layers count from 1, as in (5); the paper's (28) calls this weight w^(r-1). *)
From Coq Require FinFun.
From Squasher Require Export cnn.model.Averages.

Definition matrices := nat -> nat -> nat -> R.

(* How many units of layer r the next layer reads. Layer 0 is the input. *)
Definition fan (d h r : nat) := match r with O => d | _ => h end.

Fixpoint dense (act : R -> R) d h (W : matrices) (z : nat -> R) r i : R :=
  match r with
  | O => z i
  | S r => act (Sum j to (fan d h r), W (S r) i j * dense act d h W z r j + W (S r) i 0%nat)
  end.

(* The last layer, L, has one unit. *)
Definition width (h L r : nat) := if (r =? L)%nat then 1%nat else h.

(* The triples (r, i, j) of the weights of layer r + 1, and of the first m layers. *)
Definition layer_slots d h L r :=
  flat_map (fun i => map (fun j => (S r, i, j)) (seq 0 (S (fan d h r)))) (seq 1 (width h L (S r))).
Definition first_slots d h L m := flat_map (layer_slots d h L) (seq 0 m).
Definition slots d h L := first_slots d h L L.

Lemma width_hidden h L r : (r < L)%nat -> width h L r = h.
Proof. unfold width. destruct (Nat.eqb_spec r L); lia. Qed.

Lemma width_last h L : width h L L = 1%nat.
Proof. unfold width. now rewrite Nat.eqb_refl. Qed.

Lemma in_slots d h L r i j :
  In (r, i, j) (slots d h L) <-> (1 <= r <= L /\ 1 <= i <= width h L r /\ j <= fan d h (r - 1))%nat.
Proof.
  split.
  - intros (q & Hq%in_seq & Layer)%in_flat_map.
    apply in_flat_map in Layer as (a & Ha%in_seq & (b & E & Hb%in_seq)%in_map_iff).
    injection E as <- <- <-. replace (S q - 1)%nat with q by lia. lia.
  - destruct r as [|r]; [lia|]. replace (S r - 1)%nat with r by lia. intros.
    apply in_flat_map. exists r. split; [apply in_seq; lia|].
    apply in_flat_map. exists i. split; [|apply in_map with (f := fun j => (S r, i, j))];
      apply in_seq; lia.
Qed.

Lemma slots_distinct d h L : NoDup (slots d h L).
Proof.
  apply NoDup_flat_map with (key := fun t => (fst (fst t) - 1)%nat); [apply seq_NoDup | |].
  - intros r. apply NoDup_flat_map with (key := fun t => snd (fst t)); [apply seq_NoDup | |].
    + intros i. apply FinFun.Injective_map_NoDup; [now intros a b [=] | apply seq_NoDup].
    + now intros i t (j & <- & _)%in_map_iff.
  - intros r t (i & _ & (j & <- & _)%in_map_iff)%in_flat_map. simpl. lia.
Qed.
