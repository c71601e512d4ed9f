(* Theorem 1 at one n, with no unnamed constant: the bound that `squasher bounds cnn` prints.
   The paper has no such statement.

   (S1)-(S5) and U are in risk/Conditions.v, and log N, which is (C3), in counting/Count.v. The
   theorem holds for any number l of levels, Taylor order k and sufficient number m of cells. The
   program takes l = max(1, floor(tau log2 n)) and k = ceil(log(pi C n / 2)). *)
From Squasher Require Import cnn.covering.Pooling cnn.counting.Count cnn.risk.Bound.
From Squasher Require Import cnn.risk.LargeN cnn.Theorem1.

Record hypotheses {T V} c n s (X : T -> image) f (Q : law V) first later Ln tn l k m : Prop := {
  constants : admissible c;
  some_data : (2 <= n)%nat;
  topology_13 : valid s /\ side c = kappa s /\ layers c = depth s /\ (1 <= subnets s)%nat;
  model : pooling_model s (smooth_p c) (smooth_C c) X f;
  step_size : 1 <= Ln;
  steps : c5 c * ln (INR n) * Ln <= INR tn < c5 c * ln (INR n) * Ln + 1;
  first_layer : spread Q first (first_range c n) (ln (INR n));
  later_layers : spread Q later (later_range c n) (ln (INR n));
  S1_to_S5 : conditions c n l (subnets s) Ln;
  taylor_order : (1 <= k)%nat;
  cell_count : (1 <= m)%nat /\
    cells_needed (pixels s) (hidden s) (depth s) (first_range c n + travel c n)
      (later_range c n + travel c n) (outer_total c n l (subnets s)) (/ INR n) k <= INR m
}.

Definition statement :=
  forall T V c n s (P : law T) X f (Q : law V) first later Ln tn l k m (g : T -> bool),
    hypotheses c n s X f Q first later Ln tn l k m ->
    let log_N := log_count (pixels s) (outer_total c n l (subnets s)) (/ INR n) k m in
    error_probability s P X f Q first later (c4 c) n Ln tn
      - misclassification P (posterior s X f) g
    <= 2 * sqrt (U c n l log_N).

(** * Proof *)

Theorem explicit_bound : statement.
Proof.
  intros T V c n s P X f Q first later Ln tn l k m g
    [Hc Hn (Hs & Side & Layers & HK) Model HLn Steps First Later Holds Hk [Hm Enough]] log_N.
  pose proof (Rlt_le _ _ (log_positive n Hn)) as Hlog.
  pose proof (outer_total_positive c Hc n l _ Hlog HK).
  assert (0 < / INR n) by (apply Rinv_0_lt_compat, lt_0_INR; lia).
  destruct (travel_facts c n Hc Hlog) as [Hr _], (ranges_positive c Hc).
  assert (0 <= first_range c n) by (unfold first_range; nonneg).
  assert (0 <= later_range c n) by (unfold later_range; nonneg).
  pose proof (bayes_is_best P _ g (bounded_between _ _ _ (posterior_range c s X f Model))).
  eapply Rle_trans; [|apply (bound_from_cover c s P X f Q first later n l Ln tn log_N); auto].
  - lra.
  - apply log_count_nonneg; lra.
  - apply pooled_entropy, explicit_entropy; auto; try lra. destruct Hs. lia.
Qed.

(* The instance of Theorem 1 meets (S1)-(S5) for all large n. *)
Example explicit_bound_instance : exists c, for_large_n (fun n =>
  exists s (X : bool -> image) f (Q : law (nat * nat)) first later Ln tn l k m,
    hypotheses c n s X f Q first later Ln tn l k m).
Proof.
  destruct theorem1_instance as (Hc & [Many _]%schedule_bounds & Instance).
  set (c := Build_setting _ _ _ _ _ _ _ _) in *. exists c.
  given (conditions_large c Hc _ Many). given (n_large 2). fix_n. intros n Hn Large.
  destruct (Instance n Hn) as (Q & first & later & Ln & tn & Hyp).
  set (s := Build_shape _ _ _ _ _) in *.
  destruct Hyp as [_ (Hs & _) Model [HLn Holds]%Large Steps First Later].
  destruct (nat_above (cells_needed (pixels s) (hidden s) (depth s) (first_range c n + travel c n)
    (later_range c n + travel c n) (outer_total c n (levels c n) (subnets s)) (/ INR n) 1))
      as [m Hm].
  exists s. do 2 eexists. exists Q, first, later, Ln, tn, (levels c n), 1%nat, (S m).
  split; try eassumption; [| lia | split; [lia | rewrite S_INR; lra]].
  split; [easy|]. repeat split. apply Nat.neq_0_lt_0, (Nat.pow_nonzero n 16). lia.
Qed.
