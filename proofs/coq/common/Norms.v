(* A vector is a function on indices, and a list [l] names its coordinates. *)
From Squasher Require Export common.Sums.

Section Norms.
Context {A : Type}.
Implicit Types (l : list A) (v w : A -> R).

Definition dot l v w := sum l (fun i => v i * w i).

(* The Euclidean norm. *)
Definition norm2 l v := sqrt (dot l v v).

Fixpoint supnorm l v : R :=
  match l with
  | [] => 0
  | a :: l => Rmax (Rabs (v a)) (supnorm l v)
  end.

Lemma supnorm_ge l v i : In i l -> Rabs (v i) <= supnorm l v.
Proof.
  induction l as [|a l IH]; simpl; [easy|].
  intros [-> | H%IH]; apply Rmax_Rle; [left; lra | now right].
Qed.

Lemma supnorm_nonneg l v : 0 <= supnorm l v.
Proof. destruct l; simpl; [lra|]. apply Rmax_Rle. left. apply Rabs_pos. Qed.

Lemma supnorm_le l v B : 0 <= B -> (forall i, In i l -> Rabs (v i) <= B) -> supnorm l v <= B.
Proof. intros HB. induction l; simpl; intros; [easy | apply Rmax_lub; auto]. Qed.

Lemma supnorm_bounds l v B i : supnorm l v <= B -> In i l -> Rabs (v i) <= B.
Proof. intros H Hi. eapply Rle_trans; [apply supnorm_ge, Hi | apply H]. Qed.

Lemma dot_nonneg l v : 0 <= dot l v v.
Proof. apply sum_nonneg; intros; nra. Qed.

Lemma norm2_nonneg l v : 0 <= norm2 l v.
Proof. apply sqrt_pos. Qed.

Lemma norm2_sq l v : norm2 l v ^ 2 = dot l v v.
Proof. apply pow2_sqrt, dot_nonneg. Qed.

Lemma square_le_dot l v i : In i l -> v i ^ 2 <= dot l v v.
Proof.
  intros Hi. replace (v i ^ 2) with (v i * v i) by ring.
  apply (sum_term l (fun i => v i * v i)); [intros; nra | easy].
Qed.

Lemma norm2_ge l v i : In i l -> Rabs (v i) <= norm2 l v.
Proof. intros. now apply abs_le_sqrt, square_le_dot. Qed.

Lemma norm2_ext l v w : (forall i, In i l -> v i = w i) -> norm2 l v = norm2 l w.
Proof. intros H. unfold norm2. f_equal. apply sum_ext. intros. now rewrite H. Qed.

Lemma norm2_scal l a v : norm2 l (fun i => a * v i) = Rabs a * norm2 l v.
Proof.
  unfold norm2. rewrite <- sqrt_Rsqr_abs, <- sqrt_mult_alt by apply Rle_0_sqr.
  f_equal. unfold dot, Rsqr. rewrite <- sum_scal. apply sum_ext; intros; ring.
Qed.

Lemma cauchy_sq l v w : dot l v w ^ 2 <= dot l v v * dot l w w.
Proof.
  assert (Form : forall a b, 0 <= a * a * dot l v v - 2 * a * b * dot l v w + b * b * dot l w w).
  { intros. unfold dot. induction l as [|i l]; simpl; [lra|].
    pose proof (pow2_ge_0 (a * v i - b * w i)). lra. }
  destruct (dot_nonneg l w) as [Hw | Hw]; [specialize (Form (dot l w w) (dot l v w)); nra|].
  destruct (dot_nonneg l v) as [Hv | Hv]; [specialize (Form (dot l v w) (dot l v v)); nra|].
  pose proof (Form 1 1). pose proof (Form 1 (-1)). nra.
Qed.

Lemma cauchy_schwarz l v w : Rabs (dot l v w) <= norm2 l v * norm2 l w.
Proof. unfold norm2. rewrite <- sqrt_mult by apply dot_nonneg. apply abs_le_sqrt, cauchy_sq. Qed.

Lemma norm2_triangle l v w : norm2 l (fun i => v i + w i) <= norm2 l v + norm2 l w.
Proof.
  pose proof (norm2_nonneg l v). pose proof (norm2_nonneg l w).
  rewrite <- sqrt_pow2 by lra. apply sqrt_le_1_alt.
  replace (dot l _ _) with (dot l v v + 2 * dot l v w + dot l w w).
  - rewrite <- !norm2_sq. pose proof (cauchy_schwarz l v w). pose proof (Rle_abs (dot l v w)). lra.
  - unfold dot. rewrite <- sum_scal, <- !sum_plus. apply sum_ext; intros; ring.
Qed.
End Norms.
