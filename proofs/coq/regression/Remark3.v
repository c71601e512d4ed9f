(* Remark 3: the number of weights of one subnet.

   Departures from the paper:
   - The last layer of a subnet has one neuron (erratum E11).
   - It is stated for every subnet k, not only the first. L >= 2 is the hypothesis of Lemma 7, to
     which the remark belongs.
   - [inner s k] lists the weights. The statement adds that it names none twice, and that the
     subnet depends on no others. *)
From Squasher Require Import regression.steps.Weights.

Definition hypotheses s : Prop := (2 <= L s)%nat.

Definition statement : Prop :=
  forall s k, hypotheses s ->
    length (inner s k) = ((L s - 2) * (k0 s ^ 2 + k0 s) + k0 s * (d s + 2) + 1)%nat /\
    NoDup (inner s k) /\
    forall c c' x, (forall p, In p (inner s k) -> c p = c' p) -> subnet s c x k = subnet s c' x k.

(** * Proof *)

Lemma neuron_ext s c c' x k r i :
  (forall p, In p (inner s k) -> c p = c' p) -> (r < L s)%nat -> (1 <= i <= width s r)%nat ->
  neuron s c x k (S r) i = neuron s c' x k (S r) i.
Proof.
  intros Hc. revert i. induction r as [r IH] using lt_wf_ind; intros i Hr Hi.
  cbn [neuron]. rewrite Hc by (apply in_inner; lia). do 2 f_equal.
  apply sum_ext; intros j Hj%in_seq. rewrite Hc by (apply in_inner; lia). f_equal.
  destruct r; [easy|]. apply IH; [| |rewrite width_hidden]; simpl in Hj; lia.
Qed.

Theorem remark3 : statement.
Proof.
  unfold statement, hypotheses. intros s k HL.
  split; [now apply inner_length|]. split; [apply inner_distinct|].
  intros c c' x Hc. unfold subnet. replace (L s) with (S (L s - 1)) by lia.
  apply neuron_ext; [easy | | rewrite width_last]; lia.
Qed.

Example remark3_instance : hypotheses {| d := 2; k0 := 4; L := 3 |}.
Proof. unfold hypotheses. simpl. lia. Qed.
