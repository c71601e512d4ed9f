(* The radius rules of WideBall: WideRules in wide_rules-inl.hpp, operation for operation.

   A number is (mid +- rad) 2^exponent, and the theorems are about the scaled parts. Both are at
   most 1, so nothing overflows.
   Not modelled: the integer arithmetic of the exponents, with their zero and their mark.
   Assumed: the error bounds of the sigmoid at one double, which Gappa proves. *)
From Squasher Require Import rounding.Drift rounding.Constants.

Definition normal a := double (mid a) /\ double (rad a) /\ Rabs (mid a) <= 1 /\ rad a <= 1.

Definition inflated r := fl (r * (1 + radius_inflation)).

(* Normalising m +- r gives a ball around x, with any shift that brings the larger part to 1/2. *)
Definition normalizes_to (m r x : R) : Prop :=
  forall shift, let scale := two_to (- shift) in
    / 2 <= Rmax (Rabs m) (inflated r) * scale ->
    holds {| mid := fl (m * scale); rad := fl (inflated r * scale) |} (x * scale).

Section Rules.
Variable fuses : bool.
Notation mul_add := (mul_add nearest fuses).

Definition product_radius a b :=
  mul_add (rad a) (fl (Rabs (mid b) + rad b)) (fl (Rabs (mid a) * rad b)).

(* [roundings] adds up the sizes of all rounded midpoints. *)
Record running_sum := { total : R; radius : R; roundings : R }.

Definition scale_for shift := two_to (- Z.min shift wide_max_shift).

Definition accumulate s m r scale :=
  {| total := m; radius := mul_add r scale (radius s); roundings := fl (roundings s + Rabs m) |}.

(* [summed k s t]: the rules make s from k terms, each divided by its 2^shift, with true sum t. *)
Inductive summed : R -> running_sum -> R -> Prop :=
| no_terms : summed 0 {| total := 0; radius := radius_floor; roundings := 0 |} 0
| add_term k s t a x shift :
  summed k s t -> normal a -> holds a x -> (0 <= shift)%Z ->
  let scale := scale_for shift in
  summed (k + 1) (accumulate s (mul_add (mid a) scale (total s)) (rad a) scale)
         (t + x * two_to (- shift))
| add_product k s t a b x y shift :
  summed k s t -> normal a -> normal b -> holds a x -> holds b y -> (0 <= shift)%Z ->
  let scale := scale_for shift in
  summed (k + 1)
         (accumulate s (fused (fl (mid a * scale)) (mid b) (total s)) (product_radius a b) scale)
         (t + x * y * two_to (- shift)).

Definition sum_statement : Prop :=
  forall k s t, summed k s t -> k <= wide_max_terms + 1 ->
    normalizes_to (total s) (mul_add (roundings s) wide_rounding_error (radius s)) t.

Definition product_statement : Prop :=
  forall a b x y, normal a -> normal b -> holds a x -> holds b y ->
    let m := fl (mid a * mid b) in
    normalizes_to m (mul_add (Rabs m) wide_rounding_error (fl (product_radius a b + radius_floor)))
                  (x * y).

Definition reciprocal_statement : Prop :=
  forall a x, normal a -> / 2 <= Rabs (mid a) + rad a -> rad a <= max_divisor_radius -> holds a x ->
    let m := fl (1 / mid a) in
    let r := fl (fl (fl (rad a * m) * m) * (1 + divisor_growth)) in
    x <> 0 /\ normalizes_to m (fl (r + fl (Rabs m * wide_rounding_error))) (/ x).

(* The sigmoid's argument is a 2^exponent, and z is the double ball that stands for it. *)
Definition argument a exponent :=
  let scale := two_to (Z.max exponent (- wide_max_shift)) in
  {| mid := fl (mid a * scale); rad := fl (rad a * scale) |}.

(* exp(-|z|) = E 2^tail. The tail takes only what lies below 2^-max_shift. *)
Record sigmoid_hypotheses (z : ball) (E : R) (tail : Z) (value slope : R) : Prop := {
  not_marked : rad z <= max_sigmoid_radius;
  split_exp : exp (- Rabs (mid z)) = E * two_to tail;
  E_range : two_to (- wide_max_shift) / 2 <= E <= 1;
  tail_range : tail = 0%Z \/ (tail < 0)%Z /\ E <= 2 * two_to (- wide_max_shift);
  results_double : double value /\ double slope;
  value_accurate :
    let V := (if Rlt_dec (mid z) 0 then E else 1) / (1 + E) in Rabs (value - V)
      <= sigmoid_error * V;
  slope_accurate : let D := E / (1 + E) ^ 2 in Rabs (slope - D) <= slope_error * D
}.

Definition sigmoid_statement : Prop :=
  forall a exponent E tail value slope x, let z := argument a exponent in
    normal a -> holds a x -> sigmoid_hypotheses z E tail value slope ->
    let drift := fl (slope * mul_add (rad z) (rad z) (rad z)) in
    let x := x * two_to exponent in
    normalizes_to value (mul_add value sigmoid_error drift)
                  (sigma x / if Rlt_dec (mid z) 0 then two_to tail else 1) /\
    normalizes_to slope (mul_add slope slope_error drift) (sigma' x / two_to tail).

(** * Proof *)

Lemma clipping : two_to (- wide_max_shift) = 0x1p-200.
Proof. simpl. lra. Qed.

(* The inflation pays for the roundings in r, and for a midpoint that underflows. *)
Lemma normalize_holds exact m r x :
  double m -> under u 160 0x1p20 exact r -> 0x1p-300 <= exact -> u * Rabs m <= 2 * exact ->
  Rabs (x - m) <= (1 + 32 * u) * exact -> normalizes_to m r x.
Proof.
  intros Dm (_ & _ & _ & Hr & Short) Floor Relative Error shift scale Large.
  assert (Hscale : 0 < scale) by apply two_to_pos.
  assert (Room : (1 + 64 * u) * exact <= inflated r).
  { unfold inflated. unfold_constants. eapply Rle_trans; [|apply (loss (v := u))]; lra. }
  assert (Not_tiny : u / 4 <= inflated r * scale).
  { assert (Larger : u / 2 * Rmax (Rabs m) (inflated r) <= inflated r)
      by (unfold Rmax; destruct Rle_dec; lra).
    apply (Rmult_le_compat_r scale) in Larger; lra. }
  apply (Rmult_le_compat_r scale) in Room; [|lra]. unfold holds; cbn [mid rad].
  eapply Rle_trans; [|apply (loss (v := u)); lra].
  eapply Rle_trans.
  { eapply abs_via; [apply abs_scale; [lra | apply Error]|].
    rewrite Rabs_minus_sym. now apply scaling_error. }
  lra.
Qed.

Lemma product_radius_under a b :
  normal a -> normal b -> 0 <= rad a -> 0 <= rad b ->
  under u 4 8 (rad a * (Rabs (mid b) + rad b) + Rabs (mid a) * rad b) (product_radius a b).
Proof.
  intros (_ & _ & ? & ?) (_ & _ & ? & ?) Ha Hb. unfold product_radius.
  pose proof (Rabs_pos (mid a)) as Ma. pose proof (Rabs_pos (mid b)) as Mb.
  pose proof (Rmult_le_pos _ _ Ha Hb). pose proof (Rmult_le_pos _ _ Ha Mb).
  pose proof (Rmult_le_pos _ _ Ma Hb). by_counting.
Qed.

(* A clipped shift enlarges the radius, and moves the midpoint by at most 2^-max_shift. *)
Lemma clipped_scale shift : (0 <= shift)%Z ->
  two_to (- shift) <= scale_for shift <= 1 /\ scale_for shift - two_to (- shift) <= 0x1p-200.
Proof.
  intros Hshift. unfold scale_for.
  split; [split; [|change 1 with (two_to 0)]; apply two_to_le; unfold wide_max_shift; lia|].
  pose proof (two_to_pos (- shift)).
  destruct (Z.min_spec shift wide_max_shift) as [[_ ->] | [_ ->]]; rewrite ?clipping; lra.
Qed.

Definition invariant k s t :=
  0 <= k /\ double (total s) /\ exists r q,
    under u (k + 5) (40 * k) r (radius s) /\ under u k k q (roundings s) /\
    radius_floor <= r /\ Rabs (total s) <= q /\
    Rabs (t - total s) <= r - radius_floor + u * q + k * (0x1p-200 + 2 * eta).

(* A term x is within r of m, and enters the midpoint as p, which is m 2^-shift but for eta. *)
Lemma invariant_step k s t x m r computed p shift :
  invariant k s t -> (0 <= shift)%Z -> Rabs m <= 1 -> Rabs (x - m) <= r ->
  under u 4 8 r computed -> Rabs (m * scale_for shift - p) <= eta ->
  invariant (k + 1) (accumulate s (fl (p + total s)) computed (scale_for shift))
            (t + x * two_to (- shift)).
Proof.
  intros (Hk & _ & R & q & Radius & Roundings & Floor & Size & Error) Hshift Hm Hx Term Hp.
  destruct (clipped_scale shift Hshift) as [Scale Clipped]. pose proof (two_to_pos (- shift)).
  set (c := scale_for shift) in *. pose proof Term as (_ & _ & Hr & _).
  pose proof (Rmult_le_pos r c Hr ltac:(lra)). pose proof (Rabs_pos (total s)).
  pose proof (Rabs_pos (fl (p + total s))). pose proof Radius as (_ & _ & ? & _).
  split; [lra|]. split; [apply rounded_double, nearest_is_a_mode|].
  exists (R + r * c), (q + Rabs (fl (p + total s))). cbn [accumulate total radius roundings].
  split; [|split; [by_counting | split; [lra | split; [lra|]]]].
  - eapply under_weaken;
      [eapply under_mul_add; [apply nearest_loses | apply Radius | count_roundings | lra]
                         | lra ..].
  - assert (Scaled : Rabs (x * two_to (- shift) - m * c) <= r * c + 1 * 0x1p-200).
    { replace (_ - _) with ((x - m) * two_to (- shift) + m * (two_to (- shift) - c)) by ring.
      apply abs_plus; apply abs_mult; auto; apply Rabs_le; lra. }
    rewrite (Rplus_comm t). eapply Rle_trans.
    { apply after_rounding, abs_add; [apply (abs_via _ _ _ _ _ Scaled Hp) | apply Error]. }
    lra.
Qed.

Lemma summed_invariant k s t : summed k s t -> invariant k s t.
Proof.
  induction 1
    as [| k s t a x shift _ IH Ha Hx Hshift | k s t a b x y shift _ IH Ha Hb Hx Hy Hshift].
  - split; [lra|]. split; [apply double_0|]. exists radius_floor, 0. cbn [total radius roundings].
    rewrite Rminus_0_r, Rabs_R0. unfold under. unfold_constants. lra.
  - pose proof (holds_nonneg _ _ Hx). destruct Ha as (Dm & _ & Size & _). unfold Doubles.mul_add.
    destruct fuses eqn:Fuses; rewrite <- ?Fuses;
      apply (invariant_step k s t x (mid a) (rad a)); auto; try by_counting.
    + rewrite Rminus_eq_0, Rabs_R0. lra.
    + rewrite Rabs_minus_sym. now apply scaling_error.
  - eapply (invariant_step k s t (x * y) (mid a * mid b));
      [easy | easy | | apply (product_spread a b x y Hx Hy) | |].
    + rewrite <- Rmult_1_r. apply abs_mult; [apply Ha | apply Hb].
    + apply product_radius_under; eauto using holds_nonneg.
    + replace (_ - _) with ((mid a * scale - fl (mid a * scale)) * mid b) by (unfold scale; ring).
      rewrite <- Rmult_1_r. apply abs_mult; [|apply Hb]. rewrite Rabs_minus_sym.
      apply scaling_error, Ha.
Qed.

Theorem wide_sum : sum_statement.
Proof.
  intros k s t (Hk & Dm & r & q & Radius & Roundings & Floor & Size & Error)%summed_invariant Few.
  pose proof (Rabs_pos (total s)). unfold_constants.
  apply (normalize_holds (r + u * q)); [easy | | lra ..].
  eapply under_weaken;
    [eapply under_mul_add; [apply nearest_loses | apply Radius | count_roundings | lra]
                       | lra ..].
Qed.

Theorem wide_product : product_statement.
Proof.
  intros a b x y Ha Hb Hx Hy m. pose proof (product_spread a b x y Hx Hy) as Spread.
  pose proof (product_radius_under a b Ha Hb (holds_nonneg _ _ Hx) (holds_nonneg _ _ Hy)) as Radius.
  set (r := rad a * _ + _) in *. pose proof Radius as (_ & _ & ? & _). pose proof (Rabs_pos m).
  apply (normalize_holds (r + radius_floor + u * Rabs m)); unfold_constants;
    [apply rounded_double, nearest_is_a_mode | by_counting | lra | lra |].
  eapply Rle_trans; [apply after_rounding, Spread | fold m; lra].
Qed.

Theorem wide_reciprocal : reciprocal_statement.
Proof.
  intros a x (_ & _ & Size & _) Large Narrow Hx m r. pose proof (holds_nonneg _ _ Hx) as Hr.
  assert (Nonzero : mid a <> 0)
    by (intros Zero; rewrite Zero, Rabs_R0 in Large; unfold_constants; lra).
  destruct (reciprocal_drift (mid a) x (rad a) (2.5 * max_divisor_radius) Hx Nonzero)
    as [Hx0 Drift]; [unfold_constants; lra ..|].
  split; [easy|]. assert (Inverse : 1 <= Rabs (/ mid a) <= 3).
  { rewrite Rabs_inv, <- Rinv_1, <- (Rinv_inv 3). unfold_constants.
    split; apply Rinv_le_contravar; lra. }
  pose proof (fl_error (1 / mid a)) as Error. fold m in Error.
  replace (1 / mid a) with (/ mid a) in Error by lra.
  pose proof (Rabs_triang_inv m (/ mid a)). rewrite Rabs_minus_sym in Error, H.
  pose proof (Rabs_triang_inv (/ mid a) m).
  assert (Hm : / 2 <= Rabs m <= 4 /\ Rabs (/ mid a) <= (1 + 2 * u) * Rabs m) by lra.
  assert (Squares : 0 <= rad a * Rabs (/ mid a) * Rabs (/ mid a)
                    <= rad a * ((1 + 2 * u) * Rabs m) * ((1 + 2 * u) * Rabs m)).
  { assert (0 <= rad a * Rabs (/ mid a)) by (apply Rmult_le_pos; lra).
    split; [apply Rmult_le_pos | apply Rmult_le_compat; [| |apply Rmult_le_compat_l|]]; lra. }
  assert (Unsigned : fl (rad a * m) * m = fl (rad a * Rabs m) * Rabs m).
  { unfold Rabs. destruct Rcase_abs; [rewrite <- !Ropp_mult_distr_r, fl_opp|]; ring. }
  unfold r. rewrite Unsigned.
  apply (normalize_holds (rad a * Rabs m * Rabs m * (1 + divisor_growth) + u * Rabs m));
    unfold_constants; [apply rounded_double, nearest_is_a_mode | by_counting | lra | lra |].
  eapply Rle_trans; [apply (abs_via _ _ _ _ _ Drift Error) | lra].
Qed.

Lemma argument_near a exponent x :
  normal a -> holds a x -> let z := argument a exponent in
  0 <= rad z /\ Rabs (x * two_to exponent - mid z) <= rad z + 0x1p-198.
Proof.
  intros (Dm & Dr & Hm & Hr) Hx. cbn [argument mid rad]. pose proof (holds_nonneg _ _ Hx).
  set (k := Z.max _ _). pose proof (two_to_pos exponent).
  assert (Scale : two_to exponent <= two_to k <= two_to exponent + 0x1p-200).
  { split; [apply two_to_le; lia|]. unfold k.
    destruct (Z.max_spec exponent (- wide_max_shift)) as [[_ ->] | [_ ->]]; rewrite ?clipping; lra.
    }
  split; [apply (loss (v := u)), Rmult_le_pos; lra|].
  assert (Scaled :
    Rabs (x * two_to exponent - mid a * two_to k) <= rad a * two_to k + 1 * 0x1p-200).
  { replace (_ - _) with ((x - mid a) * two_to exponent + mid a * (two_to exponent - two_to k))
      by ring.
    apply abs_plus; apply abs_mult; auto; apply Rabs_le; lra. }
  pose proof (scaling_error (mid a) k Dm) as Midpoint. rewrite Rabs_minus_sym in Midpoint.
  pose proof (scaling_error (rad a) k Dr) as Radius%Rabs_le_between.
  eapply Rle_trans; [apply (abs_via _ _ _ _ _ Scaled Midpoint) | lra].
Qed.

(* T and D are the ideal result and slope. The factor w is the price of clipping exp. *)
Lemma sigmoid_result_holds result e slope r T D w y :
  double result -> 0 <= r <= / 2 -> 4 * u <= e <= 8 * u -> 0x1p-204 <= D <= T -> D <= 1 ->
  1 <= w <= 1 + 0x1p-190 -> Rabs (result - T) <= e * T -> Rabs (slope - D) <= slope_error * D ->
  Rabs (y - w * T) <= (1 + 0x1p-190) * D * (r * r + r + 0x1p-196) ->
  normalizes_to result (mul_add result e (fl (slope * mul_add r r r))) y.
Proof.
  intros Dresult Hr He HD HD1 Hw Result Slope Moves.
  destruct (relative_error_bounds e result T) as [Hresult Result_bound]; [lra .. | easy |].
  apply relative_error_bounds in Slope as [Hslope Slope_bound]; [|unfold_constants; lra ..].
  assert (Hg : 0 <= r * r + r) by (clear - Hr; nra).
  pose proof (Rmult_le_compat_l _ _ _ (proj1 Hresult) (proj1 He)).
  pose proof (Rmult_le_pos _ _ (proj1 Hslope) Hg).
  apply (normalize_holds (result * e + slope * (r * r + r)));
    [easy | by_counting | lra | rewrite Rabs_pos_eq; lra |].
  assert (Clipping : Rabs (w * T - T) <= 0x1p-190 * T) by (clear - Hw HD; apply Rabs_le; nra).
  rewrite Rabs_minus_sym in Result.
  eapply Rle_trans; [apply (abs_via _ _ _ _ _ Moves (abs_via _ _ _ _ _ Clipping Result))|].
  pose proof (Rmult_le_compat_l e _ _ ltac:(lra) Result_bound).
  apply (Rmult_le_compat_r _ _ _ Hg) in Slope_bound. lra.
Qed.

Lemma sigma_from_exp m : let e := exp (- Rabs m) in
  sigma m = (if Rlt_dec m 0 then e else 1) / (1 + e) /\ sigma' m = e / (1 + e) ^ 2.
Proof.
  unfold sigma', sigma. pose proof (exp_pos m). destruct Rlt_dec;
    [rewrite Rabs_left, Ropp_involutive by easy | rewrite Rabs_pos_eq by lra];
    rewrite exp_Ropp; split; field; lra.
Qed.

(* sigmoid.g asks for E >= 2^-1011. *)
Theorem clipped_in_proved_range : 0x1p-1011 <= two_to (- wide_max_shift) / 2.
Proof. rewrite clipping. lra. Qed.

Theorem wide_sigmoid : sigmoid_statement.
Proof.
  intros a exponent E tail value slope x z Ha Hx [Narrow Split HE Tail [Dv Ds] Value Slope].
  destruct (argument_near a exponent x Ha Hx) as [Hr Near]. fold z in Hr, Near. cbv zeta in *.
  clearbody z. rewrite clipping in HE, Tail. revert Near. generalize (x * two_to exponent).
  intros y Near.
  destruct (sigma_from_exp (mid z)) as [Sigma Sigma']. rewrite Split in Sigma, Sigma'.
  assert (Hc : 0 < two_to tail <= 1 /\ 0 <= E - E * two_to tail <= 0x1p-199).
  { pose proof (two_to_pos tail). destruct Tail as [-> | [Negative Tiny]]; [simpl; lra|].
    pose proof (two_to_le tail 0 ltac:(lia)) as One. simpl in One. clear - H One Tiny HE. nra. }
  set (c := two_to tail) in *. clearbody c.
  assert (Ec : 0 < E * c) by (apply Rmult_lt_0_compat; lra).
  set (w := (1 + E) / (1 + E * c)). set (D := E / (1 + E) ^ 2) in *.
  assert (Hw : 1 <= w <= 1 + 0x1p-199).
  { split; [apply -> Rle_div_r | apply Rle_div_l]; lra. }
  assert (Hww : 1 <= w * w <= 1 + 0x1p-190) by (clear - Hw; nra).
  assert (HD : 0x1p-204 <= D /\ D <= E / (1 + E) <= 1 / (1 + E) /\ 1 / (1 + E) <= 1).
  { assert (/ 2 <= / (1 + E) <= / 1) as Half by (split; apply Rinv_le_contravar; lra).
    replace D with (E * / (1 + E) * / (1 + E)) by (unfold D; field; lra). unfold Rdiv.
    revert Half. generalize (/ (1 + E)). clear - HE. intros t Ht.
    assert (0x1p-202 <= E * t <= t) by nra. nra. }
  assert (Moves : forall f c', c <= c' -> Rabs f <= Rabs (sigma y - sigma (mid z)) ->
                    Rabs (f / c') <= (1 + 0x1p-190) * D * (rad z * rad z + rad z + 0x1p-196)).
  { intros f c' Hc' Hf. unfold_constants. rewrite Rabs_div, (Rabs_pos_eq c') by lra.
    apply Rle_div_l; [lra|]. eapply Rle_trans; [apply Hf|].
    eapply Rle_trans; [apply (sigma_drift _ _ _ Near); lra|].
    replace (sigma' (mid z)) with (w * w * D * c) by (rewrite Sigma'; unfold w, D; field; lra).
    rewrite Rmult_assoc, (Rmult_comm c), <- Rmult_assoc.
    assert (0 <= w * w * D) by (apply Rmult_le_pos; lra).
    assert (0 <= rad z * rad z) by (apply Rmult_le_pos; lra).
    apply Rmult_le_compat; [apply Rmult_le_pos; lra | lra | | easy].
    apply Rmult_le_compat; [easy | lra | apply Rmult_le_compat_r; lra | lra]. }
  split.
  - destruct Rlt_dec;
      (eapply (sigmoid_result_holds _ _ _ _ _ D w); [easy | | | | | | apply Value | easy |]);
      try (unfold_constants; lra).
    + replace (_ - _) with ((sigma y - sigma (mid z)) / c) by (rewrite Sigma; unfold w; field; lra).
      apply Moves; lra.
    + replace (_ - _) with ((sigma y - sigma (mid z)) / 1) by (rewrite Sigma; unfold w; field; lra).
      apply Moves; lra.
  - apply (sigmoid_result_holds _ _ _ _ D D (w * w)); auto; try (unfold_constants; lra).
    replace (_ - _) with ((sigma' y - sigma' (mid z)) / c)
      by (rewrite Sigma'; unfold w, D; field; lra).
    apply Moves; [lra | apply slope_difference].
Qed.
End Rules.

(* A number that meets the hypotheses of the sum, the product and the reciprocal. *)
Example wide_instance :
  let a := {| mid := / 2; rad := two_to (-30) |} in
  normal a /\ holds a (/ 2 + two_to (-31)) /\ / 2 <= Rabs (mid a) + rad a /\ rad a
    <= max_divisor_radius.
Proof.
  repeat split; unfold holds; cbn [mid rad];
    [now apply (double_power (-1)) | now apply double_power | ..];
    unfold_constants; simpl; rewrite ?Rabs_pos_eq; lra.
Qed.

Example wide_sigmoid_instance : sigmoid_hypotheses {| mid := 0; rad := / 4 |} 1 0 (/ 2) (/ 4).
Proof.
  split; cbn [mid rad]; rewrite ?clipping; unfold_constants; try lra.
  - rewrite Rabs_R0, Ropp_0, exp_0. simpl. lra.
  - now left.
  - split; [now apply (double_power (-1)) | now apply (double_power (-2))].
  - destruct Rlt_dec; apply Rabs_le; lra.
  - apply Rabs_le; lra.
Qed.
