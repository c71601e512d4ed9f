(* Finite sums over a list of indices. [Sum i to n, e] runs over i = 1, ..., n. *)
From Coq Require Export Reals List Lra Lia Psatz FunctionalExtensionality.
From Coquelicot Require Export Coquelicot.
Export ListNotations.
#[export] Set Default Timeout 60.
Open Scope R_scope.

Fixpoint sum {A} (l : list A) (f : A -> R) : R :=
  match l with
  | [] => 0
  | a :: l => f a + sum l f
  end.

Notation "'Sum' i 'to' n , e" := (sum (seq 1 n) (fun i => e))
  (at level 45, i name, n at level 9, e at level 44).

Lemma abs_plus a b A B : Rabs a <= A -> Rabs b <= B -> Rabs (a + b) <= A + B.
Proof. pose proof (Rabs_triang a b). lra. Qed.

Lemma abs_mult a b A B : Rabs a <= A -> Rabs b <= B -> Rabs (a * b) <= A * B.
Proof. intros. rewrite Rabs_mult. apply Rmult_le_compat; auto using Rabs_pos. Qed.

Lemma abs_le_sqrt x y : x ^ 2 <= y -> Rabs x <= sqrt y.
Proof. intros. rewrite <- sqrt_Rsqr_abs, Rsqr_pow2. now apply sqrt_le_1_alt. Qed.

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [H | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma exp_pow x n : exp x ^ n = exp (INR n * x).
Proof. rewrite <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp. Qed.

Lemma INR_ge_1 n : (1 <= n)%nat -> 1 <= INR n.
Proof. apply (le_INR 1). Qed.

Section Sums.
Context {A : Type}.
Implicit Types (l : list A) (f g : A -> R).

Lemma sum_ext l f g : (forall i, In i l -> f i = g i) -> sum l f = sum l g.
Proof. induction l; simpl; intros H; auto. rewrite H, IHl; auto. Qed.

Lemma sum_le l f g : (forall i, In i l -> f i <= g i) -> sum l f <= sum l g.
Proof. induction l; simpl; intros H; [lra | apply Rplus_le_compat; auto]. Qed.

Lemma sum_app l m f : sum (l ++ m) f = sum l f + sum m f.
Proof. induction l; simpl; lra. Qed.

Lemma sum_plus l f g : sum l (fun i => f i + g i) = sum l f + sum l g.
Proof. induction l; simpl; lra. Qed.

Lemma sum_minus l f g : sum l (fun i => f i - g i) = sum l f - sum l g.
Proof. induction l; simpl; lra. Qed.

Lemma sum_scal l a f : sum l (fun i => a * f i) = a * sum l f.
Proof. induction l; simpl; [|rewrite IHl]; ring. Qed.

Lemma sum_scal_r l a f : sum l (fun i => f i * a) = sum l f * a.
Proof. induction l; simpl; [|rewrite IHl]; ring. Qed.

Lemma sum_const l a : sum l (fun _ => a) = INR (length l) * a.
Proof. induction l; cbn [sum length]; [simpl | rewrite S_INR]; lra. Qed.

Lemma sum_zero l f : (forall i, In i l -> f i = 0) -> sum l f = 0.
Proof. intros H. rewrite (sum_ext _ _ _ H), sum_const. ring. Qed.

Lemma sum_nonneg l f : (forall i, In i l -> 0 <= f i) -> 0 <= sum l f.
Proof. intros H. apply sum_le in H. rewrite sum_const in H. lra. Qed.

Lemma sum_abs l f : Rabs (sum l f) <= sum l (fun i => Rabs (f i)).
Proof. induction l; simpl; [rewrite Rabs_R0; lra | apply abs_plus; lra]. Qed.

Lemma sum_term l f i : (forall i, 0 <= f i) -> In i l -> f i <= sum l f.
Proof.
  intros Hf. induction l as [|a l IH]; simpl; [easy|].
  pose proof (Hf a). pose proof (sum_nonneg l f (fun i _ => Hf i)).
  intros [-> | Hi%IH]; lra.
Qed.

Lemma sum_single l f p :
  NoDup l -> In p l -> (forall i, i <> p -> f i = 0) -> sum l f = f p.
Proof.
  intros Hl Hp Hzero. induction Hl as [|a l Ha Hl IH]; simpl; [easy|].
  destruct Hp as [-> | Hp].
  - rewrite sum_zero; [ring|]. intros; apply Hzero; congruence.
  - rewrite IH, (Hzero a); auto; [ring | congruence].
Qed.

Lemma sum_derive l (f : A -> R -> R) f' t :
  (forall i, In i l -> is_derive (f i) t (f' i)) ->
  is_derive (fun s => sum l (fun i => f i s)) t (sum l f').
Proof.
  induction l; simpl; intros H; [apply @is_derive_const | apply @is_derive_plus; auto].
Qed.
End Sums.

Lemma sum_map {A B} (h : A -> B) l f : sum (map h l) f = sum l (fun i => f (h i)).
Proof. induction l; simpl; congruence. Qed.

Lemma sum_flat_map {A B} (h : A -> list B) l f :
  sum (flat_map h l) f = sum l (fun i => sum (h i) f).
Proof. induction l; simpl; [|rewrite sum_app]; congruence. Qed.

Lemma sum_swap {A B} (l : list A) (m : list B) f :
  sum l (fun i => sum m (f i)) = sum m (fun j => sum l (fun i => f i j)).
Proof. induction l; simpl; [now rewrite sum_zero | now rewrite sum_plus, IHl]. Qed.

Lemma sum_bound n f b :
  (forall j, (1 <= j <= n)%nat -> Rabs (f j) <= b) -> Rabs (sum (seq 1 n) f) <= INR n * b.
Proof.
  intros H. rewrite <- (seq_length n 1) at 2. rewrite <- sum_const.
  eapply Rle_trans; [apply sum_abs|].
  apply sum_le. intros j Hj%in_seq. apply H. lia.
Qed.

Lemma sum_only n f p :
  (1 <= p <= n)%nat -> (forall i, i <> p -> f i = 0) -> sum (seq 1 n) f = f p.
Proof. intros. apply sum_single; [apply seq_NoDup | apply in_seq; lia | auto]. Qed.
