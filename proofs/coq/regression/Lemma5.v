(* Lemma 5: a subnet and the network are Lipschitz continuous in the weights.

   Departures from the paper:
   - The last layer of a subnet has one neuron (erratum E11). *)
From Squasher Require Import regression.steps.Weights.

Record hypotheses s : Prop := {
  sizes : proper s;
  wide_enough : (d s <= 2 * k0 s)%nat
}.

Definition statement : Prop :=
  forall s kn c c' x, hypotheses s ->
    let largest := Rmax (Rmax (supnorm (weights s kn) c) (point_norm s x)) 1 in
    (* a) *)
    (forall k, (1 <= k <= kn)%nat ->
       Rabs (subnet s c x k - subnet s c' x k)
       <= (2 * INR (k0 s) + 1) ^ L s * largest ^ L s * supnorm (inner s k) (fun p => c p - c' p))
    /\
    (* b) *)
    Rabs (net s kn c x - net s kn c' x)
    <= (2 * INR kn + 1) * (2 * INR (k0 s) + 1) ^ L s * largest ^ (L s + 1)
       * supnorm (weights s kn) (fun p => c p - c' p).

(** * Proof *)

Lemma affine_difference m (f g : nat -> R) a b term bias :
  (forall j, (1 <= j <= m)%nat -> Rabs (f j - g j) <= term) -> Rabs (a - b) <= bias ->
  Rabs (sum (seq 1 m) f + a - (sum (seq 1 m) g + b)) <= INR m * term + bias.
Proof.
  intros Hterm Hbias. replace (_ - _) with (Sum j to m, (f j - g j) + (a - b)).
  - apply abs_plus; [now apply sum_bound | easy].
  - rewrite sum_minus. ring.
Qed.

Lemma product_difference w w' f f' B e D :
  Rabs w <= B -> Rabs (w - w') <= e -> Rabs f' <= 1 -> Rabs (f - f') <= D ->
  Rabs (w * f - w' * f') <= B * D + e * 1.
Proof.
  intros. replace (_ - _) with (w * (f - f') + (w - w') * f') by ring.
  apply abs_plus; now apply abs_mult.
Qed.

Section Steps.
Variables (s : architecture) (kn : nat) (c c' : index -> R) (x : point) (B e : R).
Hypotheses (H : hypotheses s) (HB : 1 <= B) (He : 0 <= e)
  (Hc : supnorm (weights s kn) c <= B) (Hx : point_norm s x <= B).
Let K := 2 * INR (k0 s) + 1.

Let power_ge_1 r : 1 <= (K * B) ^ r.
Proof. apply pow_R1_Rle. pose proof (pos_INR (k0 s)). unfold K; nra. Qed.

Lemma eq22 k r i :
  (1 <= k <= kn)%nat -> (forall p, In p (inner s k) -> Rabs (c p - c' p) <= e) ->
  (r < L s)%nat -> (1 <= i <= width s r)%nat ->
  Rabs (neuron s c x k (S r) i - neuron s c' x k (S r) i) <= (K * B) ^ S r * e.
Proof.
  intros Hk Near. pose proof (pos_INR (k0 s)) as Hk0. revert i.
  induction r as [|r IH]; intros i Hr Hi; (eapply Rle_trans; [apply sigma_lipschitz|]);
    fold (neuron s); eapply Rle_trans.
  - apply affine_difference with (term := e * B); [|apply Near, in_inner; lia].
    intros j Hj. rewrite <- Rmult_minus_distr_r.
    apply abs_mult; [apply Near, in_inner; lia | now apply (coord_bound s)].
  - pose proof (le_INR _ _ (wide_enough s H)) as Hd. rewrite mult_INR in Hd.
    assert (0 <= e * B) by nra. unfold K. simpl in *. nra.
  - apply affine_difference; [|apply Near, in_inner; lia].
    intros j Hj. apply product_difference.
    + apply (supnorm_bounds _ _ _ _ Hc), (inner_in s kn k), in_inner; lia.
    + apply Near, in_inner; lia.
    + apply sigma_abs.
    + apply IH; [|rewrite width_hidden]; simpl in Hj; lia.
  - change ((K * B) ^ S (S r)) with (K * B * (K * B) ^ S r).
    pose proof (power_ge_1 (S r)). set (P := (K * B) ^ S r) in *.
    assert (1 <= B * P) by nra. assert (e <= B * P * e) by nra. simpl. unfold K. nra.
Qed.

Lemma subnet_difference k :
  (1 <= k <= kn)%nat -> (forall p, In p (inner s k) -> Rabs (c p - c' p) <= e) ->
  Rabs (subnet s c x k - subnet s c' x k) <= K ^ L s * B ^ L s * e.
Proof.
  intros. destruct (sizes s H) as (_ & _ & HL).
  unfold subnet. rewrite <- Rpow_mult_distr. replace (L s) with (S (L s - 1)) by lia.
  apply eq22; auto; [|rewrite width_last]; lia.
Qed.

Lemma net_difference :
  (forall p, In p (weights s kn) -> Rabs (c p - c' p) <= e) ->
  Rabs (net s kn c x - net s kn c' x) <= (2 * INR kn + 1) * K ^ L s * B ^ (L s + 1) * e.
Proof.
  intros Near. destruct (sizes s H) as (_ & _ & HL). unfold net. eapply Rle_trans.
  - apply affine_difference; [|apply Near, outer_in; lia].
    intros k Hk. apply product_difference.
    + apply (supnorm_bounds _ _ _ _ Hc), outer_in; lia.
    + apply Near, outer_in; lia.
    + pose proof (subnet_range s c' x k HL). apply Rabs_le; lra.
    + apply subnet_difference; eauto using inner_in.
  - pose proof (power_ge_1 (L s)) as HP. rewrite Rpow_mult_distr in HP. rewrite pow_add.
    pose proof (pos_INR kn). assert (1 <= B * (K ^ L s * B ^ L s)) by nra.
    assert (e <= B * (K ^ L s * B ^ L s) * e) by nra. nra.
Qed.
End Steps.

Theorem lemma5 : statement.
Proof.
  intros s kn c c' x H largest.
  assert (1 <= largest) by apply Rmax_r.
  assert (supnorm (weights s kn) c <= largest) by (apply Rmax_Rle; left; apply Rmax_l).
  assert (point_norm s x <= largest) by (apply Rmax_Rle; left; apply Rmax_r).
  split; [intros k Hk; apply (subnet_difference s kn) | apply net_difference];
    auto using supnorm_nonneg; intros; now apply (supnorm_ge _ (fun p => c p - c' p)).
Qed.

Example lemma5_instance : hypotheses {| d := 3; k0 := 2; L := 3 |}.
Proof. repeat split; simpl; lia. Qed.
