(* From one dense network to the risk F_n: its gradient, and the bounds (G3) and (G4). *)
From Squasher Require Export cnn.model.Patches cnn.smoothness.Layers.

(* A vector is short if its product with itself is. *)
Lemma norm2_by_dot {A} (l : list A) v b : 0 <= b -> dot l v v <= b * norm2 l v -> norm2 l v <= b.
Proof. rewrite <- norm2_sq. intros. nra. Qed.

Section Risk.
Context (act act' : R -> R) (s0 s1 : R) (s : shape) (c4 : R) (n : nat).
Context (X : nat -> image) (Y : nat -> R) (Hact : activation act act' s0 s1) (Hs : valid s).
Notation d := (pixels s).
Notation h := (hidden s).
Notation L := (depth s).
Notation K := (INR (subnets s)).
Notation F := (risk act s c4 n X Y).
Notation norm := (norm2 (weights s)).
Implicit Types w v : index -> R.

(* The derivatives along v of subnet k, of the network and of the risk. *)
Definition subnet_slope w v x k :=
  pooled s (fun z => tangent act act' d h z (block w k) (block v k) L 1) x.
Definition network_slope w v x :=
  Sum k to (subnets s), (v (Outer k) * subnet act s w x k + w (Outer k) * subnet_slope w v x k).
Definition risk_slope w v :=
  2 * average (seq 1 n) (fun i => (network act s w (X i) - Y i) * network_slope w v (X i))
  + 2 * c4 * (Sum k to (subnets s), w (Outer k) * v (Outer k)).

Lemma network_derivative w v x :
  is_derive (fun t => network act s (line w v t) x) 0 (network_slope w v x).
Proof.
  apply sum_derive. intros k _. eapply derive_eq; [apply derive_mult; [apply line_derive|]|].
  - eapply is_derive_ext; [intros; symmetry; now apply subnet_pooled|].
    apply average_derive. intros c _.
    apply (tangent_is_derivative act act' s0 s1 d h (patch s x c) Hact (block w k) (block v k)).
  - cbv beta. now rewrite line0.
Qed.

Lemma derive_square (f : R -> R) (a : R) :
  is_derive f 0 a -> is_derive (fun t => f t ^ 2) 0 (2 * (f 0 * a)).
Proof. intros. eapply derive_eq; [apply is_derive_pow; eassumption | simpl; ring]. Qed.

Lemma risk_derivative w v : is_derive (fun t => F (line w v t)) 0 (risk_slope w v).
Proof.
  eapply derive_eq; [apply @is_derive_plus|].
  - apply average_derive. intros i _. apply derive_square.
    apply @is_derive_minus; [apply @is_derive_const | apply network_derivative].
  - apply is_derive_scal, sum_derive. intros k _. apply derive_square, line_derive.
  - cbv beta. rewrite line0, average_scal, sum_scal. unfold risk_slope, plus; simpl.
    f_equal; [f_equal | ring]. apply average_ext; intros. unfold minus, plus, opp, zero; simpl.
    ring.
Qed.

Lemma dense_smooth z k r i : (1 <= k <= subnets s)%nat -> (r < L)%nat ->
  (1 <= i <= width h L (S r))%nat ->
  smooth (weights s) (fun w => dense act d h (block w k) z (S r) i).
Proof.
  intros Hk. revert i. induction r as [r IH] using lt_wf_ind; intros i Hr Hi.
  assert (Entry : forall j, (j <= fan d h r)%nat ->
    smooth (weights s) (fun w => block w k (S r) i j)).
  { intros. apply (smooth_weight _ (weights_distinct s)), inner_in_weights, in_slots; [easy|].
    replace (S r - 1)%nat with r; lia. }
  cbn [dense]. apply (smooth_comp _ act act'); [apply Hact|].
  apply smooth_plus; [|apply Entry; lia]. apply smooth_sum. intros j Hj%in_seq.
  apply smooth_mult; [apply Entry; lia|]. destruct r; [exact (smooth_const _ (z j))|].
  cbn [fan] in Hj. apply IH; rewrite ?width_hidden; lia.
Qed.

Theorem risk_gradient : has_gradient (weights s) F (grad F).
Proof.
  apply smooth_grad; [apply weights_distinct|]. pose proof (two_layers s Hs).
  assert (Outer_smooth : forall k, In k (seq 1 (subnets s)) ->
    smooth (weights s) (fun w => w (Outer k))).
  { intros k Hk%in_seq. apply (smooth_weight _ (weights_distinct s)), outer_in_weights. lia. }
  assert (Square : forall y, is_derive (fun x => x ^ 2) y (2 * y))
    by (intros; auto_derive; auto; ring).
  apply smooth_plus; (apply smooth_mult, smooth_sum; [apply smooth_const|]); intros i Hi;
    apply (smooth_comp _ (fun x => x ^ 2) _ _ Square); [|auto].
  apply (smooth_comp _ (fun x => Y i - x) (fun _ => -1)); [intros; auto_derive; auto; ring|].
  apply smooth_sum. intros k Hk. apply smooth_mult; [auto|]. apply in_seq in Hk.
  replace (fun w => subnet act s w (X i) k)
    with (fun w => pooled s (on_patch act s (block w k)) (X i))
    by (extensionality w; now rewrite subnet_pooled).
  apply smooth_mult, smooth_sum; [apply smooth_const|]. intros c _. unfold on_patch.
  assert (Last : S (L - 1) = L) by lia. rewrite <- Last.
  apply dense_smooth; rewrite ?Last, ?width_last; lia.
Qed.

Lemma gradient_slope w v : dot (weights s) (grad F w) v = risk_slope w v.
Proof.
  rewrite <- (is_derive_unique _ _ _ (risk_gradient w v)). apply is_derive_unique, risk_derivative.
Qed.

(* The norms of v on the inner weights of subnet k, and on all its weights. *)
Let inner_norm v k := size d h L (block v k) L.
Let subnet_norm v k := norm2 (Outer k :: inner_weights s k) v.

Lemma subnet_norm_split v k : Rabs (v (Outer k)) ^ 2 + inner_norm v k ^ 2 = subnet_norm v k ^ 2.
Proof.
  unfold inner_norm, size, subnet_norm. rewrite pow2_abs, !norm2_sq. unfold dot, inner_weights.
  cbn [sum]. rewrite sum_map. f_equal; [ring|]. apply sum_ext. now intros [[r i] j] _.
Qed.

Lemma norm_by_subnets v : norm2 (seq 1 (subnets s)) (subnet_norm v) = norm v.
Proof.
  unfold norm2 at 1 2, dot, weights. rewrite sum_flat_map. f_equal. apply sum_ext. intros k _.
  exact (sqrt_sqrt _ (dot_nonneg (Outer k :: inner_weights s k) v)).
Qed.

Lemma outer_part v k : Rabs (v (Outer k)) <= subnet_norm v k.
Proof. apply norm2_ge. now left. Qed.

Lemma sum_of_norms f v a : 0 <= a ->
  (forall k, (1 <= k <= subnets s)%nat -> Rabs (f k) <= a * subnet_norm v k) ->
  Rabs (Sum k to (subnets s), f k) <= a * (sqrt K * norm v).
Proof.
  intros Ha H. eapply Rle_trans; [apply sum_abs_le; intros k Hk%in_seq; apply H; lia|].
  rewrite sum_scal, <- norm_by_subnets. monotone. apply le_of_squares; [nonneg|].
  rewrite Rpow_mult_distr, pow2_sqrt, norm2_sq by nonneg.
  eapply Rle_trans; [apply sum_square|]. rewrite seq_length. monotone. apply sum_le; intros; lra.
Qed.

Lemma sum_of_products f u v a : 0 <= a ->
  (forall k, (1 <= k <= subnets s)%nat -> Rabs (f k) <= a * (subnet_norm u k * subnet_norm v k)) ->
  Rabs (Sum k to (subnets s), f k) <= a * (norm u * norm v).
Proof.
  intros Ha H. eapply Rle_trans; [apply sum_abs_le; intros k Hk%in_seq; apply H; lia|].
  rewrite sum_scal, <- !norm_by_subnets. monotone.
  eapply Rle_trans; [apply Rle_abs | apply (cauchy_schwarz _ (subnet_norm u) (subnet_norm v))].
Qed.

Context (gamma B : R) (Hg : 0 <= gamma) (HB : 0 <= B) (H4 : 0 <= c4) (Hdata : is_sample s n X Y).
Notation G := (G_bound (kappa s) L s0 s1 B).
Notation small := (weights_within s gamma B).
Let reach := sqrt (s0 ^ 2 + (gamma * G) ^ 2).
Let H0 : 0 <= s0 := proj1 (activation_signs _ _ _ _ Hact).
Let H1 : 0 <= s1 := proj2 (activation_signs _ _ _ _ Hact).
Let HG : 0 <= G := G_nonneg _ _ _ _ H1 B.
Let HL : (1 <= L)%nat.
Proof. destruct Hs. lia. Qed.

Lemma block_bounded w k :
  small w -> (1 <= k <= subnets s)%nat -> filters_bounded B h L (block w k).
Proof.
  intros [_ Hw] Hk r i j Hr Hi Hj. specialize (Hw k r i j Hk Hr).
  destruct r as [|[|r]]; try lia. unfold filter_entry, window in Hw. cbn [Nat.eqb] in Hw.
  replace (((j - 1) * 1 + (1 - 1)) * 1 + 1)%nat with j in Hw by lia. now apply Hw.
Qed.

Lemma subnet_bound w x k : Rabs (subnet act s w x k) <= s0.
Proof.
  apply average_bound; [apply corners_nonempty|]. intros c _.
  replace L with (S (L - 1)) by lia. apply Hact.
Qed.

Lemma subnet_slope_bound w v x k : small w -> is_image s x -> (1 <= k <= subnets s)%nat ->
  Rabs (subnet_slope w v x k) <= G * inner_norm v k.
Proof.
  intros Hw Hx Hk. apply average_bound; [apply corners_nonempty|]. intros c Hc.
  eapply Rle_trans; [now apply (output_unit d h L)|].
  apply (tangent_bound act act' s0 s1 B d h L); auto using patch_in_cube, block_bounded.
Qed.

Lemma reach_bound v k :
  Rabs (v (Outer k)) * s0 + gamma * (G * inner_norm v k) <= reach * subnet_norm v k.
Proof.
  rewrite Rmult_comm, <- Rmult_assoc.
  apply cauchy_plane; try apply sqrt_pos; [|apply subnet_norm_split].
  unfold reach. now rewrite pow2_sqrt by nonneg.
Qed.

Lemma network_slope_bound w v x : small w -> is_image s x ->
  Rabs (network_slope w v x) <= reach * (sqrt K * norm v).
Proof.
  intros Hw Hx. apply sum_of_norms; [apply sqrt_pos|]. intros k Hk.
  eapply Rle_trans; [|apply reach_bound]. apply abs_plus; apply abs_mult;
    [lra | apply subnet_bound | now apply Hw | now apply subnet_slope_bound].
Qed.

Lemma residual_bound w i : small w -> (1 <= i <= n)%nat ->
  Rabs (network act s w (X i) - Y i) <= K * gamma * s0 + 1.
Proof.
  intros Hw Hi%(sample_labels _ _ _ _ Hdata). apply abs_minus; [|apply Rabs_le; lra].
  rewrite Rmult_assoc. apply sum_bound. intros. apply abs_mult; [now apply Hw | apply subnet_bound].
Qed.

Lemma sample_average f b :
  (forall i, (1 <= i <= n)%nat -> is_image s (X i) -> Rabs (f i) <= b) ->
  Rabs (average (seq 1 n) f) <= b.
Proof.
  intros H. destruct Hdata. apply average_bound; [now apply seq_nonempty|].
  intros i Hi%in_seq. apply H; [|apply sample_images]; lia.
Qed.

Theorem gradient_bound w : small w -> norm (grad F w) <= G3 (kappa s) L s0 s1 c4 K gamma B.
Proof.
  intros Hw. apply norm2_by_dot; [unfold G3; nonneg|].
  rewrite gradient_slope. generalize (grad F w). intros v.
  eapply Rle_trans; [apply Rle_abs|]. eapply Rle_trans.
  - apply abs_plus; (apply abs_mult; [right; apply Rabs_pos_eq; lra|]).
    + apply sample_average. intros i Hi Hx.
      apply abs_mult; [now apply residual_bound | now apply network_slope_bound].
    + apply (sum_of_norms _ v gamma Hg). intros. apply abs_mult; [now apply Hw | apply outer_part].
  - right. unfold G3, reach. ring.
Qed.

Context (s2 : R) (Hlip : lipschitz act' s2) (w1 w2 : index -> R) (Hw1 : small w1) (Hw2 : small w2).
Notation Hess := (H_bound (kappa s) L s0 s1 s2 B).
Let delta p := w1 p - w2 p.
Let HH : 0 <= Hess := Q_nonneg _ _ _ _ _ _ _ _ H1 (lipschitz_sign _ _ Hlip) HB.

Lemma subnet_gap x k : is_image s x -> (1 <= k <= subnets s)%nat ->
  Rabs (subnet act s w1 x k - subnet act s w2 x k) <= G * inner_norm delta k.
Proof.
  intros Hx Hk. rewrite !subnet_pooled by easy. unfold pooled. rewrite <- average_minus.
  apply average_bound; [apply corners_nonempty|]. intros c Hc.
  eapply Rle_trans; [|apply (gap_bound act act' s0 s1 B d h L (patch s x c))
    with (W1 := block w1 k) (W2 := block w2 k); auto using patch_in_cube, block_bounded].
  eapply Rle_trans; [|now apply output_unit]. apply Rle_refl.
Qed.

Lemma subnet_slope_gap v x k : is_image s x -> (1 <= k <= subnets s)%nat ->
  Rabs (subnet_slope w1 v x k - subnet_slope w2 v x k)
    <= Hess * (inner_norm delta k * inner_norm v k).
Proof.
  intros Hx Hk. unfold subnet_slope, pooled. rewrite <- average_minus.
  apply average_bound; [apply corners_nonempty|]. intros c Hc.
  eapply Rle_trans; [|apply (change_bound act act' s0 s1 B d h L (patch s x c))
    with (W1 := block w1 k) (W2 := block w2 k); auto using patch_in_cube, block_bounded].
  eapply Rle_trans; [|now apply output_unit]. apply Rle_refl.
Qed.

Lemma product_gap a1 b1 a2 b2 : a1 * b1 - a2 * b2 = (a1 - a2) * b1 + a2 * (b1 - b2).
Proof. ring. Qed.

Lemma network_gap x : is_image s x ->
  Rabs (network act s w1 x - network act s w2 x) <= reach * (sqrt K * norm delta).
Proof.
  intros Hx. unfold network. rewrite <- sum_minus. apply sum_of_norms; [apply sqrt_pos|].
  intros k Hk. rewrite product_gap. eapply Rle_trans; [|apply reach_bound].
  apply abs_plus; apply abs_mult;
    [apply Rle_refl | apply subnet_bound | now apply Hw2 | now apply subnet_gap].
Qed.

Lemma network_slope_gap v x : is_image s x ->
  Rabs (network_slope w1 v x - network_slope w2 v x) <= (G + gamma * Hess) * (norm delta * norm v).
Proof.
  intros Hx. unfold network_slope. rewrite <- sum_minus. apply sum_of_products; [nonneg|].
  intros k Hk.
  replace (_ - _) with (v (Outer k) * (subnet act s w1 x k - subnet act s w2 x k)
    + delta (Outer k) * subnet_slope w1 v x k
    + w2 (Outer k) * (subnet_slope w1 v x k - subnet_slope w2 v x k)) by (unfold delta; ring).
  rewrite Rmult_plus_distr_r. apply abs_plus.
  - eapply Rle_trans.
    { apply abs_plus; (apply abs_mult; [apply Rle_refl|]);
        [now apply subnet_gap | now apply subnet_slope_bound]. }
    apply Rle_trans with
      (G * (inner_norm delta k * Rabs (v (Outer k)) + Rabs (delta (Outer k)) * inner_norm v k));
      [right; ring | monotone].
    apply cauchy_plane; try apply sqrt_pos; rewrite <- subnet_norm_split; ring.
  - rewrite Rmult_assoc. apply abs_mult; [now apply Hw2|].
    eapply Rle_trans; [now apply subnet_slope_gap|]. apply Rmult_le_compat_l; [easy|].
    assert (Part : forall u, inner_norm u k <= subnet_norm u k).
    { intros. apply le_of_squares; [apply sqrt_pos|]. rewrite <- subnet_norm_split.
      pose proof (pow2_ge_0 (Rabs (u (Outer k)))). lra. }
    apply Rmult_le_compat; auto; apply sqrt_pos.
Qed.

Theorem gradient_lipschitz :
  norm (fun p => grad F w1 p - grad F w2 p) <= G4 (kappa s) L s0 s1 s2 c4 K gamma B * norm delta.
Proof.
  apply norm2_by_dot; [unfold G4; nonneg|]. set (v p := grad F w1 p - grad F w2 p).
  replace (dot _ v v) with (risk_slope w1 v - risk_slope w2 v).
  2:{ rewrite <- !gradient_slope. unfold dot. rewrite <- sum_minus.
      apply sum_ext; intros. unfold v. ring. }
  clearbody v. unfold risk_slope.
  assert (Regroup : forall a1 a2 b1 b2,
    2 * a1 + 2 * c4 * b1 - (2 * a2 + 2 * c4 * b2) = 2 * (a1 - a2) + 2 * c4 * (b1 - b2))
    by (intros; ring).
  rewrite Regroup, <- average_minus, <- sum_minus.
  eapply Rle_trans; [apply Rle_abs|]. eapply Rle_trans.
  - apply abs_plus; (apply abs_mult; [right; apply Rabs_pos_eq; lra|]).
    + apply sample_average. intros i Hi Hx. rewrite product_gap.
      replace (_ - Y i - _) with (network act s w1 (X i) - network act s w2 (X i)) by ring.
      apply abs_plus; apply abs_mult; [now apply network_gap | now apply network_slope_bound
                                      | now apply residual_bound | now apply network_slope_gap].
    + apply (sum_of_products _ delta v 1 Rle_0_1). intros k _.
      rewrite Rmult_1_l, <- Rmult_minus_distr_r.
      apply abs_mult; [apply (outer_part delta) | apply outer_part].
  - right. unfold G4. rewrite <- (pow2_sqrt (s0 ^ 2 + _)) by nonneg. fold reach.
    rewrite <- (pow2_sqrt K) at 4 by nonneg. ring.
Qed.
End Risk.
