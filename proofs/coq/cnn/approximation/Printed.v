(* What Lemmas 7 and 8 share: the construction with the paper's ranges, for large n. *)
From Squasher Require Export cnn.approximation.Bounds.

Lemma enough_subnets d l : (1 <= l)%nat ->
  (term_count d l * ((2 ^ l + 1) ^ d) ^ 3 <= (l * (2 ^ l + 1) ^ (2 * d) + 1) ^ 3)%nat.
Proof.
  rewrite (Nat.mul_comm 2 d), Nat.pow_mul_r. pose proof (term_count_bound d l) as [_ Count].
  intros Hl. set (X := ((2 ^ l + 1) ^ d)%nat) in *.
  assert (1 <= X)%nat by (apply Nat.neq_0_lt_0, Nat.pow_nonzero; lia). clearbody X.
  replace (X ^ 2)%nat with (X * X)%nat by (simpl; lia). set (Y := (l * (X * X) + 1)%nat).
  assert (X <= X * X <= Y)%nat by (unfold Y; nia).
  apply Nat.le_trans with (term_count d l * (X * (X * X)))%nat; [simpl; lia|].
  apply Nat.le_trans with (Y * (Y * Y))%nat; [|simpl; lia].
  apply Nat.mul_le_mono; [unfold Y; nia | apply Nat.mul_le_mono; lia].
Qed.

(* Shifts that are between a fixed multiple of delta and 2 delta apart. *)
Lemma shift_count l delta c17 : 0 < delta -> 0 < c17 -> c17 * delta <= mesh l ->
  exists q, (1 <= q)%nat /\ / shifts l q <= 2 * delta /\ 2 * shifts l q <= (1 + 2 / c17) / delta.
Proof.
  intros Hdelta Hc Fine. destruct (mesh_facts l) as (Hm & One & _).
  assert (0 < 2 ^ l) by (apply pow_lt; lra).
  destruct (nfloor_ex (mesh l / (2 * delta))) as (q & Lo & Hi); [nonneg|].
  apply Rle_div_r in Lo; [|lra]. apply Rlt_div_l in Hi; [|lra]. pose proof (pos_INR q).
  exists (S q). unfold shifts. rewrite S_INR. split; [lia|]. split.
  - rewrite <- (Rmult_1_l (/ _)). apply Rle_div_l; nra.
  - apply (Rle_div_r _ _ delta); [easy|].
    assert (2 * (2 ^ l * delta) <= 2 / c17) by (apply (Rle_div_r _ _ c17); nra). nra.
Qed.

Theorem printed_construction d h L p C F0 c2 c17 c18 (s : nat) :
  (2 * d <= h)%nat -> (2 <= L)%nat -> 0 < c2 -> 0 < c17 ->
  for_large_n (fun n => forall f l delta K T (P : law T) (Z : T -> nat -> R),
    patch_function d p C F0 f -> (1 <= l)%nat -> 0 < delta ->
    c17 * delta <= / 2 ^ l <= c18 * delta -> ((l * (2 ^ l + 1) ^ (2 * d) + 1) ^ 3 <= K)%nat ->
    let log := ln (INR n) in
    let leak := (2 ^ l + 1) ^ (2 * d) / INR n ^ s in
    exists (a : nat -> R) (W : nat -> matrices) (e : (nat -> R) -> R),
      (forall k, Rabs (a k) <= c2 * log ^ 2) /\
      (forall k r i j,
         Rabs (W k r i j) <= if (r =? 1)%nat then 8 * INR d * log ^ 2 / delta else c2 * log ^ 2) /\
      Sum k to K, a k ^ 2 <= c21 d p C F0 / 2 ^ (2 * d * l) /\
      is_bounded e /\
      (forall W' z,
         (forall k, (1 <= k <= K)%nat -> perturbed d h L log (W k) (W' k)) -> in_cube d z ->
         let N := Sum k to K, a k * dense sigma d h (W' k) z L 1 in
         Rabs (N - f z) <= e z /\ Rabs N <= c20 d p C F0 * (1 + leak)) /\
      forall T' (P' : law T') Z' N, 0 <= N ->
        (forall g, is_bounded g -> (forall z, 0 <= g z) ->
           mean P' (fun x => g (Z' x)) <= N * mean P (fun x => g (Z x))) ->
        mean P' (fun x => e (Z' x) ^ 2)
        <= c19 d p C F0 c18 * (INR l ^ 2 * N * delta + Rpower delta (2 * p) + INR l * leak)).
Proof.
  intros Hh HL Hc2 Hc17. set (wide := 1 + 2 / c17). assert (0 <= wide) by (unfold wide; nonneg).
  given (n_large 1). given (log_large 0). given (linear_below_square 0 (F0 + Lambda d p C) c2 Hc2).
  given (linear_below_square (4 * (INR h + 1 + INR s)) (4 * t0 d) c2 Hc2).
  given (linear_below_square (2 * (INR d + 1) * wide) (2 * t0 d * wide) 1 Rlt_0_1).
  fix_n. intros n First Later Outer_ Hlog Hn%INR_ge_1 f l delta K T P Z Hf Hl Hdelta Mesh HK log
    leak.
  fold log in First, Later, Outer_, Hlog. rewrite <- pow_inv in Mesh. fold (mesh l) in Mesh.
  destruct (shift_count l delta c17) as (q & Hq & Fine & Coarse); try easy. fold wide in Coarse.
  pose proof (shifts_large l q Hq). destruct (good_shift d l q p Hq P Z) as [j Load].
  destruct (t0_facts d (some_input _ _ _ _ _ Hf)) as [Ht0 _]. set (sharp := INR s * log).
  assert (Hsharp : 0 <= sharp) by (unfold sharp; nonneg).
  assert (Heta : 0 <= exp (- sharp) <= 1) by (split; [nonneg | rewrite <- exp_0; monotone]).
  assert (Leak : leak = cubes d l ^ 2 * exp (- sharp)).
  { unfold leak, sharp, log, cubes. rewrite exp_Ropp, <- exp_pow, exp_ln, <- pow_mult by lra.
    now rewrite Nat.mul_comm. }
  destruct
    (construction d h L p C F0 f l q (((2 ^ l + 1) ^ d) ^ 3) K (/ (2 * shifts l q)) log sharp j)
    as (a & W & [Size _ Squares Inner_ Accurate]); auto.
  { apply Nat.neq_0_lt_0. do 2 apply Nat.pow_nonzero. lia. }
  { eapply Nat.le_trans; [now apply enough_subnets | easy]. }
  { apply Rinv_0_lt_compat. lra. }
  { right. field. lra. }
  exists a, W, (envelope d l q p C F0 (exp (- sharp)) j).
  split; [intros k; specialize (Size k); lra|]. split; [|split; [|split; [|split]]].
  - intros k r i m. eapply Rle_trans; [apply Inner_|]. destruct (r =? 1)%nat.
    + unfold slope, Rdiv at 1. rewrite Rinv_inv.
      assert (/ (2 * shifts l q) <= / 1) by (apply Rinv_le_contravar; lra).
      apply Rle_trans with ((1 + / 1) * (((INR d + 1) * log + t0 d) * (wide / delta))); [monotone|].
      pose proof (INR_ge_1 d (some_input _ _ _ _ _ Hf)). pose proof (pow2_ge_0 log).
      unfold Rdiv. rewrite <- !Rmult_assoc. apply Rmult_le_compat_r; [nonneg | nra].
    + assert (Rmax sharp (t0 d) <= sharp + t0 d) by (apply Rmax_lub; lra).
      unfold gain, sharp in *. lra.
  - eapply Rle_trans; [apply Squares|]. rewrite pow_INR, INR_cubes.
    destruct (V_bound_le d p C F0 f Hf l), (cubes_grow d l l (le_n l)) as [? _].
    apply Rle_trans with (c21 d p C F0 * cubes d l / cubes d l ^ 3); [monotone|].
    replace (_ / cubes d l ^ 3) with (c21 d p C F0 / cubes d l ^ 2) by (field; lra).
    apply Rmult_le_compat_l, Rinv_le_contravar; [nra | apply pow_lt; lra |].
    replace (2 * d * l)%nat with (l * d * 2)%nat by lia. rewrite !pow_mult. unfold cubes. monotone.
  - apply envelope_bounded.
  - intros W' z Moved Hz. destruct (Accurate W' z Moved Hz) as [Error Height]. split; [easy|].
    eapply Rle_trans; [apply Height|]. rewrite Leak. now apply (height_le d p C F0 f).
  - intros T' P' Z' N HN Share. rewrite Leak, <- (Rmult_assoc (INR l)).
    eapply Rle_trans; [|apply (E_bound_le d p C F0 f Hf l _ N (shifts l q)); auto; lra].
    apply (envelope_mean d l q p C F0 _ f Hf (proj1 Heta)).
    eapply Rle_trans; [apply Share; [unfold load; bounded | apply load_nonneg] | monotone].
Qed.
