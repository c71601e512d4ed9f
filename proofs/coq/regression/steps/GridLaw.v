(* The steps of Theorem 2. X is uniform on the grid, and Y is an independent fair sign. *)
From Squasher Require Export regression.steps.SideConditions.

Definition grid_law s n : law :=
  flat_map (fun k => [(/ (2 * INR n), (grid s n k, 1)); (/ (2 * INR n), (grid s n k, -1))])
    (seq 1 n).

Lemma sum_sample (D : sample) f : Sum i to (length D), f (nth (i - 1) D ([], 0)) = sum D f.
Proof.
  induction D as [|z D IH]; [easy|]. cbn [length seq sum]. f_equal.
  rewrite <- IH, <- (seq_shift _ 1), sum_map. apply sum_ext; intros i Hi%in_seq.
  now replace (S i - 1)%nat with (S (i - 1)) by lia.
Qed.

Section GridLaw.
Variables (s : architecture) (n : nat).
Hypotheses (Hd : (1 <= d s)%nat) (Hn : (2 <= n)%nat).
Notation E := (expect_sample (grid_law s n)).
Notation x_ := (grid s n).

Let Hn1 : (1 <= n)%nat.
Proof. lia. Qed.
Let HN : 2 <= INR n.
Proof. now apply (le_INR 2). Qed.
Let mass_positive : 0 < / INR n.
Proof. apply Rinv_0_lt_compat; lra. Qed.

Lemma expect_grid f :
  expect (grid_law s n) f = / INR n * (Sum k to n, (f (x_ k) 1 + f (x_ k) (-1)) / 2).
Proof.
  unfold expect, grid_law. rewrite sum_flat_map, <- sum_scal. apply sum_ext; intros. simpl.
  field; lra.
Qed.

Definition atom (x : point) (y : R) :=
  (exists k, (1 <= k <= n)%nat /\ x = x_ k) /\ (y = 1 \/ y = -1).

Lemma grid_law_atoms p x y : In (p, (x, y)) (grid_law s n) -> p = / (2 * INR n) /\ atom x y.
Proof.
  intros (k & Hk%in_seq & [[= <- <- <-] | [[= <- <- <-] | []]])%in_flat_map;
    repeat split; auto; exists k; split; auto; lia.
Qed.

Lemma grid_is_law : is_law (grid_law s n).
Proof.
  split.
  - intros p [x y] [-> _]%grid_law_atoms. apply Rinv_0_lt_compat; lra.
  - rewrite expect_grid, sum_const, seq_length. field; lra.
Qed.

Lemma grid_law_support : surely (grid_law s n) (fun x y => in_unit_cube s x /\ (y = -1 \/ y = 1)).
Proof.
  intros p x y (_ & (k & Hk & ->) & Hy)%grid_law_atoms. split; [now apply grid_in_cube | tauto].
Qed.

Lemma grid_law_regression : is_regression_function (grid_law s n) (fun _ => 0).
Proof. intros x. rewrite expect_grid, sum_zero; intros; lra. Qed.

Definition possible_sample m (D : sample) := length D = m /\ forall x y, In (x, y) D -> atom x y.

Lemma possible_pair D i :
  possible_sample n D -> (1 <= i <= n)%nat -> atom (inputs D i) (labels D i).
Proof.
  intros [Length Atoms] Hi. apply Atoms. unfold inputs, labels.
  rewrite <- surjective_pairing. apply nth_In. unfold sample, point in *. lia.
Qed.

Lemma possible_on_grid D : possible_sample n D -> on_grid s n (inputs D).
Proof. intros HD i Hi. now apply possible_pair. Qed.

Lemma E_succ m f :
  E (S m) f = / INR n * (Sum k to n, (E m (fun D => f ((x_ k, 1) :: D))
                                      + E m (fun D => f ((x_ k, -1) :: D))) / 2).
Proof. apply expect_grid. Qed.

Lemma E_le m : forall f g, (forall D, possible_sample m D -> f D <= g D) -> E m f <= E m g.
Proof.
  induction m as [|m IH]; intros f g H; [now apply H|]. rewrite !E_succ.
  apply Rmult_le_compat_l; [lra|]. apply sum_le; intros k Hk%in_seq.
  apply Rmult_le_compat_r; [lra|].
  apply Rplus_le_compat; apply IH; intros D [Length Atoms]; apply H;
    (split; [simpl; congruence|]); intros x y [[= <- <-] | ?]; auto;
    (split; [exists k; split; [lia | easy] | auto]).
Qed.

Lemma E_const m a : E m (fun _ => a) = a.
Proof. induction m as [|m IH]; [easy|]. rewrite E_succ, IH, sum_const, seq_length. field; lra. Qed.

Lemma E_linear m a : forall f g, E m (fun D => a * f D + g D) = a * E m f + E m g.
Proof.
  induction m as [|m IH]; intros; [easy|]. rewrite !E_succ, <- !sum_scal, <- sum_plus.
  apply sum_ext; intros. rewrite !IH. lra.
Qed.

Lemma E_sum m (l : list nat) f : E m (fun D => sum l (fun k => f k D)) = sum l (fun k => E m (f k)).
Proof.
  induction l as [|k l IH]; simpl; [apply E_const|].
  rewrite <- IH, <- (Rmult_1_l (E m (f k))), <- E_linear. f_equal. extensionality D. ring.
Qed.

(* A function g of how often x_k was drawn, and of the sum of its labels. *)
Definition at_point k (g : R -> R -> R) (D : sample) :=
  g (sum D (fun z => same (fst z) (x_ k))) (sum D (fun z => snd z * same (fst z) (x_ k))).

Lemma one_more_draw k m g : (1 <= k <= n)%nat ->
  E (S m) (at_point k g)
  = (1 - / INR n) * E m (at_point k g)
    + / INR n * (E m (at_point k (fun a b => g (1 + a) (1 + b)))
                 + E m (at_point k (fun a b => g (1 + a) (-1 + b)))) / 2.
Proof.
  intros Hk. rewrite E_succ. set (P := E m (at_point k g)). set (Q := E m (at_point k _) + _).
  rewrite (sum_ext _ _ (fun j => P + (Q / 2 - P) * unit_vec k j)).
  - rewrite sum_plus, sum_const, seq_length, sum_scal, (sum_only _ _ k Hk (unit_other k)),
      unit_same.
    field; lra.
  - intros j _. unfold at_point at 1 2. cbn [sum fst snd]. rewrite same_grid by easy.
    unfold unit_vec. destruct eq_dec.
    + rewrite !Rmult_1_r. change (Q / 2 = P + (Q / 2 - P)). ring.
    + rewrite !Rmult_0_r. replace (E m (fun D => g _ _)) with P; [field|].
      unfold P, at_point. f_equal. extensionality D. now rewrite !Rplus_0_l.
Qed.

Let q := 1 - / INR n.
Let odds := / (INR n - 1).
Let q_positive : 0 < q.
Proof. unfold q. assert (/ INR n * INR n = 1) by (field; lra). nra. Qed.
Let odds_positive : 0 < odds.
Proof. apply Rinv_0_lt_compat; lra. Qed.

(* The binomial terms for 0, 1 and 2 draws of x_k (erratum E4). *)
Lemma first_terms k m : (1 <= k <= n)%nat -> forall g, (forall a b, 0 <= g a b) ->
  q ^ m * (g 0 0 + INR m * odds * ((g 1 1 + g 1 (-1)) / 2)
           + INR m * (INR m - 1) / 2 * odds ^ 2 * ((g 2 2 + 2 * g 2 0 + g 2 (-2)) / 4))
  <= E m (at_point k g).
Proof.
  intros Hk. induction m as [|m IH]; intros g Hg; [unfold at_point; simpl; lra|].
  rewrite one_more_draw by easy. fold q. assert (0 < q ^ m) by now apply pow_lt.
  assert (Pairs : 0 <= INR m * (INR m - 1) / 2).
  { destruct m; [simpl; lra | rewrite S_INR; pose proof (pos_INR m); nra]. }
  assert (Two_terms : forall h, (forall a b, 0 <= h a b) ->
            q ^ m * (h 0 0 + INR m * odds * ((h 1 1 + h 1 (-1)) / 2)) <= E m (at_point k h)).
  { intros h Hh. eapply Rle_trans; [|now apply IH]. apply Rmult_le_compat_l; [lra|].
    rewrite <- Rplus_0_r at 1. apply Rplus_le_compat_l.
    apply Rmult_le_pos; [apply Rmult_le_pos; [easy | apply pow2_ge_0]|].
    generalize (Hh 2 2) (Hh 2 0) (Hh 2 (-2)); lra. }
  pose proof (Two_terms (fun a b => g (1 + a) (1 + b)) (fun _ _ => Hg _ _)) as Plus.
  pose proof (Two_terms (fun a b => g (1 + a) (-1 + b)) (fun _ _ => Hg _ _)) as Minus.
  cbv beta in Plus, Minus. repeat rewrite <- plus_IZR in Plus. repeat rewrite <- plus_IZR in Minus.
  simpl Z.add in Plus, Minus. specialize (IH g Hg).
  replace (/ INR n) with (q * odds) by (unfold q, odds; field; lra).
  apply (Rmult_le_compat_l q) in IH; [|lra].
  apply (Rmult_le_compat_l (q * odds)) in Plus, Minus; try (left; now apply Rmult_lt_0_compat).
  rewrite S_INR. cbn [pow] in *. clearbody q odds. lra.
Qed.

(* The mean label at x_k has an expected square of at least 5/(4e). *)
Lemma mean_label_square k :
  (1 <= k <= n)%nat -> 5 / 4 * exp (-1) <= E n (at_point k (fun a b => (b / a) ^ 2)).
Proof.
  intros Hk. eapply Rle_trans; [|apply first_terms; auto using pow2_ge_0].
  cbv beta. replace (0 / 0) with 0 by (unfold Rdiv; ring).
  apply Rle_trans with (5 / 4 * q ^ (n - 1)).
  - apply Rmult_le_compat_l; [lra|].
    replace (-1) with (INR (n - 1) * - odds)
      by (rewrite minus_INR by lia; unfold odds; simpl; field; lra).
    rewrite <- exp_pow. apply pow_incr. split; [left; apply exp_pos|].
    rewrite exp_Ropp. replace q with (/ (1 + odds)) by (unfold q, odds; field; lra).
    apply Rinv_le_contravar; [lra | apply exp_ineq1_le].
  - replace (q ^ n) with (q * q ^ (n - 1)) by (rewrite tech_pow_Rmult; f_equal; lia).
    generalize (q ^ (n - 1)). intros. right. unfold q, odds. field; lra.
Qed.

Lemma sum_by_points X (h : point -> R) :
  on_grid s n X -> Sum i to n, h (X i) = Sum k to n, count n X (x_ k) * h (x_ k).
Proof.
  intros HX. unfold count. symmetry.
  rewrite (sum_ext _ _ (fun k => Sum i to n, same (X i) (x_ k) * h (x_ k)))
    by (intros; now rewrite sum_scal_r).
  rewrite sum_swap. apply sum_ext; intros i Hi%in_seq. destruct (HX i) as (k & Hk & ->); [lia|].
  rewrite (sum_only _ _ k Hk), same_refl; [ring|].
  intros j Hj. rewrite same_grid, unit_other by auto. ring.
Qed.

Lemma one_point X Y (v : R) x :
  let mbar := mean_label n X Y x in / 2 * mbar ^ 2 - count n X x * (v - mbar) ^ 2 <= v ^ 2.
Proof.
  intros mbar.
  destruct (Exists_dec (fun i => X i = x) (seq 1 n) (fun _ => list_eq_dec Req_EM_T _ _))
    as [(i & Hi%(count_pos n X) & <-)%Exists_exists | Never].
  - generalize (pow2_ge_0 (2 * v - mbar)) (pow2_ge_0 (v - mbar)). clear - Hi. nra.
  - assert (Zero : count n X x = 0).
    { apply sum_zero. intros i Hi. destruct (same_cases (X i) x) as [[? _] | ?]; [|easy].
      elim Never. apply Exists_exists. eauto. }
    unfold mbar, mean_label, Rdiv. fold (count n X x). rewrite Zero, Rinv_0. nra.
Qed.

(* The deviations from the mean labels cost kappa in all, where the paper has n kappa. *)
Lemma one_sample D f kappa :
  possible_sample n D ->
    risk n (inputs D) (labels D) f <= min_risk n (inputs D) (labels D) + kappa ->
  / (2 * INR n) * (Sum k to n, at_point k (fun a b => (b / a) ^ 2) D) + - kappa
  <= expect (grid_law s n) (fun x _ => (f x - 0) ^ 2).
Proof.
  intros HD Fit. apply deviations_bound in Fit; [|easy].
  set (mbar := mean_label n (inputs D) (labels D)) in *.
  rewrite (sum_by_points _ (fun x => (f x - mbar x) ^ 2)) in Fit by now apply possible_on_grid.
  rewrite (sum_ext _ _ (fun k => mbar (x_ k) ^ 2))
    by (intros; unfold at_point; now rewrite <- !sum_sample, (proj1 HD)).
  rewrite expect_grid, (sum_ext _ (fun k => _ / 2) (fun k => f (x_ k) ^ 2)) by (intros; field).
  pose proof (sum_le (seq 1 n) _ _ (fun k _ => one_point (inputs D) (labels D) (f (x_ k)) (x_ k)))
    as Points.
  fold mbar in Points. rewrite sum_minus, sum_scal in Points.
  apply Rmult_le_reg_l with (INR n); [lra|]. field_simplify; lra.
Qed.

(* The estimate fits every sample that this law can give (erratum E10). *)
Definition fits_grid kappa (m_n : sample -> point -> R) :=
  forall D, possible_sample n D ->
    risk n (inputs D) (labels D) (m_n D) <= min_risk n (inputs D) (labels D) + kappa.

Theorem fitting_costs kappa m_n :
  fits_grid kappa m_n -> 5 / 8 * exp (-1) - kappa <= L2_error (grid_law s n) n m_n (fun _ => 0).
Proof.
  intros Fit. eapply Rle_trans; [|apply E_le; intros D HD; now apply (one_sample D _ kappa), Fit].
  rewrite E_linear, E_const, E_sum. apply Rplus_le_compat_r.
  apply Rle_trans with (/ (2 * INR n) * (Sum k to n, 5 / 4 * exp (-1))).
  - rewrite sum_const, seq_length. right. field; lra.
  - apply Rmult_le_compat_l; [left; apply Rinv_0_lt_compat; lra|].
    apply sum_le; intros k Hk%in_seq. apply mean_label_square. lia.
Qed.

Lemma L2_error_nonneg m_n : 0 <= L2_error (grid_law s n) n m_n (fun _ => 0).
Proof.
  rewrite <- (E_const n 0) at 1. apply E_le. intros D _. rewrite expect_grid.
  apply Rmult_le_pos; [lra|]. apply sum_nonneg. intros k _.
  pose proof (pow2_ge_0 (m_n D (x_ k) - 0)). lra.
Qed.
End GridLaw.

Lemma constant_above_one_fifth : 5 / 24 <= 5 / 8 * exp (-1).
Proof.
  change (-1) with (- (1)). rewrite exp_Ropp.
  pose proof (Rinv_le_contravar _ _ (exp_pos 1) exp_le_3). lra.
Qed.
