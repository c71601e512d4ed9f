(* The rules of Ball: BallRules in ball_rules.hpp, operation for operation.

   Not modelled: overflow. The theorems are about runs in which every double is finite, and the C++
   marks all others by an infinite or NaN radius.
   Assumed: the error bounds of the sigmoid at one double, which Gappa proves. *)
From Squasher Require Export rounding.Drift.
From Squasher Require Import rounding.Constants.

Definition of_doubles a := double (mid a) /\ double (rad a).

(* An unfinished sum, with its error in units of the roundoff. *)
Record unfinished := { total : R; error : R }.

Definition per_roundoff x := x / unit_roundoff.

Definition with_error m (a b : ball) :=
  let radius := fl (per_roundoff (rad a)) in
  let bound := fl (per_roundoff (Rabs (mid a)) + radius) in
  {| total := m; error := fused bound (rad b) (fused radius (Rabs (mid b)) (Rabs m)) |}.

Definition product a b := with_error (fl (mid a * mid b)) a b.

Definition plus_product s a b :=
  let step := with_error (fused (mid a) (mid b) (total s)) a b in
  {| total := total step; error := fl (error s + error step) |}.

Definition term a := {| total := mid a; error := fl (per_roundoff (rad a)) |}.

Definition plus_term s a :=
  let m := fl (total s + mid a) in
  {| total := m; error := fl (error s + fl (per_roundoff (rad a) + Rabs m)) |}.

Definition finish s :=
  {| mid := total s; rad := fused (error s) (unit_roundoff * (1 + ball_inflation)) least_radius |}.

(* [summed k s t]: the rules make s from a start and k more terms, and t is a true sum. *)
Inductive summed : R -> unfinished -> R -> Prop :=
| start_zero : summed 0 {| total := 0; error := 0 |} 0
| start_term a x : holds a x -> summed 0 (term a) x
| start_product a b x y : of_doubles a -> holds a x -> holds b y -> summed 0 (product a b) (x * y)
| add_term k s t a x : summed k s t -> holds a x -> summed (k + 1) (plus_term s a) (t + x)
| add_product k s t a b x y :
  summed k s t -> of_doubles a -> holds a x -> holds b y ->
  summed (k + 1) (plus_product s a b) (t + x * y).

Definition sum_statement : Prop :=
  forall k s t, summed k s t -> k <= ball_max_terms + 1 -> holds (finish s) t.

(* The sigmoid is computed at this point. *)
Definition clamped m := Rmax (- saturation) (Rmin m saturation).

(* If this is not below 1, the results are marked. *)
Definition radius_used z := if Rlt_dec saturation (fl (Rabs (mid z) - rad z)) then 0 else rad z.

Definition sigmoid_result z (result relative_error slope : R) :=
  let r := radius_used z in
  let spread := fl (fl (per_roundoff slope) * fused r r r) in
  finish {| total := result; error := fused result (per_roundoff relative_error) spread |}.

Record sigmoid_hypotheses (z : ball) (value slope : R) : Prop := {
  not_marked : radius_used z < 1;
  slope_double : double slope;
  value_accurate :
    Rabs (value - sigma (clamped (mid z))) <= sigmoid_error * sigma (clamped (mid z));
  slope_accurate :
    Rabs (slope - sigma' (clamped (mid z))) <= slope_error * sigma' (clamped (mid z))
}.

Definition sigmoid_statement : Prop :=
  forall z value slope x, sigmoid_hypotheses z value slope -> holds z x ->
    holds (sigmoid_result z value sigmoid_error slope) (sigma x) /\
    holds (sigmoid_result z slope slope_error slope) (sigma' x).

Definition by_side z (above across : R) :=
  if Rlt_dec (rad z) (mid z) then above else if Rlt_dec 0 (fl (mid z + rad z)) then across else 0.

Definition relu_statement : Prop :=
  forall z x, of_doubles z -> holds z x ->
    let middle := fused (mid z) (/ 2) (fl (rad z * / 2)) in
    holds {| mid := by_side z (mid z) middle;
             rad := by_side z (rad z)
               (fused middle (1 + ball_inflation) least_radius) |} (Rmax x 0) /\
    holds {| mid := by_side z 1 (/ 2); rad := by_side z 0 (/ 2) |} (if Rlt_dec 0 x then 1 else 0).

(** * Proof *)

Lemma per_u x : per_roundoff x = x / u.
Proof. unfold per_roundoff. unfold_constants. lra. Qed.

(* Finishing pays for k roundings, some underflows, and a sigmoid's tail. *)
Lemma finish_holds k E s t :
  under u k 0x1p60 E (error s) -> k <= ball_max_terms + 5 ->
  Rabs (t - total s) <= (1 + 400 * u) * u * E + 0.9 * least_radius -> holds (finish s) t.
Proof.
  intros Short Hk Error.
  apply under_bound with (K := ball_max_terms + 5) (J := 0x1p60) in Short; try lra.
  unfold holds, finish, fused; cbn [mid rad]. unfold_constants.
  eapply Rle_trans; [|apply (loss (v := u))]; lra.
Qed.

Lemma with_error_under m a b :
  of_doubles a -> 0 <= rad a -> 0 <= rad b ->
  under u 3 2 ((rad a * (Rabs (mid b) + rad b) + Rabs (mid a) * rad b) / u + Rabs m)
        (error (with_error m a b)).
Proof.
  intros [Dm Dr] Ha Hb. cbn [with_error error]. rewrite !per_u, (fl_exact (rad a / u))
    by now apply double_per_u.
  pose proof (Rabs_pos (mid a)) as Ma. pose proof (Rabs_pos (mid b)) as Mb. pose proof (Rabs_pos m).
  assert (Bound : under u (0 + 1 + 0) 0 ((Rabs (mid a) / u + rad a / u) * rad b)
                        (fl (Rabs (mid a) / u + rad a / u) * rad b)).
  { apply under_mult; [|now apply under_exact | lra].
    apply under_sum_of_doubles; auto using double_per_u, double_abs. apply under_exact. lra. }
  pose proof (Rmult_le_pos _ _ Ha Hb). pose proof (Rmult_le_pos _ _ Ha Mb).
  pose proof (Rmult_le_pos _ _ Ma Hb). by_counting.
Qed.

Definition invariant k s t :=
  0 <= k /\
  exists E, under u (k + 3) (3 * k + 2) E (error s) /\ Rabs (t - total s) <= u * E + (k + 1) * eta.

(* A step rounds its midpoint m, and brings a true error of at most [spread]. *)
Lemma invariant_step k s t x m spread e :
  invariant k s t -> Rabs (x - m) <= spread ->
  under u 3 2 (spread / u + Rabs (fl (total s + m))) e ->
  invariant (k + 1) {| total := fl (total s + m); error := fl (error s + e) |} (t + x).
Proof.
  intros (Hk & E & Short & Error) Spread Step. split; [lra|].
  exists (E + (spread / u + Rabs (fl (total s + m)))). cbn [total error]. split.
  - eapply under_weaken; [apply under_round, (under_accumulate _ _ _ _ _ _ _ _ _ Short Step) | ..];
      try apply nearest_loses; unfold under in *; lra.
  - eapply Rle_trans; [apply after_rounding, abs_add; eassumption | lra].
Qed.

Lemma summed_invariant k s t : summed k s t -> invariant k s t.
Proof.
  induction 1 as [| a x Hx | a b x y Da Hx Hy | k s t a x _ IH Hx | k s t a b x y _ IH Da Hx Hy];
    try pose proof (holds_nonneg _ _ Hx).
  - split; [lra|]. exists 0. unfold under. cbn [total error]. rewrite Rminus_0_r, Rabs_R0. lra.
  - split; [lra|]. exists (rad a / u). cbn [term total error]. rewrite per_u.
    split; [by_counting | unfold holds in Hx; lra].
  - pose proof (with_error_under (fl (mid a * mid b)) a b Da H (holds_nonneg _ _ Hy)) as Short.
    split; [lra|]. eexists. rewrite Rmult_0_r, !Rplus_0_l. split; [apply Short|].
    eapply Rle_trans; [apply after_rounding, (product_spread a b x y Hx Hy) | lra].
  - apply (invariant_step k s t x (mid a) (rad a)); auto. rewrite per_u.
    pose proof (Rabs_pos (fl (total s + mid a))). by_counting.
  - unfold plus_product, fused at 1 2. rewrite (Rplus_comm _ (total s)).
    eapply (invariant_step k s t); [easy | apply (product_spread a b x y Hx Hy) |].
    apply with_error_under; eauto using holds_nonneg.
Qed.

Theorem ball_sum : sum_statement.
Proof.
  intros k s t (Hk & E & Short & Error)%summed_invariant Few. pose proof Short as (_ & _ & HE & _).
  apply (finish_holds (k + 3) E); unfold_constants; [by_counting | lra | lra].
Qed.

Lemma tail_small : / exp (saturation - 1) <= 0.8 * least_radius.
Proof.
  assert (Root : 2 * (1 + 0.00025) <= exp ((saturation - 1) / 1000)).
  { eapply Rle_trans; [|apply (exp_ge_taylor _ 6)]; unfold_constants; [|lra].
    cbn [sum_f_R0]. rewrite !INR_IZR_INZ. simpl. lra. }
  assert (Large : 2 ^ 1000 * 1.25 <= exp (saturation - 1)).
  { replace (saturation - 1) with (INR 1000 * ((saturation - 1) / 1000))
      by (rewrite INR_IZR_INZ; simpl; lra).
    rewrite <- exp_pow. eapply Rle_trans; [|apply pow_incr; split; [|apply Root]; lra].
    rewrite Rpow_mult_distr. apply Rmult_le_compat_l; [apply pow_le; lra|].
    eapply Rle_trans; [|apply poly; lra]. rewrite INR_IZR_INZ. simpl. lra. }
  eapply Rle_trans; [apply Rinv_le_contravar; [|apply Large]|]; unfold_constants; lra.
Qed.

(* Either the ball is narrow and the sigmoid is computed at its midpoint, or all is in one tail. *)
Lemma sigmoid_moves z x :
  holds z x -> radius_used z < 1 ->
  let r := radius_used z in let m := clamped (mid z) in
  0 <= r /\ Rabs (sigma x - sigma m) <= sigma' m * (r * r + r) + 0.8 * least_radius.
Proof.
  intros Hx Narrow r m. pose proof (holds_nonneg z x Hx) as Hrad. unfold holds in Hx.
  assert (Hr : 0 <= r) by (unfold r, radius_used; destruct Rlt_dec; lra). split; [easy|].
  assert (Cases :
    (r = rad z /\ Rabs (mid z) <= saturation) \/ saturation - 1 <= Rabs (mid z) - rad z).
  { unfold r, radius_used in *. destruct Rlt_dec as [Tail | _]; [right | lra].
    pose proof (fl_error (Rabs (mid z) - rad z)) as Error. unfold_constants.
    rewrite (Rabs_pos_eq (fl _)) in Error by lra. apply Rabs_le_between in Error. lra. }
  assert (0 <= sigma' m * (r * r + r)) by (pose proof (sigma'_range m); apply Rmult_le_pos; nra).
  destruct Cases as [[Eq Inside%Rabs_le_between] | Tail].
  - replace m with (mid z) by (unfold m, clamped; rewrite Rmin_left, Rmax_right; lra).
    pose proof (sigma_drift (mid z) x r ltac:(lra) ltac:(unfold r; lra)). unfold_constants. lra.
  - eapply Rle_trans; [apply (sigma_tails (saturation - 1)) | pose proof tail_small; lra].
    clear - Hx Hrad Tail. unfold m, clamped, Rmax, Rmin. unfold_constants.
    repeat destruct Rle_dec; split_Rabs; lra.
Qed.

Lemma sigmoid_result_holds z result e slope T D y :
  let r := radius_used z in
  0 <= r < 1 -> double slope -> 0 <= e <= 8 * u -> 0 <= T -> 0 <= D <= / 4 ->
  Rabs (result - T) <= e * T -> Rabs (slope - D) <= slope_error * D ->
  Rabs (y - T) <= D * (r * r + r) + 0.8 * least_radius -> holds (sigmoid_result z result e slope) y.
Proof.
  intros r Hr Ds He HT HD Result Slope Moves.
  destruct (relative_error_bounds e _ _ He HT Result) as [Hresult Result_bound].
  apply relative_error_bounds in Slope as [Hslope Slope_bound]; [|unfold_constants; lra ..].
  assert (Hg : 0 <= r * r + r) by nra.
  pose proof (Rmult_le_pos _ _ (proj1 Hresult) (proj1 He)).
  pose proof (Rmult_le_pos _ _ (proj1 Hslope) Hg).
  apply (finish_holds 3 ((result * e + slope * (r * r + r)) / u)); cbn [total error]; fold r.
  - rewrite !per_u, (fl_exact (slope / u)) by now apply double_per_u.
    assert (under u 1 (0x1p53 * 1) (slope / u * (r * r + r)) (slope / u * fused r r r))
      by (apply under_times_l; [by_counting | lra]).
    by_counting.
  - unfold_constants. lra.
  - rewrite Rabs_minus_sym in Result. eapply Rle_trans; [apply (abs_via _ _ _ _ _ Moves Result)|].
    apply (Rmult_le_compat_l e) in Result_bound; [|lra].
    apply (Rmult_le_compat_r _ _ _ Hg) in Slope_bound. unfold_constants. lra.
Qed.

Theorem ball_sigmoid : sigmoid_statement.
Proof.
  intros z value slope x [Narrow Ds Value Slope] Hx.
  destruct (sigmoid_moves z x Hx Narrow) as [Hr Moves]. set (m := clamped (mid z)) in *.
  pose proof (sigma_range m). pose proof (sigma'_range m). pose proof (slope_difference m x).
  split; [apply sigmoid_result_holds with (sigma m) (sigma' m)
         |apply sigmoid_result_holds with (sigma' m) (sigma' m)]; auto; unfold_constants; lra.
Qed.

(* sigmoid.g asks for exp(-|m|) >= 2^-1011. *)
Theorem clamped_in_proved_range : / 2 ^ 1011 <= exp (- saturation).
Proof.
  replace (- saturation) with (INR 1011 * (INR 64 * (- saturation / 1011 / 64)))
    by (rewrite !INR_IZR_INZ; simpl; lra).
  rewrite <- !exp_pow, <- pow_inv. apply pow_incr. split; [lra|].
  eapply Rle_trans; [|apply pow_incr; split; [|apply exp_ineq1_le]]; unfold_constants; lra.
Qed.

Theorem ball_relu : relu_statement.
Proof.
  intros [m r] x [Dm Dr] Hx%Rabs_le_between middle. unfold holds, by_side, Rmax. cbn [mid rad] in *.
  destruct (Rlt_dec r m); [destruct Rle_dec, Rlt_dec; split; apply Rabs_le; lra|].
  destruct (Rlt_dec 0 (fl (m + r))) as [Across | Below].
  - split; [|destruct Rlt_dec; apply Rabs_le; lra].
    assert (Top : 0 <= m + r).
    { pose proof (fl_error (m + r)). apply Rnot_lt_le. intros Negative.
      pose proof (rounded_nonneg nearest (- (m + r)) ltac:(lra)) as Sign. rewrite fl_opp in Sign.
      lra. }
    pose proof (scaling_error r (-1) Dr) as Half%Rabs_le_between.
    change (two_to (-1)) with (/ 2) in Half.
    pose proof (fl_error (m * / 2 + fl (r * / 2))) as Middle.
    change (fl (m * _ + _)) with middle in Middle.
    assert (Near : - (4 * eta) <= middle /\ (m + r) / 2 <= (1 + u) * middle + 4 * eta)
      by (clear - Middle Half Top; split_Rabs; lra).
    unfold fused. unfold_constants. eapply Rle_trans; [|apply (loss (v := u)); lra].
    destruct Rle_dec; apply Rabs_le; lra.
  - assert (m + r <= 0); [|destruct Rle_dec, Rlt_dec; split; apply Rabs_le; lra].
    apply Rnot_lt_le. intros Positive.
    destruct (under_sum_of_doubles 0 (m + r) m r Dm Dr); [apply under_exact|]; lra.
Qed.

Example ball_sum_instance :
  let a := {| mid := 1; rad := 1 |} in summed (0 + 1) (plus_product (term a) a a) (2 + / 2 * / 3).
Proof.
  intros a. assert (double 1) by now apply (double_power 0).
  apply add_product; [apply start_term | easy | ..]; apply Rabs_le; simpl; lra.
Qed.

Example ball_sigmoid_instance : sigmoid_hypotheses {| mid := 0; rad := / 2 |} (/ 2) (/ 4).
Proof.
  assert (Zero : clamped 0 = 0)
    by (unfold clamped; unfold_constants; rewrite Rmin_left, Rmax_right; lra).
  split; cbn [mid]; unfold sigma'; rewrite ?Zero, ?sigma_0.
  - unfold radius_used. destruct Rlt_dec; simpl; lra.
  - now apply (double_power (-2)).
  - unfold_constants. apply Rabs_le. lra.
  - unfold_constants. apply Rabs_le. lra.
Qed.
