(* Theorem 1 of the CNN paper: the rate of convergence of the classifier.

   The estimate and its error probability are defined in risk/Estimate.v. The constants kappa, L,
   c2, ..., c5, p and C form a [setting], and [admissible] holds their ranges (risk/Conditions.v).

   Departures from the paper:
   - c6 depends on the setting, on the sequence K_n and on epsilon. It does not depend on n, L_n,
     d1, d2 or the law of (X, Y). Any c2, c3 > 0 will do (erratum N8).
   - X is a function on a type T with any law P (model/Law.v). Independence is the iterated
     expectation of model/Independent.v.
   - The start need not be uniform. Each inner weight is drawn independently and is [spread] over
     the paper's range, as a uniform weight is.
   - f need only be smooth on the cube. The a posteriori probability is [pooled s f] at every image.
   - L_n may be any real number, and "<= min over all classifiers" is written "for all g".
   The proof takes the repaired route, through (S1)-(S5), and cites nothing. ExplicitBound.v has
   the bound at one n, with no unnamed constant. *)
From Squasher Require Import cnn.covering.Pooling cnn.covering.Logistic cnn.approximation.Example.
From Squasher Require Import cnn.risk.Example cnn.risk.Bound cnn.risk.LargeN.

(* (11) and (12) *)
Record schedule (c : setting) (K : nat -> nat) : Prop := {
  many_11 : is_lim_seq (fun n => INR (K n) / INR n ^ (2 * (side c * side c) + 7)) p_infty;
  few_12 : exists rho, 0 < rho /\ is_lim_seq (fun n => INR (K n) / Rpower (INR n) rho) 0
}.

Record hypotheses {T V} c (K : nat -> nat) n s (X : T -> image) f (Q : law V) first later Ln tn
  : Prop := {
  some_data : (1 <= n)%nat;
  topology_13 : valid s /\ side c = kappa s /\ layers c = depth s /\ subnets s = K n;
  model : pooling_model s (smooth_p c) (smooth_C c) X f;
  step_size : ln (INR n) ^ (6 * layers c + 2) * (INR (K n) * sqrt (INR (K n))) <= Ln;
  steps : c5 c * ln (INR n) * Ln <= INR tn < c5 c * ln (INR n) * Ln + 1;
  first_layer : spread Q first (c3 c * ln (INR n) ^ 2 * Rpower (INR n) (tau c)) (ln (INR n));
  later_layers : spread Q later (c2 c * ln (INR n) ^ 2) (ln (INR n))
}.

Definition statement :=
  forall c K epsilon, admissible c -> schedule c K -> 0 < epsilon ->
  exists c6, 0 < c6 /\
    forall T V n s (P : law T) X f (Q : law V) first later Ln tn (g : T -> bool),
      hypotheses c K n s X f Q first later Ln tn ->
      error_probability s P X f Q first later (c4 c) n Ln tn
        - misclassification P (posterior s X f) g
      <= c6 * Rpower (INR n) (- / (2 * INR (side c * side c) + 2) + epsilon).

(** * Proof *)

Lemma schedule_bounds c K : schedule c K ->
  for_large_n (fun n => INR n ^ (2 * (side c * side c) + 7) <= INR (K n)) /\
  exists rho, 0 <= rho /\ grows (fun n => INR (K n)) rho.
Proof.
  intros [Many%is_lim_seq_spec (rho & Hrho & Few%is_lim_seq_spec)]. split.
  - given (Many 1). given (n_large 1). fix_n. intros n Hn%INR_ge_1 Big%Rlt_le.
    apply Rle_div_r in Big; [lra | apply pow_lt; lra].
  - exists rho. split; [lra|]. eapply grows_dominated, grows_power.
    given (Few (mkposreal 1 Rlt_0_1)). fix_n. intros n Small%Rlt_le%abs_between. split; [nonneg|].
    rewrite <- (Rmult_1_l (Rpower _ _)). apply Rle_div_l; [apply Rpower_pos | simpl in Small; lra].
Qed.

Lemma rate_for_large_n c K epsilon : admissible c -> schedule c K -> 0 < epsilon ->
  for_large_n (fun n => forall T V s (P : law T) X f (Q : law V) first later Ln tn,
    hypotheses c K n s X f Q first later Ln tn ->
    error_probability s P X f Q first later (c4 c) n Ln tn
      - misclassification P (posterior s X f) (bayes (posterior s X f))
    <= 2 * Rpower (INR n) (- tau c / 2 + epsilon)).
Proof.
  intros Hc (Many & rho & Hrho & Few)%schedule_bounds Heps. set (d := (side c * side c)%nat).
  destruct (nat_above ((rho + 2) * INR d / epsilon)) as [k Hk%Rlt_div_l]; [|easy].
  destruct (network_entropy sigma (S k) (side c) (layers c)) as (constant & Hconst & Cover);
    try (destruct Hc; lia); [apply sigma_smooth|].
  assert (Some_ : for_large_n (fun n => (1 <= K n)%nat)).
  { given (K_large c Hc K Many). fix_n. intros. apply INR_le. simpl. lra. }
  assert (Smooth : (rho + 2) * (INR d / INR (S k)) <= epsilon).
  { pose proof (pos_INR k). unfold Rdiv. rewrite S_INR, <- Rmult_assoc. apply Rle_div_l; lra. }
  given (grows_sqrt _ _ (U_growth c Hc K rho constant (S k) epsilon Some_ Hrho Few Hconst
           ltac:(lia) Smooth) (epsilon / 2) ltac:(lra)).
  given (conditions_large c Hc K Many). given Some_. given (n_large 2). given (log_large 0). fix_n.
  intros n Hlog Hn HK Conditions [_ Small] T V s P X f Q first later Ln tn
    [_ (Hs & Side & Layers & Subnets) Model [HLn Holds]%Conditions Steps First Later].
  replace (- tau c / 2 + epsilon) with ((- tau c + epsilon) / 2 + epsilon / 2) by lra.
  eapply Rle_trans; [|apply Rmult_le_compat_l, Small; lra].
  destruct (travel_facts c n Hc Hlog) as [Hr _], (ranges_positive c Hc).
  assert (0 <= first_range c n) by (unfold first_range; nonneg).
  assert (0 <= later_range c n) by (unfold later_range; nonneg).
  apply bound_from_cover; rewrite ?Subnets; auto; [unfold log_cover; nonneg|].
  apply Cover; auto using outer_total_positive; try lra. apply Rinv_0_lt_compat, lt_0_INR. lia.
Qed.

Theorem theorem1 : statement.
Proof.
  intros c K epsilon Hc HK Heps. destruct (rate_for_large_n c K epsilon Hc HK Heps) as [n0 Rate].
  pose proof (pos_INR n0). exists (2 + INR n0). split; [lra|].
  intros T V n s P X f Q first later Ln tn g Hyp.
  replace (- / _) with (- tau c / 2)
    by (pose proof (pos_INR (side c * side c)); unfold tau; field; lra).
  pose proof (posterior_range c s X f (model _ _ _ _ _ _ _ _ _ _ _ Hyp)) as Heta.
  pose proof (Rpower_pos (INR n) (- tau c / 2 + epsilon)).
  destruct (le_lt_dec n0 n) as [Large | Small].
  - specialize (Rate n Large T V s P X f Q first later Ln tn Hyp).
    pose proof (bayes_is_best P _ g (bounded_between _ _ _ Heta)). nra.
  - (* For the finitely many smaller n, the right-hand side is at least 1. *)
    assert (0 <= error_probability s P X f Q first later (c4 c) n Ln tn <= 1).
    { do 2 (apply mean_between; intros). now apply misclassification_range. }
    pose proof (misclassification_range P _ g Heta). destruct (tau_facts c Hc).
    pose proof (INR_ge_1 n (some_data _ _ _ _ _ _ _ _ _ _ _ Hyp)). apply lt_INR in Small.
    assert (One : Rpower (INR n) 0 <= Rpower (INR n) (1 + (- tau c / 2 + epsilon)))
      by (apply Rle_Rpower; lra).
    rewrite Rpower_O, Rpower_plus, Rpower_1 in One by lra. nra.
Qed.

(* K_n = n^16, and 3 x 4 images that are white or black, at every n >= 2. *)
Example theorem1_instance :
  let c := {| side := 2; layers := 3; c2 := 1; c3 := 1; c4 := 1; c5 := / 2;
              smooth_p := 1; smooth_C := 1 |} in
  let K n := (n ^ 16)%nat in
  admissible c /\ schedule c K /\
  forall n, (2 <= n)%nat -> exists (Q : law (nat * nat)) first later Ln tn,
    hypotheses c K n {| size1 := 3; size2 := 4; kappa := 2; depth := 3; subnets := K n |}
      (fun (x : bool) _ _ => indicator x) (fun z => z 1%nat) Q first later Ln tn.
Proof.
  intros c K. split; [split; simpl; lia || lra|]. split; [split|].
  - apply (is_lim_seq_ext_loc INR), is_lim_seq_INR. exists 1%nat. intros n Hn%INR_ge_1.
    unfold K. rewrite pow_INR. simpl. field. lra.
  - exists (INR 17). split; [apply lt_0_INR; lia|]. apply (is_lim_seq_ext_loc (fun n => / INR n)).
    + exists 1%nat. intros n Hn%INR_ge_1. unfold K. rewrite pow_INR, Rpower_pow by lra. field. lra.
    + apply (is_lim_seq_inv INR p_infty); [apply is_lim_seq_INR | easy].
  - intros n Hn. pose proof (log_positive n Hn) as Hlog.
    destruct (two_spreads (first_range c n) (later_range c n) _ Hlog)
      as (Q & first & later & ? & ?);
      try (unfold first_range, later_range; cbn [c c2 c3]; nonneg).
    set (Ln := ln (INR n) ^ (6 * layers c + 2) * (INR (K n) * sqrt (INR (K n)))).
    destruct (nfloor1_ex (c5 c * ln (INR n) * Ln)) as [t Ht].
    { assert (0 < INR (K n)) by (apply lt_0_INR, Nat.neq_0_lt_0, Nat.pow_nonzero; lia).
      repeat apply Rmult_lt_0_compat; auto using pow_lt, sqrt_lt_R0; simpl; lra. }
    exists Q, first, later, Ln, (S t).
    set (s := Build_shape _ _ _ _ _). assert (Hs : valid s) by (split; simpl; lia).
    split; auto using Rle_refl; [lia | | rewrite S_INR; lra]. split.
    + intros x i j _ _. apply indicator_range.
    + now apply first_coordinate, pixels_positive.
    + intros x Hx. pose proof (conj (le_n 1) (pixels_positive s Hs)) as One.
      pose proof (fun p Hp => patch_in_cube s Hs x p Hx Hp 1%nat One) as Pixel.
      split; [apply average_nonneg | apply average_at_most; [apply corners_nonempty|]]; apply Pixel.
Qed.
