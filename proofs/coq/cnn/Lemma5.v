(* Lemma 5 of the CNN paper: the covering number of the convolutional networks.

   Departures from the paper:
   - The constants depend only on the activation, k, kappa and L: not on p, K_n or the size of
     the image (erratum N5). They are shown to exist, and are not computed.
   - (25) and (26) need not bound the biases. The paper's unused alpha is left out.
   - k >= 1, n >= 1 and L >= 2, which the paper leaves unsaid.
   - "All derivatives up to order k" includes order 0: the activation itself is bounded.
   The proof covers in the supremum norm, and needs neither Lemma 6 nor a cited theorem. *)
From Squasher Require Import cnn.covering.Pooling cnn.covering.Logistic.

Record hypotheses s (A B C beta p eps : R) n (x : nat -> image) : Prop := {
  topology : valid s;
  large_bounds : 1 <= A /\ 1 <= B /\ 1 <= C;
  exponent : 1 <= p;
  radius : 0 < eps < beta;
  some_point : (1 <= n)%nat;
  points : forall i, (1 <= i <= n)%nat -> is_image s (x i)
}.

Definition statement :=
  forall act k kap L, (1 <= k)%nat -> smooth_to k act -> (1 <= kap)%nat -> (2 <= L)%nat ->
  exists c11 c12 c13, forall s A B C beta p eps n x,
    kappa s = kap -> depth s = L -> hypotheses s A B C beta p eps n x ->
    let d := (kap * kap)%nat in
    covering_number_le p eps beta (networks act s A B C) n x
      (Rpower (c11 * (Rpower beta p / Rpower eps p))
              (c12 * A ^ d * B ^ ((L - 1) * d) * Rpower (C / eps) (INR d / INR k) + c13)).

(** * Proof *)

Theorem lemma5 : statement.
Proof.
  intros act k kap L Hk Hact Hkap HL.
  destruct (network_entropy act k kap L) as (c & Hc & Cover); auto; [lia|].
  exists 3, (c * Rpower 2 (INR (kap * kap) / INR k)), 1.
  intros s A B C beta p eps n x Ekap EL [Hs (HA & HB & HC) Hp Heps Hn Hx] d.
  apply (covering_from_entropy (is_image s)); auto; [nonneg|].
  eapply entropy_weaken; [apply (Cover s A B C (eps / 2)); auto; lra | easy | easy | lra |].
  replace (C / (eps / 2)) with (2 * (C / eps)) by (field; lra). fold d.
  rewrite <- Rpower_mult_distr, Rpow_mult_distr, pow_mult; [lra | lra |].
  apply Rdiv_lt_0_compat; lra.
Qed.

(* The logistic squasher for every k, and a class that is not empty. *)
Example lemma5_instance :
  let s := {| size1 := 3; size2 := 4; kappa := 2; depth := 3; subnets := 2 |} in
  (forall k, smooth_to k sigma) /\
  hypotheses s 1 1 2 1 2 (/ 10) 5 (fun _ _ _ => / 2) /\
  networks sigma s 1 1 2 (network sigma s (fun _ => 1)).
Proof.
  split; [apply sigma_smooth|]. split.
  - split; try lra; try lia; [split; simpl; lia | intros ? _ ? ? _ _; lra].
  - exists (fun _ => 1). repeat split; [simpl; rewrite Rabs_R1; lra|].
    intros k _ r i j _ _ _. unfold block. rewrite Rabs_R1. destruct (r =? 1)%nat; lra.
Qed.
