(* Lemma 4: gradient descent stays in the cube of radius 2 c3 n^c4.

   Departures from the paper:
   - (15) is in the sup norm, not the Euclidean norm (erratum E7). That is a weaker hypothesis, so
     the printed lemma follows: see [euclidean_start].
   - As in Lemma 1, F need only be differentiable along every line. *)
From Squasher Require Import regression.steps.Parabola.

Record hypotheses {A} (I : list A) F G (tn : nat) (Ln c3 c4 : R) n (a0 : A -> R) : Prop := {
  differentiable : has_gradient I F G;
  F_nonnegative : forall a, 0 <= F a;
  Ln_positive : 0 < Ln;
  h13 : forall a, supnorm I a <= 2 * radius c3 c4 n -> supnorm I (G a) <= Ln * radius c3 c4 n;
  h14 : forall a1 a2, supnorm I a1 <= 3 * radius c3 c4 n -> supnorm I a2 <= 3 * radius c3 c4 n ->
    norm2 I (fun p => G a1 p - G a2 p) <= Ln * norm2 I (fun p => a1 p - a2 p);
  h15 : supnorm I a0 <= radius c3 c4 n;
  h16 : sqrt (2 * INR tn / Ln * F a0) <= radius c3 c4 n
}.

Definition statement : Prop :=
  forall A (I : list A) F G tn Ln c3 c4 n a0, hypotheses I F G tn Ln c3 c4 n a0 ->
    forall t, (t <= tn)%nat -> supnorm I (descent G (/ Ln) a0 t) <= 2 * radius c3 c4 n.

(** * Proof *)

Lemma euclidean_start {A} (I : list A) a B : norm2 I a <= B -> supnorm I a <= B.
Proof.
  intros H. eapply Rle_trans; [|apply H]. apply supnorm_le; [apply norm2_nonneg | apply norm2_ge].
Qed.

(* One more term in the Cauchy-Schwarz inequality. *)
Lemma one_more_step t x y P Q :
  0 <= t -> 0 <= P -> x ^ 2 <= t * P -> y ^ 2 <= Q -> (x - y) ^ 2 <= (t + 1) * (P + Q).
Proof.
  intros [Ht | <-] HP Hx Hy; [|assert (x = 0) by nra; subst; lra].
  apply Rmult_le_reg_l with t; [easy|].
  pose proof (pow2_ge_0 (x + t * y)). assert (0 < t * (t + 1)) by nra. nra.
Qed.

Section Steps.
Context {A} {I : list A} {F G tn Ln c3 c4 n a0} (H : hypotheses I F G tn Ln c3 c4 n a0).
Let B := radius c3 c4 n.
Let a := descent G (/ Ln) a0.

Let B_nonneg : 0 <= B.
Proof. eapply Rle_trans; [apply sqrt_pos | apply H]. Qed.

Let step_positive : 0 < / Ln.
Proof. apply Rinv_0_lt_compat, H. Qed.

(* A step from the cube of radius 2B stays in that of radius 3B, where (14) holds. *)
Lemma segment c : supnorm I c <= 2 * B -> lipschitz_on_segment I G Ln c (step G (/ Ln) c).
Proof.
  intros Hc u Hu. pose proof (Ln_positive _ _ _ _ _ _ _ _ _ H). apply H; fold B; [|lra].
  apply supnorm_le; [lra|]. intros p Hp. unfold step.
  replace (c p + _) with (c p + - u * / Ln * G c p) by ring.
  replace (3 * B) with (2 * B + / Ln * (Ln * B)) by (field; lra).
  apply abs_plus; [now apply (supnorm_bounds I)|].
  apply abs_mult; [apply Rabs_le; nra|]. apply (supnorm_bounds I); [now apply H | easy].
Qed.

(* The distance travelled is paid for by the fall of F. *)
Let invariant t :=
  F (a t) <= F a0 /\
  forall p, In p I -> (a t p - a0 p) ^ 2 <= INR t * (2 * / Ln * (F a0 - F (a t))).

Lemma invariant_in_cube t : (t <= tn)%nat -> invariant t -> supnorm I (a t) <= 2 * B.
Proof.
  destruct H as [_ HF HL _ _ H15 H16]. intros Ht%le_INR [Fall Path].
  apply supnorm_le; [lra|]. intros p Hp.
  replace (a t p) with (a0 p + (a t p - a0 p)) by ring. replace (2 * B) with (B + B) by ring.
  apply abs_plus; [now apply (supnorm_bounds I)|].
  eapply Rle_trans; [apply abs_le_sqrt | apply H16]. eapply Rle_trans; [now apply Path|].
  replace (2 * INR tn / Ln * F a0) with (INR tn * (2 * / Ln * F a0)) by (field; lra).
  pose proof (HF (a t)). apply Rmult_le_compat; auto using pos_INR; nra.
Qed.

Lemma invariant_holds t : (t <= tn)%nat -> invariant t.
Proof.
  induction t as [|t IH]; intros Ht; [split; simpl; intros; lra|].
  specialize (IH ltac:(lia)). pose proof (invariant_in_cube t ltac:(lia) IH) as Cube.
  destruct IH as [Fall Path].
  assert (Step : F (a (S t)) <= F (a t) - / (2 * Ln) * norm2 I (G (a t)) ^ 2).
  { apply (descent_lemma I F G Ln (a t)); [apply H | apply H | now apply segment]. }
  rewrite norm2_sq, Rinv_mult in Step. pose proof (dot_nonneg I (G (a t))).
  split; [nra|]. intros p Hp.
  assert (Move : (/ Ln * G (a t) p) ^ 2 <= 2 * / Ln * (F (a t) - F (a (S t)))).
  { pose proof (square_le_dot I (G (a t)) p Hp) as Term.
    assert (Paid : / Ln * G (a t) p ^ 2 <= 2 * (F (a t) - F (a (S t))))
      by (clear - Term Step step_positive; nra).
    clear - Paid step_positive. nra. }
  apply (one_more_step _ _ _ _ _ (pos_INR t)) with (2 := Path p Hp) in Move;
    [|clear - Fall step_positive; nra].
  rewrite S_INR. change (a (S t) p) with (a t p - / Ln * G (a t) p). lra.
Qed.

Lemma never_rises t : (t <= tn)%nat -> F (a t) <= F a0.
Proof. intros. now apply invariant_holds. Qed.
End Steps.

Theorem lemma4 : statement.
Proof.
  intros A I F G tn Ln c3 c4 n a0 H t Ht. now apply (invariant_in_cube H), (invariant_holds H).
Qed.

Example lemma4_instance : hypotheses [tt] parabola parabola_gradient 8 4 1 1 2 (fun _ => 1).
Proof.
  assert (Radius : radius 1 1 2 = 2) by (unfold radius; rewrite Rpower_1; simpl; lra).
  split; rewrite ?Radius.
  - apply parabola_has_gradient.
  - intros. apply pow2_ge_0.
  - lra.
  - intros a Ha. apply supnorm_le; [lra|]. intros p Hp. replace (4 * 2) with (2 * (2 * 2)) by ring.
    apply abs_mult; [apply Rabs_le; lra | now apply (supnorm_bounds [tt])].
  - intros. apply parabola_lipschitz.
  - apply supnorm_le; [lra|]. intros. apply Rabs_le. lra.
  - rewrite <- (sqrt_square 2) at 2 by lra. apply sqrt_le_1_alt. unfold parabola. simpl. lra.
Qed.
