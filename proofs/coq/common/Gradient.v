(* Gradients of functions of finitely many real coordinates. *)
From Squasher Require Export common.Sigma.

Class EqDec (A : Type) := eq_dec : forall p q : A, {p = q} + {p <> q}.
#[export] Instance nat_eq_dec : EqDec nat := Nat.eq_dec.

Definition line {A} (c v : A -> R) (t : R) := fun p => c p + t * v p.

(* Along every line, F has the derivative <G c, v>. Every differentiable function of the
   coordinates I has this property, so it is the weaker hypothesis. *)
Definition has_gradient {A} (I : list A) (F : (A -> R) -> R) (G : (A -> R) -> A -> R) :=
  forall c v, is_derive (fun t => F (line c v t)) 0 (dot I (G c) v).

Definition smooth {A} (I : list A) F := exists G, has_gradient I F G.

Definition unit_vec {A} `{EqDec A} (p q : A) := if eq_dec q p then 1 else 0.

(* The partial derivative of F at c in the coordinate p. [Derive] is total, so this says
   something only where the derivative exists: see [smooth_grad]. *)
Definition grad {A} `{EqDec A} (F : (A -> R) -> R) c (p : A) :=
  Derive (fun t => F (line c (unit_vec p) t)) 0.

Lemma line0 {A} (c v : A -> R) : line c v 0 = c.
Proof. extensionality p. unfold line. ring. Qed.

Lemma derive_eq (f : R -> R) (t a b : R) : is_derive f t a -> a = b -> is_derive f t b.
Proof. now intros H <-. Qed.

Lemma derive_mult (f g : R -> R) (t a b : R) :
  is_derive f t a -> is_derive g t b -> is_derive (fun t => f t * g t) t (a * g t + f t * b).
Proof. intros. apply @is_derive_mult; auto. apply Rmult_comm. Qed.

Lemma derive_sigma (f : R -> R) (t a : R) :
  is_derive f t a -> is_derive (fun t => sigma (f t)) t (a * (sigma (f t) * (1 - sigma (f t)))).
Proof. intros. apply (is_derive_comp sigma f); auto using sigma_derive. Qed.

Lemma line_derive {A} (c v : A -> R) p t : is_derive (fun t => line c v t p) t (v p).
Proof. unfold line. auto_derive; auto; ring. Qed.

Lemma along_line {A} (I : list A) F G c v t :
  has_gradient I F G -> is_derive (fun t => F (line c v t)) t (dot I (G (line c v t)) v).
Proof.
  intros HG. apply is_derive_ext with (fun u => F (line (line c v t) v (u - t))).
  { intros; f_equal; extensionality p; unfold line; ring. }
  eapply derive_eq.
  - apply (is_derive_comp (fun u => F (line (line c v t) v u)) (fun u => u - t)).
    + replace (t - t) with 0 by ring. apply HG.
    + auto_derive; auto.
  - apply Rmult_1_l.
Qed.

Section Smooth.
Context {A : Type} `{EqDec A}.

Lemma unit_same (p : A) : unit_vec p p = 1.
Proof. unfold unit_vec. now destruct eq_dec. Qed.

Lemma unit_other (p q : A) : q <> p -> unit_vec p q = 0.
Proof. unfold unit_vec. now destruct eq_dec. Qed.

Lemma unit_abs (p q : A) : Rabs (unit_vec p q) <= 1.
Proof. unfold unit_vec. destruct eq_dec; apply Rabs_le; lra. Qed.

Variable I : list A.
Hypothesis distinct : NoDup I.

Lemma dot_unit p v : In p I -> dot I (unit_vec p) v = v p.
Proof.
  intros. unfold dot. rewrite (sum_single _ _ p); auto.
  - rewrite unit_same. ring.
  - intros. rewrite unit_other by easy. ring.
Qed.

Lemma smooth_const a : smooth I (fun _ => a).
Proof.
  exists (fun _ _ => 0). intros c v. unfold dot.
  rewrite sum_zero by (intros; ring). apply @is_derive_const.
Qed.

Lemma smooth_weight p : In p I -> smooth I (fun c => c p).
Proof. exists (fun _ => unit_vec p). intros c v. rewrite dot_unit by auto. apply line_derive. Qed.

Lemma smooth_plus F G : smooth I F -> smooth I G -> smooth I (fun c => F c + G c).
Proof.
  intros [f Hf] [g Hg]. exists (fun c p => f c p + g c p). intros c v.
  eapply derive_eq; [apply @is_derive_plus; [apply Hf | apply Hg]|].
  unfold dot, plus; simpl. rewrite <- sum_plus. apply sum_ext; intros; ring.
Qed.

Lemma smooth_mult F G : smooth I F -> smooth I G -> smooth I (fun c => F c * G c).
Proof.
  intros [f Hf] [g Hg]. exists (fun c p => G c * f c p + F c * g c p). intros c v.
  eapply derive_eq; [apply derive_mult; [apply Hf | apply Hg]|].
  unfold dot; simpl. rewrite line0, Rmult_comm, <- !sum_scal, <- sum_plus.
  apply sum_ext; intros; ring.
Qed.

Lemma smooth_comp (h h' : R -> R) F :
  (forall x, is_derive h x (h' x)) -> smooth I F -> smooth I (fun c => h (F c)).
Proof.
  intros Hh [f Hf]. exists (fun c p => h' (F c) * f c p). intros c v.
  eapply derive_eq; [apply (is_derive_comp h); [apply Hh | apply Hf]|].
  unfold dot, scal; simpl; unfold mult; simpl. rewrite line0, Rmult_comm, <- sum_scal.
  apply sum_ext; intros; ring.
Qed.

Lemma smooth_sigma F : smooth I F -> smooth I (fun c => sigma (F c)).
Proof. apply (smooth_comp sigma _ F sigma_derive). Qed.

Lemma smooth_sum {B} (l : list B) F :
  (forall i, In i l -> smooth I (F i)) -> smooth I (fun c => sum l (fun i => F i c)).
Proof. induction l; simpl; intros; [apply smooth_const | apply smooth_plus; auto]. Qed.

(* A gradient is the vector of partial derivatives. *)
Lemma gradient_unique F G c p : has_gradient I F G -> In p I -> grad F c p = G c p.
Proof.
  intros HG Hp. apply is_derive_unique. eapply derive_eq; [apply HG|].
  rewrite <- (dot_unit p (G c)) by auto. apply sum_ext; intros; ring.
Qed.

Lemma smooth_grad F : smooth I F -> has_gradient I F (grad F).
Proof.
  intros [G HG] c v. eapply derive_eq; [apply HG|].
  apply sum_ext; intros p Hp. now rewrite (gradient_unique F G).
Qed.
End Smooth.
