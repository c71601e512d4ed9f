(* A dense network that approximates the indicator of a box, even after its weights move. *)
From Squasher Require Export cnn.approximation.Constants.

(* A box [lower, upper], and its coefficient in a sum of indicators. *)
Record term := { coefficient : R; lower : nat -> R; upper : nat -> R }.

Lemma forallb_range d b : forallb b (seq 1 d) = true <-> forall i, (1 <= i <= d)%nat -> b i = true.
Proof.
  rewrite forallb_forall.
  split; intros H i; [|rewrite in_seq]; intros; apply H; rewrite ?in_seq; lia.
Qed.

Lemma t0_facts d : (1 <= d)%nat -> 0 <= t0 d /\ / (1 + exp (t0 d)) = / (8 * INR d).
Proof.
  intros H%INR_ge_1. unfold t0. rewrite exp_ln by lra.
  split; [rewrite <- ln_1; apply ln_le; lra | f_equal; ring].
Qed.

Section Responses.
Variables (d : nat) (delta eta : R).

Definition deep t z :=
  forallb (fun i => at_most (lower t i + delta) (z i) && at_most (z i) (upper t i - delta))%bool
    (seq 1 d).
Definition reaches u v x := negb (at_most x (u - delta) || at_most (v + delta) x).
Definition touches t z := forallb (fun i => reaches (lower t i) (upper t i) (z i)) (seq 1 d).

(* The range of an approximate indicator of the box t at the point z. *)
Definition least t z := if deep t z then 1 - eta else 0.
Definition most t z := if touches t z then 1 else eta.

Lemma deep_iff t z : deep t z = true <->
  forall i, (1 <= i <= d)%nat -> lower t i + delta <= z i <= upper t i - delta.
Proof.
  unfold deep. rewrite forallb_range. split; intros H i Hi%H; revert Hi;
    do 2 case at_most_spec; simpl; easy || lra.
Qed.

Lemma reaches_iff u v x : reaches u v x = true <-> u - delta < x < v + delta.
Proof. unfold reaches. do 2 case at_most_spec; simpl; split; easy || lra. Qed.

Lemma touches_iff t z : touches t z = true <->
  forall i, (1 <= i <= d)%nat -> lower t i - delta < z i < upper t i + delta.
Proof. unfold touches. rewrite forallb_range. split; intros H i Hi%H; now apply reaches_iff. Qed.

Lemma response_range t z : 0 < delta -> 0 <= eta <= 1 ->
  0 <= least t z <= most t z /\ most t z <= 1.
Proof.
  intros. unfold least, most. destruct (deep t z) eqn:Deep; [|destruct touches; lra].
  rewrite (proj2 (touches_iff t z)); [lra|]. rewrite deep_iff in Deep. intros i Hi%Deep. lra.
Qed.
End Responses.

Lemma sum_one n f p : (1 <= p <= n)%nat ->
  (forall i, (1 <= i)%nat -> i <> p -> f i = 0) -> Sum i to n, f i = f p.
Proof.
  intros Hp Zero. rewrite (sum_ext _ _ (fun i => if (i =? p)%nat then f p else 0)).
  - rewrite (sum_only n _ p), Nat.eqb_refl; auto. now intros i ->%Nat.eqb_neq.
  - intros i Hi%in_seq. destruct (Nat.eqb_spec i p); [now subst | apply Zero; lia].
Qed.

Lemma moved_sum m (w w' o : nat -> R) radius :
  (forall j, (j <= m)%nat -> Rabs (w' j - w j) <= radius) ->
  (forall j, (1 <= j <= m)%nat -> Rabs (o j) <= 1) ->
  Rabs (Sum j to m, w' j * o j + w' 0%nat - (Sum j to m, w j * o j + w 0%nat))
  <= (INR m + 1) * radius.
Proof.
  intros Hw Ho. replace (_ - _) with (Sum j to m, (w' j * o j - w j * o j) + (w' 0%nat - w 0%nat))
    by (rewrite sum_minus; ring).
  replace (_ * radius) with (INR m * (radius * 1) + radius) by ring.
  apply abs_plus; [|apply Hw; lia]. apply sum_bound. intros j Hj.
  rewrite <- Rmult_minus_distr_r. apply abs_mult; [apply Hw; lia | auto].
Qed.

Section Indicator.
Context (d h L : nat) (delta radius sharp : R) (t : term).
Context (Hd : (1 <= d)%nat) (Hh : (2 * d <= h)%nat) (HL : (2 <= L)%nat).
Context (Hdelta : 0 < delta) (Hradius : 0 <= radius).
Notation slope := (slope d radius delta).
Notation gain := (gain d h radius sharp).

(* Units 1, ..., d watch the lower faces, and units d + 1, ..., 2 d the upper ones. *)
Let side i := if (i <=? d)%nat then -1 else 1.
Let axis i := if (i <=? d)%nat then i else (i - d)%nat.
Let face i :=
  if (i <=? d)%nat then Rmax (lower t i) (- delta) else Rmin (upper t (i - d)) (1 + delta).

Definition box_network : matrices := fun r i j =>
  if (r =? 1)%nat then
    if ((1 <=? i) && (i <=? 2 * d))%nat%bool then
      if (j =? 0)%nat then - side i * face i * slope
      else if (j =? axis i)%nat then side i * slope else 0
    else 0
  else if (r =? L)%nat then
    if (j =? 0)%nat then gain / 2 else if (j <=? 2 * d)%nat then - gain else 0
  else
    if (j =? 0)%nat then - gain / 2 else if (j =? i)%nat then gain else 0.

Lemma slope_nonneg : 0 <= slope.
Proof. destruct (t0_facts d Hd). unfold Constants.slope. nonneg. Qed.

Lemma gain_nonneg : 0 <= gain.
Proof.
  destruct (t0_facts d Hd). pose proof (Rmax_r sharp (t0 d)). unfold Constants.gain. nonneg.
Qed.

Lemma box_network_size r i j :
  (forall i, (1 <= i <= d)%nat -> lower t i <= 1 /\ 0 <= upper t i) ->
  Rabs (box_network r i j) <= if (r =? 1)%nat then (1 + delta) * slope else gain.
Proof.
  intros Meets. pose proof slope_nonneg. pose proof gain_nonneg. unfold box_network. apply Rabs_le.
  destruct (r =? 1)%nat.
  2:{ destruct (r =? L)%nat, (j =? 0)%nat, (j <=? 2 * d)%nat, (j =? i)%nat; lra. }
  destruct (Nat.leb_spec 1 i), (Nat.leb_spec i (2 * d)); cbn [andb]; try nra.
  assert (- delta <= face i <= 1 + delta).
  { unfold face, Rmax, Rmin. destruct (Nat.leb_spec i d);
      [destruct (Meets i) | destruct (Meets (i - d)%nat)]; try lia; destruct Rle_dec; lra. }
  unfold side. destruct (j =? 0)%nat, (j =? axis i)%nat, (i <=? d)%nat; nra.
Qed.

Context (W : matrices) (Moved : perturbed d h L radius box_network W).
Context (z : nat -> R) (Hz : in_cube d z).
Notation output := (dense sigma d h W z).
Let excess i := side i * (z (axis i) - face i).

Lemma unit_near r i target : (r < L)%nat -> (1 <= i <= width h L (S r))%nat ->
  Sum j to (fan d h r), box_network (S r) i j * output r j + box_network (S r) i 0%nat = target ->
  exists x, output (S r) i = sigma x /\
            - ((INR (fan d h r) + 1) * radius) <= x - target <= (INR (fan d h r) + 1) * radius.
Proof.
  intros Hr Hi <-. eexists. split; [reflexivity|]. apply abs_between, moved_sum.
  - intros j Hj. apply Moved, in_slots. replace (S r - 1)%nat with r; lia.
  - destruct r; [intros j Hj%Hz; apply Rabs_le; simpl; lra | intros; apply sigma_abs].
Qed.

Lemma hidden_unit r i : (S r < L)%nat -> (1 <= i <= 2 * d)%nat ->
  (excess i <= - delta -> output (S r) i <= / (8 * INR d)) /\
  (delta <= excess i -> 1 - / (8 * INR d) <= output (S r) i).
Proof.
  intros Hr Hi. destruct (t0_facts d Hd) as [Ht0 Small]. induction r as [|r IH].
  - assert (Axis : (1 <= axis i <= d)%nat) by (unfold axis; destruct (Nat.leb_spec i d); lia).
    destruct (unit_near 0 i (slope * excess i))
      as (x & -> & Hx); [lia | rewrite width_hidden; lia | |].
    { unfold box_network. rewrite !leb_correct by lia. cbn [fan dense Nat.eqb andb].
      rewrite (sum_one _ _ (axis i) Axis).
      - rewrite Nat.eqb_refl. destruct (Nat.eqb_spec (axis i) 0); [lia | unfold excess; ring].
      - intros j ? ?. destruct (Nat.eqb_spec j 0), (Nat.eqb_spec j (axis i)); lia || ring. }
    pose proof slope_nonneg. cbn [fan] in Hx. rewrite <- Small.
    assert (slope * delta = (INR d + 1) * radius + t0 d) by (unfold Constants.slope; field; lra).
    split; intros; [apply sigma_low | apply sigma_high]; nra.
  - destruct IH as [Low High]; [lia|].
    destruct (unit_near (S r) i (gain * (output (S r) i - / 2))) as (x & -> & Hx);
      [lia | rewrite width_hidden; lia | |].
    { unfold box_network. destruct (Nat.eqb_spec (S (S r)) L); [lia|]. cbn [fan Nat.eqb].
      rewrite (sum_one _ _ i) by (lia || (intros j ? ?;
        destruct (Nat.eqb_spec j 0), (Nat.eqb_spec j i); lia || ring)).
      rewrite Nat.eqb_refl. destruct (Nat.eqb_spec i 0); [lia | field]. }
    pose proof gain_nonneg. pose proof (Rmax_r sharp (t0 d)). pose proof (INR_ge_1 d Hd).
    assert (/ (8 * INR d) <= / 8) by (apply Rinv_le_contravar; lra).
    assert (gain = 4 * ((INR h + 1) * radius + Rmax sharp (t0 d))) by easy. cbn [fan] in Hx.
    split; [intros Ho%Low | intros Ho%High]; rewrite <- Small;
      [apply sigma_low | apply sigma_high]; nra.
Qed.

Lemma last_unit r : S (S r) = L ->
  let total := Sum j to (2 * d), output (S r) j in
  (total <= / 4 -> 1 - exp (- sharp) <= output L 1) /\
  (3 / 4 <= total -> output L 1 <= exp (- sharp)).
Proof.
  intros Last total.
  destruct (unit_near (S r) 1 (gain * (/ 2 - total))) as (x & E & Hx);
    [lia | rewrite Last, width_last; lia | |].
  { unfold box_network. replace (S (S r) =? L)%nat with true by (symmetry; now apply Nat.eqb_eq).
    cbn [fan Nat.eqb]. replace (seq 1 h) with (seq 1 (2 * d) ++ seq (1 + 2 * d) (h - 2 * d))
      by (rewrite <- seq_app; f_equal; lia).
    rewrite sum_app, (sum_zero (seq (1 + 2 * d) _)),
      (sum_ext _ _ (fun j => - gain * output (S r) j)).
    - rewrite sum_scal. change (sum _ _) with total. lra.
    - intros j Hj%in_seq. destruct (Nat.eqb_spec j 0), (Nat.leb_spec j (2 * d)); lia || easy.
    - intros j Hj%in_seq. destruct (Nat.eqb_spec j 0), (Nat.leb_spec j (2 * d)); lia || ring. }
  rewrite Last in E. rewrite E. clearbody total. cbn [fan] in Hx.
  pose proof gain_nonneg. pose proof (Rmax_l sharp (t0 d)).
  assert (gain = 4 * ((INR h + 1) * radius + Rmax sharp (t0 d))) by easy.
  assert (/ (1 + exp sharp) <= exp (- sharp)).
  { rewrite exp_Ropp. apply Rinv_le_contravar; [apply exp_pos | lra]. }
  split; intros;
    [pose proof (sigma_high x sharp ltac:(nra)) | pose proof (sigma_low x sharp ltac:(nra))];
    lra.
Qed.

Theorem box_response :
  least d delta (exp (- sharp)) t z <= output L 1 <= most d delta (exp (- sharp)) t z.
Proof.
  assert (Last : S (S (L - 2)) = L) by lia. destruct (last_unit _ Last) as [High Low].
  assert (Range : 0 < output L 1 < 1) by (rewrite <- Last; apply sigma_range).
  pose proof (fun i => hidden_unit (L - 2) i ltac:(lia)) as Hidden. pose proof (INR_ge_1 d Hd).
  unfold least, most. split.
  - destruct deep eqn:Deep; [rewrite deep_iff in Deep; apply High | lra].
    replace (/ 4) with (INR (2 * d) * / (8 * INR d)) by (rewrite mult_INR; simpl; field; lra).
    rewrite <- sum_count. apply sum_le. intros i Hi%in_seq. apply Hidden; [lia|].
    assert (Axis : (1 <= axis i <= d)%nat) by (unfold axis; destruct (Nat.leb_spec i d); lia).
    generalize (Deep _ Axis) (Hz _ Axis). unfold excess, side, axis, face, Rmax, Rmin.
    destruct (i <=? d)%nat, Rle_dec; lra.
  - destruct touches eqn:Touch; [lra|]. apply Low, Rnot_lt_le. intros Few.
    rewrite (proj2 (touches_iff d delta t z)) in Touch; [easy|].
    assert (Inside : forall i, (1 <= i <= 2 * d)%nat -> excess i < delta).
    { intros i Hi. apply Rnot_le_lt. intros Ho%(Hidden i Hi).
      assert (/ (8 * INR d) <= / 8) by (apply Rinv_le_contravar; lra).
      pose proof (sum_term (seq 1 (2 * d)) (output (S (L - 2))) i
        (fun j => Rlt_le _ _ (proj1 (sigma_range _))) ltac:(apply in_seq; lia)) as Term.
      change (fun j => output (S (L - 2)) j) with (output (S (L - 2))) in Few. lra. }
    intros i Hi. generalize (Inside i ltac:(lia)) (Inside (i + d)%nat ltac:(lia)).
    unfold excess, side, axis, face.
    rewrite (leb_correct i d), (leb_correct_conv d (i + d)), Nat.add_sub by lia.
    pose proof (Rmax_l (lower t i) (- delta)). pose proof (Rmin_l (upper t i) (1 + delta)). lra.
Qed.
End Indicator.
