(* The entropy bound of Kolmogorov and Tikhomirov, for functions that are weights_within s^k of a
   polynomial on every cube of side s. The class looks the same at every scale: on half the side,
   subtract a polynomial from a fixed finite net, and 2^k times the rest is in the class again. *)
From Squasher Require Export cnn.covering.Polynomials.

Section Refinement.
Variables d q k : nat.
Hypothesis Hd : (1 <= d)%nat.

Notation subcube := (subcube d).

Definition flat (f : (nat -> R) -> R) :=
  bounded_on (in_cube d) f 2 /\
  forall a s, subcube a s -> near d q (s ^ k) (fun u => f (zoom a s u)).

Lemma zoom_in_cube a s u : subcube a s -> in_cube d u -> in_cube d (zoom a s u).
Proof. intros [Hs Ha] Hu i Hi. specialize (Ha i Hi). specialize (Hu i Hi). unfold zoom. nra. Qed.

Lemma zoom_zoom a s b t u : zoom a s (zoom b t u) = zoom (zoom a s b) (s * t) u.
Proof. extensionality i. unfold zoom. ring. Qed.

Lemma half_power : 2 ^ k * (/ 2) ^ k = 1.
Proof. rewrite <- Rpow_mult_distr, Rinv_r by lra. apply pow1. Qed.

Lemma rest_is_flat f a g : flat f -> subcube a (/ 2) -> polynomial d q g ->
  close_on (in_cube d) ((/ 2) ^ k + (/ 2) ^ k) (fun u => f (zoom a (/ 2) u)) g ->
  flat (fun u => 2 ^ k * (f (zoom a (/ 2) u) + -1 * g u)).
Proof.
  intros [_ Local] Ha Hg Close. pose proof half_power.
  assert (Factor : Rabs (2 ^ k) <= 2 ^ k) by (right; apply Rabs_pos_eq; nonneg). split.
  - intros u Hu%Close%abs_between. assert (0 <= 2 ^ k) by nonneg. apply Rabs_le. nra.
  - intros b t Hb. apply near_weaken with (2 ^ k * ((/ 2 * t) ^ k + 0)).
    2:{ rewrite Rplus_0_r, Rpow_mult_distr, <- Rmult_assoc, half_power. lra. }
    apply near_scal, near_plus; [easy | |].
    + replace (fun u => f _) with (fun u => f (zoom (zoom a (/ 2) b) (/ 2 * t) u))
        by (extensionality u; now rewrite zoom_zoom).
      apply Local. destruct Ha as [_ Ha], Hb as [Ht Hb]. split; [lra|].
      intros i Hi. specialize (Ha i Hi). specialize (Hb i Hi). unfold zoom. lra.
    + apply near_exact, span_scal, polynomial_zoom; [|easy]. intros. now apply zoom_in_cube.
Qed.

Lemma half_cube_entropy : exists y0, 0 <= y0 /\ forall eps y a,
  entropy_le (in_cube d) flat eps y -> subcube a (/ 2) ->
  entropy_le (slab d 0 a (/ 2)) flat ((/ 2) ^ k * eps) (y0 + y).
Proof.
  assert (Small : 0 < (/ 2) ^ k) by (apply pow_lt; lra).
  destruct (polynomial_net d q (2 + (/ 2) ^ k) _ Small) as (net & Inside & Cover).
  exists (INR (length net)). split; [nonneg|]. intros eps y a Whole Ha.
  set (back (x : nat -> R) i := 2 * (x i - a i)).
  apply (entropy_cases net (fun g r x => g (back x) + (/ 2) ^ k * r (back x)) _ _ _ _ _ _ _ _
           (count_le_exp _) Whole).
  intros f Hf. destruct (proj2 Hf a (/ 2) Ha) as (p & Hp & Near), (Cover p) as (g & Hg & Close).
  { split; [easy|]. intros u Hu.
    pose proof (abs_between _ _ (proj1 Hf _ (zoom_in_cube _ _ _ Ha Hu))).
    pose proof (abs_between _ _ (Near u Hu)). apply Rabs_le. lra. }
  exists g. eexists. split; [easy|]. split.
  - apply (rest_is_flat f a g); auto. intros u Hu. apply (abs_through (p u)); auto.
  - intros r Rest x [_ Hx].
    assert (Hu : in_cube d (back x)) by (intros i Hi; specialize (Hx i Hi); unfold back; lra).
    specialize (Rest _ Hu). cbv beta in Rest.
    replace (zoom a (/ 2) (back x)) with x in Rest by (extensionality i; unfold zoom, back; lra).
    eapply Rle_trans; [|apply (abs_mult ((/ 2) ^ k)), Rest; right; apply Rabs_pos_eq; lra].
    right. f_equal. rewrite pow_inv. field. apply pow_nonzero. lra.
Qed.

Theorem flat_entropy : exists c, 0 <= c /\
  forall t, 0 < t -> entropy_le (in_cube d) flat (2 / t ^ k) (c * t ^ d).
Proof.
  destruct half_cube_entropy as (y0 & Hy0 & Half).
  assert (Two : 2 ^ 1 <= 2 ^ d) by (apply Rle_pow; [lra | easy]).
  assert (Dyadic : forall J,
    entropy_le (in_cube d) flat (2 / (2 ^ J) ^ k) (2 * y0 * ((2 ^ J) ^ d - 1))).
  { induction J as [|J IH].
    - rewrite pow_O, !pow1. apply entropy_single; [lra|]. intros f x [Hf _] Hx%Hf. lra.
    - eapply entropy_weaken;
        [apply (glue d 2 (/ 2)); [simpl; lra | intros a; apply (Half _ _ a IH)] | easy | easy | |];
        change (INR 2) with 2; cbn [pow]; rewrite Rpow_mult_distr; [|nra].
      unfold Rdiv. rewrite Rinv_mult, pow_inv. lra. }
  exists (2 * y0 * 2 ^ d). split; [nonneg|]. intros t Ht. assert (0 < t ^ k) by now apply pow_lt.
  assert (Scale : exists J, t <= 2 ^ J /\ (2 ^ J) ^ d - 1 <= 2 ^ d * t ^ d).
  { destruct (Rle_dec 1 t) as [(J & Lo & Hi)%dyadic_scale | Low].
    - exists (S J). split; [lra|]. cbn [pow]. rewrite Rpow_mult_distr.
      assert (2 ^ d * (2 ^ J) ^ d <= 2 ^ d * t ^ d) by monotone. lra.
    - exists 0%nat. rewrite pow_O, pow1. assert (0 <= 2 ^ d * t ^ d) by nonneg. lra. }
  destruct Scale as (J & Fine & Few).
  eapply entropy_weaken; [apply (Dyadic J) | easy | easy | | nra].
  apply Rmult_le_compat_l, Rinv_le_contravar; [lra | easy | monotone].
Qed.
End Refinement.
