(* Probability laws, given by their expectations.

   A law is a monotone, linear, normalised functional on the bounded functions. Every probability
   measure gives one: by the Hahn-Banach theorem its integral extends from the bounded measurable
   functions to all bounded ones. That remark is not proved here. No proof needs countable
   additivity or finite support. *)
From Coq Require Classical_Prop.
From Squasher Require Export cnn.model.Averages.

Definition is_bounded {T} (f : T -> R) := exists b, forall x, Rabs (f x) <= b.

Record law (T : Type) := {
  mean : (T -> R) -> R;
  mean_le f g : is_bounded f -> is_bounded g -> (forall x, f x <= g x) -> mean f <= mean g;
  mean_plus f g : is_bounded f -> is_bounded g -> mean (fun x => f x + g x) = mean f + mean g;
  mean_scal a f : is_bounded f -> mean (fun x => a * f x) = a * mean f;
  mean_const a : mean (fun _ => a) = a
}.
Arguments mean {T}.
Arguments mean_le {T}.
Arguments mean_plus {T}.
Arguments mean_scal {T}.
Arguments mean_const {T}.

(* The law that gives each entry of a list the same mass. *)
Definition uniform_on {T} (l : list T) (nonempty : l <> []) : law T.
Proof.
  refine {| mean := average l |}; intros.
  - now apply average_le.
  - apply average_plus.
  - apply average_scal.
  - now apply average_const.
Defined.

Definition coin : law bool := uniform_on [true; false] ltac:(easy).

Section Bounded.
Context {T : Type}.
Implicit Types f g : T -> R.

Lemma bounded_between f lo hi : (forall x, lo <= f x <= hi) -> is_bounded f.
Proof.
  intros H. exists (Rabs lo + Rabs hi). intros x. specialize (H x).
  pose proof (abs_between lo _ (Rle_refl _)). pose proof (abs_between hi _ (Rle_refl _)).
  apply Rabs_le. lra.
Qed.

Lemma bounded_const a : is_bounded (fun _ : T => a).
Proof. exists (Rabs a). intros. lra. Qed.

Lemma bounded_plus f g : is_bounded f -> is_bounded g -> is_bounded (fun x => f x + g x).
Proof. intros [a Ha] [b Hb]. exists (a + b). intros. now apply abs_plus. Qed.

Lemma bounded_minus f g : is_bounded f -> is_bounded g -> is_bounded (fun x => f x - g x).
Proof. intros [a Ha] [b Hb]. exists (a + b). intros. now apply abs_minus. Qed.

Lemma bounded_mult f g : is_bounded f -> is_bounded g -> is_bounded (fun x => f x * g x).
Proof. intros [a Ha] [b Hb]. exists (a * b). intros. now apply abs_mult. Qed.

Lemma bounded_pow f n : is_bounded f -> is_bounded (fun x => f x ^ n).
Proof. intros. induction n; simpl; [apply bounded_const | now apply bounded_mult]. Qed.

Lemma bounded_abs f : is_bounded f -> is_bounded (fun x => Rabs (f x)).
Proof. intros [a Ha]. exists a. intros. now rewrite Rabs_Rabsolu. Qed.

Lemma bounded_exp f : is_bounded f -> is_bounded (fun x => exp (f x)).
Proof.
  intros [a Ha]. apply bounded_between with 0 (exp a). intros x.
  split; [nonneg | apply exp_le, abs_between, Ha].
Qed.

Lemma bounded_if (b : T -> bool) f g :
  is_bounded f -> is_bounded g -> is_bounded (fun x => if b x then f x else g x).
Proof.
  intros [a Ha] [c Hc]. exists (Rmax a c). intros x. apply Rmax_Rle. destruct (b x); auto.
Qed.

Lemma bounded_indicator (b : T -> bool) : is_bounded (fun x => indicator (b x)).
Proof. apply bounded_between with 0 1. intros. apply indicator_range. Qed.

Lemma bounded_sum {A} (l : list A) (f : A -> T -> R) :
  (forall i, In i l -> is_bounded (f i)) -> is_bounded (fun x => sum l (fun i => f i x)).
Proof. induction l; simpl; intros; [apply bounded_const | apply bounded_plus; auto]. Qed.

Lemma bounded_product {A} (l : list A) (f : A -> T -> R) :
  (forall i, In i l -> is_bounded (f i)) -> is_bounded (fun x => product l (fun i => f i x)).
Proof. induction l; simpl; intros; [apply bounded_const | apply bounded_mult; auto]. Qed.

Lemma bounded_average {A} (l : list A) (f : A -> T -> R) :
  (forall i, In i l -> is_bounded (f i)) -> is_bounded (fun x => average l (fun i => f i x)).
Proof. intros. apply bounded_mult; [apply bounded_const | now apply bounded_sum]. Qed.

Lemma bounded_comp {S} f (h : S -> T) : is_bounded f -> is_bounded (fun x => f (h x)).
Proof. intros [a Ha]. now exists a. Qed.
End Bounded.

(* Proves that a function is bounded by following its structure. *)
Ltac bounded :=
  cbv beta;
  lazymatch goal with
  | |- is_bounded ?f =>
    first
      [ assumption
      | lazymatch f with
        | fun _ => ?a => apply bounded_const
        | fun _ => _ + _ => apply bounded_plus; bounded
        | fun _ => _ - _ => apply bounded_minus; bounded
        | fun _ => _ * _ => apply bounded_mult; bounded
        | fun _ => _ / _ => apply bounded_mult; bounded
        | fun _ => _ ^ _ => apply bounded_pow; bounded
        | fun _ => Rabs _ => apply bounded_abs; bounded
        | fun _ => exp _ => apply bounded_exp; bounded
        | fun _ => indicator _ => apply bounded_indicator
        | fun _ => if _ then _ else _ => apply bounded_if; bounded
        | fun _ => sum _ _ => apply bounded_sum; intros; bounded
        | fun _ => product _ _ => apply bounded_product; intros; bounded
        | fun _ => average _ _ => apply bounded_average; intros; bounded
        end
      | solve [auto]
      | lazymatch f with
        | fun _ => ?g _ => apply (bounded_comp g); solve [auto]
        end ]
  end.

Section Means.
Context {T : Type} (P : law T).
Implicit Types f g : T -> R.

Lemma mean_ext f g : (forall x, f x = g x) -> mean P f = mean P g.
Proof. intros. f_equal. now extensionality x. Qed.

Lemma mean_minus f g :
  is_bounded f -> is_bounded g -> mean P (fun x => f x - g x) = mean P f - mean P g.
Proof.
  intros. rewrite (mean_ext _ (fun x => f x + -1 * g x)) by (intros; ring).
  rewrite mean_plus, mean_scal by bounded. ring.
Qed.

Lemma mean_between f lo hi : (forall x, lo <= f x <= hi) -> lo <= mean P f <= hi.
Proof.
  intros H. pose proof (bounded_between f lo hi H).
  rewrite <- (mean_const P lo), <- (mean_const P hi).
  split; apply mean_le; try bounded; apply H.
Qed.

Lemma mean_nonneg f : is_bounded f -> (forall x, 0 <= f x) -> 0 <= mean P f.
Proof. intros. rewrite <- (mean_const P 0). apply mean_le; auto; bounded. Qed.

Lemma mean_sum {A} (l : list A) (f : A -> T -> R) :
  (forall i, In i l -> is_bounded (f i)) ->
  mean P (fun x => sum l (fun i => f i x)) = sum l (fun i => mean P (f i)).
Proof.
  induction l; simpl; intros; [apply mean_const|].
  rewrite mean_plus, IHl; auto; bounded.
Qed.

Lemma mean_average {A} (l : list A) (f : A -> T -> R) :
  (forall i, In i l -> is_bounded (f i)) ->
  mean P (fun x => average l (fun i => f i x)) = average l (fun i => mean P (f i)).
Proof. intros. unfold average. rewrite mean_scal, mean_sum; auto. now apply bounded_sum. Qed.

(* Jensen's inequality. *)
Lemma mean_le_sqrt f : is_bounded f -> mean P f <= sqrt (mean P (fun x => f x ^ 2)).
Proof.
  intros Hf. eapply Rle_trans; [apply Rle_abs | apply abs_le_sqrt]. set (m := mean P f).
  assert (Tangent : mean P (fun x => 2 * m * f x - m ^ 2) <= mean P (fun x => f x ^ 2)).
  { apply mean_le; try bounded. intros x. pose proof (pow2_ge_0 (f x - m)). lra. }
  rewrite mean_minus, mean_scal, mean_const in Tangent by bounded. fold m in Tangent. lra.
Qed.
End Means.

(* Choose an entry i of a list, each with the same chance, and then draw from P i. *)
Definition mixture {I T} (l : list I) (nonempty : l <> []) (P : I -> law T) : law (I * T).
Proof.
  refine {| mean f := average l (fun i => mean (P i) (fun x => f (i, x))) |}; intros.
  - apply average_le. intros. apply mean_le; auto; bounded.
  - rewrite <- average_plus. apply average_ext. intros. apply mean_plus; bounded.
  - rewrite <- average_scal. apply average_ext. intros. apply mean_scal; bounded.
  - rewrite (average_ext _ _ (fun _ => a)) by (intros; apply mean_const). now apply average_const.
Defined.

Lemma bounded_by {T} (f g : T -> R) : is_bounded g -> (forall x, Rabs (f x) <= g x) -> is_bounded f.
Proof.
  intros [b Hb] H. exists b. intros x. pose proof (abs_between _ _ (Hb x)). specialize (H x). lra.
Qed.

Lemma mean_square_le {T} (P : law T) f g :
  is_bounded g -> (forall x, Rabs (f x) <= g x) ->
  mean P (fun x => f x ^ 2) <= mean P (fun x => g x ^ 2).
Proof.
  intros Hg H. pose proof (bounded_by f g Hg H). apply mean_le; try bounded.
  intros. now apply square_le.
Qed.

(* Jensen's inequality carries a mean square from patches to images. *)
Lemma mean_of_average {I T} (l : list I) (nonempty : l <> []) (P : law T) (g : I * T -> R) :
  is_bounded g ->
  mean P (fun x => average l (fun i => g (i, x)) ^ 2)
  <= mean (mixture l nonempty (fun _ => P)) (fun y => g y ^ 2).
Proof.
  intros Hg. cbn [mean mixture].
  rewrite <- (mean_average P l (fun i x => g (i, x) ^ 2)) by (intros; bounded).
  apply mean_le; try bounded. intros. now apply average_square.
Qed.

Lemma law_inhabited {T} (P : law T) : inhabited T.
Proof.
  apply Classical_Prop.NNPP. intros Empty.
  pose proof (mean_ext P (fun _ => 0) (fun _ => 1) (fun x => False_ind _ (Empty (inhabits x))))
    as H.
  rewrite !mean_const in H. lra.
Qed.
