(* Lemma 8: the inner weights of a saturated subnet have small partial derivatives.

   Departures from the paper:
   - The last layer of a subnet has one neuron (erratum E11).
   - It assumes c3, c4 >= 1, as Lemma 6 does (erratum E2).
   - "All r < L and all i, j" are the weights p in [inner s k]. *)
From Squasher Require Import regression.steps.Derivative regression.steps.Planted.

Record hypotheses s kn n (X : nat -> point) (Y : nat -> R) (c3 c4 : R) c k : Prop := {
  sizes : proper s /\ (1 <= n)%nat /\ (1 <= k <= kn)%nat;
  constants : 1 <= c3 /\ 1 <= c4;
  h47 : forall t, (1 <= t <= n)%nat ->
    subnet s c (X t) k * (1 - subnet s c (X t) k) <= exp (- INR n);
  c_bounded : supnorm (weights s kn) c <= radius c3 c4 n;
  h48 : forall j, (1 <= j <= n)%nat ->
    point_norm s (X j) <= radius c3 c4 n /\ Rabs (Y j) <= radius c3 c4 n
}.

Definition statement : Prop :=
  forall s kn n X Y c3 c4 c k, hypotheses s kn n X Y c3 c4 c k ->
    forall p, In p (inner s k) ->
      Rabs (grad (Fn s kn n X Y) c p)
      <= 2 * sqrt (Fn s kn n X Y c) *
        (INR (k0 s) ^ L s * radius c3 c4 n ^ (L s + 1) * exp (- INR n)).

(** * Proof *)

(* The derivative in the weight (k, r0, i0, j0), layer by layer. *)
Section Steps.
Variables (s : architecture) (kn : nat) (c : index -> R) (x : point) (B : R) (k r0 i0 j0 : nat).
Hypotheses (Hs : proper s) (HB : 1 <= B) (Hk : (1 <= k <= kn)%nat)
  (Hr0 : (r0 < L s)%nat) (Hj0 : (j0 <= fan_in s r0)%nat)
  (Hc : supnorm (weights s kn) c <= B) (Hx : point_norm s x <= B).
Let v := unit_vec (Inner k r0 i0 j0).

Let HK : 1 <= INR (k0 s).
Proof. apply INR_ge_1, Hs. Qed.

Let power_ge_1 r : 1 <= (INR (k0 s) * B) ^ r.
Proof. apply pow_R1_Rle. nra. Qed.

Let dsum r i :=
  Sum j to (fan_in s r),
    (v (Inner k r i j) * neuron s c x k r j + c (Inner k r i j) * dneuron s c v x k r j)
  + v (Inner k r i 0).

Lemma own_layer i : Rabs (dsum r0 i) <= B.
Proof.
  assert (Below : forall j, dneuron s c v x k r0 j = 0).
  { intros. apply dneuron_zero. intros. apply unit_other. intros [=]. lia. }
  unfold dsum. destruct (Nat.eq_dec j0 0) as [Bias | Weight].
  - rewrite sum_zero, Rplus_0_l; [eapply Rle_trans; [apply unit_abs | lra]|].
    intros j Hj%in_seq. rewrite Below. unfold v. rewrite unit_other by (intros [=]; lia). ring.
  - rewrite (sum_only _ _ j0); [|lia|].
    2:{ intros. rewrite Below. unfold v. rewrite unit_other by congruence. ring. }
    rewrite Below. unfold v. rewrite (unit_other _ (Inner k r0 i 0)) by congruence.
    rewrite Rmult_0_r, !Rplus_0_r, <- Rmult_1_l. apply abs_mult; [apply unit_abs|].
    destruct r0; [apply (coord_bound s); simpl in Hj0; auto; lia|].
    eapply Rle_trans; [apply sigma_abs | lra].
Qed.

Lemma later_layers r i :
  (r0 <= r < L s)%nat -> (1 <= i <= width s r)%nat -> Rabs (dsum r i) <= (INR (k0 s) * B) ^ r * B.
Proof.
  revert i. induction r as [r IH] using lt_wf_ind. intros i Hr Hi.
  destruct (Nat.eq_dec r r0) as [-> | Later].
  { pose proof (own_layer i). pose proof (power_ge_1 r0). nra. }
  destruct r as [|r]; [lia|].
  assert (Zero : forall j, v (Inner k (S r) i j) = 0) by (intros; apply unit_other; congruence).
  unfold dsum. rewrite Zero, Rplus_0_r.
  eapply Rle_trans; [apply sum_bound with (b := B * ((INR (k0 s) * B) ^ r * B * 1)) | simpl; lra].
  intros j Hj. rewrite Zero, Rmult_0_l, Rplus_0_l. apply abs_mult.
  - apply (supnorm_bounds _ _ _ _ Hc), (inner_in s kn k), in_inner; lia.
  - apply abs_mult; [|apply slope_abs]. apply (IH r); [| |rewrite width_hidden]; simpl in Hj; lia.
Qed.

(* (25), with the last neuron's slope kept. *)
Lemma dnet_bound :
  Rabs (dnet s kn c v x)
    <= INR (k0 s) ^ L s * B ^ (L s + 1) * (subnet s c x k * (1 - subnet s c x k)).
Proof.
  unfold v. rewrite dnet_inner by easy. fold v.
  pose proof (subnet_range s c x k ltac:(lia)) as Range.
  unfold subnet in *. assert (exists m, L s = S m) as [m Hm] by (exists (L s - 1)%nat; lia).
  rewrite Hm in Range |- *. eapply Rle_trans.
  - apply abs_mult; [apply (supnorm_bounds _ _ _ _ Hc), outer_in; lia|].
    apply abs_mult; [apply (later_layers m 1); [|rewrite width_last]; lia | apply Rle_refl].
  - set (f := neuron s c x k (S m) 1) in *. clearbody f.
    rewrite Rabs_pos_eq, Rpow_mult_distr, pow_add by nra. simpl.
    assert (0 <= INR (k0 s) ^ m * B ^ m * (B * B) * (f * (1 - f)))
      by (repeat apply Rmult_le_pos; try apply pow_le; lra).
    nra.
Qed.
End Steps.

Lemma mean_cauchy_schwarz n a b D :
  (1 <= n)%nat -> (forall l, (1 <= l <= n)%nat -> Rabs (b l) <= D) ->
  Rabs (/ INR n * (Sum l to n, 2 * a l * b l)) <= 2 * sqrt (/ INR n * (Sum l to n, a l ^ 2)) * D.
Proof.
  intros Hn Hb. pose proof (INR_ge_1 n Hn). assert (0 < / INR n) by (apply Rinv_0_lt_compat; lra).
  assert (0 <= D) by (eapply Rle_trans; [apply Rabs_pos | apply (Hb 1%nat); lia]).
  rewrite (sum_ext _ _ (fun l => 2 * (a l * b l))), sum_scal by (intros; ring).
  rewrite (sum_ext _ (fun l => a l ^ 2) (fun l => a l * a l)) by (intros; ring).
  pose proof (cauchy_sq (seq 1 n) a b). pose proof (dot_nonneg (seq 1 n) a).
  assert (dot (seq 1 n) b b <= INR n * (D * D)).
  { eapply Rle_trans; [apply Rle_abs|]. apply sum_bound; intros; apply abs_mult; auto. }
  unfold dot in *. apply Rsqr_incr_0_var; [|repeat apply Rmult_le_pos; try apply sqrt_pos; lra].
  rewrite <- Rsqr_abs, !Rsqr_mult, Rsqr_sqrt by nra.
  apply Rmult_le_reg_l with (INR n * INR n); [nra|]. unfold Rsqr. field_simplify; [nra | lra | lra].
Qed.

Theorem lemma8 : statement.
Proof.
  intros s kn n X Y c3 c4 c k [(Hs & Hn & Hk) [H3 H4] H47 Hc H48].
  intros p (r & i & j & -> & Hr & _ & Hj)%inner_cases.
  pose proof (radius_ge_1 c3 c4 n H3 H4 Hn) as HB. rewrite grad_Fn.
  apply (mean_cauchy_schwarz n (fun l => net s kn c (X l) - Y l)); [easy|]. intros l Hl.
  eapply Rle_trans; [apply (dnet_bound s kn c (X l) (radius c3 c4 n)); auto; now apply H48|].
  apply Rmult_le_compat_l; [|auto]. apply Rmult_le_pos; apply pow_le; [apply pos_INR | lra].
Qed.

Example lemma8_instance : hypotheses smallest 5 5 planted_X planted_Y planted_size 1 planted 1.
Proof.
  destruct planted_radius as (? & ? & ?). split; try lra.
  - repeat split; simpl; lia.
  - intros t. apply indicates_saturated with 1%nat; [simpl | apply planted_indicates]; lia.
  - intros i Hi%planted_norm. rewrite planted_label. lra.
Qed.
