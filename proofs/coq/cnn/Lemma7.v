(* Lemma 7 of the CNN paper: a convolutional network approximates an average-pooling model, even
   after its inner weights move by log n.

   Departures from the paper:
   - (34) holds without its factor (d1 - kappa + 1) (d2 - kappa + 1) (erratum N4).
   - c19, c20 and c21 are explicit (approximation/Constants.v). They also depend on a bound F0 on
     f at the centre of the cube, as they must (N9).
   - "n sufficiently large" comes first: it does not depend on f, l, delta, the number of subnets,
     the size of the image or the law (N9).
   - c2, c17 and c18 are any constants with c2, c17 > 0. delta < 1/2 is not needed.
   - X is a function on a type T with any law P (model/Law.v). *)
From Squasher Require Import cnn.model.Patches cnn.approximation.Printed cnn.approximation.Example.

Record hypotheses {T} p C F0 c17 c18 s f (X : T -> image) l delta : Prop := {
  topology : valid s;
  smoothness : patch_function (pixels s) p C F0 f;
  images : forall x, is_image s (X x);
  some_level : (1 <= l)%nat;
  delta_positive : 0 < delta;
  scales_33 : c17 * delta <= / 2 ^ l <= c18 * delta;
  many_subnets : ((l * (2 ^ l + 1) ^ (2 * pixels s) + 1) ^ 3 <= subnets s)%nat
}.

Definition statement :=
  forall kap L (sharpness : nat) p C F0 c2 c17 c18, (2 <= L)%nat -> 0 < c2 -> 0 < c17 ->
  for_large_n (fun n => forall s T (P : law T) f X l delta,
    kappa s = kap -> depth s = L -> hypotheses p C F0 c17 c18 s f X l delta ->
    let d := pixels s in
    let log := ln (INR n) in
    let leak := (2 ^ l + 1) ^ (2 * d) / INR n ^ sharpness in
    exists w : index -> R,
      (forall k, Rabs (w (Outer k)) <= c2 * log ^ 2) /\
      (forall k r i j, Rabs (w (Inner k r i j))
                       <= if (r =? 1)%nat then 8 * INR d * log ^ 2 / delta else c2 * log ^ 2) /\
      (forall w',
         (forall k q, (1 <= k <= subnets s)%nat -> In q (inner_weights s k) ->
                      Rabs (w' q - w q) <= log) ->
         let net x := Sum k to (subnets s), w (Outer k) * subnet sigma s w' x k in
         (* (34) *)
         mean P (fun x => (net (X x) - pooled s f (X x)) ^ 2)
           <= c19 d p C F0 c18 * (INR l ^ 2 * delta + Rpower delta (2 * p) + INR l * leak) /\
         (* (35) *)
         (forall x, is_image s x -> Rabs (net x) <= c20 d p C F0 * (1 + leak))) /\
      (* (36) *)
      Sum k to (subnets s), w (Outer k) ^ 2 <= c21 d p C F0 / 2 ^ (2 * d * l)).

(** * Proof *)

Theorem lemma7 : statement.
Proof.
  intros kap L sharpness p C F0 c2 c17 c18 HL Hc2 Hc17.
  given (printed_construction (kap * kap) _ L p C F0 c2 c17 c18 sharpness (le_n _) HL Hc2 Hc17).
  fix_n. intros n Build s T P f X l delta <- <- [Hs Hf HX Hl Hdelta Scales HK] d log leak.
  set (patches := mixture (corners s) (corners_nonempty s) (fun _ => P)).
  set (Z y := patch s (X (snd y)) (fst y)).
  destruct (Build f l delta (subnets s) _ patches Z)
    as (a & W & e & Outer_ & Inner_ & Squares & He & Accurate & Mean); auto.
  exists (fun q => match q with Outer k => a k | Inner k r i j => W k r i j end).
  split; [easy|]. split; [easy|]. split; [|easy]. intros w' Near net.
  pose proof (fun z => Accurate (block w') z
    (fun k Hk r i j Slot => Near k _ Hk (in_inner_weights s k r i j Slot))) as Patch.
  unfold net. split.
  - rewrite <- (Rmult_1_r (INR l ^ 2)).
    eapply Rle_trans; [|apply (Mean _ patches Z 1); intros; lra].
    eapply Rle_trans; [|apply (mean_of_average _ _ P (fun y => e (Z y))); bounded].
    apply mean_square_le; [bounded|]. intros x. rewrite combination_pooled by easy.
    unfold pooled. rewrite <- average_minus. apply average_abs_le. intros c Hc.
    now apply Patch, patch_in_cube.
  - intros x Hx. rewrite combination_pooled by easy.
    apply average_bound; [apply corners_nonempty|]. intros c Hc. now apply Patch, patch_in_cube.
Qed.

Example lemma7_instance : exists K,
  hypotheses 1 1 1 2 2 {| size1 := 3; size2 := 4; kappa := 2; depth := 3; subnets := K |}
    (fun z => z 1%nat) (fun (x : bool) _ _ => indicator x) 2 (/ 8).
Proof.
  exists ((2 * (2 ^ 2 + 1) ^ (2 * (2 * 2)) + 1) ^ 3)%nat.
  split; unfold pixels; cbn [kappa subnets]; try lra.
  - split; cbn [kappa size1 size2 depth]; lia.
  - apply first_coordinate. lia.
  - intros x i j _ _. apply indicator_range.
  - lia.
  - apply Nat.le_refl.
Qed.
