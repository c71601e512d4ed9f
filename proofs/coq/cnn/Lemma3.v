(* Lemma 3 of the CNN paper: the gradient of the risk is bounded.

   Departures from the paper:
   - c8 is explicit (smoothness/Constants.v). It depends on kappa, L, c4 and the bounds s0 and s1
     on the activation and its derivative. The sharper bound (G3) stands between the two sides.
   - The hypothesis (19), and the part of (18) that bounds the biases, are not needed.
   - The labels lie in [0, 1], and c4 >= 0. The paper's standing assumptions give both.
   - The statement adds that [grad] is the gradient of F_n. *)
From Squasher Require Import cnn.smoothness.Risk cnn.smoothness.Logistic.

Record hypotheses act act' s0 s1 s c4 n X Y (tn Ln gamma B : R) w : Prop := {
  squashing : activation act act' s0 s1;
  topology : valid s;
  some_subnet : (1 <= subnets s)%nat;
  penalty : 0 <= c4;
  data : is_sample s n X Y;
  steps : 0 < Ln <= tn;
  gamma_large : 1 <= gamma;
  B_large : 1 <= B;
  bounds_17_18 : weights_within s gamma B w
}.

Definition statement :=
  forall act act' s0 s1 s c4 n X Y tn Ln gamma B w v,
    hypotheses act act' s0 s1 s c4 n X Y tn Ln gamma B w ->
    let Fn := risk act s c4 n X Y in
    let K := INR (subnets s) in
    has_gradient (weights s) Fn (grad Fn) /\
    norm2 (weights s) (grad Fn w)
      <= G3 (kappa s) (depth s) s0 s1 c4 K gamma B
      <= c8 (kappa s) (depth s) s0 s1 c4 * (K * sqrt K) * B ^ (2 * depth s) * gamma ^ 2
         * sqrt (tn / Ln * Rmax (Fn v) 1).

(** * Proof *)

Theorem lemma3 : statement.
Proof.
  intros act act' s0 s1 s c4 n X Y tn Ln gamma B w v [Hact Hs HK%INR_ge_1 H4 Hdata Ht Hg HB Hw] Fn
    K.
  destruct (activation_signs _ _ _ _ Hact) as [H0 H1]. fold K in HK.
  split; [eapply risk_gradient; eassumption|].
  split; [eapply gradient_bound; eauto; lra|].
  eapply Rle_trans; [now apply G3_growth|].
  pose proof (c8_nonneg (kappa s) (depth s) s0 s1 c4 H0 H4).
  eapply Rle_trans; [|apply scale_up; [nonneg|]].
  - monotone. apply Rle_pow; [easy | lia].
  - rewrite <- sqrt_1 at 1. apply sqrt_le_1_alt. pose proof (Rmax_r (Fn v) 1).
    assert (1 <= tn / Ln) by (apply Rle_div_r; lra). nra.
Qed.

Example lemma3_instance :
  hypotheses sigma sigma' 1 (/ 4) small_shape 1 2 (fun _ _ _ => / 2) (fun _ => 1) 2 1 1 1
    (fun _ => 1).
Proof.
  split; auto using sigma_activation, small_shape_valid, grey_sample; try lra.
  - simpl; lia.
  - apply constant_within; lra.
Qed.
