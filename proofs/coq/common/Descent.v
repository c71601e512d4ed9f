(* Gradient descent, and the descent lemma that both papers start from. *)
From Squasher Require Export common.Gradient.

Section Descent.
Context {A : Type}.
Implicit Types (I : list A) (G : (A -> R) -> A -> R) (a : A -> R).

Definition step G (lambda : R) a := fun p => a p - lambda * G a p.

(* The iterate after t steps of size lambda from a0. *)
Definition descent G lambda a0 (t : nat) := Nat.iter t (step G lambda) a0.

(* |G a - G a1| <= Ln |a - a1| for every a between a1 and a2. *)
Definition lipschitz_on_segment I G Ln a1 a2 :=
  forall s, 0 <= s <= 1 ->
    let a := fun p => a1 p + s * (a2 p - a1 p) in
    norm2 I (fun p => G a p - G a1 p) <= Ln * norm2 I (fun p => a p - a1 p).

Lemma descent_S G lambda a0 t : descent G lambda a0 (S t) = step G lambda (descent G lambda a0 t).
Proof. reflexivity. Qed.

Lemma slope_on_segment I G Ln a1 a2 s :
  lipschitz_on_segment I G Ln a1 a2 -> 0 <= s <= 1 ->
  let v := fun p => a2 p - a1 p in
  dot I (G (line a1 v s)) v <= dot I (G a1) v + Ln * dot I v v * s.
Proof.
  intros Hlip Hs v.
  assert (Near : norm2 I (fun p => G (line a1 v s) p - G a1 p) <= Ln * (s * norm2 I v)).
  { replace (s * norm2 I v) with (Rabs s * norm2 I v) by (rewrite Rabs_pos_eq; lra).
    rewrite <- norm2_scal.
    rewrite (norm2_ext I (fun p => s * v p) (fun p => line a1 v s p - a1 p))
      by (intros; unfold line; ring).
    now apply Hlip. }
  assert (Split : dot I (G (line a1 v s)) v
                  = dot I (G a1) v + dot I (fun p => G (line a1 v s) p - G a1 p) v).
  { unfold dot. rewrite <- sum_plus. apply sum_ext; intros; ring. }
  rewrite Split, <- norm2_sq. apply Rplus_le_compat_l.
  eapply Rle_trans; [apply Rle_abs|]. eapply Rle_trans; [apply cauchy_schwarz|].
  pose proof (norm2_nonneg I v). nra.
Qed.

(* F lies below its tangent plus a parabola. *)
Lemma quadratic_upper_bound I F G Ln a1 a2 :
  has_gradient I F G -> lipschitz_on_segment I G Ln a1 a2 ->
  let v := fun p => a2 p - a1 p in
  F a2 <= F a1 + dot I (G a1) v + Ln / 2 * dot I v v.
Proof.
  intros HG Hlip v. set (b := dot I (G a1) v). set (q := dot I v v).
  destruct (MVT_cor2 (fun s => F (line a1 v s) - (s * b + Ln * q * s ^ 2 / 2))
                     (fun s => dot I (G (line a1 v s)) v - (b + Ln * q * s)) 0 1)
    as (s & Mean & Hs); [lra| |].
  { intros. apply is_derive_Reals.
    apply @is_derive_minus; [now apply along_line | auto_derive; auto; field]. }
  assert (dot I (G (line a1 v s)) v <= b + Ln * q * s) by (apply slope_on_segment; auto; lra).
  rewrite line0 in Mean.
  replace (line a1 v 1) with a2 in Mean by (extensionality p; unfold line, v; ring).
  lra.
Qed.

Theorem descent_lemma I F G Ln a :
  has_gradient I F G -> 0 < Ln -> lipschitz_on_segment I G Ln a (step G (/ Ln) a) ->
  F (step G (/ Ln) a) <= F a - / (2 * Ln) * norm2 I (G a) ^ 2.
Proof.
  intros HG HL Hlip. eapply Rle_trans; [now apply (quadratic_upper_bound I F G Ln a)|].
  right. rewrite Rplus_assoc. apply Rplus_eq_compat_l.
  rewrite norm2_sq, Ropp_mult_distr_l. unfold dot, step.
  rewrite <- !sum_scal, <- sum_plus. apply sum_ext; intros. field; lra.
Qed.
End Descent.
