(* Lemma 7: a subnet with suitable weights is nearly the indicator of a box.

   Departures from the paper:
   - (32) is required for j = 2, ..., 2d, where the paper prints d (erratum E1).
   - (34) is required for k = 1 only, since the last layer has one neuron, and x is in R^d (E12).
   - It is stated for every subnet, not only the first: [w r i j] is c_{1,i,j}^(r) of the paper.
   - (45) says that some coordinate of x is outside its interval. *)
From Squasher Require Import regression.steps.Weights.

Record hypotheses s (n : nat) (w : nat -> nat -> nat -> R) (delta : R) (a b : nat -> R) : Prop := {
  sizes : admissible s;
  delta_positive : 0 < delta;
  wide_box : forall l, (1 <= l <= d s)%nat -> 2 * delta <= b l - a l;
  h31 : w (L s - 1)%nat 1%nat 1%nat <= - 4 * (INR n + 1);
  h32 : forall j, (2 <= j <= 2 * d s)%nat ->
    Rabs (w (L s - 1)%nat 1%nat j - w (L s - 1)%nat 1%nat 1%nat) <= / (2 * INR (k0 s));
  h33 : forall j, (2 * d s + 1 <= j <= k0 s)%nat ->
    Rabs (w (L s - 1)%nat 1%nat j) <= / (2 * INR (k0 s));
  h34 : Rabs (w (L s - 1)%nat 1%nat O + / 2 * w (L s - 1)%nat 1%nat 1%nat) <= / 2;
  h35 : forall k r, (1 <= k <= 2 * d s)%nat -> (2 <= r <= L s - 1)%nat ->
    8 * ell s <= w (r - 1)%nat k k;
  h36 : forall k r, (1 <= k <= 2 * d s)%nat -> (2 <= r <= L s - 1)%nat ->
    Rabs (w (r - 1)%nat k O + / 2 * w (r - 1)%nat k k) <= ell s / INR (k0 s);
  h37 : forall k r, (1 <= k <= 2 * d s)%nat -> (2 <= r <= L s - 1)%nat ->
    forall j, (1 <= j <= k0 s)%nat -> j <> k -> Rabs (w (r - 1)%nat k j) <= ell s / INR (k0 s);
  h38 : forall k, (1 <= k <= d s)%nat -> w O k k <= - (2 / delta * ell s);
  h39 : forall k, (1 <= k <= d s)%nat -> Rabs (w O k O + a k * w O k k) <= ell s / INR (d s);
  h40 : forall k, (1 <= k <= d s)%nat ->
    forall j, (1 <= j <= d s)%nat -> j <> k -> Rabs (w O k j) <= ell s / INR (d s);
  h41 : forall k, (1 <= k <= d s)%nat -> 2 / delta * ell s <= w O (d s + k)%nat k;
  h42 : forall k, (1 <= k <= d s)%nat ->
    Rabs (w O (d s + k)%nat O + b k * w O (d s + k)%nat k) <= ell s / INR (d s);
  h43 : forall k, (1 <= k <= d s)%nat ->
    forall j, (1 <= j <= d s)%nat -> j <> k -> Rabs (w O (d s + k)%nat j) <= ell s / INR (d s)
}.

Definition statement : Prop :=
  forall s n c k delta a b, hypotheses s n (fun r i j => c (Inner k r i j)) delta a b ->
    forall x, point_norm s x <= 1 ->
      (* (44) *)
      ((forall l, (1 <= l <= d s)%nat -> a l + delta <= coord x l <= b l - delta) ->
       1 - exp (- INR n) <= subnet s c x k)
      /\
      (* (45) *)
      ((exists l, (1 <= l <= d s)%nat /\ ~ a l - delta <= coord x l <= b l + delta) ->
       subnet s c x k <= exp (- INR n)).

(** * Proof *)

Lemma ell_ge_1 s : (1 <= d s)%nat -> 1 <= ell s.
Proof.
  intros Hd%INR_ge_1. rewrite <- (ln_exp 1). pose proof exp_le_3.
  apply ln_le; [apply exp_pos | lra].
Qed.

(* If all weights but the i-th are small, a pre-activation is within l of w_i (z_i - a). *)
Lemma dominant m i (w z : nat -> R) a l :
  (1 <= i <= m)%nat -> (forall j, (1 <= j <= m)%nat -> Rabs (z j) <= 1) ->
  Rabs (w O + a * w i) <= l / INR m ->
  (forall j, (1 <= j <= m)%nat -> j <> i -> Rabs (w j) <= l / INR m) ->
  - l <= Sum j to m, w j * z j + w O - w i * (z i - a) <= l.
Proof.
  intros Hi Hz Bias Others. apply Rabs_le_between. assert (0 < INR m) by (apply lt_0_INR; lia).
  replace (_ - _) with (Sum j to m, (w j * z j + unit_vec i j * (w O - w i * (z i - a)))).
  - replace l with (INR m * (l / INR m)) by (field; lra). apply sum_bound; intros j Hj.
    destruct (Nat.eq_dec j i) as [-> | Hji].
    + eapply Rle_trans; [|apply Bias]. rewrite unit_same. right; f_equal; ring.
    + rewrite unit_other, Rmult_0_l, Rplus_0_r, <- Rmult_1_r by easy. apply abs_mult; auto.
  - rewrite sum_plus, sum_scal_r, (sum_only _ _ i Hi (unit_other i)), unit_same. ring.
Qed.

Section Steps.
Variables (s : architecture) (n : nat) (c : index -> R) (k : nat) (delta : R) (a b : nat -> R).
Variable x : point.
Let w r i j := c (Inner k r i j).
Hypotheses (H : hypotheses s n w delta a b) (Hx : point_norm s x <= 1).
Let f := neuron s c x k.
Let last := w (L s - 1) 1.

(* The 1/(8d) of the paper's proof. *)
Let eps := / (1 + exp (ell s)).

Let Hsizes : (1 <= d s /\ 2 * d s <= k0 s /\ 2 <= L s)%nat.
Proof. apply H. Qed.

Let Hell : 1 <= ell s.
Proof. apply ell_ge_1. lia. Qed.

Let eps_value : eps * (8 * INR (d s)) = 1 /\ eps <= / 8.
Proof.
  assert (1 <= INR (d s)) by (apply INR_ge_1; lia).
  assert (eps * (8 * INR (d s)) = 1) by (unfold eps, ell; rewrite exp_ln by lra; field; lra). nra.
Qed.

(* Neurons i and d + i of the first layer switch on left of a_i and right of b_i. *)
Lemma first_layer i : (1 <= i <= d s)%nat ->
  (a i + delta <= coord x i -> f 1 i <= eps) /\
  (coord x i <= a i - delta -> 1 - eps <= f 1 i) /\
  (coord x i <= b i - delta -> f 1 (d s + i) <= eps) /\
  (b i + delta <= coord x i -> 1 - eps <= f 1 (d s + i)).
Proof.
  intros Hi. destruct H as [_ Hdelta _ _ _ _ _ _ _ _ H38 H39 H40 H41 H42 H43].
  pose proof (fun j => coord_bound s x 1 j Hx) as Hz.
  pose proof (dominant _ _ (w 0 i) _ _ _ Hi Hz (H39 i Hi) (H40 i Hi)) as Left.
  pose proof (dominant _ _ (w 0 (d s + i)) _ _ _ Hi Hz (H42 i Hi) (H43 i Hi)) as Right.
  specialize (H38 i Hi). specialize (H41 i Hi).
  assert (Steep : 2 / delta * ell s * delta = 2 * ell s) by (field; lra).
  set (t := 2 / delta * ell s) in *. clearbody t.
  assert (Ht : 0 < t) by (clear - Steep Hell Hdelta; nra).
  clear - H38 H41 Left Right Steep Ht Hdelta. unfold f, w in *; cbn [neuron fan_in].
  repeat split; intros;
    [apply sigma_low | apply sigma_high | apply sigma_low | apply sigma_high]; nra.
Qed.

(* The middle layers pass each switch on. *)
Lemma middle_layers i r : (1 <= i <= 2 * d s)%nat -> (S r < L s)%nat ->
  (f 1 i <= eps -> f (S r) i <= eps) /\ (1 - eps <= f 1 i -> 1 - eps <= f (S r) i).
Proof.
  intros Hi. induction r as [|r IH]; intros Hr; [tauto|]. destruct IH as [Off On]; [lia|].
  destruct H as [_ _ _ _ _ _ _ H35 H36 H37 _ _ _ _ _ _].
  assert (Hr' : (2 <= S (S r) <= L s - 1)%nat) by lia.
  specialize (H35 i _ Hi Hr'). specialize (H36 i _ Hi Hr'). specialize (H37 i _ Hi Hr').
  change (S (S r) - 1)%nat with (S r) in *.
  pose proof (dominant (k0 s) i (w (S r) i) (f (S r)) _ _ ltac:(lia) (fun _ _ => sigma_abs _)
                       H36 H37) as Near.
  change (f (S (S r)) i) with (sigma (Sum j to (k0 s), w (S r) i j * f (S r) j + w (S r) i 0)).
  destruct eps_value as [_ Small].
  split; [intros Hf%Off; apply sigma_low | intros Hf%On; apply sigma_high];
    clear - H35 Near Hf Small Hell; nra.
Qed.

Let h := f (S (L s - 2)).

Let h_range j : 0 < h j < 1.
Proof. apply sigma_range. Qed.

(* The last neuron compares the sum of the switches with 1/2. *)
Lemma last_neuron :
  exists z, subnet s c x k = sigma z /\ -1 <= z - last 1 * (Sum j to (2 * d s), h j - / 2) <= 1.
Proof.
  exists (Sum j to (k0 s), last j * h j + last 0). split.
  { unfold subnet, last, w. replace (L s - 1)%nat with (S (L s - 2)) by lia.
    replace (L s) with (S (S (L s - 2))) at 1 by lia. reflexivity. }
  assert (0 < INR (k0 s)) by (apply lt_0_INR; lia).
  pose (ideal j := if le_lt_dec j (2 * d s) then last 1 else 0).
  assert (Near : Rabs (Sum j to (k0 s), (last j * h j - ideal j * h j)) <= / 2).
  { replace (/ 2) with (INR (k0 s) * (/ (2 * INR (k0 s)) * 1)) by (field; lra).
    apply sum_bound; intros j Hj. rewrite <- Rmult_minus_distr_r.
    apply abs_mult; [|apply sigma_abs]. unfold ideal. destruct le_lt_dec.
    - destruct (Nat.eq_dec j 1) as [-> | ?]; [|apply H; lia].
      rewrite Rminus_eq_0, Rabs_R0. left. apply Rinv_0_lt_compat. lra.
    - rewrite Rminus_0_r. apply H. lia. }
  assert (Ideal : Sum j to (k0 s), ideal j * h j = last 1 * (Sum j to (2 * d s), h j)).
  { replace (k0 s) with (2 * d s + (k0 s - 2 * d s))%nat by lia.
    rewrite seq_app, sum_app, (sum_zero (seq (1 + 2 * d s) _)), Rplus_0_r, <- sum_scal;
      [apply sum_ext|]; intros j Hj%in_seq; unfold ideal; destruct le_lt_dec; try lia; ring. }
  rewrite sum_minus, Ideal in Near. apply Rabs_le_between in Near.
  assert (Bias : - / 2 <= last 0 + / 2 * last 1 <= / 2) by apply Rabs_le_between, H. lra.
Qed.

Let tail : / (1 + exp (INR n)) <= exp (- INR n).
Proof. rewrite exp_Ropp. apply Rinv_le_contravar; [apply exp_pos | lra]. Qed.

Let steep : last 1 <= - 4 * (INR n + 1) /\ 0 <= INR n.
Proof. split; [apply H | apply pos_INR]. Qed.

Lemma eq44 :
  (forall l, (1 <= l <= d s)%nat -> a l + delta <= coord x l <= b l - delta) ->
  1 - exp (- INR n) <= subnet s c x k.
Proof.
  intros Inside. destruct last_neuron as (z & -> & Hz).
  eapply Rle_trans; [|apply (sigma_high z (INR n))]; [lra|].
  assert (Off : Rabs (Sum j to (2 * d s), h j) <= INR (2 * d s) * eps).
  { apply sum_bound; intros j Hj. rewrite Rabs_pos_eq by (left; apply h_range).
    apply middle_layers; try lia. destruct (le_lt_dec j (d s)).
    - apply (first_layer j); [|apply Inside]; lia.
    - replace j with (d s + (j - d s))%nat by lia.
      apply (first_layer (j - d s)); [|apply Inside]; lia. }
  rewrite mult_INR in Off. simpl (INR 2) in Off. apply Rabs_le_between in Off.
  assert (Small : Sum j to (2 * d s), h j <= / 4) by lra. clear - Small Hz steep. nra.
Qed.

Lemma eq45 l :
  (1 <= l <= d s)%nat -> ~ a l - delta <= coord x l <= b l + delta ->
  subnet s c x k <= exp (- INR n).
Proof.
  intros Hl Outside. destruct last_neuron as (z & -> & Hz).
  eapply Rle_trans; [apply (sigma_low z (INR n)) | easy].
  assert (exists j, (1 <= j <= 2 * d s)%nat /\ 1 - eps <= f 1 j) as (j & Hj & On).
  { destruct (Rle_dec (a l - delta) (coord x l)); [exists (d s + l)%nat | exists l];
      (split; [lia | apply (first_layer l Hl); lra]). }
  apply (middle_layers j (L s - 2)) in On; try lia. fold h in On.
  assert (h j <= Sum j to (2 * d s), h j).
  { apply (sum_term _ h); [left; apply h_range | apply in_seq; lia]. }
  assert (Large : 3 / 4 <= Sum j to (2 * d s), h j) by lra. clear - Large Hz steep. nra.
Qed.
End Steps.

Theorem lemma7 : statement.
Proof.
  intros s n c k delta a b H x Hx. split; [now apply eq44|].
  intros (l & Hl & Outside). now apply (eq45 s n c k delta a b x H Hx l).
Qed.

(* The indicator of [-1/2, 1/2] in three layers, for every n. *)
Example lemma7_instance n :
  let s := {| d := 1; k0 := 2; L := 3 |} in
  let w r i j :=
    match r, i, j with
    | O, _, O => - 4 * ell s
    | O, 1%nat, _ => - 8 * ell s
    | O, _, _ => 8 * ell s
    | 1%nat, _, O => - 4 * ell s
    | 1%nat, _, _ => if (i =? j)%nat then 8 * ell s else 0
    | _, _, O => 2 * (INR n + 1)
    | _, _, _ => - 4 * (INR n + 1)
    end in
  hypotheses s n w (/ 4) (fun _ => - / 2) (fun _ => / 2).
Proof.
  intros s w. assert (1 <= ell s) by now apply ell_ge_1.
  split; [repeat split; simpl; lia | ..]; cbn [s d k0 L]; intros; try lia;
    try (assert (r = 2%nat) as -> by lia);
    try (assert (k = 1 \/ k = 2)%nat as [-> | ->] by lia; try lia);
    try (assert (j = 1 \/ j = 2)%nat as [-> | ->] by lia; try lia);
    simpl; try apply Rabs_le; lra.
Qed.
