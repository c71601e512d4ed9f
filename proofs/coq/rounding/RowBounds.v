(* One error bound for a whole row of a matrix product of Balls: RowBounds in row_bounds.hpp.

   M bounds the size of all right midpoints, and Q all right radii. The list has the last term
   first. Overflow is not modelled, as in Ball.v. *)
From Squasher Require Import rounding.Ball rounding.Constants.

Record summand := { left_ball : ball; right_ball : ball; left_value : R; right_value : R }.

Fixpoint midpoint (terms : list summand) :=
  match terms with
  | [] => 0
  | t :: terms => fused (mid (left_ball t)) (mid (right_ball t)) (midpoint terms)
  end.

Fixpoint error_loop M reach (terms : list summand) weight from_left from_right :=
  match terms with
  | [] => fl (from_left + from_right)
  | t :: terms =>
    let weight := fl (weight + M) in
    error_loop M reach terms weight (fused (rad (left_ball t)) reach from_left)
               (fused (Rabs (mid (left_ball t))) weight from_right)
  end.

Definition error_of_row M Q terms :=
  error_loop M (fl (per_roundoff (fl (M + Q)))) terms (fl (per_roundoff Q)) 0 0.

Definition entry M Q terms (start : ball) :=
  let m := fl (midpoint terms + mid start) in
  finish {| total := m;
            error := fl (per_roundoff (rad start) + fl (error_of_row M Q terms + Rabs m)) |}.

Definition fits M Q t :=
  holds (left_ball t) (left_value t) /\ holds (right_ball t) (right_value t) /\
  Rabs (mid (right_ball t)) <= M /\ rad (right_ball t) <= Q.

Record hypotheses M Q terms : Prop := {
  bounds : double M /\ double Q /\ 0 <= M /\ 0 <= Q;
  few_terms : INR (length terms) <= 256;
  all_fit : List.Forall (fits M Q) terms
}.

Definition statement : Prop :=
  forall M Q terms start x, hypotheses M Q terms -> holds start x ->
    holds (entry M Q terms start) (sum terms (fun t => left_value t * right_value t) + x).

(** * Proof *)

Definition sizes terms := sum terms (fun t => Rabs (mid (left_ball t))).
Definition radii terms := sum terms (fun t => rad (left_ball t)).

(* Each left midpoint counts once for every partial sum that contains it. *)
Fixpoint partial_sizes terms :=
  match terms with
  | [] => 0
  | t :: rest => sizes (t :: rest) + partial_sizes rest
  end.

Lemma sizes_nonneg terms : 0 <= sizes terms.
Proof. apply sum_nonneg. intros. apply Rabs_pos. Qed.

Lemma partial_sizes_nonneg terms : 0 <= partial_sizes terms.
Proof.
  induction terms as [|t l]; cbn [partial_sizes]; [|pose proof (sizes_nonneg (t :: l))]; lra.
Qed.

Section Row.
Variables M Q : R.
Hypotheses (DM : double M) (HM : 0 <= M) (HQ : 0 <= Q).

Lemma radii_nonneg terms : List.Forall (fits M Q) terms -> 0 <= radii terms.
Proof. induction 1 as [|t l [?%holds_nonneg _]]; unfold radii in *; simpl; lra. Qed.

Lemma midpoint_size terms :
  List.Forall (fits M Q) terms -> INR (length terms) <= 256 ->
  (1 - INR (length terms) * u) * Rabs (midpoint terms)
    <= sizes terms * M + INR (length terms) * eta.
Proof.
  induction 1 as [|t l (_ & _ & Size & _) _ IH]; [unfold sizes; simpl; rewrite Rabs_R0; lra|].
  cbn [length midpoint sizes sum]. fold (sizes l). rewrite S_INR. intros Few.
  specialize (IH ltac:(lra)). pose proof (pos_INR (length l)) as Hn. unfold fused.
  set (a := mid (left_ball t)) in *. set (exact := a * _ + _).
  assert (Exact : Rabs exact <= Rabs a * M + Rabs (midpoint l))
    by (apply abs_plus; [apply abs_mult|]; lra).
  pose proof (fl_error exact). pose proof (Rabs_triang_inv (fl exact) exact).
  assert (Step : (1 - u) * Rabs (fl exact) <= Rabs a * M + eta + Rabs (midpoint l)) by lra.
  apply (Rmult_le_compat_l (1 - INR (length l) * u)) in Step; [|lra].
  pose proof (Rmult_le_pos _ _ Hn (Rabs_pos (fl exact))).
  pose proof (Rmult_le_pos _ _ Hn (Rmult_le_pos _ _ (Rabs_pos a) HM)). lra.
Qed.

Lemma midpoint_error terms :
  List.Forall (fits M Q) terms -> INR (length terms) <= 256 ->
  Rabs (sum terms (fun t => left_value t * right_value t) - midpoint terms)
  <= radii terms * (M + Q) + sizes terms * Q + (1 + 257 * u) * u * (partial_sizes terms * M)
     + 2 * INR (length terms) * eta.
Proof.
  induction 1 as [|t l Fits All IH]; intros Few.
  { unfold radii, sizes. simpl. rewrite Rminus_0_r, Rabs_R0. lra. }
  pose proof (midpoint_size (t :: l) (Forall_cons _ Fits All) Few) as Size.
  assert (Size' : Rabs (midpoint (t :: l)) <= (1 + 257 * u) * (sizes (t :: l) * M) + 257 * eta).
  { pose proof (Rmult_le_pos _ _ (sizes_nonneg (t :: l)) HM).
    pose proof (Rmult_le_compat_r _ _ _ (Rabs_pos (midpoint (t :: l))) Few). lra. }
  clear Size. cbn [length] in *. rewrite S_INR in *. specialize (IH ltac:(lra)).
  destruct Fits as (Hx & Hy & Hb & Hrb). cbn [midpoint partial_sizes sum] in *. unfold fused in *.
  eapply Rle_trans.
  { apply after_rounding, abs_add; [apply (product_spread _ _ _ _ Hx Hy) | apply IH]. }
  pose proof (Rmult_le_compat_l _ _ _ (holds_nonneg _ _ Hx) (Rplus_le_compat _ _ _ _ Hb Hrb)).
  pose proof (Rmult_le_compat_l _ _ _ (Rabs_pos (mid (left_ball t))) Hrb).
  unfold radii, sizes in *. cbn [sum] in *. lra.
Qed.

Lemma loop_under reach terms :
  under u 1 0 ((M + Q) / u) reach -> List.Forall (fits M Q) terms ->
  forall k w weight a from_left b from_right,
  double weight -> under u k 0 w weight ->
  under u (k + 1) k a from_left -> under u (k + 1) k b from_right ->
  let n := INR (length terms) in
  under u (k + n + 2) (2 * (k + n) + 1)
        (a + b + radii terms * ((M + Q) / u) + sizes terms * w + partial_sizes terms * M)
        (error_loop M reach terms weight from_left from_right).
Proof.
  intros Reach. induction 1 as [|t l [Hx%holds_nonneg _] All IH];
    intros k w weight a from_left b from_right Dw Weight Left Right;
    pose proof Weight as (Hk & _ & Hw & _); pose proof Left as (_ & _ & Ha & _);
    pose proof Right as (_ & _ & Hb & _); cbn [error_loop length partial_sizes].
  - eapply under_weaken;
      [apply under_round, (under_accumulate _ _ _ _ _ _ _ _ _ Left Right);
        [apply nearest_loses | lra ..]
      | unfold radii, sizes; simpl; lra ..].
  - assert (Weight' : under u (k + 1) 0 (w + M) (fl (weight + M))).
    { apply under_sum_of_doubles; auto. by_counting. }
    pose proof (Rabs_pos (mid (left_ball t))) as Size.
    assert (Step : forall x y c k' r s, under u (k + 1) k x y -> 0 <= c -> under u k' 0 r s ->
                     k' <= k + 1 -> under u (k + 1 + 1) (k + 1) (x + c * r) (fused c s y)).
    { intros x y c k' r s Hxy Hc Hrs Hk'. unfold fused. rewrite (Rplus_comm _ y).
      apply under_round; [apply nearest_loses|]. rewrite <- (Rplus_0_r k) at 2.
      eapply under_accumulate;
        [easy | apply under_mult; [now apply under_exact | apply Hrs | lra] | lra ..]. }
    specialize (IH _ _ _ _ _ _ _ (rounded_double _ _) Weight'
                   (Step _ _ _ _ _ _ Left Hx Reach ltac:(lra))
                   (Step _ _ _ _ _ _ Right Size Weight' ltac:(lra))).
    rewrite S_INR. cbv zeta in *. pose proof IH as (_ & _ & Nonneg & _).
    eapply under_weaken; [apply IH | unfold radii, sizes in *; cbn [sum]; lra ..].
Qed.
End Row.

Theorem row_bounds : statement.
Proof.
  intros M Q terms start x [(DM & DQ & HM & HQ) Few All] Hx.
  pose proof (holds_nonneg _ _ Hx). unfold entry, error_of_row. set (m := fl (_ + mid start)).
  rewrite !per_u, (fl_exact (Q / u)), (fl_exact (fl _ / u))
    by (apply double_per_u; auto; apply rounded_double, nearest_is_a_mode).
  assert (Reach : under u 1 0 ((M + Q) / u) (fl (M + Q) / u)).
  { eapply under_weaken; [apply (under_times u 0x1p53 (/ u)); [|lra] | ..].
    { apply under_sum_of_doubles, under_exact; auto. lra. }
    all: lra. }
  assert (Zero : under u (0 + 1) 0 0 0) by (unfold under; lra).
  pose proof (loop_under M Q DM HM _ terms Reach All 0 (Q / u) (Q / u) 0 0 0 0 (double_per_u _ DQ)
                         ltac:(apply under_exact; lra) Zero Zero) as Row.
  cbv zeta in Row. pose proof (Rabs_pos m).
  pose proof (Rmult_le_pos _ (M + Q) (radii_nonneg M Q terms All) ltac:(lra)).
  pose proof (Rmult_le_pos _ _ (sizes_nonneg terms) HQ).
  pose proof (Rmult_le_pos _ _ (partial_sizes_nonneg terms) HM).
  apply (finish_holds 260
    ((radii terms * (M + Q) + sizes terms * Q + rad start) / u + partial_sizes terms * M + Rabs m));
    cbn [total error]; unfold_constants; [by_counting | lra |].
  eapply Rle_trans; [apply after_rounding, abs_add; [now apply (midpoint_error M Q) | apply Hx]|].
  fold m. lra.
Qed.

Example row_bounds_instance :
  let a := {| mid := 1; rad := 1 |} in
  hypotheses 1 1 [{| left_ball := a; right_ball := a; left_value := 2; right_value := / 2 |}].
Proof.
  assert (double 1) by now apply (double_power 0).
  split; [repeat split; auto; lra | simpl; lra |].
  apply Forall_cons; [|constructor]. repeat split; try apply Rabs_le; simpl; lra.
Qed.
