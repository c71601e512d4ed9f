(* Step 1: with high probability, each target has a subnet of its own that starts near it. *)
From Squasher Require Export cnn.risk.Estimate.

(* How many weights a subnet has in layer 1, and in the later layers. *)
Definition first_count d h := (h * (d + 1))%nat.
Definition later_count h L := ((L - 2) * (h * (h + 1)) + h + 1)%nat.

Lemma layer_product d h L r (g : nat -> R) :
  product (layer_slots d h L r) (fun '(r, _, _) => g r)
  = g (S r) ^ (width h L (S r) * (fan d h r + 1)).
Proof.
  rewrite (product_ext _ _ (fun _ => g (S r))), product_const.
  - f_equal. unfold layer_slots. rewrite <- (seq_length (width h L (S r)) 1) at 2.
    induction (seq 1 (width h L (S r))) as [|i m IH]; [easy|]. cbn [flat_map length].
    rewrite app_length, map_length, seq_length, IH. lia.
  - now intros t (i & _ & (j & <- & _)%in_map_iff)%in_flat_map.
Qed.

Lemma slots_product d h L a b : (2 <= L)%nat ->
  product (slots d h L) (fun '(r, _, _) => if (r =? 1)%nat then a else b)
  = a ^ first_count d h * b ^ later_count h L.
Proof.
  intros HL. set (g r := if (r =? 1)%nat then a else b).
  assert (Step : forall m, product (first_slots d h L (S m)) (fun '(r, _, _) => g r)
    = product (first_slots d h L m) (fun '(r, _, _) => g r)
      * g (S m) ^ (width h L (S m) * (fan d h m + 1))).
  { intros. unfold first_slots. rewrite seq_S, flat_map_app, product_app. cbn [flat_map Nat.add].
    now rewrite app_nil_r, layer_product. }
  assert (Hidden : forall m, (S m < L)%nat ->
    product (first_slots d h L (S m)) (fun '(r, _, _) => g r)
    = a ^ first_count d h * b ^ (m * (h * (h + 1)))).
  { induction m as [|m IH]; intros Hm; rewrite Step, width_hidden by easy.
    - unfold first_count, g. simpl. ring.
    - rewrite IH, Nat.mul_succ_l, pow_add by lia. apply Rmult_assoc. }
  assert (Last : S (S (L - 2)) = L) by lia. unfold slots. rewrite <- Last at 2.
  etransitivity; [apply Step|]. rewrite Hidden by lia. change (g _) with b.
  rewrite Last, width_last, Rmult_assoc, <- pow_add. do 2 f_equal. unfold later_count. simpl. lia.
Qed.

Section Start.
Context {V : Type} (s : shape) (Q : law V) (first later : V -> R) (A B radius : R).
Context (Hs : valid s) (HA : 0 < A) (HB : 0 < B) (Hradius : 0 <= radius).
Context (Hfirst : spread Q first A radius) (Hlater : spread Q later B radius).
Context (m : nat) (W : nat -> matrices) (Hm : (1 <= m)%nat).
Context (Fits : forall t r i j, Rabs (W t r i j) + radius <= if (r =? 1)%nat then A else B).
Notation positions := (slots (pixels s) (hidden s) (depth s)).

Definition hit_chance d h L := (radius / A) ^ first_count d h * (radius / B) ^ later_count h L.
Let p0 := hit_chance (pixels s) (hidden s) (depth s).

Let near t (slot : nat * nat * nat) v :=
  let '(r, i, j) := slot in
  at_most (Rabs ((if (r =? 1)%nat then first else later) v - W t r i j)) radius.
Let hit t (draws : nat * nat * nat -> V) :=
  forallb (fun slot => near t slot (draws slot)) positions.

(* Target t is given the subnets (t - 1) share + 1, ..., t share. *)
Let share := (subnets s / m)%nat.
Let group t := seq (1 + (t - 1) * share) share.
Let misses (seed : nat -> nat * nat * nat -> V) :=
  Sum t to m, product (group t) (fun k => 1 - indicator (hit t (seed k))).

Lemma group_range t k : (1 <= t <= m)%nat -> In k (group t) -> (1 <= k <= subnets s)%nat.
Proof.
  intros Ht Hk%in_seq. pose proof (Nat.mul_div_le (subnets s) m ltac:(lia)) as Room.
  fold share in Room. clearbody share. nia.
Qed.

Lemma hit_probability t : p0 <= mean (iid positions Q) (fun draws => indicator (hit t draws)).
Proof.
  erewrite mean_ext by (intros; symmetry; apply product_indicator).
  rewrite (mean_product Q (fun slot v => indicator (near t slot v)))
    by (auto using slots_distinct, incl_refl; intros; bounded).
  unfold p0, hit_chance. rewrite <- slots_product by apply Hs. apply product_le.
  intros [[r i] j] _. specialize (Fits t r i j). unfold near.
  destruct (r =? 1)%nat; (split; [nonneg|]); [now apply Hfirst | now apply Hlater].
Qed.

Lemma expected_misses : mean (seed_law s Q) misses <= INR m * exp (- (p0 * INR share)).
Proof.
  unfold misses. rewrite (mean_sum _ _ (fun t seed =>
    product (group t) (fun k => 1 - indicator (hit t (seed k))))), <- sum_count
      by (intros; bounded).
  apply sum_le. intros t Ht%in_seq. unfold seed_law.
  rewrite (mean_product _ (fun _ draws => 1 - indicator (hit t draws))).
  - rewrite product_const. unfold group. rewrite seq_length.
    replace (- _) with (INR share * - p0) by ring. rewrite <- exp_pow. apply pow_incr. split.
    + apply mean_nonneg; [bounded|]. intros draws. pose proof (indicator_range (hit t draws)). lra.
    + rewrite mean_minus, mean_const by bounded.
      pose proof (hit_probability t). pose proof (exp_ineq1_le (- p0)). lra.
  - intros. bounded.
  - apply seq_NoDup.
  - intros k Hk%group_range; [apply in_seq|]; lia.
Qed.

(* The event A_n. *)
Definition well_started seed := exists pick : nat -> nat,
  (forall t, (1 <= t <= m)%nat -> (1 <= pick t <= subnets s)%nat) /\
  (forall t u, (1 <= t <= m)%nat -> (1 <= u <= m)%nat -> pick t = pick u -> t = u) /\
  forall t, (1 <= t <= m)%nat ->
    perturbed (pixels s) (hidden s) (depth s) radius (W t)
      (block (start first later seed) (pick t)).

Lemma miss_nonneg t seed : 0 <= product (group t) (fun k => 1 - indicator (hit t (seed k))).
Proof.
  apply (product_le _ _ (fun _ => 1)). intros k _. pose proof (indicator_range (hit t (seed k))).
  lra.
Qed.

Lemma no_misses seed : misses seed < 1 -> well_started seed.
Proof.
  intros Few.
  set (pick t := match find (fun k => hit t (seed k)) (group t) with Some k => k | None => O end).
  assert (Found : forall t, (1 <= t <= m)%nat -> In (pick t) (group t) /\
    hit t (seed (pick t)) = true).
  { intros t Ht. unfold pick. destruct find eqn:Search; [now apply find_some in Search|].
    pose proof (sum_term (seq 1 m) _ t (fun t => miss_nonneg t seed) ltac:(apply in_seq; lia))
      as Term.
    cbv beta in Term. fold (misses seed) in Term.
    rewrite (product_ext _ _ (fun _ => 1)), product_const, pow1 in Term; [lra|].
    intros k Hk. rewrite (find_none _ _ Search k Hk). simpl. ring. }
  exists pick. split; [|split].
  - intros t Ht. now apply (group_range t), Found.
  - intros t u Ht Hu Same. destruct (Found t Ht) as [A1%in_seq _], (Found u Hu) as [A2%in_seq _].
    rewrite Same in A1. clear - Ht Hu A1 A2. clearbody pick share.
    destruct (Nat.lt_trichotomy t u) as [? | [? | ?]]; [exfalso; nia | easy | exfalso; nia].
  - intros t [_ Hit]%Found r i j Slot. unfold hit in Hit. rewrite forallb_forall in Hit.
    generalize (Hit _ Slot). unfold near. now case at_most_spec.
Qed.

(* A quantity in [0, 1] that is at most U on the event has a mean not much above U. *)
Theorem mean_over_starts g U : 0 <= U -> (forall seed, 0 <= g seed <= 1) ->
  (forall seed, well_started seed -> g seed <= U) ->
  mean (seed_law s Q) g <= INR m * exp (- (p0 * INR share)) + U.
Proof.
  intros HU Range Good. assert (is_bounded misses) by (unfold misses; bounded).
  apply Rle_trans with (mean (seed_law s Q) (fun seed => misses seed + U)).
  - apply mean_le; [eapply bounded_between, Range | bounded |]. intros seed.
    specialize (Range seed).
    assert (0 <= misses seed) by (apply sum_nonneg; intros; apply miss_nonneg).
    destruct (Rlt_dec (misses seed) 1) as [Hseed%no_misses%Good | ?]; lra.
  - rewrite mean_plus, mean_const by bounded. pose proof expected_misses. lra.
Qed.
End Start.
