(* Lemma 2 of the CNN paper: gradient descent goes down and stays near its start.

   Departures from the paper:
   - The coordinates are any list I of indices, in place of 1, ..., K.
   - F need only have the gradient G along lines, which every differentiable function has.
   - The first two conclusions are also stated for k = 0 and s = 0. *)
From Squasher Require Export cnn.model.Averages.

Definition distance {A} (I : list A) (a b : A -> R) := norm2 I (fun p => a p - b p).

Record hypotheses {A} (I : list A) F G (t : nat) (L : R) (a0 : A -> R) : Prop := {
  nonnegative : forall a, 0 <= F a;
  gradient : has_gradient I F G;
  L_positive : 0 < L;
  bound_14 : forall a,
    distance I a a0 <= sqrt (2 * INR t * Rmax (F a0) 1 / L) ->
    norm2 I (G a) <= sqrt (2 * INR t * L * Rmax (F a0) 1);
  lipschitz_15_16 : forall a b,
    distance I a a0 <= sqrt (8 * (INR t / L) * Rmax (F a0) 1) ->
    distance I b a0 <= sqrt (8 * (INR t / L) * Rmax (F a0) 1) ->
    distance I (G a) (G b) <= L * distance I a b
}.

Definition statement :=
  forall A (I : list A) F G t L a0, hypotheses I F G t L a0 ->
    let a := descent G (/ L) a0 in
    (forall k, (k <= t)%nat -> distance I (a k) a0 <= sqrt (2 * (INR k / L) * (F a0 - F (a k)))) /\
    (forall s, (s <= t)%nat ->
       sum (seq 0 s) (fun k => distance I (a (S k)) (a k) ^ 2) <= 2 / L * (F a0 - F (a s))) /\
    (forall k, (1 <= k <= t)%nat ->
       F (a k) <= F (a (k - 1)%nat) - / (2 * L) * norm2 I (G (a (k - 1)%nat)) ^ 2).

(** * Proof *)

Lemma distance_triangle {A} (I : list A) b a c : distance I a c <= distance I a b + distance I b c.
Proof. eapply Rle_trans; [|apply norm2_triangle]. right. apply norm2_ext; intros; ring. Qed.

Lemma distance_self {A} (I : list A) a : distance I a a = 0.
Proof. unfold distance, norm2, dot. rewrite sum_zero by (intros; ring). apply sqrt_0. Qed.

Section Proof.
Context {A} (I : list A) F G t L a0 (H : hypotheses I F G t L a0).
Let a := descent G (/ L) a0.
Let radius := sqrt (2 * INR t * Rmax (F a0) 1 / L).
Let energy s := sum (seq 0 s) (fun k => distance I (a (S k)) (a k) ^ 2).
Let HL := L_positive _ _ _ _ _ _ H.

Lemma partial_step b s : 0 <= s ->
  distance I (fun p => b p + s * (step G (/ L) b p - b p)) b = s * (/ L * norm2 I (G b)).
Proof.
  intros. rewrite <- Rmult_assoc, <- (Rabs_pos_eq (s * / L)), <- Rabs_Ropp by nonneg.
  rewrite <- norm2_scal. apply norm2_ext; intros. unfold step. ring.
Qed.

(* A step from inside the ball of (14) stays in the ball of (16), so it goes down. *)
Lemma step_descends b : distance I b a0 <= radius ->
  F (step G (/ L) b) <= F b - / (2 * L) * norm2 I (G b) ^ 2.
Proof.
  intros Near. apply descent_lemma; [apply H | easy |]. intros s Hs c.
  assert (Double : sqrt (8 * (INR t / L) * Rmax (F a0) 1) = 2 * radius).
  { rewrite <- (sqrt_square 2) at 1 by lra. unfold radius.
    rewrite <- sqrt_mult_alt by lra. f_equal. field. lra. }
  assert (Short : / L * norm2 I (G b) <= radius).
  { replace radius with (/ L * sqrt (2 * INR t * L * Rmax (F a0) 1)).
    - monotone. now apply H.
    - rewrite <- (sqrt_square (/ L)), <- sqrt_mult_alt by nonneg.
      unfold radius. f_equal. field. lra. }
  assert (0 <= / L * norm2 I (G b)) by nonneg.
  apply (lipschitz_15_16 _ _ _ _ _ _ H c b); rewrite Double; [|lra].
  eapply Rle_trans; [apply (distance_triangle I b)|]. unfold c. rewrite partial_step; nra.
Qed.

Lemma distance_by_energy k :
  energy k <= 2 / L * (F a0 - F (a k)) ->
  distance I (a k) a0 <= sqrt (2 * (INR k / L) * (F a0 - F (a k))).
Proof.
  intros Energy. apply Rle_trans with (sum (seq 0 k) (fun k => distance I (a (S k)) (a k))).
  - clear Energy. induction k as [|k IH]; [right; apply distance_self|].
    rewrite seq_S, sum_app. pose proof (distance_triangle I (a k) (a (S k)) a0).
    cbn [sum Nat.add]. lra.
  - eapply Rle_trans; [apply Rle_abs | apply abs_le_sqrt].
    eapply Rle_trans; [apply sum_square|]. rewrite seq_length. fold (energy k).
    pose proof (pos_INR k). nra.
Qed.

Lemma inside k : (k <= t)%nat -> energy k <= 2 / L * (F a0 - F (a k)) ->
  distance I (a k) a0 <= radius.
Proof.
  intros Hk%le_INR Near%distance_by_energy. eapply Rle_trans; [apply Near | apply sqrt_le_1_alt].
  pose proof (nonnegative _ _ _ _ _ _ H (a k)). pose proof (pos_INR k).
  pose proof (Rmax_l (F a0) 1). pose proof (Rmax_r (F a0) 1).
  assert (INR k * (F a0 - F (a k)) <= INR t * Rmax (F a0) 1) by nra.
  assert (0 <= / L) by nonneg. nra.
Qed.

Lemma energy_bound k : (k <= t)%nat -> energy k <= 2 / L * (F a0 - F (a k)).
Proof.
  induction k as [|k IH]; intros Hk; [unfold energy, a; simpl; lra|].
  specialize (IH ltac:(lia)).
  assert (Down := step_descends _ (inside k ltac:(lia) IH)).
  change (step _ _ _) with (a (S k)) in Down.
  unfold energy. rewrite seq_S, sum_app. fold (energy k). cbn [sum Nat.add].
  replace (distance I (a (S k)) (a k)) with (1 * (/ L * norm2 I (G (a k)))).
  - apply (Rmult_le_compat_l (2 / L)) in Down; [|nonneg]. rewrite Rinv_mult in Down. lra.
  - rewrite <- partial_step by lra. apply norm2_ext; intros. unfold a. rewrite descent_S. ring.
Qed.
End Proof.

Theorem lemma2 : statement.
Proof.
  intros A I F G t L a0 H a. pose proof (energy_bound I F G t L a0 H) as Energy.
  split; [|split]; [|exact Energy|].
  - intros k Hk. now apply distance_by_energy, Energy.
  - intros [|k] Hk; [lia|]. replace (S k - 1)%nat with k by lia.
    apply (step_descends I F G t L a0 H), (inside I F G t L a0 H), Energy; lia.
Qed.

(* F(a) = a^2 / 2 from a0 = 1, with L = 4 and eight steps. *)
Example lemma2_instance :
  hypotheses [tt] (fun a => a tt ^ 2 / 2) (fun a => a) 8 4 (fun _ => 1).
Proof.
  assert (Norm : forall v, norm2 [tt] v = Rabs (v tt)).
  { intros. unfold norm2, dot; simpl. rewrite Rplus_0_r. apply sqrt_Rsqr_abs. }
  split; unfold distance; try rewrite Rmax_right by lra.
  - intros. nonneg.
  - intros c v. unfold line, dot; simpl. auto_derive; auto. field.
  - lra.
  - intros a. rewrite !Norm. replace (2 * INR 8 * 1 / 4) with (2 * 2) by (simpl; lra).
    rewrite sqrt_square by lra. intros H%abs_between. apply abs_le_sqrt. simpl. nra.
  - intros a b _ _. pose proof (norm2_nonneg [tt] (fun p => a p - b p)). lra.
Qed.
