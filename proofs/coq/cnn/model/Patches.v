(* With the topology (13), a subnet is the average of one dense network over all patches. *)
From Squasher Require Export cnn.model.Network.

Lemma in_inner_weights s k r i j :
  In (r, i, j) (slots (pixels s) (hidden s) (depth s)) -> In (Inner k r i j) (inner_weights s k).
Proof. apply (in_map (fun '(r, i, j) => Inner k r i j)). Qed.

Lemma outer_in_weights s k : (1 <= k <= subnets s)%nat -> In (Outer k) (weights s).
Proof. intros. apply in_flat_map. exists k. split; [apply in_seq; lia | now left]. Qed.

Lemma inner_in_weights s k r i j :
  (1 <= k <= subnets s)%nat -> In (r, i, j) (slots (pixels s) (hidden s) (depth s)) ->
  In (Inner k r i j) (weights s).
Proof.
  intros. apply in_flat_map. exists k. split; [apply in_seq; lia|].
  right. now apply in_inner_weights.
Qed.

Lemma weights_distinct s : NoDup (weights s).
Proof.
  apply NoDup_flat_map with (key := fun p => match p with Outer k | Inner k _ _ _ => k end).
  - apply seq_NoDup.
  - intros k. constructor; [now intros ([[r i] j] & E & _)%in_map_iff|].
    apply FinFun.Injective_map_NoDup; [|apply slots_distinct].
    intros [[? ?] ?] [[? ?] ?]. congruence.
  - now intros k p [<- | ([[r i] j] & <- & _)%in_map_iff].
Qed.

Lemma corners_nonempty s : corners s <> [].
Proof. unfold corners. now rewrite !Nat.add_1_r. Qed.

Section Patches.
Variables (act : R -> R) (s : shape).
Hypothesis Hs : valid s.

Lemma pixels_positive : (1 <= pixels s)%nat.
Proof. destruct Hs. unfold pixels. nia. Qed.

Lemma corner_range i j : In (i, j) (corners s) ->
  (1 <= i /\ i + kappa s - 1 <= size1 s /\ 1 <= j /\ j + kappa s - 1 <= size2 s)%nat.
Proof. destruct Hs. intros [Hi%in_seq Hj%in_seq]%in_prod_iff. lia. Qed.

Lemma patch_in_cube x c : is_image s x -> In c (corners s) -> in_cube (pixels s) (patch s x c).
Proof.
  destruct c as [i j], Hs. intros Hx Hc%corner_range t Ht. unfold pixels in Ht.
  pose proof (Nat.mod_upper_bound (t - 1) (kappa s) ltac:(lia)).
  pose proof (Nat.div_lt_upper_bound (t - 1) (kappa s) (kappa s) ltac:(lia) ltac:(lia)).
  apply Hx; simpl; [generalize dependent ((t - 1) / kappa s)%nat
                   | generalize dependent ((t - 1) mod kappa s)%nat]; lia.
Qed.

Lemma first_feature w x k i j s2 : In (i, j) (corners s) ->
  feature act s w x k 1 i j s2
  = dense act (pixels s) (hidden s) (block w k) (patch s x (i, j)) 1 s2.
Proof.
  intros Hc%corner_range. cbn [feature dense fan]. f_equal. f_equal.
  change (channels s 0) with 1%nat. cbn [seq sum]. rewrite Rplus_0_r. unfold pixels.
  rewrite sum_rows. unfold filter_entry. change (window s 1) with (kappa s).
  apply sum_ext; intros t1 H1%in_seq. apply sum_ext; intros t2 H2%in_seq.
  rewrite !leb_correct by lia. unfold patch, block. cbn [andb fst snd]. f_equal.
  assert (Row : ((t1 - 1) * kappa s + t2 - 1 = kappa s * (t1 - 1) + (t2 - 1))%nat) by nia.
  assert (Column : (t2 - 1 < kappa s)%nat) by lia.
  rewrite <- (Nat.div_unique _ _ _ _ Column Row), <- (Nat.mod_unique _ _ _ _ Column Row).
  f_equal; lia.
Qed.

Lemma feature_dense w x k i j r s2 : In (i, j) (corners s) -> (r < depth s)%nat ->
  feature act s w x k (S r) i j s2
  = dense act (pixels s) (hidden s) (block w k) (patch s x (i, j)) (S r) s2.
Proof.
  intros Hc. revert s2. induction r as [|r IH]; intros s2 Hr; [now apply first_feature|].
  apply corner_range in Hc. destruct Hs. remember (S r) as q. cbn [feature dense].
  replace (fan (pixels s) (hidden s) q) with (channels s q).
  2:{ unfold channels. destruct (Nat.eqb_spec q (depth s)); [lia | now subst]. }
  f_equal. f_equal. apply sum_ext; intros s1 H1%in_seq. unfold filter_entry.
  replace (window s (S q)) with 1%nat by now subst. cbn [seq sum].
  rewrite !Nat.add_sub, !leb_correct, !Rplus_0_r, IH by lia. cbn [andb].
  unfold block. do 3 f_equal. lia.
Qed.

Theorem subnet_pooled w x k : subnet act s w x k = pooled s (on_patch act s (block w k)) x.
Proof.
  apply average_ext. intros [i j] Hc. unfold on_patch. pose proof (two_layers s Hs).
  replace (depth s) with (S (depth s - 1)) by lia. apply feature_dense; [easy | lia].
Qed.

(* Any combination of subnets is the average of the same combination of dense networks. *)
Corollary combination_pooled (a : nat -> R) w x :
  Sum k to (subnets s), a k * subnet act s w x k
  = pooled s (fun z => Sum k to (subnets s), a k * on_patch act s (block w k) z) x.
Proof.
  unfold pooled. rewrite average_sum. apply sum_ext; intros.
  now rewrite average_scal, subnet_pooled.
Qed.
End Patches.
