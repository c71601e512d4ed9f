(* Lemma 2: if a subnet indicates each input, a small gradient means a small excess risk.

   Departures from the paper:
   - The last layer of a subnet has one neuron (erratum E11). *)
From Squasher Require Import regression.steps.Derivative regression.steps.Planted.

Record hypotheses s kn n (X : nat -> point) c : Prop := {
  sizes : proper s;
  h12 : condition12 s kn n X c;
  n_large : (5 <= n)%nat
}.

Definition statement : Prop :=
  forall s kn n X Y c, hypotheses s kn n X c ->
    / INR n * (Fn s kn n X Y c - min_risk n X Y)
      <= norm2 (weights s kn) (grad (Fn s kn n X Y) c) ^ 2.

(** * Proof *)

Lemma finite_choice n (P : nat -> nat -> Prop) :
  (forall i, (1 <= i <= n)%nat -> exists j, P i j) ->
  exists j, forall i, In i (seq 1 n) -> P i (j i).
Proof.
  induction n as [|n IH]; intros H; [now exists (fun _ => O)|].
  destruct IH as [j Hj]; [intros; apply H; lia|]. destruct (H (S n)) as [last Hlast]; [lia|].
  exists (fun i => if Nat.eq_dec i (S n) then last else j i). intros i Hi%in_seq.
  destruct Nat.eq_dec as [-> | ?]; [easy | apply Hj, in_seq; lia].
Qed.

Section Steps.
Variables (s : architecture) (kn n : nat) (X : nat -> point) (Y : nat -> R) (c : index -> R).
Variables (j : nat -> nat) (eps : R).
Hypotheses (HL : (1 <= L s)%nat) (Hn : 5 <= INR n) (Heps : 0 < eps)
  (Small : eps * (1 + INR n) <= / 2)
  (Hj : forall i, In i (seq 1 n) -> (1 <= j i <= kn)%nat /\ indicates s n X c (j i) i eps).
Let g := grad (Fn s kn n X Y) c.
Let e i := net s kn c (X i) - mean_label n X Y (X i).
Let Q := Sum i to n, e i ^ 2.

(* An input that occurs several times shares its weight 1 among its occurrences. *)
Let share i := / count n X (X i).

(* What the derivative in the outer weight j_i sees. *)
Let seen i := Sum l to n, e l * subnet s c (X l) (j i).

Let share_range i : In i (seq 1 n) -> 0 < share i <= 1 /\ share i * count n X (X i) = 1.
Proof.
  intros Hi%(count_pos n X). assert (share i * count n X (X i) = 1) by (unfold share; field; lra).
  nra.
Qed.

Let Q_nonneg : 0 <= Q.
Proof. apply sum_nonneg; intros; apply pow2_ge_0. Qed.

Lemma outer_derivative i : In i (seq 1 n) -> g (Outer (j i)) = 2 * / INR n * seen i.
Proof.
  intros [Hk _]%Hj. unfold g, seen. rewrite grad_Fn, (Rmult_comm 2), Rmult_assoc. f_equal.
  rewrite <- (Rplus_0_r (2 * _)), <- (orthogonal n X Y (fun x => 2 * subnet s c x (j i))).
  rewrite <- sum_scal, <- sum_plus. apply sum_ext; intros l _.
  rewrite dnet_outer by easy. unfold e. ring.
Qed.

Lemma one_input_per_subnet i t : In i (seq 1 n) -> In t (seq 1 n) -> j t = j i -> X t = X i.
Proof.
  intros Hi Ht Eq. destruct (same_cases (X t) (X i)) as [[? _] | [Other _]]; [easy|].
  destruct (Hj i Hi) as (_ & _ & Off), (Hj t Ht) as (_ & On & _). apply in_seq in Ht.
  specialize (Off t ltac:(lia) Other). rewrite Eq in On. nra.
Qed.

(* The gradient is at least its part in the outer weights j_i. *)
Lemma outer_part : Sum i to n, share i * g (Outer (j i)) ^ 2 <= dot (weights s kn) g g.
Proof.
  rewrite (sum_ext _ _ (fun i =>
    dot (weights s kn) (unit_vec (Outer (j i))) (fun p => share i * g p ^ 2))).
  2:{ intros i [Hi _]%Hj. rewrite dot_unit; [easy | apply weights_distinct | apply outer_in; lia]. }
  unfold dot. rewrite sum_swap. apply sum_le; intros p _.
  destruct (Exists_dec (fun i => p = Outer (j i)) (seq 1 n) (fun _ => eq_dec _ _))
    as [(i & Hi & ->)%Exists_exists | Unused].
  - destruct (share_range i Hi) as [[Positive _] Total].
    apply Rle_trans with (Sum t to n, g (Outer (j i)) ^ 2 * (share i * same (X t) (X i))).
    2:{ rewrite !sum_scal. fold (count n X (X i)). rewrite Total. lra. }
    apply sum_le; intros t Ht. destruct (Nat.eq_dec (j t) (j i)) as [Eq | ?].
    + unfold share. rewrite (one_input_per_subnet i t), Eq, unit_same, same_refl by easy. lra.
    + rewrite unit_other, Rmult_0_l by congruence.
      apply Rmult_le_pos; [apply pow2_ge_0 | apply Rmult_le_pos; [lra | apply same_nonneg]].
  - rewrite sum_zero; [nra|]. intros i Hi. rewrite unit_other; [ring|].
    intros Eq. apply Unused, Exists_exists. eauto.
Qed.

Lemma one_pair i l : In i (seq 1 n) -> In l (seq 1 n) ->
  (1 - eps) * e i ^ 2 * share i * same (X l) (X i) - (eps / 2 * e i ^ 2 + eps / 2 * e l ^ 2)
  <= share i * e i * (e l * subnet s c (X l) (j i)).
Proof.
  intros Hi Hl%in_seq. destruct (share_range i Hi) as [Share _], (Hj i Hi) as (_ & On & Off).
  destruct (same_cases (X l) (X i)) as [[Eq ->] | [Other ->]].
  - replace (e l) with (e i) by (unfold e; now rewrite Eq). rewrite Eq.
    pose proof (pow2_ge_0 (e i)) as Square. clear - Share On Heps Square.
    assert (0 <= share i * e i ^ 2) by nra. nra.
  - specialize (Off l ltac:(lia) Other). pose proof (subnet_range s c (X l) (j i) HL) as Range.
    assert (Leak : 0 <= share i * subnet s c (X l) (j i) <= eps) by (clear - Share Range Off; nra).
    replace (share i * e i * _) with (share i * subnet s c (X l) (j i) * (e i * e l)) by ring.
    revert Leak. generalize (share i * subnet s c (X l) (j i)) (e i) (e l). clear. intros z a b.
    generalize (pow2_ge_0 (a + b)) (pow2_ge_0 a) (pow2_ge_0 b). nra.
Qed.

(* What the subnets see is correlated with the deviations themselves. *)
Lemma correlated : Q / 2 <= Sum i to n, share i * e i * seen i.
Proof.
  apply Rle_trans with (Sum i to n, ((1 - eps - eps / 2 * INR n) * e i ^ 2 - eps / 2 * Q)).
  { rewrite sum_minus, sum_scal, sum_const, seq_length. fold Q. clear - Small Q_nonneg. nra. }
  apply sum_le; intros i Hi. unfold seen. rewrite <- (sum_scal _ (share i * e i)).
  eapply Rle_trans; [|apply sum_le; intros l Hl; now apply one_pair].
  rewrite sum_minus, sum_plus, sum_const, !sum_scal, seq_length. fold Q (count n X (X i)).
  rewrite (Rmult_assoc _ (share i)), (proj2 (share_range i Hi)). lra.
Qed.

Lemma gradient_large : / INR n * (/ INR n * Q) <= dot (weights s kn) g g.
Proof.
  eapply Rle_trans; [|apply outer_part]. pose proof outer_derivative as Outer_derivative.
  set (m := / INR n) in *.
  apply Rle_trans with (Sum i to n, (4 * m * m * (share i * e i * seen i) - m * m * e i ^ 2)).
  - rewrite sum_minus, (sum_scal _ (4 * m * m)), (sum_scal _ (m * m)). fold Q.
    generalize correlated (pow2_ge_0 m). clear. nra.
  - apply sum_le; intros i Hi. rewrite Outer_derivative by easy.
    generalize (proj1 (share_range i Hi)). generalize (seen i) (share i) (e i) m. clear.
    intros z w e m. generalize (pow2_ge_0 (2 * m * z - m * e)) (pow2_ge_0 (m * e)). nra.
Qed.
End Steps.

Theorem lemma2 : statement.
Proof.
  intros s kn n X Y c [(_ & _ & HL) [j Hj]%finite_choice Hn%le_INR]. simpl in Hn.
  unfold Fn at 1. rewrite norm2_sq, excess_risk.
  apply (gradient_large s kn n X Y c j (2 / INR n ^ 2)); try easy; try lra.
  - apply Rdiv_lt_0_compat; nra.
  - replace (2 / _ * _) with (2 * (1 + INR n) / INR n ^ 2) by (field; lra). apply Rle_div_l; nra.
Qed.

Example lemma2_instance : hypotheses smallest 5 5 planted_X planted.
Proof. split; [apply admissible_proper, smallest_admissible | apply planted_12 | lia]. Qed.
