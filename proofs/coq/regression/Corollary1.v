(* Corollary 1: the estimate of Theorem 1 does not generalise.

   Departures from the paper:
   - The last layer of a subnet has one neuron (erratum E11).
   - It assumes c1 >= 1 (erratum E9).
   - "For n sufficiently large" is explicit: the side conditions of Theorem 1, which that theorem
     shows to hold for all large n.
   - The supremum over the class is at least 1/6 because one finite law in it reaches 1/6.
   - p is written q + e, as in the paper's definition of smoothness.
   - The proof runs step 2 of Theorem 1 for the grid (erratum E10). *)
From Squasher Require Import regression.steps.Training regression.steps.GridLaw.

Record hypotheses s n (e C c1 : R) : Prop := {
  sizes : admissible s;
  n_large : side_conditions s (INR n);
  exponent : 0 < e <= 1;
  C_positive : 0 < C;
  c1_large : 1 <= c1
}.

(* P is in the class D^(p,C), and m is its regression function. *)
Record in_class s (q : nat) (e C c1 : R) (P : law) (m : point -> R) : Prop := {
  a_law : is_law P;
  its_regression_function : is_regression_function P m;
  condition1 : surely P (fun x _ => in_unit_cube s x);
  (* E{Y^2 | X = x} <= c1, multiplied by P(X = x). *)
  condition2 :
    forall x, expect P (fun X Y => Y ^ 2 * same X x) <= c1 * expect P (fun X _ => same X x);
  condition3 : hoelder_smooth s q e C m
}.

Definition statement : Prop :=
  forall s n q e C c1, hypotheses s n e C c1 ->
  exists P m, in_class s q e C c1 P m /\
    expectation_at_least s n
      (fun c0 => L2_error P n (fun D => estimate s n (inputs D) (labels D) c0) m) (1 / 6).

(** * Proof *)

Lemma zero_is_smooth s q e C : 0 < C -> hoelder_smooth s q e C (fun _ => 0).
Proof.
  intros HC. induction q as [|q IH]; simpl.
  - intros. rewrite Rminus_eq_0, Rabs_R0. left. apply Rmult_lt_0_compat; [easy | apply exp_pos].
  - intros. exists (fun _ => 0). split; [intros; apply @is_derive_const | easy].
Qed.

Lemma grid_law_in_class s n q e C c1 :
  (1 <= d s)%nat -> (2 <= n)%nat -> 0 < C -> 1 <= c1 ->
    in_class s q e C c1 (grid_law s n) (fun _ => 0).
Proof.
  intros Hd Hn HC Hc1. split.
  - now apply grid_is_law.
  - now apply grid_law_regression.
  - intros p x y H. now apply (grid_law_support s n Hd Hn p x y).
  - intros x. rewrite !expect_grid, <- !sum_scal by easy. apply sum_le; intros k _.
    assert (0 < / INR n) by (apply Rinv_0_lt_compat, lt_0_INR; lia).
    destruct (same_cases (grid s n k) x) as [[_ ->] | [_ ->]]; nra.
  - now apply zero_is_smooth.
Qed.

(* One set of starts serves every sample from the grid. *)
Lemma grid_start_fits s n c0 :
  admissible s -> side_conditions s (INR n) -> possible_start s n c0 ->
    good_start s n (grid s n) c0 ->
  fits_grid s n (/ (INR n * ln (INR n))) (fun D => estimate s n (inputs D) (labels D) c0).
Proof.
  intros Hs Side Start Good D HD. pose proof (n_ge_32 s n Hs Side). pose proof (proj1 Hs).
  assert (Grid : on_grid s n (inputs D)) by (apply possible_on_grid; auto; lia).
  apply good_start_fits; auto.
  - apply on_grid_separated; auto; lia.
  - apply on_grid_norm; auto; lia.
  - intros i Hi. pose proof (pow_R1_Rle _ 2 (INR_ge_1 n ltac:(lia))).
    assert (atom s n (inputs D i) (labels D i)) as [_ ?] by (apply possible_pair; auto; lia).
    apply Rabs_le. lra.
  - intros i (k & Hk & ->)%Grid. now apply Good.
Qed.

Theorem corollary1 : statement.
Proof.
  intros s n q e C c1 [Hs Side _ HC Hc1]. pose proof (n_ge_32 s n Hs Side) as Hn.
  assert (Hd : (1 <= d s)%nat) by apply Hs. assert (Hn2 : (2 <= n)%nat) by lia.
  exists (grid_law s n), (fun _ => 0). split; [now apply grid_law_in_class|].
  assert (HN : 32 <= INR n) by (apply le_INR in Hn; simpl in Hn; lra).
  assert (Failure : INR n * exp (- INR n) <= / 32).
  { eapply Rle_trans; [now apply (failure_small s n) | apply Rinv_le_contravar; lra]. }
  assert (Tolerance : / (INR n * ln (INR n)) <= / 32).
  { assert (1 <= ln (INR n)); [|apply Rinv_le_contravar; nra].
    rewrite <- (ln_exp 1). pose proof exp_le_3. apply ln_le; [apply exp_pos | lra]. }
  replace (1 / 6) with (32 / 186 * (31 / 32)) by lra.
  apply markov with (good_start s n (grid s n));
    [lia | | lra | intros; now apply L2_error_nonneg |].
  - eapply probability_monotone; [apply (good_start_likely s n Hs Side) | lra | eauto].
    intros. apply grid_norm; lia.
  - intros c0 Start Good. eapply Rle_trans; [|now apply fitting_costs, grid_start_fits].
    pose proof constant_above_one_fifth. lra.
Qed.

Example corollary1_instance : hypotheses {| d := 1; k0 := 2; L := 2 |} 340 1 1 1.
Proof.
  split; [repeat split; simpl; lia | now apply side_conditions_from_340 | lra ..].
Qed.
