(* Draws one after another, and independent copies. For measurable functions these iterated
   expectations are the integrals under the product measure, by Fubini's theorem. *)
From Squasher Require Export cnn.model.Law.

Definition point {T} (x : T) : law T.
Proof. refine {| mean f := f x |}; auto. Defined.

Lemma bounded_after {S T} (Q : S -> law T) f : is_bounded f -> is_bounded (fun a => mean (Q a) f).
Proof.
  intros [b Hb]. apply bounded_between with (- b) b. intros a.
  apply mean_between. intros. apply abs_between, Hb.
Qed.

(* Draw a from P, and then the result from Q a. *)
Definition bind {S T} (P : law S) (Q : S -> law T) : law T.
Proof.
  refine {| mean f := mean P (fun a => mean (Q a) f) |}; intros.
  - apply mean_le; auto using bounded_after, mean_le.
  - rewrite <- mean_plus by now apply bounded_after. apply mean_ext. intros. now apply mean_plus.
  - rewrite <- mean_scal by now apply bounded_after. apply mean_ext. intros. now apply mean_scal.
  - rewrite (mean_ext _ _ (fun _ => a)) by (intros; apply mean_const). apply mean_const.
Defined.

Definition pair_law {S T} (P : law S) (Q : S -> law T) : law (S * T) :=
  bind P (fun a => bind (Q a) (fun b => point (a, b))).

(* true has the probability q. *)
Definition bernoulli (q : R) : law bool.
Proof.
  refine {| mean f := clip 0 1 q * f true + (1 - clip 0 1 q) * f false |}; intros; try ring.
  pose proof (clip_range 0 1 q Rle_0_1). monotone; auto.
Defined.

(* The coordinates in l are independent, each with the law P. *)
Fixpoint iid {I T} `{EqDec I} (l : list I) (P : law T) : law (I -> T) :=
  match l with
  | [] => bind P (fun a => point (fun _ => a))
  | i :: l => bind P (fun a => bind (iid l P) (fun w => point (update w i a)))
  end.

Section Independence.
Context {I T : Type} `{EqDec I} (P : law T).

Theorem mean_product (f : I -> T -> R) l : (forall i, is_bounded (f i)) ->
  forall m, NoDup m -> incl m l ->
  mean (iid l P) (fun w => product m (fun i => f i (w i))) = product m (fun i => mean P (f i)).
Proof.
  intros Hf. induction l as [|p l IH]; intros m Distinct Within.
  { rewrite (incl_l_nil Within). exact (mean_const P 1). }
  assert (Unmoved : forall m w a, ~ In p m ->
    product m (fun i => f i (update w p a i)) = product m (fun i => f i (w i))).
  { intros. apply product_ext. intros. now rewrite update_other by congruence. }
  assert (Rest : forall m', incl m' m -> ~ In p m' -> incl m' l).
  { intros m' Sub Out i Hi. destruct (Within i (Sub i Hi)); [congruence | easy]. }
  cbn [iid mean bind point]. destruct (in_dec eq_dec p m) as [(m1 & m2 & ->)%in_split | Out].
  - apply NoDup_remove in Distinct as [Distinct Out].
    assert (Pull : forall g, product (m1 ++ p :: m2) g = g p * product (m1 ++ m2) g).
    { intros. rewrite !product_app. simpl. ring. }
    rewrite Pull, <- (IH (m1 ++ m2)), Rmult_comm, <- mean_scal; auto.
    + apply mean_ext. intros a. rewrite Rmult_comm, <- mean_scal by bounded.
      apply mean_ext. intros w. now rewrite Pull, update_same, Unmoved.
    + apply Rest; [|easy]. intros i. rewrite !in_app_iff. simpl. tauto.
  - rewrite <- IH, <- (mean_const P (mean (iid l P) _)); auto using incl_refl.
    apply mean_ext. intros a. apply mean_ext. auto.
Qed.

Corollary mean_coordinate l i g : is_bounded g -> In i l ->
  mean (iid l P) (fun w => g (w i)) = mean P g.
Proof.
  intros Hg Hi.
  rewrite (mean_ext _ _ (fun w => product [i] (fun i => g (w i)))) by (intros; simpl; ring).
  rewrite (mean_product (fun _ => g)); [simpl; ring | easy | | now intros ? [<- | []]].
  now repeat constructor.
Qed.
End Independence.
