(* The derivative of one dense network along a direction V of its weights: its size, and how it
   changes with the weights. *)
From Squasher Require Export cnn.smoothness.Growth.

Lemma norm2_dominated {A} (l : list A) u v c :
  0 <= c -> (forall i, In i l -> Rabs (u i) <= c * Rabs (v i)) -> norm2 l u <= c * norm2 l v.
Proof.
  intros Hc H. rewrite <- (Rabs_pos_eq c), <- norm2_scal by easy. apply sqrt_le_1_alt, sum_le.
  intros i Hi%H%square_le. rewrite Rpow_mult_distr, pow2_abs in Hi. lra.
Qed.

Lemma norm2_zero {A} (l : list A) u : (forall i, u i = 0) -> norm2 l u = 0.
Proof.
  intros H. unfold norm2, dot. rewrite sum_zero by (intros; rewrite H; ring). apply sqrt_0.
Qed.

Lemma norm2_plus {A} (l : list A) u v a b :
  norm2 l u <= a -> norm2 l v <= b -> norm2 l (fun i => u i + v i) <= a + b.
Proof. pose proof (norm2_triangle l u v). lra. Qed.

Lemma dot_bound n u b :
  (forall j, (1 <= j <= n)%nat -> Rabs (u j) <= b) -> dot (seq 1 n) u u <= INR n * b ^ 2.
Proof.
  intros H. rewrite <- sum_count. apply sum_le. intros j Hj%in_seq.
  pose proof (square_le _ _ (H j ltac:(lia))). lra.
Qed.

(* Cauchy-Schwarz in the plane. *)
Lemma cauchy_plane a b c e X Y : 0 <= X -> 0 <= Y ->
  a ^ 2 + c ^ 2 = X ^ 2 -> b ^ 2 + e ^ 2 = Y ^ 2 -> a * b + c * e <= X * Y.
Proof.
  intros ? ? HX HY. apply le_of_squares; [nonneg|]. rewrite Rpow_mult_distr, <- HX, <- HY.
  pose proof (pow2_ge_0 (a * e - b * c)). lra.
Qed.

Lemma activation_lipschitz act act' s0 s1 : activation act act' s0 s1 -> lipschitz act s1.
Proof. intros [] x y. now apply (bounded_variation act act'). Qed.

Lemma activation_signs act act' s0 s1 : activation act act' s0 s1 -> 0 <= s0 /\ 0 <= s1.
Proof.
  intros [_ H0 H1]. split; (eapply Rle_trans; [apply Rabs_pos|]); [apply (H0 0) | apply (H1 0)].
Qed.

Lemma lipschitz_sign f c : lipschitz f c -> 0 <= c.
Proof.
  intros H. specialize (H 1 0). rewrite Rminus_0_r, Rabs_R1 in H.
  pose proof (Rabs_pos (f 1 - f 0)). lra.
Qed.

Definition difference (W1 W2 : matrices) : matrices := fun r i j => W1 r i j - W2 r i j.

Section Layers.
Context (act act' : R -> R) (s0 s1 B : R) (d h L : nat) (z : nat -> R).
Context (Hact : activation act act' s0 s1) (HB : 0 <= B) (Hz : in_cube d z).
Notation P := (P_bound d h L s0 s1 B).
Notation output W := (dense act d h W z).
Implicit Types W V : matrices.

Definition linear W r (u : nat -> R) i := Sum j to (fan d h r), W (S r) i j * u j.
Definition affine W r u i := linear W r u i + W (S r) i 0%nat.

Fixpoint tangent W V r i : R :=
  match r with
  | O => 0
  | S r => act' (affine W r (output W r) i)
           * (affine V r (output W r) i + linear W r (tangent W V r) i)
  end.

Definition layer (r : nat) := seq 1 (match r with O => d | _ => width h L r end).
Definition size V m := norm2 (first_slots d h L m) (fun '(r, i, j) => V r i j).
Definition layer_size V r := norm2 (layer_slots d h L r) (fun '(r, i, j) => V r i j).

Definition filters_bounded W := forall r i j,
  (2 <= r <= L)%nat -> (1 <= i <= width h L r)%nat -> (1 <= j <= h)%nat -> Rabs (W r i j) <= B.

Let H1 : 0 <= s1 := proj2 (activation_signs _ _ _ _ Hact).

Lemma tangent_is_derivative W V r i :
  is_derive (fun t => output (fun r i j => W r i j + t * V r i j) r i) 0 (tangent W V r i).
Proof.
  revert i. induction r as [|r IH]; intros i; cbn [dense tangent]; [apply @is_derive_const|].
  assert (Start : (fun r i j => W r i j + 0 * V r i j) = W).
  { extensionality a; extensionality b; extensionality c. ring. }
  assert (Entry : forall j, is_derive (fun t => W (S r) i j + t * V (S r) i j) 0 (V (S r) i j)).
  { intros. auto_derive; auto; ring. }
  eapply derive_eq.
  - apply (is_derive_comp act); [apply Hact|]. apply @is_derive_plus; [|apply Entry].
    apply sum_derive. intros j _. apply derive_mult; [apply Entry | apply IH].
  - cbv beta. rewrite Start. unfold scal, plus; simpl; unfold mult; simpl.
    rewrite Rmult_comm. unfold affine, linear. f_equal.
    + f_equal. f_equal; [apply sum_ext; intros|]; ring.
    + rewrite sum_plus, Rplus_assoc, (Rplus_comm _ (V _ _ _)), <- Rplus_assoc.
      f_equal. apply sum_ext; intros; ring.
Qed.

Lemma layer_read r : (r < L)%nat -> layer r = seq 1 (fan d h r).
Proof. intros. unfold layer. destruct r; [easy|]. now rewrite width_hidden. Qed.

Lemma size_step V r : size V r ^ 2 + layer_size V r ^ 2 = size V (S r) ^ 2.
Proof.
  unfold size, layer_size. rewrite !norm2_sq. unfold dot, first_slots.
  rewrite !sum_flat_map, seq_S, sum_app. simpl. ring.
Qed.

Lemma size_grows V r : 0 <= size V r <= size V (S r).
Proof.
  split; [|apply le_of_squares]; try apply sqrt_pos.
  rewrite <- size_step. pose proof (pow2_ge_0 (layer_size V r)). lra.
Qed.

(* A layer of V, applied to u with the weight c for the bias. *)
Lemma layer_bound V r u c : (r < L)%nat ->
  norm2 (layer (S r)) (fun i => linear V r u i + V (S r) i 0%nat * c)
  <= layer_size V r * sqrt (dot (layer r) u u + c ^ 2).
Proof.
  intros Hr. rewrite (layer_read r) by easy. unfold layer_size, norm2.
  rewrite <- sqrt_mult_alt by apply dot_nonneg. apply sqrt_le_1_alt.
  unfold dot at 1 2, layer_slots. rewrite sum_flat_map, <- sum_scal_r. apply sum_le. intros i _.
  rewrite sum_map. set (e (j : nat) := match j with O => c | _ => u j end).
  pose proof (cauchy_sq (seq 0 (S (fan d h r))) (V (S r) i) e) as Cauchy.
  assert (Tail : forall f : nat -> R -> R,
    Sum j to (fan d h r), f j (e j) = Sum j to (fan d h r), f j (u j)).
  { intros. apply sum_ext. intros [|j] Hj%in_seq; [lia | easy]. }
  unfold dot, linear in *. cbn [seq sum] in *.
  rewrite (Tail (fun j x => V (S r) i j * x)), (Tail (fun _ x => x * x)) in Cauchy.
  cbn [e] in Cauchy. lra.
Qed.

Lemma linear_bound V r u b : (r < L)%nat -> norm2 (layer r) u <= b ->
  norm2 (layer (S r)) (linear V r u) <= layer_size V r * b.
Proof.
  intros Hr Hu. rewrite (norm2_ext _ _ (fun i => linear V r u i + V (S r) i 0%nat * 0))
    by (intros; ring).
  eapply Rle_trans; [now apply layer_bound|]. apply Rmult_le_compat_l; [apply sqrt_pos|].
  now rewrite pow_i, Rplus_0_r by lia.
Qed.

(* Layer 1 is not restricted, but it is only applied to u = 0. *)
Lemma filter_bound W r u b :
  filters_bounded W -> (r < L)%nat -> (r = 0%nat -> forall j, u j = 0) -> norm2 (layer r) u <= b ->
  norm2 (layer (S r)) (linear W r u) <= omega h L B (S r) * b.
Proof.
  intros HW Hr Zero Hu. pose proof (omega_nonneg h L B (S r) HB).
  eapply Rle_trans; [|apply Rmult_le_compat_l; eassumption]. destruct r as [|r].
  { rewrite norm2_zero; [nonneg|]. intros. apply sum_zero; intros. rewrite Zero by easy. ring. }
  rewrite (layer_read (S r)) by easy. apply le_of_squares; [nonneg|]. unfold omega.
  rewrite !Rpow_mult_distr, !norm2_sq, pow2_sqrt, !Rmult_assoc, <- sum_count by nonneg.
  apply sum_le. intros i Hi%in_seq. pose proof (cauchy_sq (seq 1 h) (W (S (S r)) i) u) as Cauchy.
  pose proof (dot_bound h (W (S (S r)) i) B ltac:(intros; apply HW; lia)).
  pose proof (dot_nonneg (seq 1 h) u). unfold linear. cbn [fan]. unfold dot at 1 in Cauchy. nra.
Qed.

Lemma output_energy W r : (r < L)%nat -> dot (layer r) (output W r) (output W r) <= energy d h s0 r.
Proof.
  intros. rewrite layer_read by easy. destruct r; cbn [fan energy].
  - replace (INR d) with (INR d * 1 ^ 2) by ring. apply dot_bound.
    intros j Hj%Hz. apply Rabs_le. simpl. lra.
  - apply dot_bound. intros. apply Hact.
Qed.

(* The step from layer r to the pre-activations of layer r + 1. *)
Lemma push W0 W V r u :
  filters_bounded W -> (r < L)%nat -> (r = 0%nat -> forall j, u j = 0) ->
  norm2 (layer r) u <= s1 * P r * size V r ->
  norm2 (layer (S r)) (fun i => affine V r (output W0 r) i + linear W r u i)
  <= P (S r) * size V (S r).
Proof.
  intros HW Hr Zero Hu. pose proof (energy_nonneg d h s0 r).
  apply Rle_trans with
    (sqrt (energy d h s0 r + 1) * layer_size V r + omega h L B (S r) * (s1 * P r) * size V r).
  - apply norm2_plus; [|rewrite Rmult_assoc; now apply filter_bound].
    rewrite (norm2_ext _ _ (fun i => linear V r (output W0 r) i + V (S r) i 0%nat * 1))
      by (intros; unfold affine; ring).
    eapply Rle_trans; [now apply layer_bound|]. rewrite Rmult_comm. unfold layer_size.
    pose proof (output_energy W0 r Hr). monotone.
  - apply cauchy_plane; try apply sqrt_pos; [|rewrite <- size_step; ring].
    cbn [P_bound]. now rewrite !pow2_sqrt by nonneg.
Qed.

Lemma tangent_bound W V r : filters_bounded W -> (r <= L)%nat ->
  norm2 (layer r) (tangent W V r) <= s1 * P r * size V r.
Proof.
  intros HW. induction r as [|r IH]; intros Hr; [rewrite norm2_zero by easy; simpl; lra|].
  rewrite Rmult_assoc. eapply Rle_trans.
  2:{ apply Rmult_le_compat_l, (push W W V r (tangent W V r)), IH; auto; try lia. now intros ->. }
  apply norm2_dominated; [easy|]. intros. apply abs_mult; [apply Hact | apply Rle_refl].
Qed.

Section Two.
Context (W1 W2 : matrices) (HW1 : filters_bounded W1) (HW2 : filters_bounded W2).
Notation D := (difference W1 W2).
Let gap r i := output W1 r i - output W2 r i.
Let inner_gap r i := affine W1 r (output W1 r) i - affine W2 r (output W2 r) i.

Lemma inner_gap_bound r : (r < L)%nat -> norm2 (layer r) (gap r) <= s1 * P r * size D r ->
  norm2 (layer (S r)) (inner_gap r) <= P (S r) * size D (S r).
Proof.
  intros Hr Gap. erewrite norm2_ext; [apply (push W1 W2 D r (gap r)); auto|].
  - intros -> j. unfold gap; simpl; ring.
  - intros i _. unfold inner_gap, affine.
    assert (linear W1 r (output W1 r) i - linear W2 r (output W2 r) i
            = linear D r (output W1 r) i + linear W2 r (gap r) i); [|unfold difference at 2; lra].
    unfold linear, difference, gap. rewrite <- sum_minus, <- sum_plus. apply sum_ext; intros; ring.
Qed.

Lemma gap_bound r : (r <= L)%nat -> norm2 (layer r) (gap r) <= s1 * P r * size D r.
Proof.
  induction r as [|r IH]; intros Hr.
  { rewrite norm2_zero by (intros; unfold gap; simpl; ring). simpl. lra. }
  rewrite Rmult_assoc. eapply Rle_trans; [|apply Rmult_le_compat_l, inner_gap_bound, IH; auto; lia].
  apply norm2_dominated; [easy|]. intros. apply (activation_lipschitz _ _ _ _ Hact).
Qed.

Context (s2 : R) (Hlip : lipschitz act' s2) (V : matrices).
Notation Q := (Q_bound d h L s0 s1 s2 B).
Let change r i := tangent W1 V r i - tangent W2 V r i.
Let speed W r i := affine V r (output W r) i + linear W r (tangent W V r) i.

Lemma speed_change r : (r < L)%nat -> norm2 (layer r) (change r) <= Q r * (size D r * size V r) ->
  norm2 (layer (S r)) (fun i => speed W1 r i - speed W2 r i)
  <= (s1 * P r + omega h L B (S r) * Q r) * (size D (S r) * size V (S r)).
Proof.
  intros Hr Change.
  rewrite (norm2_ext _ _ (fun i =>
    linear V r (gap r) i + linear D r (tangent W1 V r) i + linear W2 r (change r) i)).
  2:{ intros i _. unfold speed, affine. ring_simplify. unfold linear, difference, gap, change.
      repeat rewrite <- sum_plus || rewrite <- sum_minus. apply sum_ext; intros; ring. }
  rewrite Rmult_plus_distr_r. apply norm2_plus.
  - eapply Rle_trans.
    { apply norm2_plus; apply linear_bound; [| apply gap_bound | | apply tangent_bound]; auto;
        lia. }
    assert (0 <= s1 * P r) by (pose proof (P_nonneg d h L s0 s1 B r); nonneg).
    assert (size D r * layer_size V r + layer_size D r * size V r <= size D (S r) * size V (S r)).
    { apply cauchy_plane; try apply sqrt_pos; rewrite <- size_step; ring. }
    clear Change. nra.
  - rewrite Rmult_assoc. apply filter_bound; auto; [intros -> j; unfold change; simpl; ring|].
    eapply Rle_trans; [apply Change|]. destruct (size_grows D r), (size_grows V r).
    pose proof (Q_nonneg d h L s0 s1 s2 B r H1 (lipschitz_sign _ _ Hlip) HB). monotone.
Qed.

Lemma change_bound r : (r <= L)%nat -> norm2 (layer r) (change r) <= Q r * (size D r * size V r).
Proof.
  pose proof (lipschitz_sign _ _ Hlip). induction r as [|r IH]; intros Hr.
  { rewrite norm2_zero by (intros; unfold change; simpl; ring). simpl. lra. }
  set (z1 := affine W1 r (output W1 r)). set (z2 := affine W2 r (output W2 r)).
  rewrite (norm2_ext _ _ (fun i => speed W1 r i * (act' (z1 i) - act' (z2 i))
                                   + act' (z2 i) * (speed W1 r i - speed W2 r i)))
    by (intros; unfold change, speed, z1, z2; cbn [tangent]; ring).
  assert (0 <= P (S r) * size V (S r)) by (apply Rmult_le_pos; apply sqrt_pos).
  cbn [Q_bound]. rewrite Rmult_plus_distr_r. apply norm2_plus.
  - apply Rle_trans with (P (S r) * size V (S r) * s2 * (P (S r) * size D (S r))); [|right; ring].
    eapply Rle_trans; [|apply Rmult_le_compat_l, inner_gap_bound, gap_bound; try lia; nonneg].
    apply norm2_dominated; [nonneg|]. intros i Hi. rewrite Rmult_assoc.
    apply abs_mult; [|apply Hlip]. eapply Rle_trans; [exact (norm2_ge _ (speed W1 r) i Hi)|].
    apply push, tangent_bound; auto; try lia. now intros ->.
  - rewrite Rmult_assoc.
    eapply Rle_trans; [|apply Rmult_le_compat_l, speed_change, IH; auto; lia].
    apply norm2_dominated; [easy|]. intros. apply abs_mult; [apply Hact | apply Rle_refl].
Qed.
End Two.

Lemma output_unit u : (1 <= L)%nat -> Rabs (u 1%nat) <= norm2 (layer L) u.
Proof. intros. apply norm2_ge. unfold layer. rewrite width_last. destruct L; [lia | now left]. Qed.
End Layers.
