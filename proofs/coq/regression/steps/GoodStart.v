(* Step 2 of the proof of Theorem 1: the start probably has a subnet near each of n centres. *)
From Squasher Require Export regression.steps.Averages regression.steps.SideConditions.

Definition good_start s n (X : nat -> point) c0 :=
  forall i, (1 <= i <= n)%nat ->
    exists k, (1 <= k <= k_n s n)%nat /\ near s (INR n) (X i) k (rho s) c0.

Section GoodStart.
Variables (s : architecture) (n : nat).
Hypotheses (Hs : admissible s) (Side : side_conditions s (INR n)).

Lemma n_ge_32 : (32 <= n)%nat.
Proof.
  apply INR_le. pose proof (S3 _ _ Side). destruct Hs as (? & ? & _).
  pose proof (le_INR 2 (k0 s) ltac:(lia)). simpl in *. lra.
Qed.

Let Hn : (1 <= n)%nat.
Proof. pose proof n_ge_32. lia. Qed.
Let HN := INR_ge_1 n Hn.
Let Hrho : 0 < rho s <= / 16.
Proof. apply rho_range. destruct Hs. lia. Qed.

Lemma rho_large : / INR n <= rho s.
Proof.
  apply Rinv_le_contravar; [|apply Side]. destruct Hs as (? & ? & _).
  pose proof (INR_ge_1 (k0 s) ltac:(lia)). lra.
Qed.

Let r := INR n ^ 4.
Let Hr : 1 <= r := pow_R1_Rle _ 4 HN.

(* The indicator that subnet k is near the centre for u, and that no subnet is. *)
Let hit u k c := product (inner s k) (fun p => window (centre s (INR n) u p) (rho s) (c p)).
Let miss u c := product (seq 1 (k_n s n)) (fun k => 1 + -1 * hit u k c).

(* The probability of a hit. *)
Let eta := (rho s / r) ^ W s.

Lemma hit_cases u k c : hit u k c = 0 \/ (hit u k c = 1 /\ near s (INR n) u k (rho s) c).
Proof.
  destruct (product_of_bits (inner s k) (fun p => window (centre s (INR n) u p) (rho s) (c p)))
    as [[? _] | [? All]]; [intros; unfold window; destruct Rle_dec; auto | now left | right].
  split; [easy|]. intros p Hp%All. unfold window in Hp. destruct Rle_dec; lra.
Qed.

Lemma miss_cases u c :
  miss u c = 1 \/
    (miss u c = 0 /\ exists k, (1 <= k <= k_n s n)%nat /\ near s (INR n) u k (rho s) c).
Proof.
  destruct (product_of_bits (seq 1 (k_n s n)) (fun k => 1 + -1 * hit u k c))
    as [(? & k & Hk%in_seq & ?) | [? _]];
      [intros k; destruct (hit_cases u k c); lra | right | now left].
  split; [easy|]. exists k. split; [lia|]. destruct (hit_cases u k c); [lra | easy].
Qed.

Lemma hit_mean u k : point_norm s u <= 1 -> averages r (inner s k) (hit u k) (fun _ => eta).
Proof.
  intros Hu. unfold eta. rewrite <- (inner_length s k) by apply Hs.
  replace (inner s k) with (flat_map (fun p => [p]) (inner s k)) at 1
    by (induction (inner s k); simpl; congruence).
  apply averages_product; [lra | apply inner_distinct | |].
  - intros p q ? Hpq [<- | []] c x. now rewrite update_other.
  - intros p Hp. apply averages_window; [lra | lra |].
    pose proof (centre_size s n u Hs Hn Hu k p Hp). pose proof (S2 _ _ Side). unfold r. lra.
Qed.

Lemma miss_mean u : point_norm s u <= 1 ->
  averages r (inner_weights s (k_n s n)) (miss u) (fun _ => (1 - eta) ^ k_n s n).
Proof.
  intros Hu. replace (_ ^ k_n s n) with ((1 - eta) ^ length (seq 1 (k_n s n)))
    by now rewrite seq_length.
  apply averages_product; [lra | apply seq_NoDup | |].
  - intros k k' p Hk Hp%inner_owner c x. do 2 f_equal. apply product_ext.
    intros q Hq%inner_owner. rewrite update_other; congruence.
  - intros k _. eapply averages_ext; [apply averages_affine, (hit_mean u k Hu); lra | easy |].
    intros; simpl; ring.
Qed.

Lemma miss_unlikely : (1 - eta) ^ k_n s n <= exp (- INR n).
Proof.
  assert (Chance : / INR n ^ 5 <= rho s / r <= 1).
  { split; [|apply Rle_div_l; lra]. apply le_div; [lra|].
    eapply Rle_trans; [|apply rho_large]. right. unfold r. field. lra. }
  assert (0 < / INR n ^ 5) by (apply Rinv_0_lt_compat, pow_lt; lra).
  eapply Rle_trans; [apply one_minus_pow; rewrite <- (pow1 (W s)); apply pow_incr; lra|].
  apply exp_le, Ropp_le_contravar.
  apply Rle_trans with (INR (k_n s n) * (/ INR n ^ 5) ^ W s).
  - rewrite k_n_value, pow_add, pow_mult, pow_inv.
    replace (_ * _ * _) with (INR n ^ 2) by (field; do 2 apply pow_nonzero; lra). nra.
  - apply Rmult_le_compat_l; [apply pos_INR | apply pow_incr; lra].
Qed.

Theorem good_start_likely X :
  (forall i, (1 <= i <= n)%nat -> point_norm s (X i) <= 1) ->
  probability_at_least s n (good_start s n X) (1 - INR n * exp (- INR n)).
Proof.
  intros Norm. pose (f c := 1 + -1 * (Sum i to n, miss (X i) c)). exists f. split.
  - intros c0 _. assert (Nonneg : forall i, 0 <= miss (X i) c0)
      by (intros i; destruct (miss_cases (X i) c0); lra).
    split; [pose proof (sum_nonneg (seq 1 n) _ (fun i _ => Nonneg i)); unfold f; lra|].
    intros Bad. apply Rnot_lt_le. intros Positive. apply Bad. intros i Hi.
    destruct (miss_cases (X i) c0); [|easy].
    pose proof (sum_term (seq 1 n) _ i Nonneg ltac:(apply in_seq; lia)). unfold f in *. lra.
  - exists f. eexists. split; [intros; lra|]. split.
    + apply averages_affine, averages_sum; [fold r; lra ..|].
      intros i Hi%in_seq. apply (miss_mean (X i)), Norm. lia.
    + cbv beta. rewrite sum_const, seq_length. pose proof miss_unlikely. nra.
Qed.

Lemma failure_small : INR n * exp (- INR n) <= / INR n.
Proof.
  rewrite exp_Ropp. apply Rle_div_l; [apply exp_pos|]. rewrite Rmult_comm. apply le_div; [lra|].
  pose proof (S7 _ _ Side). lra.
Qed.
End GoodStart.
