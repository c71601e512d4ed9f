(* The logistic squasher meets the hypotheses of Lemmas 3 and 4. *)
From Squasher Require Export cnn.smoothness.Constants.

Definition sigma' x := sigma x * (1 - sigma x).
Definition curvature := / (6 * sqrt 3).

Lemma sigma_activation : activation sigma sigma' 1 (/ 4).
Proof. split; [apply sigma_derive | apply sigma_abs | apply slope_quarter]. Qed.

Lemma sigma'_lipschitz : lipschitz sigma' curvature.
Proof.
  intros x y. apply (bounded_variation sigma' (fun x => sigma' x * (1 - 2 * sigma x))).
  intros t _. split.
  - unfold sigma', sigma. pose proof (exp_pos (- t)). auto_derive; [|field]; lra.
  - pose proof (sqrt_lt_R0 3 ltac:(lra)). apply le_of_squares; [unfold curvature; nonneg|].
    unfold curvature, sigma'. rewrite pow2_abs, pow_inv, (Rpow_mult_distr 6), pow2_sqrt by lra.
    pose proof (sigma_range t). set (u := (1 - 2 * sigma t) ^ 2).
    assert (Factored : 0 <= (u - / 3) ^ 2 * (4 / 3 - u)).
    { apply Rmult_le_pos; [nonneg | unfold u; nra]. }
    unfold u in Factored. lra.
Qed.

(* The values for the instances: grey 3 x 4 images with 2 x 2 patches, 3 layers and 5 subnets. *)
Definition small_shape := {| size1 := 3; size2 := 4; kappa := 2; depth := 3; subnets := 5 |}.

Lemma small_shape_valid : valid small_shape.
Proof. split; simpl; lia. Qed.

Lemma grey_sample s : is_sample s 2 (fun _ _ _ => / 2) (fun _ => 1).
Proof. split; unfold is_image; intros; lia || lra. Qed.

Lemma constant_within s a : -1 <= a <= 1 -> weights_within s 1 1 (fun _ => a).
Proof. split; intros; now apply Rabs_le. Qed.
