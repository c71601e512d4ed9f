(* Lemma 9 of the CNN paper: a ridge risk is at most |grad F|^2 / (4 c27) above its minimum.

   Departures from the paper:
   - B i k stands for the number B_k(x_i). The penalty in (42) sums to K; the paper prints K_n.
   - The bound holds with any vector b in place of the minimiser a_opt.
   - The statement adds that [grad] is the gradient of F. *)
From Squasher Require Export cnn.model.Averages.

(* (42) *)
Definition ridge n K (B : nat -> nat -> R) (y : nat -> R) c27 (a : nat -> R) :=
  average (seq 1 n) (fun i => (Sum k to K, a k * B i k - y i) ^ 2) + c27 * (Sum k to K, a k ^ 2).

Definition statement :=
  forall n K B y c27, 0 < c27 ->
    let F := ridge n K B y c27 in
    has_gradient (seq 1 K) F (grad F) /\
    forall a b, norm2 (seq 1 K) (grad F a) ^ 2 >= 4 * c27 * (F a - F b).

(** * Proof *)

Section Proof.
Context (n K : nat) (B : nat -> nat -> R) (y : nat -> R) (c : R).
Let F := ridge n K B y c.
Let fit (a : nat -> R) i := Sum k to K, a k * B i k.
Let slope a k := average (seq 1 n) (fun i => 2 * (fit a i - y i) * B i k) + 2 * c * a k.
Let curvature v := average (seq 1 n) (fun i => fit v i ^ 2) + c * dot (seq 1 K) v v.

(* F is a parabola along every line. *)
Lemma ridge_on_line a v t :
  F (line a v t) = F a + t * dot (seq 1 K) (slope a) v + t ^ 2 * curvature v.
Proof.
  assert (Slope : dot (seq 1 K) (slope a) v
    = average (seq 1 n) (fun i => 2 * (fit a i - y i) * fit v i) + 2 * c * dot (seq 1 K) a v).
  { rewrite (average_ext _ _ (fun i => Sum k to K, v k * (2 * (fit a i - y i) * B i k))).
    - unfold dot, slope. rewrite average_sum, <- sum_scal, <- sum_plus.
      apply sum_ext; intros. rewrite (average_scal _ (v i)). ring.
    - intros. unfold fit at 2. rewrite <- sum_scal. apply sum_ext; intros; ring. }
  assert (Penalty : Sum k to K, line a v t k ^ 2
    = Sum k to K, a k ^ 2 + 2 * t * dot (seq 1 K) a v + t ^ 2 * dot (seq 1 K) v v).
  { unfold dot, line. rewrite <- !sum_scal, <- !sum_plus. apply sum_ext; intros; ring. }
  unfold F, ridge, curvature. rewrite Slope, Penalty.
  rewrite (average_ext _ _ (fun i => (fit a i - y i) ^ 2
    + t * (2 * (fit a i - y i) * fit v i) + t ^ 2 * fit v i ^ 2)).
  - rewrite !average_plus, (average_scal _ t), (average_scal _ (t ^ 2)). unfold fit. ring.
  - intros i _. replace (Sum k to K, line a v t k * B i k) with (fit a i + t * fit v i); [ring|].
    unfold fit, line. rewrite <- sum_scal, <- sum_plus. apply sum_ext; intros; ring.
Qed.

Lemma ridge_gradient : has_gradient (seq 1 K) F slope.
Proof.
  intros a v. eapply is_derive_ext; [intros t; symmetry; apply ridge_on_line|].
  auto_derive; auto. ring.
Qed.

Lemma ridge_gap a b : 0 < c -> 4 * c * (F a - F b) <= norm2 (seq 1 K) (slope a) ^ 2.
Proof.
  intros Hc. set (v k := b k - a k).
  replace b with (line a v 1) by (extensionality k; unfold line, v; ring).
  rewrite ridge_on_line, norm2_sq. unfold curvature.
  assert (0 <= average (seq 1 n) (fun i => fit v i ^ 2)) by (apply average_nonneg; intros; nonneg).
  assert (0 <= dot (seq 1 K) (slope a) (slope a) + 4 * c * dot (seq 1 K) (slope a) v
               + 4 * c ^ 2 * dot (seq 1 K) v v); [|nra].
  unfold dot. rewrite <- !sum_scal, <- !sum_plus. apply sum_nonneg; intros k _.
  pose proof (pow2_ge_0 (slope a k + 2 * c * v k)). lra.
Qed.
End Proof.

Theorem lemma9 : statement.
Proof.
  intros n K B y c Hc F. pose proof (ridge_gradient n K B y c) as Gradient. split.
  - apply smooth_grad; [apply seq_NoDup | eexists; apply Gradient].
  - intros a b. apply Rle_ge.
    erewrite norm2_ext; [now apply ridge_gap|].
    intros. now apply (gradient_unique _ (seq_NoDup K 1) _ _ _ _ Gradient).
Qed.

(* F(a) = (a - 1)^2 + a^2 is 1/2 higher at 0 than at 1/2, so its gradient at 0 is not small. *)
Example lemma9_instance :
  norm2 (seq 1 1) (grad (ridge 1 1 (fun _ _ => 1) (fun _ => 1) 1) (fun _ => 0)) ^ 2 >= 2.
Proof.
  eapply Rge_trans; [apply (lemma9 1%nat 1%nat _ _ 1 Rlt_0_1) with (b := fun _ => / 2)|].
  unfold ridge, average; simpl. lra.
Qed.
