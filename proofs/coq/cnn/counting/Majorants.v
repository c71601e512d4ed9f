(* (C1): all partial derivatives of a dense network are bounded by those of a Moebius map. *)
From Squasher Require Export cnn.counting.Derivatives cnn.covering.Logistic.

(* The derivative of order j + 1 of c t / (1 - rho t). *)
Definition moebius c rho j t := c * INR (fact (S j)) * rho ^ j / (1 - rho * t) ^ (j + 2).

Lemma moebius_derivative c rho j t :
  rho * t < 1 -> is_derive (moebius c rho j) t (moebius c rho (S j) t).
Proof.
  intros H. assert ((1 - rho * t) ^ j <> 0) by (apply pow_nonzero; lra). unfold moebius.
  rewrite (fact_simpl (S j)), mult_INR, !S_INR. generalize (INR (fact (S j))). intros f.
  auto_derive; [apply pow_nonzero; lra|]. replace (pred (j + 2)) with (S j) by lia.
  change (1 + - (rho * t)) with (1 - rho * t). rewrite plus_INR, !pow_add. simpl. field. lra.
Qed.

Lemma moebius_at_zero c rho j : moebius c rho j 0 = c * INR (fact (S j)) * rho ^ j.
Proof. unfold moebius. rewrite Rmult_0_r, Rminus_0_r, pow1. field. Qed.

Section Gradients.
Context {A : Type} (I : list A).

Lemma gradient_const a : has_gradient I (fun _ => a) (fun _ _ => 0).
Proof. intros c v. unfold dot. rewrite sum_zero by (intros; ring). apply @is_derive_const. Qed.

Lemma gradient_plus f f' g g' : has_gradient I f f' -> has_gradient I g g' ->
  has_gradient I (fun z => f z + g z) (fun z i => f' z i + g' z i).
Proof.
  intros Hf Hg c v. eapply derive_eq; [apply @is_derive_plus; [apply Hf | apply Hg]|].
  unfold dot, plus; simpl. rewrite <- sum_plus. apply sum_ext; intros; ring.
Qed.

Lemma gradient_mult f f' g g' : has_gradient I f f' -> has_gradient I g g' ->
  has_gradient I (fun z => f z * g z) (fun z i => f' z i * g z + f z * g' z i).
Proof.
  intros Hf Hg c v. eapply derive_eq; [apply derive_mult; [apply Hf | apply Hg]|].
  unfold dot; simpl. rewrite line0, <- sum_scal, <- sum_scal_r, <- sum_plus.
  apply sum_ext; intros; ring.
Qed.

Lemma gradient_comp (h h' : R -> R) f f' : (forall x, is_derive h x (h' x)) ->
  has_gradient I f f' -> has_gradient I (fun z => h (f z)) (fun z i => h' (f z) * f' z i).
Proof.
  intros Hh Hf c v. eapply derive_eq; [apply (is_derive_comp h); [apply Hh | apply Hf]|].
  unfold dot, scal; simpl; unfold mult; simpl. rewrite line0, <- sum_scal_r.
  apply sum_ext; intros; ring.
Qed.
End Gradients.

Section Majorants.
Context (d : nat) (T : R) (HT : 0 < T).
Notation I := (seq 1 d).
Implicit Types F G : R -> R.

(* Each partial derivative of f of order j <= n is at most F^(j)(0) in size. F lives left of T. *)
Fixpoint majorises n F (f : (nat -> R) -> R) : Prop :=
  (forall z, Rabs (f z) <= F 0) /\
  match n with
  | O => True
  | S n => exists F' f', (forall t, t < T -> is_derive F t (F' t)) /\ has_gradient I f f' /\
                         forall i, In i I -> majorises n F' (fun z => f' z i)
  end.

Lemma majorises_size n F f z : majorises n F f -> Rabs (f z) <= F 0.
Proof. destruct n; now intros []. Qed.

Lemma majorises_ext n F G f g : majorises n F f ->
  (forall t, t < T -> F t = G t) -> (forall z, f z = g z) -> majorises n G g.
Proof.
  intros H Same <-%functional_extensionality.
  destruct n; destruct H as [Size Rest]; (split; [now rewrite <- Same|]); [easy|].
  destruct Rest as (F' & f' & DF & Rest). exists F', f'. split; [|easy].
  intros t Ht. apply (is_derive_ext_loc F); [|auto]. exact (filter_imp _ _ Same (open_lt T t Ht)).
Qed.

Lemma majorises_down n : forall F f, majorises (S n) F f -> majorises n F f.
Proof.
  induction n as [|n IH]; intros F f [Size (F' & f' & DF & Df & Rest)]; (split; [easy|]); [easy|].
  exists F', f'. auto.
Qed.

Lemma majorises_const n : forall c C, Rabs c <= C -> majorises n (fun _ => C) (fun _ => c).
Proof.
  induction n as [|n IH]; intros c C H; (split; [easy|]); [easy|].
  exists (fun _ => 0), (fun _ _ => 0). split; [intros; apply @is_derive_const|].
  split; [apply gradient_const | intros; apply IH; now rewrite Rabs_R0; right].
Qed.

Lemma majorises_plus n : forall F G f g, majorises n F f -> majorises n G g ->
  majorises n (fun t => F t + G t) (fun z => f z + g z).
Proof.
  induction n as [|n IH]; intros F G f g [? Hf] [? Hg]; (split; [intros; now apply abs_plus|]);
    [easy|].
  destruct Hf as (F' & f' & ? & ? & ?), Hg as (G' & g' & ? & ? & ?).
  exists (fun t => F' t + G' t), (fun z i => f' z i + g' z i).
  split; [intros; apply @is_derive_plus; auto|]. split; [now apply gradient_plus | auto].
Qed.

Lemma majorises_mult n : forall F G f g, majorises n F f -> majorises n G g ->
  majorises n (fun t => F t * G t) (fun z => f z * g z).
Proof.
  induction n as [|n IH]; intros F G f g Hf Hg;
    (split; [intros; apply abs_mult; eapply majorises_size; eassumption|]); [easy|].
  pose proof (majorises_down _ _ _ Hf). pose proof (majorises_down _ _ _ Hg).
  destruct Hf as (_ & F' & f' & ? & ? & ?), Hg as (_ & G' & g' & ? & ? & ?).
  exists (fun t => F' t * G t + F t * G' t), (fun z i => f' z i * g z + f z * g' z i).
  split; [intros; apply derive_mult; auto|]. split; [now apply gradient_mult|].
  intros. apply majorises_plus; apply IH; auto.
Qed.

(* Each partial derivative of f of order j >= 1 is at most c j! rho^(j-1) in size. *)
Definition gentle c rho f := exists f', has_gradient I f f' /\
  forall n i, In i I -> majorises n (moebius c rho 0) (fun z => f' z i).

Lemma gentle_linear A (w : nat -> R) b : (forall j, In j I -> Rabs (w j) <= A) ->
  gentle A 0 (fun z => Sum j to d, w j * z j + b).
Proof.
  intros H. exists (fun _ => w). split.
  - intros c v.
    eapply derive_eq; [apply @is_derive_plus; [|apply @is_derive_const] | apply Rplus_0_r].
    apply sum_derive. intros. apply is_derive_scal, line_derive.
  - intros n i Hi. apply (majorises_ext _ _ _ _ _ (majorises_const n _ _ (H i Hi))); [|easy].
    intros. unfold moebius. simpl. field.
Qed.

Lemma gentle_affine {A} (l : list A) (w size : A -> R) b c rho (o : A -> (nat -> R) -> R) :
  (forall j, In j l -> Rabs (w j) <= size j /\ gentle c rho (o j)) ->
  gentle (sum l size * c) rho (fun z => sum l (fun j => w j * o j z) + b).
Proof.
  induction l as [|j l IH]; intros H; cbn [sum].
  - exists (fun _ _ => 0). split; [apply gradient_const|]. intros n i _.
    apply (majorises_ext _ _ _ _ _ (majorises_const n 0 _ (Req_le _ _ Rabs_R0))); [|easy].
    intros. unfold moebius, Rdiv. ring.
  - destruct IH as (g' & Dg & Hg); [intros; apply H; now right|].
    destruct (H j (or_introl eq_refl)) as (Hw & o' & Do & Ho). eexists. split.
    + replace (fun z => _ + b) with (fun z => w j * o j z + (sum l (fun j => w j * o j z) + b))
        by (extensionality z; ring).
      apply (gradient_plus _ _ _ _ _ (gradient_mult _ _ _ _ _ (gradient_const _ (w j)) Do) Dg).
    + intros n i Hi. eapply majorises_ext.
      * apply (majorises_plus n _ _ _ _
          (majorises_mult n _ _ _ _ (majorises_const n _ _ Hw) (Ho n i Hi)) (Hg n i Hi)).
      * intros. unfold moebius, Rdiv. ring.
      * intros. cbv beta. ring.
Qed.

Lemma gentle_sigma c rho f : 0 <= c -> 0 <= rho -> (rho + c / PI) * T <= 1 ->
  gentle c rho f -> gentle (c / 4) (rho + c / PI) (fun z => sigma (f z)).
Proof.
  intros Hc Hrho Room (f' & Df & Hf). pose proof PI_RGT_0. assert (0 <= c / PI) by nonneg.
  assert (Left : forall t, t < T -> rho * t < 1 /\ (rho + c / PI) * t < 1).
  { intros t Ht. destruct (Rle_dec t 0); [nra|]. destruct (Req_dec (rho + c / PI) 0); nra. }
  set (F t := c * t / (1 - rho * t)).
  assert (Next : forall j x, is_derive (Derive_n sigma j) x (Derive_n sigma (S j) x)).
  { intros. apply Derive_correct, (sigma_smooth (S j)). lia. }
  assert (Outer : forall n j,
    majorises n (fun t => moebius (/ 4) (/ PI) j (F t)) (fun z => Derive_n sigma (S j) (f z))).
  { assert (Size : forall j x, Rabs (Derive_n sigma (S j) x) <= moebius (/ 4) (/ PI) j (F 0)).
    { intros. replace (F 0) with 0 by (unfold F; lra). rewrite moebius_at_zero.
      apply sigma_derivatives. }
    induction n as [|n IH]; intros j; (split; [easy|]); [easy|].
    exists (fun t => moebius (/ 4) (/ PI) (S j) (F t) * moebius c rho 0 t). eexists.
    split; [|split; [apply (gradient_comp _ _ _ _ _ (Next (S j)) Df)|]].
    - intros t [? ?]%Left. rewrite Rmult_comm. apply (is_derive_comp (moebius _ _ j) F).
      + apply moebius_derivative. unfold F, Rdiv. rewrite <- Rmult_assoc. apply Rlt_div_l; lra.
      + unfold F, moebius. auto_derive; [|simpl; field]; lra.
    - intros i Hi. apply majorises_mult; auto. }
  eexists. split; [apply (gradient_comp _ _ _ _ _ (Next 0%nat) Df)|]. intros n i Hi.
  apply (majorises_ext _ _ _ _ _ (majorises_mult n _ _ _ _ (Outer n 0%nat) (Hf n i Hi))); [|easy].
  intros t [? Small]%Left. apply (Rmult_lt_compat_r PI) in Small; [|easy].
  replace (_ * t * PI) with (rho * t * PI + c * t) in Small by (field; lra).
  unfold moebius, F. simpl. field. repeat split; lra.
Qed.

(* The constants alpha and rho of (C1), divided by d, for the layer r + 1. *)
Definition first_order h A B r := A / 4 * (INR h * B / 4) ^ r.
Definition rate h A B r := A / PI * sum (seq 0 (S r)) (fun j => (INR h * B / 4) ^ j).

Theorem dense_gentle h L A B W r : 0 <= A -> 0 <= B -> matrices_within d h L A B W ->
  (r < L)%nat -> rate h A B r * T <= 1 -> forall i, (1 <= i <= width h L (S r))%nat ->
  gentle (first_order h A B r) (rate h A B r) (fun z => dense sigma d h W z (S r) i).
Proof.
  intros HA HB HW. pose proof PI_RGT_0. induction r as [|r IH]; intros Hr Room i Hi.
  - replace (rate h A B 0) with (0 + A / PI) in * by (unfold rate; simpl; lra).
    replace (first_order h A B 0) with (A / 4) by (unfold first_order; simpl; lra).
    apply (gentle_sigma A 0 (fun z => Sum j to d, W 1%nat i j * z j + W 1%nat i 0%nat)); try lra.
    apply gentle_linear. intros j Hj%in_seq. apply (HW 1%nat); simpl; lia.
  - set (c := INR h * B * first_order h A B r). assert (0 <= c) by (unfold c, first_order; nonneg).
    replace (rate h A B (S r)) with (rate h A B r + c / PI) in *.
    2:{ unfold rate, c, first_order. rewrite (seq_S (S r)), sum_app. cbn [sum Nat.add pow]. lra. }
    replace (first_order h A B (S r)) with (c / 4) by (unfold c, first_order; simpl; lra).
    apply (gentle_sigma c _ (fun z => Sum j to h,
      W (S (S r)) i j * dense sigma d h W z (S r) j + W (S (S r)) i 0%nat));
      [easy | unfold rate; nonneg | easy |].
    assert (0 <= c / PI * T) by nonneg. unfold c. rewrite <- sum_count.
    apply gentle_affine with (o := fun j z => dense sigma d h W z (S r) j). intros j Hj%in_seq.
    split; [apply (HW (S (S r))); simpl; lia | apply IH; rewrite ?width_hidden; lia || lra].
Qed.

(* The same, as bounds on the partial derivatives that [grad] computes. *)
Fixpoint partials_below n (bound : nat -> R) (f : (nat -> R) -> R) : Prop :=
  (forall z, Rabs (f z) <= bound 0%nat) /\
  match n with
  | O => True
  | S n => has_gradient I f (grad f) /\
           forall i, In i I -> partials_below n (fun j => bound (S j)) (fun z => grad f z i)
  end.

Lemma partials_step n bound f f' : (forall z, Rabs (f z) <= bound 0%nat) -> has_gradient I f f' ->
  (forall i, In i I -> partials_below n (fun j => bound (S j)) (fun z => f' z i)) ->
  partials_below (S n) bound f.
Proof.
  intros Size Df Rest. split; [easy|].
  split; [apply smooth_grad; [apply seq_NoDup | now exists f']|].
  intros i Hi. replace (fun z => grad f z i) with (fun z => f' z i); [auto|].
  extensionality z. symmetry. apply (gradient_unique I (seq_NoDup _ _)); auto.
Qed.

Lemma majorised_partials n : forall (F : nat -> R -> R) bound f,
  (forall j t, t < T -> is_derive (F j) t (F (S j) t)) -> (forall j, F j 0 <= bound j) ->
  majorises n (F 0%nat) f -> partials_below n bound f.
Proof.
  induction n as [|n IH]; intros F bound f DF Below [Size Rest];
    pose proof (fun z => Rle_trans _ _ _ (Size z) (Below 0%nat)); [easy|].
  destruct Rest as (F' & f' & DF' & Df & Rest). apply (partials_step _ _ _ f'); auto.
  intros i Hi. apply (IH (fun j => F (S j))); auto.
  apply (majorises_ext _ _ _ _ _ (Rest i Hi)); [|easy].
  intros t Ht. rewrite <- (is_derive_unique _ _ _ (DF' t Ht)). now apply is_derive_unique, DF.
Qed.
End Majorants.

Lemma rate_facts h A B r : 0 < A -> 0 <= B ->
  0 < rate h A B r /\ 0 <= first_order h A B r <= PI / 4 * rate h A B r.
Proof.
  intros HA HB. pose proof PI_RGT_0. unfold rate, first_order. set (q := INR h * B / 4).
  assert (0 <= q) by (unfold q; nonneg).
  assert (Term : forall j, (j <= r)%nat -> q ^ j <= sum (seq 0 (S r)) (fun j => q ^ j)).
  { intros. apply (sum_term _ (fun j => q ^ j)); [intros; nonneg | apply in_seq; lia]. }
  split; [|split; [nonneg|]].
  - specialize (Term 0%nat ltac:(lia)). rewrite pow_O in Term.
    apply Rmult_lt_0_compat; [now apply Rdiv_lt_0_compat | lra].
  - rewrite <- Rmult_assoc. replace (PI / 4 * _) with (A / 4) by (field; lra). monotone.
    now apply Term.
Qed.

Theorem mixture_partials d h r A B C f n : 0 < A -> 0 <= B -> mixtures sigma d h (S r) A B C f ->
  partials_below d (S n)
    (fun j => match j with O => C | _ => C * (PI / 4) end * INR (fact j) * rate h A B r ^ j) f.
Proof.
  intros HA HB (K & a & W & Total & HW & ->). destruct (rate_facts h A B r HA HB) as (Hrho & ? & ?).
  set (rho := rate h A B r) in *. assert (HT : 0 < / rho) by now apply Rinv_0_lt_compat.
  assert (One : rho * / rho = 1) by (field; lra).
  destruct (gentle_affine d _ HT (seq 1 K) a (fun k => Rabs (a k)) 0 (first_order h A B r) rho
    (fun k z => dense sigma d h (W k) z (S r) 1)) as (f' & Df & Hf).
  { intros k Hk%in_seq. split; [lra|].
    apply (dense_gentle d _ HT h (S r)); rewrite ?width_last; try lia; try (fold rho; lra).
    apply HW. lia. }
  apply (partials_step _ _ _ _ f').
  - intros z.
    eapply Rle_trans; [apply sum_abs_le; intros; apply abs_mult, sigma_abs; apply Rle_refl|].
    rewrite sum_scal_r. simpl. lra.
  - intros z v. eapply is_derive_ext; [|apply Df]. intros. apply Rplus_0_r.
  - intros i Hi. eapply (majorised_partials d _ HT n (moebius _ rho)); [| |now apply Hf].
    + intros j t Ht. apply moebius_derivative. nra.
    + intros j. rewrite moebius_at_zero.
      apply Rle_trans with (C * (PI / 4 * rho) * INR (fact (S j)) * rho ^ j); [monotone|].
      cbn [pow]. lra.
Qed.
