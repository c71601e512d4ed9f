(* Averaging over patches keeps a cover, so the size of the image does not matter. *)
From Squasher Require Export cnn.model.Patches cnn.covering.Mixtures.

Lemma pooled_entropy act s A B C eps y : valid s ->
  entropy_le (in_cube (pixels s)) (mixtures act (pixels s) (hidden s) (depth s) A B C) eps y ->
  entropy_le (is_image s) (networks act s A B C) eps y.
Proof.
  intros Hs Cover. apply (entropy_image (pooled s) _ _ _ _ _ _ _ _ Cover); [lra|].
  intros f (w & Total & Inner_ & ->). eexists. split.
  - exists (subnets s), (fun k => w (Outer k)), (block w).
    split; [easy | split; [exact Inner_ | reflexivity]].
  - intros g Close x Hx. unfold network. rewrite combination_pooled by easy.
    unfold pooled. rewrite <- average_minus. apply average_bound; [apply corners_nonempty|].
    intros p Hp. now apply Close, patch_in_cube.
Qed.

Theorem network_entropy act k kap L :
  (1 <= k)%nat -> (1 <= kap)%nat -> (1 <= L)%nat -> smooth_to k act ->
  exists c, 0 <= c /\ forall s A B C eps,
    valid s -> kappa s = kap -> depth s = L -> 1 <= A -> 1 <= B -> 0 < C -> 0 < eps ->
    entropy_le (is_image s) (networks act s A B C) eps
      (c * (A * B ^ (L - 1)) ^ (kap * kap) * Rpower (C / eps) (INR (kap * kap) / INR k)).
Proof.
  intros Hk Hkap HL Hact.
  destruct (mixture_entropy act k (kap * kap) (2 * (kap * kap)) L)
    as (c & Hc & Cover); auto; [nia|].
  exists c. split; [easy|]. intros s A B C eps Hs <- <- HA HB HC Heps.
  apply pooled_entropy; [easy|].
  eapply entropy_weaken; [apply (Cover 0 1 A B C eps); lra | | easy | lra | rewrite Rmult_1_l; lra].
  intros z Hz i Hi%Hz. lra.
Qed.
