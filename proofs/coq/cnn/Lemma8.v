(* Lemma 8 of the CNN paper: a dense network approximates f under N laws, even after its inner
   weights move by log n.

   Departures from the paper:
   - c24, c25 and c26 are the explicit c19, c20 and c21 of approximation/Constants.v. They also
     depend on a bound F0 on f at the centre of the cube, as they must (erratum N9).
   - "n sufficiently large" comes first: it does not depend on f, l, delta, K or the laws (N9).
   - f need only be smooth on [0, 1]^d. c2, c22 and c23 are any constants with c2, c22 > 0.
   - Z_i is a function on a type T with any law P i (model/Law.v). delta < 1/2 is not needed.
   - Layers count from 1 (model/Dense.v), and a k is the outer weight w_(1,1,k)^(L). *)
From Squasher Require Import cnn.approximation.Printed cnn.approximation.Example.

Record hypotheses {T} d p C F0 c22 c23 f N (Z : nat -> T -> nat -> R) l delta K : Prop := {
  smoothness : patch_function d p C F0 f;
  some_law : (1 <= N)%nat;
  in_the_cube : forall i x, (1 <= i <= N)%nat -> in_cube d (Z i x);
  some_level : (1 <= l)%nat;
  delta_positive : 0 < delta;
  scales_37 : c22 * delta <= / 2 ^ l <= c23 * delta;
  many_subnets : ((l * (2 ^ l + 1) ^ (2 * d) + 1) ^ 3 <= K)%nat
}.

Definition statement :=
  forall d r L (s : nat) p C F0 c2 c22 c23,
  (2 * d <= r)%nat -> (2 <= L)%nat -> 0 < c2 -> 0 < c22 ->
  for_large_n (fun n => forall T (P : nat -> law T) f N Z l delta K,
    hypotheses d p C F0 c22 c23 f N Z l delta K ->
    let log := ln (INR n) in
    let leak := (2 ^ l + 1) ^ (2 * d) / INR n ^ s in
    exists (a : nat -> R) (W : nat -> matrices),
      (forall k, Rabs (a k) <= c2 * log ^ 2) /\
      (forall k m i j,
         Rabs (W k m i j) <= if (m =? 1)%nat then 8 * INR d * log ^ 2 / delta else c2 * log ^ 2) /\
      (forall W', (forall k, (1 <= k <= K)%nat -> perturbed d r L log (W k) (W' k)) ->
         let net z := Sum k to K, a k * dense sigma d r (W' k) z L 1 in
         (* (38) *)
         (forall i, (1 <= i <= N)%nat ->
            mean (P i) (fun x => (net (Z i x) - f (Z i x)) ^ 2)
            <= c19 d p C F0 c23
               * (INR l ^ 2 * INR N * delta + Rpower delta (2 * p) + INR l * leak)) /\
         (* (39) *)
         (forall z, in_cube d z -> Rabs (net z) <= c20 d p C F0 * (1 + leak))) /\
      (* (40) *)
      Sum k to K, a k ^ 2 <= c21 d p C F0 / 2 ^ (2 * d * l)).

(** * Proof *)

Theorem lemma8 : statement.
Proof.
  intros d r L s p C F0 c2 c22 c23 Hr HL Hc2 Hc22.
  given (printed_construction d r L p C F0 c2 c22 c23 s Hr HL Hc2 Hc22). fix_n.
  intros n Build T P f N Z l delta K [Hf HN HZ Hl Hdelta Scales HK] log leak.
  destruct (Build f l delta K _ (mixture _ (seq_nonempty 1 N HN) P) (fun y => Z (fst y) (snd y)))
    as (a & W & e & Outer_ & Inner_ & Squares & He & Accurate & Mean); auto.
  exists a, W. split; [easy|]. split; [easy|]. split; [|easy].
  intros W' Moved net. split; [intros i Hi | intros z Hz; now apply Accurate].
  eapply Rle_trans; [|apply (Mean T (P i) (Z i) (INR N) (pos_INR N))].
  - apply mean_square_le; [bounded|]. intros x. apply Accurate; auto.
  - intros g Hg Sign. cbn [mean mixture fst snd]. unfold average. pose proof (INR_ge_1 N HN).
    rewrite seq_length, <- Rmult_assoc, Rinv_r, Rmult_1_l by lra.
    apply (sum_term _ (fun i => mean (P i) (fun x => g (Z i x)))); [|apply in_seq; lia].
    intros. apply mean_nonneg; [bounded | easy].
Qed.

Example lemma8_instance : exists K,
  hypotheses 2 1 1 1 2 2 (fun z => z 1%nat) 3 (fun _ (x : bool) _ => indicator x) 2 (/ 8) K.
Proof.
  eexists. split; try apply Nat.le_refl; auto using first_coordinate; try lra.
  intros i x _ j _. apply indicator_range.
Qed.
