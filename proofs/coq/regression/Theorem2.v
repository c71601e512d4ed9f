(* Theorem 2: an estimate that fits its sample has a large L2 error under some law.

   Laws, samples and expectations are in definitions/Laws.v. Of the architecture s only d is used.

   Departures from the paper:
   - The law depends on n (erratum E3). It does not depend on the estimate, and it is finite.
   - U takes values in any set, and [E] is its expectation. U is independent of the sample, so the
     whole expectation is E of the expectation over the sample at a fixed U. An infinite one would
     meet the bound anyway.
   - C_n is given by its characteristic function.
   - The paper's proof loses a factor 1/2 (erratum E4). Ours is in steps/GridLaw.v. *)
From Squasher Require Import regression.steps.GridLaw.

Record hypotheses {U} s n (C : U -> bool) (m_n : U -> sample -> point -> R) kappa delta : Prop := {
  kappa_positive : 0 < kappa;
  delta_small : delta <= / (INR n + 1) ^ 3;
  fits : forall u D, length D = n -> (forall x y, In (x, y) D -> length x = d s) ->
    separated s n (inputs D) delta -> C u = true ->
    risk n (inputs D) (labels D) (m_n u D) <= min_risk n (inputs D) (labels D) + kappa
}.

Definition statement : Prop :=
  forall s n, (1 <= d s)%nat -> (10 <= n)%nat ->
  exists P, let m := fun _ => 0 in
    is_law P /\ surely P (fun x y => in_unit_cube s x /\ (y = -1 \/ y = 1)) /\
    is_regression_function P m /\
    forall U E C m_n kappa delta, @is_expectation U E -> hypotheses s n C m_n kappa delta ->
    forall error outside,
      E (fun u => L2_error P n (m_n u) m) error ->
      E (fun u => if C u then 0 else 1) outside ->
      1 / 5 - INR n * kappa - / 2 * outside <= error.

(** * Proof *)

Lemma fixed_U {U} s n C m_n kappa delta (u : U) :
  (1 <= d s)%nat -> (2 <= n)%nat -> hypotheses s n C m_n kappa delta ->
  1 / 5 - INR n * kappa + - / 2 * (if C u then 0 else 1)
  <= L2_error (grid_law s n) n (m_n u) (fun _ => 0).
Proof.
  intros Hd Hn [Hkappa Hdelta Fits]. pose proof (INR_ge_1 n ltac:(lia)).
  destruct (C u) eqn:Cu; [|pose proof (L2_error_nonneg s n Hd Hn (m_n u)); nra].
  eapply Rle_trans; [|apply (fitting_costs s n Hd Hn kappa)];
    [pose proof constant_above_one_fifth; nra|].
  intros D HD. apply Fits; [apply HD | | | easy].
  - intros x y [(k & Hk & ->) _]%HD. apply grid_in_cube; lia.
  - intros i j Hi Hj Other. eapply Rle_trans; [apply Hdelta|].
    apply (on_grid_separated s n); auto using possible_on_grid. lia.
Qed.

Theorem theorem2 : statement.
Proof.
  intros s n Hd Hn. assert (Hn2 : (2 <= n)%nat) by lia. exists (grid_law s n). intros m.
  split; [now apply grid_is_law|]. split; [now apply grid_law_support|].
  split; [now apply grid_law_regression|].
  intros U E C m_n kappa delta [Monotone Affine] H error outside Error Outside.
  apply (Affine _ _ (1 / 5 - INR n * kappa) (- / 2)) in Outside.
  pose proof (Monotone _ _ _ _ Outside Error (fun u => fixed_U s n C m_n kappa delta u Hd Hn2 H)).
  lra.
Qed.

(* U is a fair coin. On heads the estimate is the mean label, on tails it is 0. *)
Example theorem2_instance s n :
  is_expectation (fun f a => a = (f true + f false) / 2) /\
  hypotheses s n (fun u => u)
    (fun u D => if u then mean_label n (inputs D) (labels D) else fun _ => 0) (/ 1000) 0.
Proof.
  split; split.
  - intros f g a b -> -> H. pose proof (H true). pose proof (H false). lra.
  - intros f a b c ->. lra.
  - lra.
  - left. apply Rinv_0_lt_compat, pow_lt. pose proof (pos_INR n). lra.
  - intros u D _ _ _ ->. rewrite min_risk_attained. lra.
Qed.
