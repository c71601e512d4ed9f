(* F_n is differentiable, and its partial derivatives are given by forward-mode differentiation. *)
From Squasher Require Export regression.steps.Weights.

Lemma smooth_neuron s kn x k r i :
  (1 <= k <= kn)%nat -> (r < L s)%nat -> (1 <= i <= width s r)%nat ->
  smooth (weights s kn) (fun c => neuron s c x k (S r) i).
Proof.
  intros Hk. revert i. induction r as [r IH] using lt_wf_ind; intros i Hr Hi.
  assert (Weight : forall j, (j <= fan_in s r)%nat ->
                     smooth (weights s kn) (fun c => c (Inner k r i j))).
  { intros. apply smooth_weight; [apply weights_distinct | now apply (inner_in s kn k), in_inner]. }
  cbn [neuron]. apply smooth_sigma, smooth_plus; [|apply Weight; lia].
  apply smooth_sum; intros j Hj%in_seq. apply smooth_mult; [apply Weight; lia|].
  destruct r; [exact (smooth_const _ (coord x j))|].
  apply IH; [| |rewrite width_hidden]; simpl in Hj; lia.
Qed.

Lemma smooth_net s kn x : (1 <= L s)%nat -> smooth (weights s kn) (fun c => net s kn c x).
Proof.
  intros HL.
  assert (Weight := fun k H => smooth_weight _ (weights_distinct s kn) _ (outer_in s kn k H)).
  unfold net. apply smooth_plus; [|apply Weight; lia].
  apply smooth_sum; intros k Hk%in_seq. apply smooth_mult; [apply Weight; lia|].
  unfold subnet. replace (L s) with (S (L s - 1)) by lia.
  apply smooth_neuron; [| |rewrite width_last]; lia.
Qed.

(* So [grad] of F_n is a true gradient, wherever a statement uses it. *)
Theorem Fn_gradient s kn n X Y :
  (1 <= L s)%nat -> has_gradient (weights s kn) (Fn s kn n X Y) (grad (Fn s kn n X Y)).
Proof.
  intros HL. apply smooth_grad; [apply weights_distinct|].
  apply smooth_mult, smooth_sum; [apply smooth_const|]. intros i _.
  apply (smooth_comp _ (fun z => (z - Y i) ^ 2) (fun z => 2 * (z - Y i))); [|now apply smooth_net].
  intros z. auto_derive; [easy | ring].
Qed.

Section Tangent.
Variables (s : architecture) (kn : nat) (c v : index -> R) (x : point).

(* The derivatives of a neuron and of the network along v. *)
Fixpoint dneuron k r i : R :=
  match r with
  | O => 0
  | S q =>
    (Sum j to (fan_in s q),
       (v (Inner k q i j) * neuron s c x k q j + c (Inner k q i j) * dneuron k q j)
     + v (Inner k q i 0))
    * (neuron s c x k r i * (1 - neuron s c x k r i))
  end.

Definition dnet :=
  Sum k to kn, (v (Outer k) * subnet s c x k + c (Outer k) * dneuron k (L s) 1) + v (Outer 0).

Lemma neuron_derive k r i : is_derive (fun t => neuron s (line c v t) x k r i) 0 (dneuron k r i).
Proof.
  revert i. induction r; intros; simpl; [apply @is_derive_const|]. eapply derive_eq.
  - apply derive_sigma. apply @is_derive_plus; [|apply line_derive].
    apply sum_derive; intros. apply derive_mult; [apply line_derive | apply IHr].
  - simpl. now rewrite line0.
Qed.

Lemma net_derive : is_derive (fun t => net s kn (line c v t) x) 0 dnet.
Proof.
  eapply derive_eq.
  - apply @is_derive_plus; [|apply line_derive].
    apply sum_derive; intros. apply derive_mult; [apply line_derive | apply neuron_derive].
  - simpl. now rewrite line0.
Qed.

Lemma dneuron_zero k r i :
  (forall q i j, (q < r)%nat -> v (Inner k q i j) = 0) -> dneuron k r i = 0.
Proof.
  revert i. induction r; intros i Hv; [easy|]. cbn [dneuron].
  rewrite sum_zero; intros; rewrite ?IHr, Hv by auto; ring.
Qed.
End Tangent.

Lemma grad_net s kn c x p : grad (fun c => net s kn c x) c p = dnet s kn c (unit_vec p) x.
Proof. apply is_derive_unique, net_derive. Qed.

Lemma grad_Fn s kn n X Y c p :
  grad (Fn s kn n X Y) c p
  = / INR n * (Sum l to n, 2 * (net s kn c (X l) - Y l) * dnet s kn c (unit_vec p) (X l)).
Proof.
  apply is_derive_unique, is_derive_scal, sum_derive. intros l _. eapply derive_eq.
  - apply (is_derive_comp (fun z => (z - Y l) ^ 2)
      (fun t => net s kn (line c (unit_vec p) t) (X l))).
    + auto_derive; auto.
    + apply net_derive.
  - rewrite line0. unfold scal; simpl; unfold mult; simpl. ring.
Qed.

Lemma dnet_outer s kn c x k :
  (1 <= k <= kn)%nat -> dnet s kn c (unit_vec (Outer k)) x = subnet s c x k.
Proof.
  intros Hk. unfold dnet.
  assert (Zero : forall k', dneuron s c (unit_vec (Outer k)) x k' (L s) 1 = 0).
  { intros. apply dneuron_zero. intros. now apply unit_other. }
  rewrite (sum_only _ _ k); [|easy|].
  - rewrite Zero, unit_same, unit_other by (intros [=]; lia). ring.
  - intros. rewrite Zero, unit_other by congruence. ring.
Qed.

Lemma dnet_inner s kn c x k r i j :
  (1 <= k <= kn)%nat -> let v := unit_vec (Inner k r i j) in
  dnet s kn c v x = c (Outer k) * dneuron s c v x k (L s) 1.
Proof.
  intros Hk v. unfold dnet, v. rewrite (sum_only _ _ k); [|easy|].
  - rewrite !unit_other by easy. ring.
  - intros. rewrite dneuron_zero, unit_other by (intros; try apply unit_other; congruence). ring.
Qed.
