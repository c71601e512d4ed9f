(* The logistic squasher. *)
From Squasher Require Export common.Norms.

Definition sigma x := 1 / (1 + exp (- x)).

Lemma sigma_range x : 0 < sigma x < 1.
Proof.
  unfold sigma. pose proof (exp_pos (- x)).
  split; [apply Rdiv_lt_0_compat | apply Rlt_div_l]; lra.
Qed.

Lemma sigma_abs x : Rabs (sigma x) <= 1.
Proof. pose proof (sigma_range x). apply Rabs_le; lra. Qed.

Lemma sigma_0 : sigma 0 = / 2.
Proof. unfold sigma. rewrite Ropp_0, exp_0. lra. Qed.

Lemma sigma_opp x : sigma (- x) = 1 - sigma x.
Proof. unfold sigma. rewrite (exp_Ropp (- x)). pose proof (exp_pos (- x)). field; lra. Qed.

Lemma sigma_low x t : x <= - t -> sigma x <= / (1 + exp t).
Proof.
  intros. unfold sigma, Rdiv. rewrite Rmult_1_l.
  pose proof (exp_pos t). pose proof (exp_le t (- x)). apply Rinv_le_contravar; lra.
Qed.

Lemma sigma_high x t : t <= x -> 1 - / (1 + exp t) <= sigma x.
Proof. intros. pose proof (sigma_low (- x) t). rewrite sigma_opp in *. lra. Qed.

Lemma sigma_derive x : is_derive sigma x (sigma x * (1 - sigma x)).
Proof. unfold sigma. pose proof (exp_pos (- x)). auto_derive; [|field]; lra. Qed.

Lemma slope_quarter x : Rabs (sigma x * (1 - sigma x)) <= / 4.
Proof.
  pose proof (sigma_range x). pose proof (pow2_ge_0 (sigma x - / 2)). apply Rabs_le; nra.
Qed.

Lemma slope_abs x : Rabs (sigma x * (1 - sigma x)) <= 1.
Proof. pose proof (slope_quarter x). lra. Qed.

Lemma sigma_lipschitz_quarter x y : Rabs (sigma x - sigma y) <= / 4 * Rabs (x - y).
Proof.
  apply (bounded_variation sigma (fun x => sigma x * (1 - sigma x))).
  split; [apply sigma_derive | apply slope_quarter].
Qed.

Lemma sigma_lipschitz x y : Rabs (sigma x - sigma y) <= Rabs (x - y).
Proof. pose proof (sigma_lipschitz_quarter x y). pose proof (Rabs_pos (x - y)). lra. Qed.
