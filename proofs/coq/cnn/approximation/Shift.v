(* Of the J = 2^l q shifts j / J, one puts little mass near the grid lines: (A1). All axes take
   the same shift. *)
From Squasher Require Export cnn.approximation.Telescope cnn.model.Law.

Lemma count_multiples w t a : (1 <= w)%nat ->
  sum (seq 0 (a * w)) (fun j => indicator ((t + j) mod w =? 0)) <= INR a.
Proof.
  intros Hw. set (before m := ((m + (w - 1)) / w)%nat).
  assert (Count : forall N, sum (seq 0 N) (fun j => indicator ((t + j) mod w =? 0))
                            <= INR (before (t + N)%nat) - INR (before t)).
  { induction N as [|N IH]; [rewrite Nat.add_0_r; simpl; lra|].
    rewrite seq_S, sum_app, Nat.add_succ_r. cbn [sum Nat.add]. set (m := (t + N)%nat) in *.
    destruct (Nat.eqb_spec (m mod w) 0) as [Multiple%Nat.div_exact | _]; [| lia |]; cbn [indicator].
    - replace (before (S m)) with (S (m / w)) by (apply Nat.div_unique with 0%nat; lia).
      replace (before m) with (m / w)%nat in IH by (apply Nat.div_unique with (w - 1)%nat; lia).
      rewrite S_INR. lra.
    - assert (INR (before m) <= INR (before (S m))) by (apply le_INR, Nat.div_le_mono; lia). lra. }
  eapply Rle_trans; [apply Count|]. unfold before.
  rewrite Nat.add_shuffle0, Nat.div_add, plus_INR by lia. lra.
Qed.

(* A part of a geometric series is ruled by its first term. *)
Lemma geometric_part r (flag : nat -> bool) l : 0 < r < 1 -> forall a,
  (1 - r) * sum (seq a l) (fun k => r ^ k * indicator (flag k))
  <= Rmin (r ^ a) (sqrt (sum (seq a l) (fun k => (r ^ 2) ^ k * indicator (flag k)))).
Proof.
  intros Hr. induction l as [|l IH]; intros a; assert (0 <= r ^ a) by nonneg; cbn [seq sum].
  { rewrite Rmult_0_r. apply Rmin_glb; nonneg. }
  pose proof (Rle_trans _ _ _ (IH (S a)) (Rmin_l _ _)) as First.
  change (r ^ S a) with (r * r ^ a) in First.
  pose proof (Rle_trans _ _ _ (IH (S a)) (Rmin_r _ _)). clear IH.
  destruct (flag a); cbn [indicator]; apply Rmin_glb; try nra.
  - apply Rle_trans with (Rabs (r ^ a)); [rewrite Rabs_pos_eq; lra | apply abs_le_sqrt].
    rewrite <- !pow_mult, Nat.mul_comm.
    assert (0 <= sum (seq (S a) l) (fun k => (r ^ 2) ^ k * indicator (flag k))); [|lra].
    apply sum_nonneg. intros k _. pose proof (indicator_range (flag k)). nonneg.
  - now rewrite !Rmult_0_r, !Rplus_0_l.
Qed.

Section Shift.
Context (d l q : nat) (p : R) (Hq : (1 <= q)%nat).

Definition shifts := 2 ^ l * INR q.

(* The multiple of 1 / J that is nearest to x lies on a line of level k. *)
Definition on_line j k x := ((floor_nat (x * shifts + / 2) + j) mod (2 ^ (l - k) * q) =? 0)%nat.
Definition border j (z : nat -> R) k := existsb (fun i => on_line j k (z i)) (seq 1 d).
Definition load j z := Sum k to l, (decay p ^ 2) ^ k * indicator (border j z k).

Lemma shifts_large : 1 <= 2 ^ l <= shifts.
Proof. pose proof (pow_R1_Rle 2 l ltac:(lra)). pose proof (INR_ge_1 q Hq). unfold shifts. nra. Qed.

Lemma shifts_split k : (k <= l)%nat -> (2 ^ l * q = 2 ^ k * (2 ^ (l - k) * q))%nat.
Proof. intros. rewrite Nat.mul_assoc, <- Nat.pow_add_r. do 2 f_equal. lia. Qed.

Lemma INR_shifts : INR (2 ^ l * q) = shifts.
Proof. now rewrite mult_INR, INR_pow2. Qed.

Lemma spacing_positive k : (1 <= 2 ^ (l - k) * q)%nat.
Proof. pose proof (Nat.pow_nonzero 2 (l - k)). nia. Qed.

Lemma border_flags j delta z k : 2 * delta * shifts <= 1 -> in_cube d z -> (k <= l)%nat ->
  flags d (INR j / shifts) delta z k (border j z k).
Proof.
  intros Thin Hz Hk Clear i c Hi. apply Rnot_lt_le. intros Near%Rabs_def2. pose proof shifts_large.
  unfold border in Clear. rewrite (proj2 (existsb_exists _ _)) in Clear; [easy|].
  exists i. split; [apply in_seq; lia|]. apply Nat.eqb_eq. pose proof (spacing_positive k).
  set (w := (2 ^ (l - k) * q)%nat) in *.
  assert (Line : grid_line (INR j / shifts) k c * shifts = INR c * INR w - INR j).
  { assert (Split : shifts = 2 ^ k * INR w)
      by now rewrite <- INR_shifts, (shifts_split k), mult_INR, INR_pow2.
    unfold grid_line, mesh. rewrite pow_inv, Split. pose proof (INR_ge_1 w ltac:(easy)).
    field. split; [lra | apply pow_nonzero; lra]. }
  specialize (Hz i Hi). pose proof (floor_nat_spec (z i * shifts + / 2) ltac:(nonneg)).
  replace (floor_nat _ + j)%nat with (c * w)%nat; [apply Nat.mod_mul; lia|].
  apply Nat.le_antisymm; apply nat_le_of_real; rewrite mult_INR, plus_INR; nra.
Qed.

Lemma border_count z k : (k <= l)%nat ->
  sum (seq 0 (2 ^ l * q)) (fun j => indicator (border j z k)) <= INR d * 2 ^ k.
Proof.
  intros Hk. apply Rle_trans with
    (sum (seq 0 (2 ^ l * q)) (fun j => Sum i to d, indicator (on_line j k (z i)))).
  - apply sum_le. intros j _. unfold border. induction (seq 1 d) as [|i m IH]; simpl; [lra|].
    destruct (on_line j k (z i)), existsb; simpl in *; lra.
  - rewrite sum_swap, <- sum_count. apply sum_le. intros i _.
    rewrite (shifts_split k Hk), <- INR_pow2. apply count_multiples, spacing_positive.
Qed.

Lemma load_nonneg j z : 0 <= load j z.
Proof. apply sum_nonneg. intros k _. pose proof (indicator_range (border j z k)). nonneg. Qed.

Theorem good_shift {T} (P : law T) (Z : T -> nat -> R) :
  exists j, mean P (fun x => load j (Z x)) <= INR d * S_bound p l / shifts.
Proof.
  pose proof shifts_large.
  destruct (below_average (seq 0 (2 ^ l * q)) (fun j => mean P (fun x => load j (Z x))))
    as (j & _ & Best); [apply seq_nonempty; pose proof (Nat.pow_nonzero 2 l); nia|].
  exists j. eapply Rle_trans; [apply Best|].
  rewrite <- (mean_average P _ (fun j x => load j (Z x))) by (intros; unfold load; bounded).
  apply (mean_between P _ 0). intros x. split; [apply average_nonneg; intros; apply load_nonneg|].
  unfold average, load, S_bound. rewrite seq_length, INR_shifts, Rmult_comm, sum_swap, <- sum_scal.
  apply Rmult_le_compat_r; [nonneg|]. apply sum_le. intros k Hk%in_seq.
  rewrite sum_scal, (Rpow_mult_distr 2). pose proof (border_count (Z x) k ltac:(lia)).
  assert (0 <= (decay p ^ 2) ^ k) by nonneg. nra.
Qed.

Context (C F0 eta : R) (f : (nat -> R) -> R) (Hf : patch_function d p C F0 f) (Heta : 0 <= eta).
Notation b := (level_size d p C).

(* (A0) *)
Definition envelope j z :=
  b (S l) + 2 ^ d * (Sum k to l, b k * indicator (border j z k)) + eta * W_bound d p C F0 l.

Lemma W_nonneg : 0 <= W_bound d p C F0 l.
Proof.
  apply Rplus_le_le_0_compat; [eapply F0_nonneg, Hf|]. apply sum_nonneg. intros k _.
  pose proof (level_size_nonneg _ _ _ _ _ Hf k). unfold cubes. nonneg.
Qed.

Lemma envelope_nonneg j z : 0 <= envelope j z.
Proof.
  pose proof W_nonneg. pose proof (level_size_nonneg _ _ _ _ _ Hf) as Size. pose proof (Size (S l)).
  assert (0 <= Sum k to l, b k * indicator (border j z k)); [|unfold envelope; nonneg].
  apply sum_nonneg. intros k _. apply Rmult_le_pos; [easy | apply indicator_range].
Qed.

Lemma envelope_bounded j : is_bounded (envelope j).
Proof. unfold envelope. bounded. Qed.

Theorem envelope_mean {T} (P : law T) (Z : T -> nat -> R) j m :
  mean P (fun x => load j (Z x)) <= m ->
  mean P (fun x => envelope j (Z x) ^ 2) <= E_bound d p C F0 l eta m.
Proof.
  intros Load. destruct (decay_range p (proj1 (p_range _ _ _ _ _ Hf))) as [Hr _].
  pose proof (Lambda_nonneg _ _ _ _ _ Hf). pose proof W_nonneg.
  pose proof (level_size_nonneg _ _ _ _ _ Hf (S l)).
  set (base := b (S l) + eta * W_bound d p C F0 l). set (c := 2 ^ d * Lambda d p C / (1 - decay p)).
  assert (0 <= base) by (unfold base; nonneg). assert (0 <= c) by (unfold c; nonneg).
  set (y x := (1 - decay p) * (Sum k to l, decay p ^ k * indicator (border j (Z x) k))).
  assert (Hy : is_bounded y) by (unfold y; bounded).
  assert (Second : mean P (fun x => y x ^ 2) <= m).
  { eapply Rle_trans; [|apply Load]. apply mean_le; [bounded | unfold load; bounded |]. intros x.
    rewrite <- (pow2_sqrt (load j (Z x))) by apply load_nonneg. apply pow_incr. split.
    - apply Rmult_le_pos; [lra|]. apply sum_nonneg. intros k _.
      pose proof (indicator_range (border j (Z x) k)). nonneg.
    - eapply Rle_trans; [now apply geometric_part | apply Rmin_r]. }
  assert (First : mean P y <= sqrt m) by (eapply Rle_trans; [now apply mean_le_sqrt | monotone]).
  assert (0 <= m)
    by (eapply Rle_trans; [|apply Second]; apply mean_nonneg; [bounded | intros; nonneg]).
  rewrite (mean_ext P _ (fun x => base ^ 2 + 2 * base * c * y x + c ^ 2 * y x ^ 2)).
  - rewrite !mean_plus, mean_const, (mean_scal P (c ^ 2)), (mean_scal P (2 * base * c)) by bounded.
    apply Rle_trans with (base ^ 2 + 2 * base * c * sqrt m + c ^ 2 * sqrt m ^ 2).
    + rewrite pow2_sqrt by easy. monotone.
    + right. unfold E_bound, base, c. ring.
  - intros x. unfold envelope, y, c, base.
    rewrite (sum_ext _ _ (fun k => Lambda d p C * (decay p ^ k * indicator (border j (Z x) k))))
      by (intros; apply Rmult_assoc).
    rewrite sum_scal. field. lra.
Qed.
End Shift.
