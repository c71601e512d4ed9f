(* Steps 3 and 4: an estimate in a class of small entropy, which fits the data nearly as well as
   the members that lie within an envelope e around eta, has a small L2 error. *)
From Squasher Require Export cnn.risk.Moments cnn.covering.Entropy.

Definition empirical {T} n (g : T -> R) (data : nat -> T * bool) :=
  average (seq 1 n) (fun i => (indicator (snd (data i)) - g (fst (data i))) ^ 2).

(* The squared L2 error of g, clipped to [0, 1]. *)
Definition l2_error {T} (P : law T) (eta g : T -> R) :=
  mean P (fun x => (clip 0 1 (g x) - eta x) ^ 2).

Lemma bounded_clip {T} (g : T -> R) : is_bounded (fun x => clip 0 1 (g x)).
Proof. apply bounded_between with 0 1. intros. apply clip_range. lra. Qed.

Lemma squares_close a b c eps : 0 <= c <= 1 -> Rabs (a - b) <= eps ->
  (clip 0 1 a - c) ^ 2 <= (clip 0 1 b - c) ^ 2 + 2 * eps.
Proof.
  intros Hc Close%(clip_closer 0 1)%abs_between.
  pose proof (clip_range 0 1 a Rle_0_1). pose proof (clip_range 0 1 b Rle_0_1).
  assert (Rabs ((clip 0 1 a - clip 0 1 b) * (clip 0 1 a + clip 0 1 b - 2 * c)) <= eps * 2)
    as Product%abs_between by (apply abs_mult; apply Rabs_le; lra).
  lra.
Qed.

Section Oracle.
Context {T : Type} (P : law T) (eta : T -> R) (Heta : forall x, 0 <= eta x <= 1).
Context (n : nat) (Hn : (1 <= n)%nat) (F : (T -> R) -> Prop) (eps y : R) (Heps : 0 <= eps).
Context (Cover : entropy_le (fun _ => True) F eps y).
Notation E := (mean (data_law n P eta)).
Let Beta := bounded_between _ _ _ Heta.
Let Sample := seq_nonempty 1 n Hn.

Lemma l2_range g : 0 <= l2_error P eta g <= 1.
Proof.
  apply mean_between. intros x. pose proof (clip_range 0 1 (g x) Rle_0_1). pose proof (Heta x).
  split; [nonneg | nra].
Qed.

(* The L2 error is at most twice the excess of the empirical risk, and a remainder. *)
Lemma upper_deviation : exists M, is_bounded M /\ E M <= y / INR n /\ forall g data, F g ->
  l2_error P eta g <= 2 * (empirical n g data - empirical n eta data) + 3 * M data + 6 * eps.
Proof.
  destruct Cover as (centres & Few & Covers). set (D (c : T -> R) x := clip 0 1 (c x) - eta x).
  assert (Small : forall c x, Rabs (D c x) <= 1).
  { intros. pose proof (clip_range 0 1 (c x) Rle_0_1). pose proof (Heta x). apply Rabs_le. unfold D.
    lra. }
  assert (BD : forall c, is_bounded (D c)) by now exists 1.
  destruct (maximal_inequality (labelled P eta) n centres (fun c o =>
    l2_error P eta c / 3 - 2 / 3 * D c (fst o) ^ 2 + 4 / 3 * D c (fst o) * noise eta o) y)
    as (M & BM & Mean & Max); auto.
  { intros. unfold noise. bounded. }
  { intros c. now apply (first_moment P eta Heta (D c)). }
  exists M. split; [easy|]. split; [easy|]. intros g data (c & Hc & Close)%Covers.
  assert (Near : l2_error P eta g <= l2_error P eta c + 2 * eps).
  { unfold l2_error. pose proof (bounded_clip g). pose proof (bounded_clip c).
    rewrite <- (mean_const P (2 * eps)), <- mean_plus by bounded.
    apply mean_le; try bounded. intros x. apply squares_close; auto. }
  enough (l2_error P eta c / 3 - 4 / 3 * eps + 2 / 3 * (empirical n eta data - empirical n g data)
          <= M data) by lra.
  eapply Rle_trans; [|apply (Max c data Hc)]. unfold empirical.
  rewrite <- (average_const _ (_ - 4 / 3 * eps) Sample), <- average_minus, <- average_scal,
    <- average_plus.
  apply average_le. intros i _. destruct (data i) as [x b]. unfold noise, D. cbn [fst snd].
  pose proof (indicator_range b) as Label. specialize (Close x I). rewrite Rabs_minus_sym in Close.
  pose proof (squares_close _ _ _ _ Label Close).
  pose proof (square_le _ _ (clip_closer 0 1 (g x) (indicator b) _ (Rle_refl _))) as Clipped.
  rewrite pow2_abs, (clip_id 0 1 (indicator b)) in Clipped by easy. lra.
Qed.

Context (e : T -> R) (Be : is_bounded e) (He : forall x, 0 <= e x).

Lemma mean_noise : mean (labelled P eta) (fun o => 2 * e (fst o) ^ 2 + 2 * eps * Rabs (noise eta o))
  <= 2 * mean P (fun x => e x ^ 2) + eps.
Proof.
  rewrite labelled_mean by easy. unfold noise. cbn [fst snd indicator].
  apply Rle_trans with (mean P (fun x => 2 * e x ^ 2 + eps)).
  - apply mean_le; try bounded. intros x. pose proof (Heta x).
    rewrite Rabs_pos_eq, Rabs_left1 by lra. assert (0 <= eps * (eta x - / 2) ^ 2) by nonneg. lra.
  - rewrite mean_plus, mean_scal, mean_const by bounded. lra.
Qed.

(* Within the envelope, the empirical risk exceeds that of eta by little. *)
Lemma lower_deviation : exists M, is_bounded M /\
  E M <= 2 * mean P (fun x => e x ^ 2) + eps + y / INR n / 2 /\
  forall g data, F g -> (forall x, Rabs (g x - eta x) <= e x) ->
    empirical n g data <= empirical n eta data + M data.
Proof.
  destruct Cover as (centres & Few & Covers).
  set (D (c : T -> R) x := clip (- e x) (e x) (c x - eta x)).
  assert (Small : forall c x, Rabs (D c x) <= e x).
  { intros. specialize (He x). apply Rabs_le, clip_range. lra. }
  assert (BD : forall c, is_bounded (D c)) by (intros; now apply (bounded_by _ e)).
  destruct (maximal_inequality (labelled P eta) n centres
    (fun c o => -2 * D c (fst o) ^ 2 + -4 * D c (fst o) * noise eta o) y)
      as (M & BM & Mean & Max); auto.
  { intros. unfold noise. bounded. }
  { intros c. now apply (second_moment P eta Heta (D c)). }
  set (cost o := 2 * e (fst o) ^ 2 + 2 * eps * Rabs (noise eta o)).
  assert (Bcost : is_bounded cost) by (unfold cost, noise; bounded).
  exists (fun data => average (seq 1 n) (fun i => cost (data i)) + / 2 * M data).
  split; [bounded|]. split.
  - rewrite mean_plus, mean_scal, (mean_average _ _ (fun i data => cost (data i)))
      by (intros; bounded).
    apply Rplus_le_compat; [|unfold data_law; lra]. apply average_at_most; [easy|]. intros i Hi.
    unfold data_law. rewrite (mean_coordinate _ _ i cost) by easy. apply mean_noise.
  - intros g data (c & Hc & Close)%Covers Inside.
    eapply Rle_trans;
      [|do 2 apply Rplus_le_compat_l; apply Rmult_le_compat_l, (Max c data Hc); lra].
    unfold empirical. rewrite <- average_scal, <- !average_plus. apply average_le. intros i _.
    destruct (data i) as [x b]. unfold cost, noise. cbn [fst snd].
    assert (Near : Rabs (g x - eta x - D c x) <= eps).
    { rewrite <- (clip_id (- e x) (e x) (g x - eta x)) by now apply abs_between.
      apply clip_closer. replace (_ - _) with (g x - c x) by ring. auto. }
    pose proof (abs_between _ _ (abs_mult _ (indicator b - eta x) _ _ Near (Rle_refl _))).
    pose proof (square_le _ _ (Inside x)). pose proof (square_le _ _ (Small c x)). lra.
Qed.

Theorem oracle_inequality (estimate : (nat -> T * bool) -> T -> R) rest penalty :
  0 <= y -> 0 <= rest <= 1 -> 0 <= penalty -> (forall data, F (estimate data)) ->
  (forall data M,
     (forall g, F g -> (forall x, Rabs (g x - eta x) <= e x) -> empirical n g data <= M) ->
     empirical n (estimate data) data <= rest + (1 - rest) * (M + penalty)) ->
  E (fun data => l2_error P eta (estimate data))
  <= 4 * y / INR n + 4 * mean P (fun x => e x ^ 2) + 2 * rest + 2 * penalty + 8 * eps.
Proof.
  intros Hy Hrest Hpenalty Member Fits.
  destruct upper_deviation as (M1 & B1 & E1 & Upper), lower_deviation as (M2 & B2 & E2 & Lower).
  apply Rle_trans with
    (E (fun data => 3 * M1 data + 2 * (1 - rest) * M2 data + (2 * rest + 2 * penalty + 6 * eps))).
  - apply mean_le; [apply bounded_between with 0 1; intros; apply l2_range | bounded |].
    intros data.
    specialize (Fits data _ (fun g => Lower g data)). specialize (Upper _ data (Member data)).
    assert (0 <= empirical n eta data) by (apply average_nonneg; intros; nonneg).
    clear - Fits Upper H Hrest Hpenalty. nra.
  - rewrite mean_plus, mean_const, mean_plus, !mean_scal by bounded.
    assert (0 <= mean P (fun x => e x ^ 2)) by (apply mean_nonneg; [bounded | intros; nonneg]).
    pose proof (INR_ge_1 n Hn). assert (0 <= y / INR n) by nonneg.
    assert ((1 - rest) * E M2 <= 2 * mean P (fun x => e x ^ 2) + eps + y / INR n / 2) by nra. lra.
Qed.
End Oracle.
