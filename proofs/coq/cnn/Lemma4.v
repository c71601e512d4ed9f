(* Lemma 4 of the CNN paper: the gradient of the risk is Lipschitz.

   Departures from the paper:
   - (20) and (21) bound the weights of both w1 and w2. The paper prints |max(w1, w2)|, which
     leaves a negative weight free, and the lemma is false if read so (errata N1 and N2).
   - c10 is explicit (smoothness/Constants.v). It depends on kappa, L, c4, the bounds s0 and s1
     on the activation and its derivative, and the derivative's Lipschitz constant s2. The
     sharper bound (G4) stands between the two sides.
   - The hypothesis (22) is not needed.
   - The labels lie in [0, 1], and c4 >= 0. The paper's standing assumptions give both.
   - Lemma 3 shows that [grad] is the gradient of F_n. *)
From Squasher Require Import cnn.smoothness.Risk cnn.smoothness.Logistic.

Record hypotheses act act' s0 s1 s2 s c4 n X Y (tn Ln gamma B : R) w1 w2 : Prop := {
  squashing : activation act act' s0 s1;
  slope_lipschitz : lipschitz act' s2;
  topology : valid s;
  some_subnet : (1 <= subnets s)%nat;
  penalty : 0 <= c4;
  data : is_sample s n X Y;
  steps : 0 < Ln <= tn;
  gamma_large : 1 <= gamma;
  B_large : 1 <= B;
  bounds_20_21 : weights_within s gamma B w1 /\ weights_within s gamma B w2
}.

Definition statement :=
  forall act act' s0 s1 s2 s c4 n X Y tn Ln gamma B w1 w2 v,
    hypotheses act act' s0 s1 s2 s c4 n X Y tn Ln gamma B w1 w2 ->
    let Fn := risk act s c4 n X Y in
    let K := INR (subnets s) in
    let apart := norm2 (weights s) (fun p => w1 p - w2 p) in
    norm2 (weights s) (fun p => grad Fn w1 p - grad Fn w2 p)
      <= G4 (kappa s) (depth s) s0 s1 s2 c4 K gamma B * apart
      <= c10 (kappa s) (depth s) s0 s1 s2 c4 * Rmax (sqrt (Fn v)) 1 * gamma ^ 2
         * B ^ (3 * depth s - 1) * (K * sqrt K) * sqrt (tn / Ln) * apart.

(** * Proof *)

Theorem lemma4 : statement.
Proof.
  intros act act' s0 s1 s2 s c4 n X Y tn Ln gamma B w1 w2 v
    [Hact Hlip Hs HK%INR_ge_1 H4 Hdata Ht Hg HB [Hw1 Hw2]] Fn K apart.
  destruct (activation_signs _ _ _ _ Hact) as [H0 H1]. pose proof (lipschitz_sign _ _ Hlip) as H2.
  fold K in HK. split; [eapply gradient_lipschitz; eauto; lra|].
  apply Rmult_le_compat_r; [apply sqrt_pos|]. eapply Rle_trans; [now apply G4_growth|].
  pose proof (c10_nonneg (kappa s) (depth s) s0 s1 s2 c4 H0 H1 H4 H2).
  set (c := c10 _ _ _ _ _ _) in *.
  apply Rle_trans with (c * 1 * gamma ^ 2 * (B ^ depth s) ^ 2 * (K * sqrt 1) * sqrt 1);
    [rewrite sqrt_1; right; ring|].
  assert (1 <= tn / Ln) by (apply Rle_div_r; lra). pose proof (Rmax_r (sqrt (Fn v)) 1).
  assert ((B ^ depth s) ^ 2 <= B ^ (3 * depth s - 1)).
  { rewrite <- pow_mult. destruct Hs. apply Rle_pow; [easy | lia]. }
  monotone.
Qed.

Example lemma4_instance :
  hypotheses sigma sigma' 1 (/ 4) curvature small_shape 1 2 (fun _ _ _ => / 2) (fun _ => 1)
    2 1 1 1 (fun _ => 1) (fun _ => -1).
Proof.
  split; auto using sigma_activation, sigma'_lipschitz, small_shape_valid, grey_sample; try lra.
  - simpl; lia.
  - split; apply constant_within; lra.
Qed.
