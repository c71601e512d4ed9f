(* |sigma^(j+1)| <= (j+1)! / (4 pi^j), without Fourier transforms.

   sigma is the member a = pi of the family h_a(x) = Re 1 / (1 - exp (- x + i a)), which obeys
   h_a(x) = (h_(a/2)(x/2) + h_(pi - a/2)(x/2)) / 2. A rough bound on the derivatives of all
   members improves each time this is used, and tends to the claim. *)
From Squasher Require Export cnn.model.Powers.

Lemma derivatives_of (D : nat -> R -> R) f :
  (forall x, is_derive f x (D 0%nat x)) -> (forall j x, is_derive (D j) x (D (S j) x)) ->
  forall j x, Derive_n f (S j) x = D j x.
Proof.
  intros First Next. induction j as [|j IH]; intros x; apply is_derive_unique; [apply First|].
  apply (is_derive_ext (D j)); [intros; symmetry; apply IH | apply Next].
Qed.

(* f has derivatives of all orders, with |f^(j+1)| <= (j+1)! w q^j. *)
Definition analytic_bound (f : R -> R) w q := exists D : nat -> R -> R,
  (forall x, is_derive f x (D 0%nat x)) /\ (forall j x, is_derive (D j) x (D (S j) x)) /\
  forall j x, Rabs (D j x) <= INR (fact (S j)) * w * q ^ j.

(* A complex solution h = a + i b of h' = h (1 - h), with |h| <= r and |h'| <= w. *)
Section Riccati.
Context (a b : R -> R) (r w : R) (Hr : 0 <= r) (Hw : 0 <= w).
Let a' x := a x - a x ^ 2 + b x ^ 2.
Let b' x := b x - 2 * a x * b x.
Context (Da : forall x, is_derive a x (a' x)) (Db : forall x, is_derive b x (b' x)).
Context (Size : forall x, a x ^ 2 + b x ^ 2 <= r ^ 2) (Speed : forall x, a' x ^ 2 + b' x ^ 2
  <= w ^ 2).

(* The real and imaginary parts of h' h^m. *)
Fixpoint parts m x : R * R :=
  match m with
  | O => (a' x, b' x)
  | S m => (fst (parts m x) * a x + -1 * (snd (parts m x) * b x),
            fst (parts m x) * b x + snd (parts m x) * a x)
  end.

Lemma parts_derivative m x :
  is_derive (fun x => fst (parts m x)) x
    ((INR m + 1) * fst (parts m x) - (INR m + 2) * fst (parts (S m) x)) /\
  is_derive (fun x => snd (parts m x)) x
    ((INR m + 1) * snd (parts m x) - (INR m + 2) * snd (parts (S m) x)).
Proof.
  induction m as [|m [Re Im]].
  - assert (Ea : Derive (fun x => a x) x = a' x) by now apply is_derive_unique.
    assert (Eb : Derive (fun x => b x) x = b' x) by now apply is_derive_unique.
    assert (ex_derive (fun x => a x) x) by exact (ex_intro _ _ (Da x)).
    assert (ex_derive (fun x => b x) x) by exact (ex_intro _ _ (Db x)).
    cbn [parts fst snd INR]. unfold a', b' in *.
    split; (auto_derive; [tauto | rewrite Ea, Eb; ring]).
  - rewrite S_INR. cbn [parts fst snd] in *. split; eapply derive_eq.
    + apply @is_derive_plus; [|apply is_derive_scal];
        [exact (derive_mult _ _ _ _ _ Re (Da x)) | exact (derive_mult _ _ _ _ _ Im (Db x))].
    + unfold plus, a', b'; simpl. ring.
    + apply @is_derive_plus;
        [exact (derive_mult _ _ _ _ _ Re (Db x)) | exact (derive_mult _ _ _ _ _ Im (Da x))].
    + unfold plus, a', b'; simpl. ring.
Qed.

Lemma parts_size m x : Rabs (fst (parts m x)) <= w * r ^ m.
Proof.
  assert (Modulus : fst (parts m x) ^ 2 + snd (parts m x) ^ 2 <= (w * r ^ m) ^ 2).
  { induction m as [|m IH]; cbn [parts fst snd]; [now rewrite pow_O, Rmult_1_r|].
    apply Rle_trans with ((fst (parts m x) ^ 2 + snd (parts m x) ^ 2) * (a x ^ 2 + b x ^ 2));
      [lra|].
    apply Rle_trans with ((w * r ^ m) ^ 2 * r ^ 2); [monotone; apply Size | simpl; lra]. }
  apply le_of_squares; [nonneg|]. rewrite pow2_abs. pose proof (pow2_ge_0 (snd (parts m x))). lra.
Qed.

Fixpoint higher j m x :=
  match j with
  | O => fst (parts m x)
  | S j => (INR m + 1) * higher j m x - (INR m + 2) * higher j (S m) x
  end.

Lemma higher_derivative j : forall m x, is_derive (higher j m) x (higher (S j) m x).
Proof.
  induction j as [|j IH]; intros m x; [apply parts_derivative|].
  apply @is_derive_minus; apply is_derive_scal, IH.
Qed.

Lemma higher_size j : forall m x,
  Rabs (higher j m x) <= INR (fact (S (m + j))) / INR (fact (S m)) * w * r ^ m * (1 + r) ^ j.
Proof.
  induction j as [|j IH]; intros m x; pose proof (INR_fact_lt_0 (S m)); pose proof (pos_INR m).
  { rewrite Nat.add_0_r. eapply Rle_trans; [apply parts_size | right; field; lra]. }
  pose proof (INR_fact_lt_0 (S (m + j))). pose proof (pos_INR j).
  eapply Rle_trans; [apply abs_minus; (apply abs_mult; [|apply IH])|].
  - apply (Rabs_le _ (INR (S (S (m + j))))). rewrite !S_INR, plus_INR. lra.
  - apply (Rabs_le _ (INR m + 2)). lra.
  - rewrite Nat.add_succ_r. cbn [Nat.add pow].
    rewrite (fact_simpl (S (m + j))), (fact_simpl (S m)), !mult_INR, !S_INR. right. field. lra.
Qed.

Lemma riccati_bound : analytic_bound a w (1 + r).
Proof.
  exists (fun j => higher j 0). split; [exact Da|]. split; [intros; apply higher_derivative|].
  intros j x. eapply Rle_trans; [apply higher_size|]. change (INR (fact 1)) with 1. right.
  cbn [Nat.add pow]. field.
Qed.
End Riccati.

(* h_a, in terms of c = cos a. *)
Definition member c x := (1 - exp (- x) * c) / (1 - 2 * exp (- x) * c + exp (- x) ^ 2).

Lemma denominator_positive c e : c < 1 -> 0 < e -> 0 < 1 - 2 * e * c + e ^ 2.
Proof. intros. pose proof (pow2_ge_0 (1 - e)). nra. Qed.

Lemma rough_bound c s least : c < 1 -> s ^ 2 = 1 - c ^ 2 -> 0 < least ->
  (forall e, 0 < e -> least ^ 2 <= 1 - 2 * e * c + e ^ 2) ->
  analytic_bound (member c) (/ (2 * (1 - c))) (1 + / least).
Proof.
  intros Hc Unit Hleast Least. set (N x := 1 - 2 * exp (- x) * c + exp (- x) ^ 2).
  assert (Pos : forall x, 0 < N x) by (intros; apply denominator_positive, exp_pos; easy).
  set (b x := s * (exp (- x) / N x)).
  assert (Square : forall x, b x ^ 2 = (1 - c ^ 2) * (exp (- x) / N x) ^ 2).
  { intros. unfold b. now rewrite Rpow_mult_distr, Unit. }
  apply (riccati_bound _ b); try nonneg; intros x; specialize (Pos x).
  - rewrite Square. unfold member, N in *. auto_derive; [|field]; lra.
  - unfold b, member, N in *. auto_derive; [|field]; lra.
  - rewrite Square, pow_inv. apply Rle_trans with (/ N x).
    + right. unfold member, N in *. field. lra.
    + apply Rinv_le_contravar; [now apply pow_lt | apply Least, exp_pos].
  - replace ((b x - _) ^ 2) with (b x ^ 2 * (1 - 2 * member c x) ^ 2) by ring. rewrite Square.
    apply Rle_trans with ((exp (- x) / N x) ^ 2); [right; unfold member, N in *; field; lra|].
    monotone. apply Rle_div_l; [easy|]. rewrite Rmult_comm. apply (Rle_div_r _ _ (2 * _)); [lra|].
    pose proof (pow2_ge_0 (1 - exp (- x))). unfold N. lra.
Qed.

Lemma duplication c q : -1 < c < 1 ->
  analytic_bound (member c) (/ (2 * (1 - c))) q ->
  analytic_bound (member (- c)) (/ (2 * (1 - - c))) q ->
  analytic_bound (member (2 * c * c - 1)) (/ (2 * (1 - (2 * c * c - 1)))) (q / 2).
Proof.
  intros Hc (D1 & First1 & Next1 & Size1) (D2 & First2 & Next2 & Size2).
  assert (Halve : forall (f g f' g' : R -> R) k x,
    (forall x, is_derive f x (f' x)) -> (forall x, is_derive g x (g' x)) ->
    is_derive (fun x => k * (f (x / 2) + g (x / 2))) x (k / 2 * (f' (x / 2) + g' (x / 2)))).
  { intros f g f' g' k x Df Dg. eapply derive_eq.
    - apply is_derive_scal, (is_derive_comp (fun y => f y + g y) (fun x => x / 2));
        [now apply @is_derive_plus | auto_derive; auto].
    - unfold scal, plus; simpl; unfold mult; simpl. lra. }
  exists (fun j x => (/ 2) ^ j / 4 * (D1 j (x / 2) + D2 j (x / 2))). split; [|split].
  - intros x. apply (is_derive_ext (fun x => / 2 * (member c (x / 2) + member (- c) (x / 2)))).
    + intros y. unfold member. replace (exp (- y)) with (exp (- (y / 2)) ^ 2)
        by (rewrite exp_pow; f_equal; simpl; lra).
      pose proof (exp_pos (- (y / 2))) as He. set (e := exp _) in *.
      pose proof (denominator_positive c e ltac:(lra) He).
      pose proof (denominator_positive (- c) e ltac:(lra) He).
      pose proof (denominator_positive (2 * c * c - 1) (e ^ 2) ltac:(nra) ltac:(nra)).
      change (@eq _ ?u ?v) with (@eq R u v). field. lra.
    + eapply derive_eq; [now apply Halve | simpl; lra].
  - intros j x. eapply derive_eq; [now apply Halve | simpl; lra].
  - intros j x. eapply Rle_trans.
    + apply abs_mult; [right; apply Rabs_pos_eq; nonneg | now apply abs_plus].
    + right. unfold Rdiv. rewrite (Rpow_mult_distr q). field. nra.
Qed.

Definition holds_from t q := forall a, t <= a <= PI ->
  analytic_bound (member (cos a)) (/ (2 * (1 - cos a))) q.

Lemma cos_below_one a : 0 < a <= PI -> cos a < 1.
Proof. intros. rewrite <- cos_0. apply cos_decreasing_1; lra. Qed.

Lemma holds_roughly t : 0 < t <= PI / 2 -> holds_from t (1 + / sin t).
Proof.
  intros Ht a Ha. pose proof (sin2_cos2 a). pose proof (sin2_cos2 t). unfold Rsqr in *.
  apply (rough_bound _ (sin a)); [apply cos_below_one; lra | lra | apply sin_gt_0; lra |].
  intros e He. assert (cos a <= cos t) by (apply cos_decr_1; lra).
  pose proof (pow2_ge_0 (e - cos t)). nra.
Qed.

Lemma holds_better t q : 0 < t -> holds_from (t / 2) q -> holds_from t (q / 2).
Proof.
  intros Ht Half a Ha. replace a with (2 * (a / 2)) by lra. rewrite cos_2a_cos.
  apply duplication; [|apply Half; lra|].
  - pose proof (cos_ge_0 (a / 2)). pose proof (cos_below_one (a / 2)). lra.
  - rewrite <- Rtrigo_facts.cos_pi_minus. apply Half. lra.
Qed.

Lemma holds_at_pi m : forall q, holds_from (PI * (/ 2) ^ m) q -> holds_from PI (q * (/ 2) ^ m).
Proof.
  induction m as [|m IH]; intros q H; [now rewrite pow_O, Rmult_1_r in *|].
  cbn [pow] in *. rewrite <- Rmult_assoc. apply IH, holds_better.
  - apply Rmult_lt_0_compat; [apply PI_RGT_0 | apply pow_lt; lra].
  - now replace (_ / 2) with (PI * (/ 2 * (/ 2) ^ m)) by lra.
Qed.

Lemma sine_ratio t : 0 < t <= 1 -> 0 < sin t /\ t * / sin t <= 1 + t.
Proof.
  intros Ht. pose proof PI2_1. destruct (sin_bound t 0) as [Low _]; try lra.
  unfold sin_approx, sin_term in Low. simpl in Low. assert (0 <= t ^ 3 <= t ^ 2) by nra.
  assert (0 < sin t) by (apply sin_gt_0; lra). split; [easy|]. apply Rle_div_l; [easy|].
  apply Rle_trans with ((1 + t) * (t - t ^ 3 / 6)); [nra | monotone].
Qed.

Theorem sigma_derivatives j x :
  Rabs (Derive_n sigma (S j) x) <= / 4 * INR (fact (S j)) * (/ PI) ^ j.
Proof.
  pose proof PI_RGT_0. pose proof PI_4.
  set (bound e := / 4 * INR (fact (S j)) * (/ PI + 2 * e) ^ j).
  assert (Each : forall m, (2 <= m)%nat -> Rabs (Derive_n sigma (S j) x) <= bound ((/ 2) ^ m)).
  { intros m Hm. assert (0 < (/ 2) ^ m <= / 4) by (induction Hm; simpl; lra).
    set (t := PI * (/ 2) ^ m). assert (0 < t <= 1 /\ t <= PI / 2) as [Ht ?] by (unfold t; nra).
    destruct (holds_at_pi m _ (holds_roughly t ltac:(lra)) PI ltac:(lra))
      as (D & First & Next & Size).
    rewrite cos_PI in *. replace (member (-1)) with sigma in First.
    2:{ extensionality y. unfold sigma, member. pose proof (exp_pos (- y)). field. nra. }
    rewrite (derivatives_of D sigma First Next). eapply Rle_trans; [apply Size|].
    destruct (sine_ratio t Ht) as [? Ratio]. unfold bound.
    replace (_ * / (2 * _)) with (/ 4 * INR (fact (S j))) by field. monotone.
    apply (Rmult_le_reg_l PI); [easy|]. rewrite (Rmult_plus_distr_l PI), Rinv_r by lra.
    unfold t at 1 3 in Ratio. lra. }
  replace (_ * (/ PI) ^ j) with (bound 0) by (unfold bound; now rewrite Rmult_0_r, Rplus_0_r).
  apply (is_lim_seq_le_loc (fun _ => Rabs (Derive_n sigma (S j) x)) (fun m => bound ((/ 2) ^ m))
           (Rabs (Derive_n sigma (S j) x)) (bound 0));
             [now exists 2%nat | apply is_lim_seq_const |].
  apply is_lim_seq_continuous; [|apply is_lim_seq_geom; rewrite Rabs_pos_eq; lra].
  apply derivable_continuous_pt, ex_derive_Reals_0. unfold bound. now auto_derive.
Qed.
