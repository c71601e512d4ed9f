(* The steps of Lemma 6: the size and the Lipschitz constant of each partial derivative of F_n.

   The paper sums over paths through a subnet. We go layer by layer, and use sigma' <= 1/4. *)
From Squasher Require Export regression.steps.Derivative.

(* x and y are one quantity at two weight vectors: both at most b in size, and at most l apart. *)
Definition close x y b l := Rabs x <= b /\ Rabs y <= b /\ Rabs (x - y) <= l.

Lemma close_weaken x y b l b' l' : close x y b l -> b <= b' -> l <= l' -> close x y b' l'.
Proof. unfold close; lra. Qed.

Lemma close_const x b : Rabs x <= b -> close x x b 0.
Proof. unfold close. rewrite Rminus_eq_0, Rabs_R0. lra. Qed.

Lemma close_plus x y b l x' y' b' l' :
  close x y b l -> close x' y' b' l' -> close (x + x') (y + y') (b + b') (l + l').
Proof.
  intros (? & ? & ?) (? & ? & ?). unfold close.
  replace (_ - _) with ((x - y) + (x' - y')) by ring. auto using abs_plus.
Qed.

Lemma close_mult x y b l x' y' b' l' :
  close x y b l -> close x' y' b' l' -> close (x * x') (y * y') (b * b') (b * l' + l * b').
Proof.
  intros (? & ? & ?) (? & ? & ?). unfold close.
  replace (_ - _) with (x * (x' - y') + (x - y) * y') by ring. auto using abs_plus, abs_mult.
Qed.

Lemma close_sum m f g b l :
  (forall j, (1 <= j <= m)%nat -> close (f j) (g j) b l) ->
  close (sum (seq 1 m) f) (sum (seq 1 m) g) (INR m * b) (INR m * l).
Proof. intros H. unfold close. rewrite <- sum_minus. repeat split; apply sum_bound, H. Qed.

Lemma close_weighted_sum m f g share total b l :
  0 <= b -> 0 <= l -> sum (seq 1 m) share <= total ->
  (forall j, (1 <= j <= m)%nat -> close (f j) (g j) (share j * b) (share j * l)) ->
  close (sum (seq 1 m) f) (sum (seq 1 m) g) (total * b) (total * l).
Proof.
  intros Hb Hl Total H.
  apply close_weaken with (sum (seq 1 m) share * b) (sum (seq 1 m) share * l); [|nra|nra].
  unfold close. rewrite <- sum_minus, <- !sum_scal_r.
  repeat split; (eapply Rle_trans; [apply sum_abs|]); apply sum_le; intros j Hj%in_seq; apply H;
    lia.
Qed.

Lemma close_sigma x y b l : close x y b l -> close (sigma x) (sigma y) 1 (l / 4).
Proof.
  intros (_ & _ & H). pose proof (sigma_lipschitz_quarter x y).
  split; [|split]; [apply sigma_abs .. | lra].
Qed.

Lemma close_slope x y l :
  close (sigma x) (sigma y) 1 l ->
  close (sigma x * (1 - sigma x)) (sigma y * (1 - sigma y)) (/ 4) l.
Proof.
  intros (_ & _ & H). split; [|split]; [apply slope_quarter ..|].
  replace (_ - _) with ((sigma x - sigma y) * (1 - sigma x - sigma y)) by ring.
  pose proof (sigma_range x). pose proof (sigma_range y).
  rewrite <- Rmult_1_r. apply abs_mult; [easy | apply Rabs_le; lra].
Qed.

Lemma grow x y : 0 <= x -> 1 <= y -> x <= x * y.
Proof. nra. Qed.

Lemma product_ge_1 x y : 1 <= x -> 1 <= y -> 1 <= x * y.
Proof. nra. Qed.

Lemma unit_nonneg {A} `{EqDec A} (p q : A) : 0 <= unit_vec p q.
Proof. unfold unit_vec. destruct eq_dec; lra. Qed.

Lemma sum_unit m (j : nat) : sum (seq 1 m) (unit_vec j) <= 1.
Proof.
  destruct (in_dec Nat.eq_dec j (seq 1 m)).
  - rewrite (sum_single _ _ j (seq_NoDup m 1) i (unit_other j)), unit_same. lra.
  - rewrite sum_zero; [lra|]. intros. apply unit_other. congruence.
Qed.

Lemma unit_owner p q : Rabs (unit_vec p q) <= unit_vec (owner p) (owner q).
Proof.
  destruct (eq_dec q p) as [-> | ?].
  - rewrite !unit_same, Rabs_R1. lra.
  - rewrite unit_other, Rabs_R0 by easy. apply unit_nonneg.
Qed.

Lemma unit_row p k r i m :
  Sum j to m, Rabs (unit_vec p (Inner k r i j)) <= unit_vec (owner p) k.
Proof.
  pose (column := match p with Inner _ _ _ j => j | Outer _ => O end).
  apply Rle_trans with (Sum j to m, unit_vec (owner p) k * unit_vec column j).
  - apply sum_le; intros j _. destruct (eq_dec (Inner k r i j) p) as [<- | ?].
    + simpl. rewrite !unit_same, Rabs_R1. lra.
    + rewrite unit_other, Rabs_R0 by easy. apply Rmult_le_pos; apply unit_nonneg.
  - rewrite sum_scal. pose proof (sum_unit m column). pose proof (unit_nonneg (owner p) k). nra.
Qed.

(* The weights are e apart. E is e, enlarged to allow d > 2 k0 (erratum E5). *)
Section Layers.
Variables (s : architecture) (kn : nat) (c c' : index -> R) (B e E : R).
Hypotheses (Hs : proper s) (Hkn : (1 <= kn)%nat) (HB : 1 <= B) (He : 0 <= e <= E)
  (Hd : INR (d s) * e <= 2 * INR (k0 s) * E)
  (Hc : forall p, In p (weights s kn) -> close (c p) (c' p) B e).
Let K := INR (k0 s).
Let P := K * B.
Let T := P ^ L s.
Let N := INR kn.

Let HL : (1 <= L s)%nat.
Proof. apply Hs. Qed.
Let HK : 1 <= K.
Proof. apply INR_ge_1, Hs. Qed.
Let HN : 1 <= N.
Proof. now apply INR_ge_1. Qed.
Let HP r : 1 <= P ^ r.
Proof. now apply pow_R1_Rle, product_ge_1. Qed.

Let weight_close p : In p (weights s kn) -> close (c p) (c' p) B E.
Proof. intros Hp. eapply close_weaken; [now apply Hc | lra | lra]. Qed.

Section Input.
Variable x : point.
Hypothesis Hx : point_norm s x <= B.

Lemma neuron_close k r i :
  (1 <= k <= kn)%nat -> (r < L s)%nat -> (1 <= i <= width s r)%nat ->
  close (neuron s c x k (S r) i) (neuron s c' x k (S r) i) 1 (P ^ S r * E).
Proof.
  intros Hk. revert i. induction r as [r IH] using lt_wf_ind; intros i Hr Hi.
  assert (Valid : forall j, (j <= fan_in s r)%nat -> In (Inner k r i j) (weights s kn))
    by (intros; now apply (inner_in s kn k), in_inner).
  cbn [neuron]. destruct r as [|r]; eapply close_weaken; try apply Rle_refl.
  - eapply close_weaken; [eapply close_sigma, close_plus; [|apply Hc, Valid; lia] | lra |].
    + apply close_sum; intros j Hj. apply close_mult; [apply Hc, Valid; lia|].
      now apply close_const, (coord_bound s x B).
    + simpl. fold K in Hd. assert (1 <= K * B) by now apply product_ge_1.
      unfold P. clear - H Hd HB He. nra.
  - eapply close_weaken;
      [eapply close_sigma, close_plus; [|apply weight_close, Valid; lia] | lra |].
    + apply close_sum; intros j Hj. apply close_mult; [apply weight_close, Valid; lia|].
      apply IH; [| |rewrite width_hidden]; simpl in Hj; lia.
    + change (P ^ S (S r)) with (K * B * P ^ S r). cbn [fan_in]. fold K.
      pose proof (grow E K ltac:(lra) HK).
      pose proof (grow (E * K) (B * P ^ S r) ltac:(lra) (product_ge_1 _ _ HB (HP _))). lra.
Qed.

Lemma input_close k r j :
  (1 <= k <= kn)%nat -> (r < L s)%nat -> (1 <= j <= fan_in s r)%nat ->
  close (neuron s c x k r j) (neuron s c' x k r j) B (P ^ r * E).
Proof.
  intros Hk Hr Hj. destruct r; simpl in Hj.
  - eapply close_weaken; [now apply close_const, (coord_bound s x B) | lra | lra].
  - eapply close_weaken; [apply neuron_close; [| |rewrite width_hidden]; lia | lra | lra].
Qed.

(* a is 1 if p belongs to subnet k, and otherwise 0. *)
Lemma dneuron_close p k r i :
  (1 <= k <= kn)%nat -> (r < L s)%nat -> (1 <= i <= width s r)%nat ->
  let a := unit_vec (owner p) k in
  close (dneuron s c (unit_vec p) x k (S r) i) (dneuron s c' (unit_vec p) x k (S r) i)
        (a * P ^ S r) (5 * a * (P ^ S r) ^ 2 * E).
Proof.
  intros Hk Hr Hi a. assert (Ha : 0 <= a) by apply unit_nonneg. revert i Hr Hi.
  induction r as [r IH] using lt_wf_ind; intros i Hr Hi. set (v := unit_vec p) in *.
  assert (Next : P ^ S r = K * B * P ^ r) by easy. pose proof (HP r) as HQ.
  assert (Sizes : B <= P ^ S r /\ P ^ r <= P ^ S r).
  { rewrite Next. pose proof (grow B (K * P ^ r) ltac:(lra) (product_ge_1 _ _ HK HQ)).
    pose proof (grow (P ^ r) (K * B) ltac:(lra) (product_ge_1 _ _ HK HB)). lra. }
  assert (HaE : 0 <= a * E) by (apply Rmult_le_pos; lra).
  assert (Direct : close (Sum j to (fan_in s r), v (Inner k r i j) * neuron s c x k r j)
                         (Sum j to (fan_in s r), v (Inner k r i j) * neuron s c' x k r j)
                         (a * B) (a * (P ^ r * E))).
  { eapply close_weighted_sum; [lra | apply Rmult_le_pos; lra | apply (unit_row p k r i)|].
    intros j Hj. eapply close_weaken;
      [apply close_mult; [apply close_const, Rle_refl | now apply input_close] | ..]; fold v; lra. }
  assert (Chain : close (Sum j to (fan_in s r), c (Inner k r i j) * dneuron s c v x k r j)
                        (Sum j to (fan_in s r), c' (Inner k r i j) * dneuron s c' v x k r j)
                        (a * P ^ S r) (6 * (a * E * P ^ S r * P ^ r))).
  { destruct r as [|r].
    - rewrite !sum_zero by (intros; simpl; ring). apply close_weaken with 0 0.
      + apply close_const. rewrite Rabs_R0. lra.
      + apply Rmult_le_pos; lra.
      + pose proof (grow _ _ HaE (HP 1)). lra.
    - eapply close_weaken.
      + apply close_sum; intros j Hj. apply close_mult.
        * apply weight_close, (inner_in s kn k), in_inner; lia.
        * apply IH; [| |rewrite width_hidden]; simpl in Hj; lia.
      + rewrite Next. cbn [fan_in]. fold K. lra.
      + rewrite Next. cbn [fan_in]. fold K.
        pose proof (grow _ _ HaE (product_ge_1 _ _ HK HQ)).
        pose proof (grow (a * E * (K * P ^ S r)) _ ltac:(lra) (product_ge_1 _ _ HB HQ)). lra. }
  cbn [dneuron]. rewrite !sum_plus. eapply close_weaken.
  - apply close_mult; [|now apply close_slope, (neuron_close k r i)].
    apply close_plus; [apply (close_plus _ _ _ _ _ _ _ _ Direct Chain)|].
    apply close_const, (unit_owner p (Inner k r i 0)).
  - cbn [owner]. fold a. clear - Sizes HB Ha. nra.
  - cbn [owner]. fold a. revert Sizes HQ. generalize (P ^ S r) (P ^ r). intros Q' Q Sizes HQ.
    assert (Poly : (B + Q' + 1) * Q' + (Q + 6 * Q' * Q) / 4 <= 5 * Q' ^ 2)
      by (clear - Sizes HQ HB; nra).
    apply (Rmult_le_compat_l _ _ _ HaE) in Poly. lra.
Qed.

Let HT : 1 <= T := HP _.

Lemma subnet_close k : (1 <= k <= kn)%nat -> close (subnet s c x k) (subnet s c' x k) 1 (T * E).
Proof.
  intros. unfold subnet, T. replace (L s) with (S (L s - 1)) by lia.
  apply neuron_close; [| |rewrite width_last]; lia.
Qed.

(* (29) and (30) *)
Lemma residual_close y : Rabs y <= B ->
  close (net s kn c x - y) (net s kn c' x - y) (3 * N * B) (3 * N * B * T * E).
Proof.
  intros Hy. eapply close_weaken.
  - apply close_plus; [|apply (close_const _ B); now rewrite Rabs_Ropp].
    apply close_plus; [|apply weight_close, outer_in; lia].
    apply close_sum; intros k Hk.
    apply close_mult; [apply weight_close, outer_in; lia | now apply subnet_close].
  - fold N. clear - HN HB. nra.
  - fold N. pose proof (grow E N ltac:(lra) HN).
    pose proof (grow (E * N) _ ltac:(lra) (product_ge_1 _ _ HB HT)). lra.
Qed.

(* (25) and (26) *)
Lemma dnet_close p :
  close (dnet s kn c (unit_vec p) x) (dnet s kn c' (unit_vec p) x)
        (3 * B * T) (7 * B * T ^ 2 * E).
Proof.
  pose proof (product_ge_1 _ _ HB HT) as HBT. pose proof (grow E T ltac:(lra) HT).
  assert (Larger : E * T <= E * T * (B * T)) by (apply grow; [lra | easy]).
  eapply close_weaken.
  - apply close_plus; [|apply close_const, unit_abs].
    apply (close_weighted_sum _ _ _ (unit_vec (owner p)) 1 (2 * B * T) (7 * B * T ^ 2 * E));
      [lra | lra | apply sum_unit |].
    intros k Hk. pose proof (unit_nonneg (owner p) k) as Ha.
    pose proof (dneuron_close p k (L s - 1) 1 Hk ltac:(lia) ltac:(rewrite width_last; lia))
      as Inside.
    replace (S (L s - 1)) with (L s) in Inside by lia. fold T in Inside.
    eapply close_weaken.
    + apply close_plus; apply close_mult; [apply close_const, unit_owner | now apply subnet_close
                                          | apply weight_close, outer_in; lia | apply Inside].
    + cbn [owner]. clear - Ha HBT. nra.
    + cbn [owner]. apply (Rmult_le_compat_l _ _ _ Ha) in Larger. lra.
  - lra.
  - lra.
Qed.
End Input.

Lemma partial_close n X Y p :
  (1 <= n)%nat -> (forall i, (1 <= i <= n)%nat -> point_norm s (X i) <= B /\ Rabs (Y i) <= B) ->
  close (grad (Fn s kn n X Y) c p) (grad (Fn s kn n X Y) c' p)
        (18 * (N * B ^ 2 * T)) (60 * (N * B ^ 2 * T) * T * E).
Proof.
  intros Hn%INR_ge_1 Data. rewrite !grad_Fn. eapply close_weaken.
  - apply close_mult.
    + apply (close_const _ (/ INR n)). rewrite Rabs_pos_eq; [|left; apply Rinv_0_lt_compat]; lra.
    + apply close_sum; intros i [Hx Hy]%Data. apply close_mult; [|now apply dnet_close].
      apply close_mult; [apply (close_const 2 2), Rabs_le; lra | now apply residual_close].
  - right; field; lra.
  - right; field; lra.
Qed.
End Layers.

Lemma weights_count s kn :
  proper s -> (1 <= kn)%nat -> (length (weights s kn) <= 4 * (k0 s * k0 s * M s) * kn)%nat.
Proof.
  intros (Hd & Hk & HL) Hkn. rewrite weights_length.
  assert (L s <= M s /\ d s <= M s)%nat as [? ?] by (unfold M; lia).
  set (q := (k0 s * k0 s)%nat). assert (k0 s <= q)%nat by (unfold q; nia).
  enough (length (inner s 1) + 2 <= 4 * (q * M s))%nat by nia.
  destruct (Nat.eq_dec (L s) 1) as [One | ?].
  - rewrite inner_length_by_layers, One. simpl. rewrite width_last by easy. nia.
  - rewrite inner_length by lia. unfold W. rewrite Nat.pow_2_r. fold q.
    assert ((L s - 2) * (q + k0 s) <= (M s - 2) * (2 * q))%nat by (apply Nat.mul_le_mono; lia).
    assert (k0 s * (d s + 2) <= q * (M s + 2))%nat by (apply Nat.mul_le_mono; lia).
    assert (2 <= M s)%nat by lia. nia.
Qed.

Section Gradient.
Variables (s : architecture) (kn n : nat) (X : nat -> point) (Y : nat -> R) (B : R).
Hypotheses (Hs : proper s) (Hkn : (1 <= kn)%nat) (Hn : (1 <= n)%nat) (HB : 1 <= B)
  (Data : forall i, (1 <= i <= n)%nat -> point_norm s (X i) <= B /\ Rabs (Y i) <= B).
Let G := grad (Fn s kn n X Y).
Let T := (INR (k0 s) * B) ^ L s.
Let U := INR kn * B ^ 2 * T.
Let root := sqrt (INR (M s) ^ 3) * sqrt (INR kn).

Let Hsizes : 1 <= INR (k0 s) <= INR (M s) /\ INR (d s) <= INR (M s) /\ 1 <= INR kn.
Proof. destruct Hs as (? & ? & ?). repeat split; apply INR_ge_1 || apply le_INR; unfold M; lia. Qed.

Let HT : 1 <= T.
Proof. apply pow_R1_Rle, product_ge_1; lra. Qed.

Let HU : 1 <= U.
Proof. apply product_ge_1; [apply product_ge_1; [lra | now apply pow_R1_Rle] | easy]. Qed.

Let root_ge_1 : 1 <= root.
Proof.
  apply product_ge_1; rewrite <- sqrt_1; apply sqrt_le_1_alt; [apply pow_R1_Rle|]; lra.
Qed.

Lemma constant_large : 135 * (U * (root * T)) <= lemma6_constant s (INR kn) B.
Proof.
  destruct Hs as (_ & _ & HL).
  replace (lemma6_constant _ _ _)
    with (45 * (INR (L s) * 3 ^ L s) * B ^ (2 * L s + 1) * (root * INR kn * T ^ 2)).
  2:{ unfold lemma6_constant, root, T.
      replace (INR kn ^ 3) with (INR kn ^ 2 * INR kn) by ring.
      rewrite (sqrt_mult (INR kn ^ 2)), sqrt_pow2 by (apply pow2_ge_0 || lra).
      replace (4 * L s + 1)%nat with (L s + L s + (2 * L s + 1))%nat by lia.
      replace (2 * L s)%nat with (L s + L s)%nat by lia. rewrite Rpow_mult_distr, !pow_add. ring. }
  replace (135 * _) with (135 * B ^ 2 * (root * INR kn * T ^ 2)) by (unfold U; ring).
  apply Rmult_le_compat_r; [apply Rmult_le_pos; [apply Rmult_le_pos; lra | apply pow2_ge_0]|].
  apply Rmult_le_compat; [lra | apply pow2_ge_0 | | apply Rle_pow; [easy | lia]].
  pose proof (INR_ge_1 _ HL) as Depth. pose proof (Rle_pow 3 1 (L s) ltac:(lra) HL) as Power.
  clear - Depth Power. nra.
Qed.

Lemma constant_ge_1 : 1 <= lemma6_constant s (INR kn) B.
Proof.
  pose proof constant_large. pose proof (product_ge_1 _ _ HU (product_ge_1 _ _ root_ge_1 HT)). lra.
Qed.

Let enlarged := INR (M s) / INR (k0 s).

Lemma partials_close c1 c2 p :
  supnorm (weights s kn) c1 <= B -> supnorm (weights s kn) c2 <= B ->
  close (G c1 p) (G c2 p)
        (18 * U) (60 * U * T * (enlarged * norm2 (weights s kn) (fun p => c1 p - c2 p))).
Proof.
  intros H1 H2. set (e := norm2 _ _). assert (He : 0 <= e) by apply norm2_nonneg.
  assert (Large : 1 <= enlarged) by (apply le_div; lra).
  apply (partial_close s kn c1 c2 B e); auto.
  - clear - He Large. nra.
  - replace (2 * _ * _) with (2 * INR (M s) * e) by (unfold enlarged; field; lra).
    apply Rmult_le_compat_r; lra.
  - intros q Hq. split; [|split]; [now apply (supnorm_bounds (weights s kn)) ..|].
    now apply (norm2_ge _ (fun p => c1 p - c2 p)).
Qed.

Theorem gradient_bounded c :
  supnorm (weights s kn) c <= B -> supnorm (weights s kn) (G c) <= lemma6_constant s (INR kn) B.
Proof.
  intros Hc. pose proof constant_large.
  pose proof (grow U _ ltac:(lra) (product_ge_1 _ _ root_ge_1 HT)).
  apply supnorm_le; [lra|]. intros p _. destruct (partials_close c c p Hc Hc). lra.
Qed.

Theorem gradient_lipschitz c1 c2 :
  supnorm (weights s kn) c1 <= B -> supnorm (weights s kn) c2 <= B ->
  norm2 (weights s kn) (fun p => G c1 p - G c2 p)
  <= lemma6_constant s (INR kn) B * norm2 (weights s kn) (fun p => c1 p - c2 p).
Proof.
  intros H1 H2. pose proof (fun p => partials_close c1 c2 p H1 H2) as Partial.
  set (e := norm2 _ (fun p => c1 p - c2 p)) in *. assert (He : 0 <= e) by apply norm2_nonneg.
  pose proof constant_large. pose proof (product_ge_1 _ _ HU (product_ge_1 _ _ root_ge_1 HT)).
  apply Rle_trans with (120 * (U * (root * T)) * e); [|apply Rmult_le_compat_r; lra].
  rewrite <- sqrt_square by (apply Rmult_le_pos; lra). apply sqrt_le_1_alt.
  eapply Rle_trans.
  { apply sum_le; intros p _.
    eapply Rle_trans; [apply Rle_abs | apply abs_mult; apply (Partial p)]. }
  rewrite sum_const. eapply Rle_trans.
  { apply Rmult_le_compat_r; [apply Rle_0_sqr | now apply le_INR, weights_count]. }
  assert (Root : root * root = INR (M s) ^ 3 * INR kn).
  { assert (1 <= INR (M s) ^ 3) by (apply pow_R1_Rle; lra).
    unfold root. rewrite <- sqrt_mult by lra. apply sqrt_sqrt, Rmult_le_pos; lra. }
  replace (120 * _ * _ * _) with (root * root * (120 * U * T * e) ^ 2) by ring.
  rewrite Root, !mult_INR. unfold enlarged. simpl (INR 4). right. field. lra.
Qed.
End Gradient.
