(* (C2) and (C3): an explicit cover for the logistic squasher. On each of m^d cells, round the
   coefficients of the Taylor polynomial of degree k - 1 at the centre. *)
From Squasher Require Export cnn.counting.Majorants cnn.counting.Forms.

Lemma integrate_bound (f f' : R -> R) c n t : f 0 = 0 -> (forall t, is_derive f t (f' t)) ->
  (forall t, 0 <= t -> Rabs (f' t) <= c * t ^ n) -> 0 <= t -> Rabs (f t) <= c * t ^ S n / INR (S n).
Proof.
  intros Zero Df Bound [Ht | <-]; [|rewrite Zero, Rabs_R0; simpl pow; lra].
  pose proof (lt_0_INR (S n) ltac:(lia)).
  assert (Signed : forall sign, -1 <= sign <= 1 -> sign * f t <= c * t ^ S n / INR (S n)).
  { intros sign Hsign.
    destruct (MVT_cor2 (fun t => sign * f t - c / INR (S n) * t ^ S n)
                (fun t => sign * f' t - c * t ^ n) 0 t Ht) as (x & Mean & Hx).
    - intros x _. apply is_derive_Reals, @is_derive_minus; [now apply is_derive_scal|].
      eapply derive_eq; [apply is_derive_scal, (is_derive_pow (fun t => t)), @is_derive_id|].
      change one with 1. cbn [pred]. field. lra.
    - pose proof (abs_between _ _ (Bound x ltac:(lra))). rewrite Zero, (pow_i (S n)) in Mean by lia.
      assert (sign * f' x <= c * x ^ n) by (clear Mean; nra). nra. }
  generalize (Signed 1) (Signed (-1)). intros. apply Rabs_le. lra.
Qed.

Section Taylor.
Variable d : nat.

(* The j-th derivative of f at a along u. *)
Fixpoint jet j (f : (nat -> R) -> R) (a u : nat -> R) :=
  match j with
  | O => f a
  | S j => Sum i to d, u i * jet j (fun z => grad f z i) a u
  end.

Lemma jet_form j : forall n bound f a, (j <= n)%nat -> partials_below d n bound f ->
  combination (forms d j) (INR d ^ j * bound j) (jet j f a).
Proof.
  induction j as [|j IH]; intros n bound f a Hj Hf.
  - apply (add_term _ _ _ (f a) (fun _ => 1) 0 (fun _ => 0)); [now left | left; [lra | easy] | |].
    + assert (Rabs (f a) <= bound 0%nat) by (destruct n; apply Hf). lra.
    + intros. simpl. ring.
  - destruct n as [|n]; [lia|]. destruct Hf as (_ & _ & Rest). cbn [pow].
    rewrite Rmult_assoc, <- sum_count.
    apply (combination_sum _ _ _ (fun i u => u i * jet j (fun z => grad f z i) a u)). intros i Hi.
    apply (combination_times (forms d j) _ _ (fun u => u i)).
    + intros m. apply forms_closed. apply in_seq in Hi. lia.
    + apply (IH n (fun j => bound (S j))); [lia | auto].
Qed.

Definition expansion n f a u t := sum (seq 0 n) (fun j => t ^ j / INR (fact j) * jet j f a u).

Lemma expansion_derivative n f a u t :
  is_derive (expansion (S n) f a u) t (Sum i to d, u i * expansion n (fun z => grad f z i) a u t).
Proof.
  eapply derive_eq.
  - apply (sum_derive _ _ (fun j => INR j * t ^ pred j / INR (fact j) * jet j f a u)). intros j _.
    generalize (jet j f a u) (INR (fact j)). intros. auto_derive; auto. lra.
  - cbn [seq sum]. rewrite <- seq_shift, sum_map. change (INR 0) with 0. unfold Rdiv at 1.
    rewrite !Rmult_0_l, Rplus_0_l. unfold expansion.
    erewrite (sum_ext (seq 1 d)) by (intros; symmetry; apply sum_scal). rewrite sum_swap.
    apply sum_ext. intros j _. cbn [jet pred]. rewrite <- sum_scal. apply sum_ext. intros i _.
    rewrite fact_simpl, mult_INR. field. split; [apply INR_fact_neq_0 | now apply not_0_INR].
Qed.

Theorem expansion_error a u n :
  centred d u -> forall bound f t, partials_below d n bound f -> 0 <= t ->
  Rabs (f (line a u t) - expansion n f a u t) <= INR d ^ n * bound n / INR (fact n) * t ^ n.
Proof.
  intros Hu. induction n as [|n IH]; intros bound f t Hf Ht.
  { unfold expansion. cbn [seq sum]. rewrite Rminus_0_r.
    eapply Rle_trans; [apply Hf | simpl; lra]. }
  destruct Hf as (_ & Df & Rest). eapply Rle_trans.
  - apply (integrate_bound (fun t => f (line a u t) - expansion (S n) f a u t)
      (fun t => Sum i to d, u i * (grad f (line a u t) i - expansion n (fun z => grad f z i) a u t))
      (INR d * (INR d ^ n * bound (S n) / INR (fact n))) n); [| | |easy].
    + unfold expansion. cbn [seq sum]. rewrite line0, sum_zero; [simpl; field|].
      intros j Hj%in_seq. rewrite pow_i by lia. lra.
    + intros x. eapply derive_eq.
      * apply @is_derive_minus; [apply along_line, Df | apply expansion_derivative].
      * etransitivity; [symmetry; apply sum_minus | apply sum_ext; intros; ring].
    + intros x Hx. rewrite Rmult_assoc. apply sum_bound. intros i Hi.
      rewrite <- (Rmult_1_l (_ * x ^ n)). apply abs_mult; [auto|].
      apply (IH (fun j => bound (S j)) (fun z => grad f z i)); [apply Rest, in_seq; lia | easy].
  - right. rewrite fact_simpl, mult_INR. cbn [pow].
    field. split; [apply INR_fact_neq_0 | now apply not_0_INR].
Qed.
End Taylor.

(* rho of (C1), the least number of cells on an axis, and the right-hand side of (C3). *)
Definition rho d h L A B := INR d * rate h A B (L - 1).
Definition cells_needed d h L A B C eps k :=
  rho d h L A B / 2 * Rpower (Rmax 1 (PI * C / (2 * eps))) (/ INR k).
Definition log_count d C eps k m :=
  let M := Binomial.C (k - 1 + d) d in INR m ^ d * M * ln (2 * C * M / eps + 2).

Lemma monomials_positive d q : 1 <= Binomial.C (q + d) d.
Proof.
  rewrite <- monomial_count. cbn [seq sum]. change (INR (length (forms d 0))) with 1.
  assert (0 <= sum (seq 1 q) (fun n => INR (length (forms d n)))) by nonneg. lra.
Qed.

Lemma log_count_nonneg d C eps k m : 0 <= C -> 0 < eps -> 0 <= log_count d C eps k m.
Proof.
  intros. unfold log_count. pose proof (monomials_positive d (k - 1)).
  set (M := Binomial.C _ _) in *.
  assert (0 <= 2 * C * M / eps) by nonneg. apply Rmult_le_pos; [nonneg|].
  rewrite <- ln_1. apply ln_le; lra.
Qed.

Lemma cell_ratio x X k : (1 <= k)%nat -> 0 <= x -> x * Rpower (Rmax 1 X) (/ INR k) <= 1 ->
  x <= 1 /\ x ^ k * X <= 1.
Proof.
  intros Hk%INR_ge_1 Hx Small. pose proof (Rmax_l 1 X). pose proof (Rmax_r 1 X). split.
  - assert (Root : Rpower (Rmax 1 X) 0 <= Rpower (Rmax 1 X) (/ INR k))
      by (apply Rle_Rpower; [easy | nonneg]).
    rewrite Rpower_O in Root by lra. nra.
  - assert (Power : (x * Rpower (Rmax 1 X) (/ INR k)) ^ k <= 1 ^ k) by monotone.
    rewrite pow1, Rpow_mult_distr, Rpower_root in Power by lra.
    replace (INR k / INR k) with 1 in Power by (field; lra). rewrite Rpower_1 in Power by lra.
    eapply Rle_trans; [|apply Power]. monotone.
Qed.

Theorem explicit_entropy d h L A B C eps k m :
  (1 <= L)%nat -> (1 <= k)%nat -> (1 <= m)%nat -> 0 < A -> 0 <= B -> 0 < C -> 0 < eps ->
  cells_needed d h L A B C eps k <= INR m ->
  entropy_le (in_cube d) (mixtures sigma d h L A B C) eps (log_count d C eps k m).
Proof.
  intros HL Hk Hm%INR_ge_1 HA HB HC Heps Enough. pose proof PI_RGT_0. pose proof PI_4.
  destruct (rate_facts h A B (L - 1) HA HB) as [Hrate _]. set (t := / (2 * INR m)).
  assert (Ht : 0 < t) by (apply Rinv_0_lt_compat; lra).
  set (x := INR d * rate h A B (L - 1) * t). assert (Hx : 0 <= x) by (unfold x; nonneg).
  destruct (cell_ratio x (PI * C / (2 * eps)) k Hk Hx) as [Narrow Accurate].
  { apply (Rmult_le_reg_r (INR m)); [lra|]. rewrite Rmult_1_l. eapply Rle_trans; [|apply Enough].
    right. unfold cells_needed, rho, x, t. field. lra. }
  unfold log_count. pose proof (monomials_positive d (k - 1)).
  pose proof (monomial_count d (k - 1)) as Count.
  replace (S (k - 1)) with k in Count by lia. set (M := Binomial.C _ _) in *.
  assert (Rounded : entropy_le (centred d) (sums_of (seq 0 k) (fun j => combination (forms d j) C))
                      (eps / 2) (M * ln (2 * C * M / eps + 2))).
  { eapply (entropy_weaken (centred d));
      [apply (entropy_sums _ (seq 0 k) (fun j => combination (forms d j) C)) | easy | easy | |].
    - intros j _.
      apply (combination_entropy _ _ C (eps / M)); [lra | apply Rdiv_lt_0_compat; lra |].
      intros g u. apply forms_small.
    - rewrite sum_scal_r, Count. right. field. lra.
    - rewrite sum_scal_r, Count. right. do 3 f_equal. field. lra. }
  rewrite Rmult_assoc. apply (glue d m (2 * t)); [unfold t; field; lra|]. intros corner _.
  set (a i := corner i + t). set (back (z : nat -> R) i := (z i - a i) / t).
  apply (entropy_image (fun g z => g (back z)) _ _ _ _ _ _ _ _ Rounded); [lra|]. intros f Hf.
  replace L with (S (L - 1)) in Hf by lia.
  apply (mixture_partials _ _ _ _ _ _ _ (k - 1) HA HB) in Hf.
  replace (S (k - 1)) with k in Hf by lia. exists (fun u => expansion d k f a u t). split.
  - exists (fun j u => t ^ j / INR (fact j) * jet d j f a u). split; [|easy]. intros j Hj%in_seq.
    eapply combination_weaken;
      [apply combination_scal, (jet_form d j k _ f a ltac:(lia) Hf) | | easy].
    pose proof (INR_fact_lt_0 j). rewrite Rabs_pos_eq by nonneg. cbv beta.
    set (c := match j with O => C | _ => _ end).
    assert (0 <= c <= C) by (unfold c; destruct j; nra).
    apply Rle_trans with (c * x ^ j); [right; unfold x; rewrite !Rpow_mult_distr; field; lra|].
    apply Rle_trans with (C * 1 ^ j); [monotone | rewrite pow1; lra].
  - intros g Close z [_ Hz].
    assert (Hu : centred d (back z)).
    { intros i Hi. specialize (Hz i Hi). apply Rabs_le. unfold back, a.
      split; [apply (Rle_div_r _ _ t) | apply Rle_div_l]; lra. }
    replace eps with (eps / 2 + eps / 2) by lra.
    apply (abs_through (expansion d k f a (back z) t)); [|now apply Close].
    replace z with (line a (back z) t) at 1 by (extensionality i; unfold line, back; field; lra).
    eapply Rle_trans; [apply (expansion_error d a _ k Hu _ f t Hf); lra|]. cbv beta.
    replace (match k with O => C | _ => _ end) with (C * (PI / 4)) by (destruct k; [lia | easy]).
    apply Rle_trans with (eps / 2 * (x ^ k * (PI * C / (2 * eps)))); [right | nra].
    pose proof (INR_fact_lt_0 k). unfold x. rewrite !Rpow_mult_distr. field. lra.
Qed.
