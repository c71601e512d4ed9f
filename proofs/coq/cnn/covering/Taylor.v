(* On a small cube, a dense network is near a polynomial: replace the activation by its Taylor
   polynomial, layer by layer. The degree grows, but only with k and the depth. *)
From Squasher Require Export cnn.covering.Polynomials.

Lemma common_bound k act : smooth_to k act ->
  exists M, 0 <= M /\ forall j x, (j <= k)%nat -> Rabs (Derive_n act j x) <= M.
Proof.
  intros [_ Bounded].
  destruct (bounded_sum (seq 0 (S k)) (fun j x => Rabs (Derive_n act j x))) as [M HM].
  { intros j Hj%in_seq. apply bounded_abs, Bounded. lia. }
  exists M. split; [eapply Rle_trans; [apply Rabs_pos | apply (HM 0)]|]. intros j x Hj.
  eapply Rle_trans; [|apply abs_between, (HM x)].
  apply (sum_term _ (fun j => Rabs (Derive_n act j x))); [intros; nonneg | apply in_seq; lia].
Qed.

Section Taylor.
Context (act : R -> R) (k d : nat) (M : R) (Hk : (1 <= k)%nat) (Hact : smooth_to k act).
Context (M_nonneg : 0 <= M) (HM : forall j x, (j <= k)%nat -> Rabs (Derive_n act j x) <= M).

Definition taylor j a m t :=
  sum (seq 0 m) (fun i => Derive_n act (i + j) a / INR (fact i) * t ^ i).

Lemma next_derivative j x : (j < k)%nat -> is_derive (Derive_n act j) x (Derive_n act (S j) x).
Proof. intros. now apply Derive_correct, Hact. Qed.

Lemma taylor_derivative j a m t : is_derive (taylor j a (S m)) t (taylor (S j) a m t).
Proof.
  eapply derive_eq.
  - apply sum_derive. intros i _. apply is_derive_scal, (is_derive_pow (fun t => t)), @is_derive_id.
  - cbn [seq sum]. rewrite <- seq_shift, sum_map. change (INR 0) with 0. change one with 1.
    rewrite !Rmult_0_l, Rmult_0_r, Rplus_0_l. apply sum_ext. intros i _.
    rewrite fact_simpl, mult_INR, Nat.add_succ_comm. cbn [pred].
    field. split; [apply INR_fact_neq_0 | now apply not_0_INR].
Qed.

Lemma taylor_error m : forall j a t, (m + j = k)%nat ->
  Rabs (Derive_n act j (a + t) - taylor j a m t) <= M * Rabs t ^ m.
Proof.
  induction m as [|m IH]; intros j a t Hj.
  { unfold taylor; cbn [seq sum pow]. rewrite Rminus_0_r, Rmult_1_r. apply HM. lia. }
  set (error t := Derive_n act j (a + t) - taylor j a (S m) t).
  assert (Start : error 0 = 0).
  { unfold error, taylor. cbn [seq sum]. rewrite sum_zero, Rplus_0_r; [simpl; field|].
    intros i Hi%in_seq. rewrite pow_i by lia. ring. }
  pose proof (bounded_variation error (fun t => Derive_n act (S j) (a + t) - taylor (S j) a m t)
                (M * Rabs t ^ m) 0 t) as Mean.
  rewrite Start, !Rminus_0_r in Mean. eapply Rle_trans; [apply Mean | simpl; lra].
  intros u Hu. rewrite Rminus_0_r in Hu. split.
  - apply @is_derive_minus; [|apply taylor_derivative]. eapply derive_eq.
    + apply (is_derive_comp (Derive_n act j)); [apply next_derivative; lia | auto_derive; auto].
    + apply Rmult_1_l.
  - eapply Rle_trans; [apply IH; lia | monotone].
Qed.

Lemma act_lipschitz x y e : Rabs (x - y) <= e -> Rabs (act x - act y) <= M * e.
Proof.
  intros. apply Rle_trans with (M * Rabs (x - y)); [|monotone].
  apply (bounded_variation act (Derive_n act 1)). intros.
  split; [now apply (next_derivative 0) | now apply HM].
Qed.

(* f varies by at most c theta, and is within c theta^k of a polynomial. *)
Definition tame q c theta f :=
  near d q (c * theta ^ k) f /\ close_on (in_cube d) (c * theta) f (fun _ => f (fun _ => 0)).

Lemma power_below theta : 0 <= theta <= 1 -> theta ^ k <= theta.
Proof.
  intros. destruct k as [|j]; [lia|]. assert (Low : theta ^ j <= 1 ^ j) by monotone.
  rewrite pow1 in Low. simpl. nra.
Qed.

Lemma tame_affine q c theta b m (w : nat -> R) bias o : 0 <= c -> 0 <= theta -> 1 <= b ->
  (forall j, (1 <= j <= m)%nat -> Rabs (w j) <= b /\ tame q c theta (o j)) ->
  tame q (INR m * c) (theta * b) (fun u => Sum j to m, w j * o j u + bias).
Proof.
  intros Hc Ht Hb H. split.
  - eapply near_weaken; [apply near_plus; [|apply near_exact, polynomial_const]|].
    + apply near_sum with (e := fun _ => b * (c * theta ^ k)). intros j Hj%in_seq.
      apply near_scal; apply H; lia.
    + rewrite sum_count, Rpow_mult_distr.
      assert (b ^ 1 <= b ^ k) by now apply Rle_pow.
      assert (0 <= INR m * c * theta ^ k) by nonneg. nra.
  - intros u Hu. replace (_ - _) with (Sum j to m, w j * (o j u - o j (fun _ => 0))).
    + replace (_ * (theta * b)) with (INR m * (b * (c * theta))) by ring.
      apply sum_bound. intros j [? [_ ?]]%H. apply abs_mult; auto.
    + ring_simplify. rewrite <- sum_minus. apply sum_ext; intros; ring.
Qed.

Lemma tame_act q c theta f : 0 <= c -> 0 <= theta <= 1 -> tame q c theta f ->
  tame (k * q) (M * (c + (2 * c) ^ k)) theta (fun u => act (f u)).
Proof.
  intros Hc Ht [(p & Hp & Near) Vary]. set (a := f (fun _ => 0)) in *. split.
  - exists (fun u => taylor 0 a k (p u + - a)). split.
    + apply span_sum. intros i Hi%in_seq. apply span_scal, (polynomial_raise d (i * q)); [nia|].
      apply polynomial_pow, span_plus; [easy | apply polynomial_const].
    + intros u Hu. specialize (Near u Hu). specialize (Vary u Hu).
      apply Rle_trans with (M * (c * theta ^ k) + M * (2 * c * theta) ^ k);
        [|rewrite (Rpow_mult_distr _ theta); lra].
      apply (abs_through (act (a + (p u + - a)))).
      * apply act_lipschitz. now replace (a + _) with (p u) by ring.
      * eapply Rle_trans; [apply (taylor_error k 0); lia|]. monotone.
        apply abs_between in Near. apply abs_between in Vary. pose proof (power_below theta Ht).
        apply Rabs_le. nra.
  - intros u Hu%Vary%act_lipschitz. assert (0 <= M * (2 * c) ^ k * theta) by nonneg. fold a. lra.
Qed.

Lemma tame_input a s j : 0 <= s -> (1 <= j <= d)%nat -> tame 1 1 s (fun u => zoom a s u j).
Proof.
  intros Hs Hj. unfold zoom. split.
  - apply near_weaken with 0; [|nonneg]. apply near_exact, span_plus; [apply polynomial_const|].
    apply (span_ext _ _ _ _ (polynomial_shift d 0 j _ Hj (polynomial_const d 0 s))). intros; ring.
  - intros u Hu. specialize (Hu j Hj). apply Rabs_le. nra.
Qed.

Theorem dense_tame h L r : (r < L)%nat -> exists q c, 0 <= c /\
  forall A B W a s i, 1 <= A -> 1 <= B -> matrices_within d h L A B W ->
    0 <= s -> s * A * B ^ r <= 1 -> (1 <= i <= width h L (S r))%nat ->
    tame q c (s * A * B ^ r) (fun u => dense act d h W (zoom a s u) (S r) i).
Proof.
  induction r as [|r IH]; intros Hr.
  - exists (k * 1)%nat, (M * (INR d * 1 + (2 * (INR d * 1)) ^ k)). split; [nonneg|].
    intros A B W a s i HA HB HW Hs Small Hi. rewrite pow_O, (Rmult_1_r (s * A)) in *.
    cbn [dense fan]. apply tame_act; [nonneg | nra |].
    apply tame_affine with (o := fun j u => zoom a s u j); try lra.
    intros j Hj. split; [apply (HW 1%nat); simpl; lia | now apply tame_input].
  - destruct IH as (q & c & Hc & IH); [lia|].
    exists (k * q)%nat, (M * (INR h * c + (2 * (INR h * c)) ^ k)). split; [nonneg|].
    intros A B W a s i HA HB HW Hs Small Hi. assert (0 <= s * A * B ^ r) by nonneg.
    replace (s * A * B ^ S r) with (s * A * B ^ r * B) in * by (simpl; ring).
    apply (tame_act q (INR h * c) _ (fun u => Sum j to h,
      W (S (S r)) i j * dense act d h W (zoom a s u) (S r) j + W (S (S r)) i 0%nat));
      [nonneg | split; [nonneg | easy] |].
    apply tame_affine with (o := fun j u => dense act d h W (zoom a s u) (S r) j); try easy.
    intros j Hj. split; [apply (HW (S (S r))); simpl; lia|].
    apply IH; auto; [nra | rewrite width_hidden; lia].
Qed.
End Taylor.
