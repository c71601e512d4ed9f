(* Which indices are weights, and how many there are. *)
From Squasher Require Export regression.definitions.Laws.

Section Lists.
Context {A B : Type}.

Lemma NoDup_append (l m : list A) :
  NoDup l -> NoDup m -> (forall a, In a l -> ~ In a m) -> NoDup (l ++ m).
Proof.
  induction 1 as [|a l Ha Hl IH]; simpl; intros Hm Hapart; [easy|].
  constructor; [|auto]. intros [? | ?]%in_app_or; [easy | now apply (Hapart a); auto].
Qed.

Lemma NoDup_map_injective (f : A -> B) l :
  (forall a b, f a = f b -> a = b) -> NoDup l -> NoDup (map f l).
Proof.
  intros Hf. induction 1; simpl; constructor; auto. now intros (b & ->%Hf & ?)%in_map_iff.
Qed.

Lemma flat_map_length (f : A -> list B) l m :
  (forall a, In a l -> length (f a) = m) -> length (flat_map f l) = (length l * m)%nat.
Proof. induction l; simpl; intros H; [easy|]. rewrite app_length, H, IHl; auto. Qed.
End Lists.

Lemma NoDup_flat_map {A B} (f : A -> list B) (tag : B -> A) l :
  NoDup l -> (forall a, NoDup (f a)) -> (forall a b, In b (f a) -> tag b = a) ->
  NoDup (flat_map f l).
Proof.
  intros Hl Hf Htag. induction Hl; simpl; [constructor|]. apply NoDup_append; auto.
  intros b Hb%Htag (a & Ha & Hb'%Htag)%in_flat_map. congruence.
Qed.

Definition owner p := match p with Inner k _ _ _ => k | Outer k => k end.

Lemma width_hidden s r : (S r < L s)%nat -> width s r = k0 s.
Proof. unfold width. destruct (Nat.eqb_spec (S r) (L s)); lia. Qed.

Lemma width_last s r : S r = L s -> width s r = 1%nat.
Proof. unfold width. destruct (Nat.eqb_spec (S r) (L s)); lia. Qed.

Lemma in_inner s k r i j :
  (r < L s -> 1 <= i <= width s r -> j <= fan_in s r -> In (Inner k r i j) (inner s k))%nat.
Proof.
  intros. apply in_flat_map; exists r; split; [apply in_seq; lia|].
  apply in_flat_map; exists i; split; [|apply in_map]; apply in_seq; lia.
Qed.

Lemma inner_cases s k p : In p (inner s k) ->
  exists r i j, p = Inner k r i j /\ (r < L s /\ 1 <= i <= width s r /\ j <= fan_in s r)%nat.
Proof.
  intros (r & Hr%in_seq & (i & Hi%in_seq & Hp)%in_flat_map)%in_flat_map.
  apply in_map_iff in Hp as (j & <- & Hj%in_seq). exists r, i, j. split; [easy | lia].
Qed.

Lemma inner_owner s k p : In p (inner s k) -> owner p = k.
Proof. now intros (r & i & j & -> & _)%inner_cases. Qed.

Lemma inner_in s kn k p : (1 <= k <= kn)%nat -> In p (inner s k) -> In p (weights s kn).
Proof.
  intros. apply in_or_app; left. apply in_flat_map; exists k; split; [apply in_seq; lia | easy].
Qed.

Lemma outer_in s kn k : (k <= kn)%nat -> In (Outer k) (weights s kn).
Proof. intros. apply in_or_app; right. apply in_map, in_seq; lia. Qed.

Lemma inner_distinct s k : NoDup (inner s k).
Proof.
  apply NoDup_flat_map with (fun p => match p with Inner _ r _ _ => r | _ => O end).
  - apply seq_NoDup.
  - intros r. apply NoDup_flat_map with (fun p => match p with Inner _ _ i _ => i | _ => O end).
    + apply seq_NoDup.
    + intros i. apply NoDup_map_injective; [congruence | apply seq_NoDup].
    + now intros i p (j & <- & _)%in_map_iff.
  - now intros r p (i & _ & (j & <- & _)%in_map_iff)%in_flat_map.
Qed.

Lemma weights_distinct s kn : NoDup (weights s kn).
Proof.
  apply NoDup_append.
  - apply NoDup_flat_map with owner; [apply seq_NoDup | apply inner_distinct | apply inner_owner].
  - apply NoDup_map_injective; [congruence | apply seq_NoDup].
  - intros p (k & _ & (r & i & j & -> & _)%inner_cases)%in_flat_map (? & [=] & _)%in_map_iff.
Qed.

Lemma inner_length_by_layers s k :
  length (inner s k) = list_sum (map (fun r => width s r * S (fan_in s r))%nat (seq 0 (L s))).
Proof.
  unfold inner. induction (seq 0 (L s)) as [|r l IH]; [easy|].
  cbn [flat_map map list_sum fold_right]. rewrite app_length, IH. f_equal.
  rewrite (flat_map_length _ _ (S (fan_in s r))), seq_length; [easy|].
  intros. now rewrite map_length, seq_length.
Qed.

Lemma inner_length s k : (2 <= L s)%nat -> length (inner s k) = W s.
Proof.
  intros HL. rewrite inner_length_by_layers.
  assert (Middle : forall m, (m <= L s - 2)%nat ->
    list_sum (map (fun r => width s r * S (fan_in s r)) (seq 1 m))%nat
      = (m * (k0 s * S (k0 s)))%nat).
  { induction m; intros; [easy|]. rewrite seq_S, map_app, list_sum_app, IHm by lia.
    simpl. rewrite width_hidden; lia. }
  replace (L s) with (S (S (L s - 2))) by lia.
  rewrite seq_S, map_app, list_sum_app. cbn [seq map list_sum fold_right].
  fold (list_sum (map (fun r => width s r * S (fan_in s r))%nat (seq 1 (L s - 2)))).
  rewrite Middle, (width_hidden s 0), width_last by lia. unfold W. simpl. lia.
Qed.

Lemma weights_length s kn : length (weights s kn) = (kn * length (inner s 1) + S kn)%nat.
Proof.
  unfold weights, inner_weights.
  rewrite app_length, map_length, (flat_map_length _ _ (length (inner s 1))), !seq_length; [easy|].
  intros. now rewrite !inner_length_by_layers.
Qed.

Lemma admissible_proper s : admissible s -> proper s.
Proof. unfold admissible, proper. lia. Qed.

Lemma subnet_range s c x k : (1 <= L s)%nat -> 0 < subnet s c x k < 1.
Proof. unfold subnet. destruct (L s); [lia|]. intros _. apply sigma_range. Qed.

Lemma coord_bound s x B j : point_norm s x <= B -> (1 <= j <= d s)%nat -> Rabs (coord x j) <= B.
Proof. intros H Hj. apply (supnorm_bounds _ _ _ _ H), in_seq. lia. Qed.

Lemma le_div a b c : 0 < c -> a * c <= b -> a <= b / c.
Proof. intros Hc. now apply Rle_div_r. Qed.

Lemma radius_ge_1 c3 c4 n : 1 <= c3 -> 1 <= c4 -> (1 <= n)%nat -> 1 <= radius c3 c4 n.
Proof.
  intros H3 H4 Hn%INR_ge_1. unfold radius.
  pose proof (Rle_Rpower (INR n) 1 c4 Hn H4) as H. rewrite Rpower_1 in H by lra. nra.
Qed.
