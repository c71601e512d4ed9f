(* Polynomials of degree at most q on the cube [0, 1]^d. *)
From Squasher Require Export cnn.covering.Span.

(* u, moved into the cube with the corner a and the side s. *)
Definition zoom (a : nat -> R) s (u : nat -> R) i := a i + s * u i.

Section Polynomials.
Variable d : nat.
Implicit Types f g : (nat -> R) -> R.

Fixpoint monomials q : list ((nat -> R) -> R) :=
  match q with
  | O => [fun _ => 1]
  | S q => monomials q ++ flat_map (fun i => map (fun m u => u i * m u) (monomials q)) (seq 1 d)
  end.

Definition polynomial q := span (in_cube d) (monomials q).

Lemma monomial_cases q m : In m (monomials (S q)) ->
  In m (monomials q) \/
  exists i g, (1 <= i <= d)%nat /\ In g (monomials q) /\ m = fun u => u i * g u.
Proof.
  intros [? | (i & Hi%in_seq & (g & <- & ?)%in_map_iff)%in_flat_map]%in_app_or; [now left|].
  right. exists i, g. split; [lia | easy].
Qed.

Lemma polynomial_raise p q f : (p <= q)%nat -> polynomial p f -> polynomial q f.
Proof.
  intros Hpq. apply (span_linear _ (fun f => f)); auto. intros b Hb. apply span_member.
  induction Hpq; [easy | apply in_or_app; now left].
Qed.

Lemma polynomial_const q c : polynomial q (fun _ => c).
Proof.
  apply (polynomial_raise 0); [lia|].
  eapply span_add with (t := c) (g := fun _ => 0); [now left | now left | intros; cbv beta; ring].
Qed.

Lemma polynomial_shift q i f :
  (1 <= i <= d)%nat -> polynomial q f -> polynomial (S q) (fun u => u i * f u).
Proof.
  intros Hi. apply (span_substitute _ (fun u => u i) (fun u => u)); [easy|]. intros b Hb.
  apply span_member, in_or_app. right. apply in_flat_map. exists i.
  split; [apply in_seq; lia | apply in_map_iff; eauto].
Qed.

Lemma polynomial_mult p q f g :
  polynomial p f -> polynomial q g -> polynomial (q + p) (fun u => f u * g u).
Proof.
  intros Hf. apply (span_substitute _ f (fun u => u)); [easy|]. induction q as [|q IH]; intros m Hm.
  - destruct Hm as [<- | []]. apply (span_ext _ _ _ _ Hf). intros; ring.
  - apply monomial_cases in Hm as [Hm%IH | (i & b & Hi & Hb%IH & ->)].
    + apply (polynomial_raise (q + p)); [lia | easy].
    + apply (span_ext _ _ _ _ (polynomial_shift _ i _ Hi Hb)). intros; ring.
Qed.

Lemma polynomial_pow q f n : polynomial q f -> polynomial (n * q) (fun u => f u ^ n).
Proof.
  intros. induction n; simpl; [apply polynomial_const|].
  rewrite Nat.add_comm. now apply polynomial_mult.
Qed.

Lemma polynomial_zoom q f a s : (forall u, in_cube d u -> in_cube d (zoom a s u)) ->
  polynomial q f -> polynomial q (fun u => f (zoom a s u)).
Proof.
  intros Stay Hf. apply span_ext with (fun u => 1 * f (zoom a s u)); [|intros; ring].
  revert Hf. apply (span_substitute _ (fun _ => 1) (zoom a s)); [easy|]. intros m Hm.
  apply span_scal. revert m Hm. induction q as [|q IH]; intros m Hm.
  - destruct Hm as [<- | []]. apply polynomial_const.
  - apply monomial_cases in Hm as [Hm%IH | (i & b & Hi & Hb%IH & ->)].
    + apply (polynomial_raise q); [lia | easy].
    + apply span_ext with (fun u => a i * b (zoom a s u) + s * (u i * b (zoom a s u))).
      * apply span_plus; apply span_scal;
          [apply (polynomial_raise q); auto | now apply polynomial_shift].
      * intros. unfold zoom at 1. ring.
Qed.

Lemma origin_in_cube : in_cube d (fun _ => 0).
Proof. intros i _. lra. Qed.

Theorem polynomial_net q M eps : 0 < eps -> exists net,
  (forall g, In g net -> polynomial q g) /\
  covers (in_cube d) (fun f => polynomial q f /\ bounded_on (in_cube d) f M) eps net.
Proof.
  intros Heps.
  destruct (span_entropy _ (monomials q) _ origin_in_cube) with (M := M) (eps := eps / 2)
    as (y & gs & _ & (net & Inside & Cover)%inner_centres); [|lra|].
  - intros m Hm. exists 1. revert m Hm. induction q as [|q IH]; intros m Hm.
    + destruct Hm as [<- | []]. intros u _. apply Rabs_le; lra.
    + apply monomial_cases in Hm as [Hm%IH | (i & b & Hi & Hb%IH & ->)]; [easy|].
      intros u Hu. rewrite <- (Rmult_1_l 1). apply abs_mult; [|auto].
      specialize (Hu i Hi). apply Rabs_le; lra.
  - exists net. split; [apply Inside|]. now replace eps with (eps / 2 + eps / 2) by lra.
Qed.

(* f is within e of a polynomial. *)
Definition near q e f := exists g, polynomial q g /\ close_on (in_cube d) e f g.

Lemma near_exact q f : polynomial q f -> near q 0 f.
Proof. exists f. split; [easy|]. intros u _. apply Rabs_le; lra. Qed.

Lemma near_weaken q e e' f : near q e f -> e <= e' -> near q e' f.
Proof. intros (g & ? & Close) ?. exists g. split; [easy|]. intros u Hu%Close. lra. Qed.

Lemma near_scal q e a b f : Rabs a <= b -> near q e f -> near q (b * e) (fun u => a * f u).
Proof.
  intros Ha (g & ? & Close). exists (fun u => a * g u). split; [now apply span_scal|].
  intros u Hu. rewrite <- Rmult_minus_distr_l. apply abs_mult; auto.
Qed.

Lemma near_plus q e1 e2 f1 f2 :
  near q e1 f1 -> near q e2 f2 -> near q (e1 + e2) (fun u => f1 u + f2 u).
Proof.
  intros (g1 & ? & C1) (g2 & ? & C2). exists (fun u => g1 u + g2 u). split; [now apply span_plus|].
  intros u Hu. replace (_ - _) with (f1 u - g1 u + (f2 u - g2 u)) by ring. apply abs_plus; auto.
Qed.

Lemma near_sum {A} q (l : list A) e (f : A -> (nat -> R) -> R) :
  (forall i, In i l -> near q (e i) (f i)) -> near q (sum l e) (fun u => sum l (fun i => f i u)).
Proof.
  induction l; simpl; intros; [apply near_exact, polynomial_const | apply near_plus; auto].
Qed.
End Polynomials.
