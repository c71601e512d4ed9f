(* The radius rules of LongBall: the doubles in LongRules of long_rules-inl.hpp, operation for
   operation, in every rounding mode.

   A number is (mid +- rad / unit) 2^exponent. With N limbs, unit is 2^(26 N), and the last limb of
   a midpoint is worth 1 / unit^2. The theorems are about the scaled parts.
   Assumed: how far the midpoints, which are computed in integers, are from the exact results.
   proofs/rounding/long_ball.md derives those errors. They enter as hypotheses, and may have any
   size from one unit on. *)
From Squasher Require Import rounding.Drift rounding.Constants.

Section Rules.
Variables (mode : R -> Z) (fuses : bool) (unit : R).
Context `{rounding_mode mode}.
Hypothesis unit_range : 0x1p78 <= unit <= 0x1p520.
Notation rnd := (rounded mode).
Notation mul_add := (mul_add mode fuses).

(* As radii are held: times unit. *)
Definition last_limb := / unit.
Definition guard_limb := last_limb * 0x1p-52.
Definition within (x m r : R) := Rabs (x - m) * unit <= r.

(* Normalising m +- r gives a ball around x, for every shift, if only the guard limb is dropped. *)
Definition normalizes_to (m r x : R) : Prop :=
  forall shift kept, let scale := two_to shift in
    within (m * scale) kept last_limb ->
    within (x * scale) kept
           (rnd (mul_add r scale (truncation_error * last_limb) * (1 + radius_inflation))).

(* [size] is the bound on |mid| that the first limb gives. *)
Record number := { ball_of :> ball; size : R }.
Definition contains (a : number) x :=
  within x (mid a) (rad a) /\ Rabs (mid a) <= size a /\ 0x1p-52 <= size a <= 1 /\ rad a <= 2 * unit.

Definition scale_down x shift := Rmax (x * two_to (- shift)) 0x1p-900.
Definition plain_radius r := Rmax r 1 * / unit.

Definition product_radius (a b : number) :=
  mul_add (rad a) (rnd (size b + plain_radius (rad b))) (rnd (size a * rad b)).

(* [summed k m r t]: the rules make m +- r from k terms with true sum t. A term is divided by
   2^shift, which gives p in limbs; its radius is divided by 2^clipped. *)
Inductive summed (term_error : R) : R -> R -> R -> R -> Prop :=
| no_terms : summed term_error 0 0 ((long_max_terms + 1) * term_error * guard_limb) 0
| add_term k m r t a x shift clipped p :
  summed term_error k m r t -> contains a x -> (0 <= clipped <= shift)%Z ->
  within (mid a * two_to (- shift)) p (term_error * guard_limb) ->
  summed term_error (k + 1) (m + p) (rnd (r + scale_down (rad a) clipped))
         (t + x * two_to (- shift))
| add_product k m r t a b x y shift clipped p :
  summed term_error k m r t -> contains a x -> contains b y -> (0 <= clipped <= shift)%Z ->
  within (mid a * mid b * two_to (- shift)) p (term_error * guard_limb) ->
  summed term_error (k + 1) (m + p) (rnd (r + scale_down (product_radius a b) clipped))
         (t + x * y * two_to (- shift)).

Definition sum_statement : Prop :=
  forall term_error k m r t, 1 <= term_error -> summed term_error k m r t ->
    k <= long_max_terms + 1 -> normalizes_to m r t.

Definition product_statement : Prop :=
  forall term_error a b x y p, 1 <= term_error -> contains a x -> contains b y ->
    within (mid a * mid b * / 4) p (term_error * guard_limb) ->
    normalizes_to p (mul_add (product_radius a b) (/ 4) (term_error * guard_limb)) (x * y * / 4).

(* t is the computed 1 / (2 mid), and [bound] what its first limb gives. *)
Definition reciprocal_statement : Prop :=
  forall reciprocal_error a x t bound, 1 <= reciprocal_error -> contains a x ->
    / 2 <= Rabs (mid a) -> rad a <= max_divisor_radius * unit ->
    within (/ mid a * / 2) t (reciprocal_error * last_limb) -> Rabs (/ mid a) * / 2 <= bound <= 2 ->
    let r := rnd (rnd (rnd (rad a * bound) * bound) * (2 + 2 * divisor_growth)) in
    x <> 0 /\ normalizes_to t (rnd (r + reciprocal_error * last_limb)) (/ x * / 2).

(* The sigmoid's argument a 2^exponent, with the shift of its radius clipped. *)
Definition argument_statement : Prop :=
  forall a x exponent clipped, contains a x -> (clipped <= 52 - exponent)%Z ->
    within (x * two_to exponent) (mid a * two_to exponent) (scale_down (rad a * 0x1p52) clipped).

(* exp(-|z|) is m 2^-k and t is 1 / (1 + exp(-|z|)). The bounds are from their first limbs. *)
Record sigmoid_hypotheses (z r : R) (k : Z) (m_bound t_bound error : R) : Prop := {
  not_marked : 0x1p-900 <= r <= max_sigmoid_radius * unit;
  bounds_range : 0x1p-52 <= m_bound <= 2 /\ 0x1p-52 <= t_bound <= 2;
  slope_bounded : sigma' z * two_to k <= m_bound * t_bound * t_bound;
  error_range : last_limb <= error
}.

(* Each result p stands for the value or the slope at z, times 2^(k - shift). *)
Definition sigmoid_statement : Prop :=
  forall z r k m_bound t_bound error x, sigmoid_hypotheses z r k m_bound t_bound error ->
    within x z r ->
    let growth := rnd (r * rnd (1 + plain_radius r)) in
    let drift := rnd (rnd (rnd (m_bound * t_bound) * t_bound) * growth) in
    (forall p, within (sigma' z * two_to k) p error ->
       normalizes_to p (rnd (drift + error)) (sigma' x * two_to k)) /\
    (forall p shift clipped, (0 <= clipped <= shift)%Z ->
       within (sigma z * two_to k * two_to (- shift)) p error ->
       normalizes_to p (rnd (scale_down drift clipped + error))
                     (sigma x * two_to k * two_to (- shift))).

(** * Proof *)

Notation v := 0x1p-52.

Let limb_range : 0x1p-520 <= last_limb <= 1.
Proof.
  unfold last_limb. replace 0x1p-520 with (/ 0x1p520) by lra. rewrite <- Rinv_1.
  split; apply Rinv_le_contravar; lra.
Qed.

Lemma within_iff x m r : within x m r <-> Rabs (x - m) <= r * last_limb.
Proof. apply Rle_div_r. lra. Qed.

Lemma within_nonneg x m r : within x m r -> 0 <= r.
Proof. apply Rle_trans, Rmult_le_pos; [apply Rabs_pos | lra]. Qed.

Lemma within_via x y z a b : within x y a -> within y z b -> within x z (a + b).
Proof. rewrite !within_iff, Rmult_plus_distr_r. apply abs_via. Qed.

Lemma within_add x y x' y' a b : within x y a -> within x' y' b -> within (x + x') (y + y') (a + b).
Proof. rewrite !within_iff, Rmult_plus_distr_r. apply abs_add. Qed.

Lemma within_scale x y a c : 0 <= c -> within x y a -> within (x * c) (y * c) (a * c).
Proof. rewrite !within_iff. intros Hc Near%(abs_scale _ _ c); lra. Qed.

Lemma within_weaken x y a b : within x y a -> a <= b -> within x y b.
Proof. apply Rle_trans. Qed.

Lemma normalize_holds exact m r x :
  under v 100 0x1p20 exact r -> 0x1p-600 <= exact -> within x m exact -> normalizes_to m r x.
Proof.
  intros Short Floor Error shift kept scale Dropped.
  assert (Hscale : 0 < scale) by apply two_to_pos.
  apply under_absorb in Short; [|lra].
  apply (under_times v scale scale) in Short; [|lra]. rewrite Rmult_0_r in Short.
  pose proof Short as (_ & _ & ? & _).
  assert (Total :
    under v 110 10 (exact * scale + last_limb) (mul_add r scale (truncation_error * last_limb)))
    by (unfold_constants; by_counting).
  eapply within_weaken;
    [apply (within_via _ _ _ _ _ (within_scale _ _ _ scale ltac:(lra) Error) Dropped)|].
  destruct Total as (_ & _ & _ & ? & ?). unfold_constants.
  eapply Rle_trans; [|apply (loss (v := v))]; lra.
Qed.

Lemma plain_radius_under r : 0 <= r -> under v 0 0 (r * last_limb) (plain_radius r).
Proof.
  intros Hr. unfold plain_radius. fold last_limb. pose proof (Rmax_l r 1).
  assert (0 <= r * last_limb <= Rmax r 1 * last_limb) by nra. unfold under. lra.
Qed.

Lemma scale_down_under k j x y shift clipped :
  under v k j x y -> (0 <= clipped <= shift)%Z ->
    under v k j (x * two_to (- shift)) (scale_down y clipped).
Proof.
  intros Short Shifts. pose proof Short as (_ & _ & Hx & _). pose proof (two_to_pos (- shift)).
  pose proof (two_to_le (- shift) (- clipped) ltac:(lia)).
  pose proof (two_to_le (- clipped) 0 ltac:(lia)) as One. simpl in One.
  apply (under_times v 1 (two_to (- clipped))) in Short; [|lra].
  apply under_weaken with (k' := k) (j' := j) (x' := x * two_to (- shift)) in Short; [|nra ..].
  pose proof (Rmax_l (y * two_to (- clipped)) 0x1p-900). unfold under, scale_down in *. lra.
Qed.

Lemma product_radius_holds a b x y :
  contains a x -> contains b y ->
  exists r, under v 6 4 r (product_radius a b) /\ within (x * y) (mid a * mid b) r.
Proof.
  intros (Hx & Sa & Ra & _) (Hy & Sb & Rb & _). unfold product_radius.
  pose proof (within_nonneg _ _ _ Hx) as Ha. pose proof (within_nonneg _ _ _ Hy) as Hb.
  exists (rad a * (size b + rad b * last_limb) + size a * rad b).
  pose proof (plain_radius_under _ Hb) as Plain. pose proof Plain as (_ & _ & Hplain & _). split.
  - assert (Bound : under v 1 1 (size b + rad b * last_limb) (rnd (size b + plain_radius (rad b))))
      by by_counting.
    apply under_absorb in Bound; [|lra].
    apply (under_mult v _ _ _ _ _ _ (under_exact v _ Ha)) in Bound; [|lra].
    pose proof Bound as (_ & _ & ? & _). pose proof (Rmult_le_pos (size a) _ ltac:(lra) Hb).
    by_counting.
  - apply within_iff in Hx, Hy. apply within_iff.
    replace (_ - _) with ((x - mid a) * (mid b + (y - mid b)) + mid a * (y - mid b)) by ring.
    eapply Rle_trans; [apply abs_plus; apply abs_mult; eauto using abs_plus | lra].
Qed.

Section Sums.
Variable term_error : R.
Hypothesis Hterm : 1 <= term_error.
Let loss_per_term := term_error * guard_limb.

Let loss_range : 0x1p-572 <= loss_per_term.
Proof. unfold loss_per_term, guard_limb. clear - Hterm limb_range. nra. Qed.

(* The radius starts with the midpoint's errors of all terms, and gives up one with each. *)
Definition invariant k m r t :=
  0 <= k /\ exists exact,
    under v (k + 6) (5 * k) exact r /\ loss_per_term <= exact /\
    within t m (exact - (long_max_terms + 1 - k) * loss_per_term).

Lemma invariant_step k m r t x center exact computed shift clipped p :
  invariant k m r t -> within x center exact -> under v 6 4 exact computed ->
  (0 <= clipped <= shift)%Z -> within (center * two_to (- shift)) p loss_per_term ->
  invariant (k + 1) (m + p) (rnd (r + scale_down computed clipped)) (t + x * two_to (- shift)).
Proof.
  intros (Hk & R & Radius & Floor & Error) Hx Term Shifts Hp. split; [lra|].
  apply (scale_down_under _ _ _ _ shift clipped) in Term; [|easy].
  pose proof Term as (_ & _ & ? & _).
  exists (R + exact * two_to (- shift)). split; [|split; [lra|]].
  - eapply under_weaken;
      [apply under_round, (under_accumulate _ _ _ _ _ _ _ _ _ Radius Term);
        [typeclasses eauto | lra ..]
      | lra ..].
  - apply (within_scale _ _ _ (two_to (- shift))) in Hx; [|left; apply two_to_pos].
    eapply within_weaken; [apply (within_add _ _ _ _ _ _ Error (within_via _ _ _ _ _ Hx Hp)) | lra].
Qed.

Lemma summed_invariant k m r t : summed term_error k m r t -> invariant k m r t.
Proof.
  induction 1 as [| k m r t a x shift clipped p _ IH [Hx _] Shifts Hp
                  | k m r t a b x y shift clipped p _ IH Hx Hy Shifts Hp].
  - split; [lra|]. exists ((long_max_terms + 1) * loss_per_term). rewrite Rmult_assoc.
    fold loss_per_term.
    unfold under, within. rewrite Rminus_0_r, Rabs_R0. unfold_constants. lra.
  - pose proof (within_nonneg _ _ _ Hx).
    apply invariant_step with (mid a) (rad a); auto. by_counting.
  - destruct (product_radius_holds a b x y Hx Hy) as (exact & Radius & Spread).
    now apply invariant_step with (mid a * mid b) exact.
Qed.

Lemma sum_holds k m r t : summed term_error k m r t -> k <= long_max_terms + 1 ->
  normalizes_to m r t.
Proof.
  intros (Hk & exact & Radius & Floor & Error)%summed_invariant Few.
  apply (normalize_holds exact); [unfold_constants; by_counting | lra |].
  apply (within_weaken _ _ _ _ Error). clear - Few loss_range. nra.
Qed.

Lemma product_holds a b x y p :
  contains a x -> contains b y -> within (mid a * mid b * / 4) p loss_per_term ->
  normalizes_to p (mul_add (product_radius a b) (/ 4) loss_per_term) (x * y * / 4).
Proof.
  intros Hx Hy Hp. destruct (product_radius_holds a b x y Hx Hy) as (exact & Radius & Spread).
  pose proof Radius as (_ & _ & ? & _). clearbody loss_per_term.
  apply (normalize_holds (exact * / 4 + loss_per_term)); [by_counting | lra |].
  eapply within_via; [apply within_scale; [lra | apply Spread] | easy].
Qed.
End Sums.

Theorem long_sum : sum_statement.
Proof. intros term_error k m r t Hterm. now apply sum_holds. Qed.

Theorem long_product : product_statement.
Proof. intros term_error a b x y p Hterm. now apply product_holds. Qed.

Theorem long_reciprocal : reciprocal_statement.
Proof.
  intros error a x t bound Herror [Hx _] Large Narrow Ht Hbound r.
  pose proof (within_nonneg _ _ _ Hx) as Hr. apply within_iff in Hx.
  assert (Nonzero : mid a <> 0) by (intros Zero; rewrite Zero, Rabs_R0 in Large; lra).
  apply Rle_div_l in Narrow; [|lra]. change (rad a * last_limb <= max_divisor_radius) in Narrow.
  destruct (reciprocal_drift (mid a) x _ (2 * max_divisor_radius) Hx Nonzero) as [Hx0 Drift];
    [unfold_constants; lra ..|].
  split; [easy|]. pose proof (Rabs_pos (/ mid a)) as Hinv.
  assert (Squares :
    0 <= rad a * Rabs (/ mid a) * Rabs (/ mid a) <= rad a * (2 * bound) * (2 * bound)).
  { pose proof (Rmult_le_pos _ _ Hr Hinv).
    split; [apply Rmult_le_pos | apply Rmult_le_compat; [| |apply Rmult_le_compat_l|]]; lra. }
  assert (Floor : last_limb <= error * last_limb) by (clear - Herror limb_range; nra).
  apply (normalize_holds (rad a * bound * bound * (2 + 2 * divisor_growth) + error * last_limb));
    unfold r; unfold_constants; [by_counting | lra |].
  eapply within_via; [|apply Ht]. apply within_iff.
  eapply Rle_trans; [apply abs_scale; [lra | apply Drift]|].
  pose proof (Rmult_le_compat_r last_limb _ _ ltac:(lra) (proj1 Squares)).
  pose proof (Rmult_le_compat_r last_limb _ _ ltac:(lra) (proj2 Squares)). lra.
Qed.

Theorem long_argument : argument_statement.
Proof.
  intros a x exponent clipped [Hx _] Shifts. pose proof (within_nonneg _ _ _ Hx).
  eapply within_weaken; [apply within_scale; [left; apply two_to_pos | apply Hx]|].
  eapply Rle_trans; [|apply Rmax_l]. rewrite Rmult_assoc. apply Rmult_le_compat_l; [easy|].
  replace 0x1p52 with (two_to 52) by (simpl; lra). rewrite <- Raux.bpow_plus. apply two_to_le. lia.
Qed.

Theorem long_sigmoid : sigmoid_statement.
Proof.
  intros z r k mb tb error x [Hr [Hm Ht] Slope Herror] Hx growth drift.
  pose proof (plain_radius_under r ltac:(lra)) as Plain. pose proof Plain as (_ & _ & Hplain & _).
  assert (Narrow : r * last_limb <= / 2) by (apply Rle_div_l; unfold_constants; lra).
  assert (Hmt : 0x1p-156 <= mb * tb * tb).
  { assert (0x1p-104 <= mb * tb) as Pair by (clear - Hm Ht; nra). clear - Pair Ht. nra. }
  assert (Hg : r <= r * (1 + r * last_limb)) by (clear - Hr Hplain; nra).
  assert (Bound : under v 2 5 (mb * tb * tb) (rnd (rnd (mb * tb) * tb))) by by_counting.
  assert (Factor : under v 1 1 (1 + r * last_limb) (rnd (1 + plain_radius r))) by by_counting.
  apply under_absorb in Bound; [|lra]. apply under_absorb in Factor; [|lra].
  apply (under_mult v _ _ _ _ _ _ (under_exact v r ltac:(lra))), (under_round mode v), under_absorb
    in Factor; [|lra ..].
  apply (under_mult v _ _ _ _ _ _ Bound), (under_round mode v) in Factor; [|lra].
  fold growth drift in Factor. set (exact := mb * tb * tb * _) in *.
  pose proof Factor as (_ & _ & Hexact & _).
  assert (Moves : forall y y', Rabs (y - y') <= Rabs (sigma x - sigma z) ->
                    within (y * two_to k) (y' * two_to k) exact).
  { intros y y' Hy. apply within_iff. apply within_iff in Hx.
    eapply Rle_trans; [apply abs_scale; [left; apply two_to_pos|]|].
    - eapply Rle_trans; [apply Hy | apply (sigma_drift _ _ _ Hx); lra].
    - apply (Rmult_le_compat_r (r * (1 + r * last_limb) * last_limb)) in Slope;
        [unfold exact; lra | apply Rmult_le_pos; lra]. }
  clearbody drift exact. split.
  - intros p Hp. apply (normalize_holds (exact + error)); [by_counting | lra |].
    eapply within_via; [apply Moves, slope_difference | easy].
  - intros p shift clipped Shifts Hp.
    apply (scale_down_under _ _ _ _ shift clipped) in Factor; [|easy].
    pose proof Factor as (_ & _ & ? & _).
    apply (normalize_holds (exact * two_to (- shift) + error)); [by_counting | lra |].
    eapply within_via;
      [apply within_scale; [left; apply two_to_pos | apply Moves, Rle_refl] | easy].
Qed.
End Rules.

(* With three limbs: a number that meets the hypotheses of every rule. *)
Example long_instance :
  let a := {| ball_of := {| mid := / 2; rad := 1 |}; size := 0.6 |} in
  contains 0x1p78 a (/ 2 + 0x1p-79) /\ / 2 <= Rabs (mid a) /\ rad a
    <= max_divisor_radius * 0x1p78 /\
  sigmoid_hypotheses 0x1p78 0 1 0 1 0.6 (32 * last_limb 0x1p78).
Proof.
  repeat split; unfold within, sigma', last_limb; cbn [ball_of mid rad size]; unfold_constants;
    rewrite ?sigma_0, ?Rabs_pos_eq; simpl; lra.
Qed.
