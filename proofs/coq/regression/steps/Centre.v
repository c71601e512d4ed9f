(* Step 1 of the proof of Theorem 1: every subnet near [centre u] indicates the point u. *)
From Squasher Require Export regression.steps.Grid.
From Squasher Require regression.Lemma7.

(* The pre-activations are -slope (x_i - u_i + delta/2) and slope (x_i - u_i - delta/2) in the
   first layer, 16 ell (f_i - 1/2) in the middle, and 8 (n + 1) (1/2 - f_1 - ... - f_2d) last. *)
Definition centre s (n : R) (u : point) (p : index) : R :=
  match p with
  | Outer _ => 0
  | Inner _ r i j =>
    if (r =? 0)%nat then
      if (i <=? d s)%nat then
        if (j =? 0)%nat then slope s n * (coord u i - delta_n n / 2)
        else if (j =? i)%nat then - slope s n else 0
      else if (i <=? 2 * d s)%nat then
        if (j =? 0)%nat then - slope s n * (coord u (i - d s) + delta_n n / 2)
        else if (j =? i - d s)%nat then slope s n else 0
      else 0
    else if (S r =? L s)%nat then
      if (j =? 0)%nat then 4 * (n + 1) else if (j <=? 2 * d s)%nat then - 8 * (n + 1) else 0
    else if (i <=? 2 * d s)%nat then
      if (j =? 0)%nat then - 8 * ell s else if (j =? i)%nat then 16 * ell s else 0
    else 0
  end.

(* Subnet k of c is within r of the centre for u. *)
Definition near s n u k r (c : index -> R) :=
  forall p, In p (inner s k) -> Rabs (c p - centre s n u p) <= r.

Ltac decide_tests :=
  repeat match goal with
  | |- context [(?a =? ?b)%nat] => destruct (Nat.eqb_spec a b); try lia
  | |- context [(?a <=? ?b)%nat] => destruct (Nat.leb_spec a b); try lia
  end.

Lemma supnorm_witness {A} (l : list A) v delta :
  0 < delta -> delta <= supnorm l v -> exists i, In i l /\ delta <= Rabs (v i).
Proof.
  intros Hdelta. induction l as [|a l IH]; simpl; [lra|].
  intros [Ha | (i & ? & ?)%IH]%Rmax_Rle; eauto.
Qed.

Lemma rho_range s : (1 <= k0 s)%nat -> 0 < rho s <= / 16.
Proof.
  intros Hk%INR_ge_1. split; [apply Rinv_0_lt_compat | apply Rinv_le_contravar]; lra.
Qed.

Section Centre.
Variables (s : architecture) (n : nat) (u : point).
Hypotheses (Hs : admissible s) (Hn : (1 <= n)%nat) (Hu : point_norm s u <= 1).
Let delta := delta_n (INR n).

Let Hsizes : (1 <= d s /\ 2 * d s <= k0 s /\ 2 <= L s)%nat := Hs.
Let Hell : 1 <= ell s.
Proof. apply Lemma7.ell_ge_1. lia. Qed.
Let Hrho : 0 < rho s <= / 16.
Proof. apply rho_range. lia. Qed.
Let Hdelta : 0 < delta <= / 8.
Proof. now apply delta_n_range, INR_ge_1. Qed.

Let cuts i : (1 <= i <= d s)%nat ->
  Rabs (coord u i - delta / 2) <= 1 + delta / 2 /\ Rabs (coord u i + delta / 2) <= 1 + delta / 2.
Proof. intros Hi%(coord_bound s u 1 i Hu)%Rabs_le_between. split; apply Rabs_le; lra. Qed.

Lemma centre_size k p :
  In p (inner s k) -> Rabs (centre s (INR n) u p) <= slope s (INR n) * (1 + delta / 2).
Proof.
  intros (r & i & j & -> & Range)%inner_cases. pose proof (INR_ge_1 n Hn) as HN.
  assert (Steep : 16 * ell s <= slope s (INR n) /\ 8 * (INR n + 1) <= slope s (INR n)).
  { unfold slope, delta_n, Rdiv. rewrite Rinv_inv.
    assert (Cube : INR n + 1 <= (INR n + 1) ^ 3) by (clear - HN; nra).
    revert Cube. generalize ((INR n + 1) ^ 3). clear - Hell Hrho HN. split; nra. }
  assert (slope s (INR n) <= slope s (INR n) * (1 + delta / 2)) by nra.
  unfold centre. fold delta. decide_tests; try (apply Rabs_le; lra);
    (apply abs_mult; [apply Rabs_le; lra | apply cuts; lia]).
Qed.

(* A first-layer bias stays tied to its slope. *)
Lemma tied_bias bias weight ideal cut :
  Rabs cut <= 1 + delta / 2 ->
  - (2 * rho s) <= bias - - ideal * cut <= 2 * rho s ->
  - (2 * rho s) <= weight - ideal <= 2 * rho s ->
  Rabs (bias + cut * weight) <= 6 * rho s.
Proof.
  intros Hcut Hbias%Rabs_le Hweight%Rabs_le.
  replace (bias + _) with (bias - - ideal * cut + cut * (weight - ideal)) by ring.
  replace (6 * rho s) with (2 * rho s + 2 * (2 * rho s)) by ring.
  apply abs_plus; [easy | apply abs_mult; lra].
Qed.

Lemma centre_meets_lemma7 c k : near s (INR n) u k (2 * rho s) c ->
  Lemma7.hypotheses s n (fun r i j => c (Inner k r i j)) (delta / 4)
    (fun i => coord u i - delta / 2) (fun i => coord u i + delta / 2).
Proof.
  intros Near. pose proof (pos_INR n).
  assert (At : forall r i j, (r < L s /\ 1 <= i <= 2 * d s /\ (S r = L s -> i = 1) /\
                              j <= k0 s /\ (r = 0 -> j <= d s))%nat ->
            - (2 * rho s) <= c (Inner k r i j) - centre s (INR n) u (Inner k r i j) <= 2 * rho s).
  { intros r i j Range. apply Rabs_le_between, Near, in_inner;
      [lia | unfold width; decide_tests | destruct r; simpl; lia]. }
  assert (Room : / (2 * INR (k0 s)) = 8 * rho s /\ 16 * rho s <= ell s / INR (k0 s)
                 /\ 16 * rho s <= ell s / INR (d s)).
  { assert (1 <= INR (d s) <= INR (k0 s)) by (split; [apply INR_ge_1 | apply le_INR]; lia).
    assert (16 * rho s * INR (k0 s) = 1) by (unfold rho; field; lra).
    split; [unfold rho; field; lra|]. split; apply le_div; nra. }
  assert (Slope : slope s (INR n) = 2 / (delta / 4) * ell s + 2 * rho s).
  { unfold slope. fold delta. field. lra. }
  (* Bring in the bound on each weight that the condition names. *)
  split; [easy | lra | intros; lra | ..]; intros;
    repeat match goal with |- context [c (Inner k ?r ?i ?j)] =>
      generalize (At r i j ltac:(lia)); generalize (c (Inner k r i j)); intro
    end;
    clear At Near; unfold centre; fold delta; decide_tests; intros;
    try lra; try (apply Rabs_le; lra).
  - eapply Rle_trans; [apply (tied_bias _ _ (- slope s (INR n))); [now apply cuts|..]|]; lra.
  - replace (d s + k0 - d s)%nat with k0 in * by lia.
    eapply Rle_trans; [apply (tied_bias _ _ (slope s (INR n))); [now apply cuts|..]|]; lra.
Qed.
End Centre.

(* (51) *)
Theorem centre_indicates s n X c k i :
  admissible s -> (1 <= i <= n)%nat -> separated s n X (delta_n (INR n)) ->
  (forall t, (1 <= t <= n)%nat -> point_norm s (X t) <= 1) ->
  near s (INR n) (X i) k (2 * rho s) c -> indicates s n X c k i (exp (- INR n)).
Proof.
  intros Hs Hi Apart Norm Near. assert (Hn : (1 <= n)%nat) by lia.
  destruct (delta_n_range _ (INR_ge_1 n Hn)) as [[Hdelta _] _].
  pose proof (Lemma7.lemma7 _ _ _ _ _ _ _ (centre_meets_lemma7 s n _ Hs Hn (Norm i Hi) c k Near))
    as Box.
  split; [apply Box; [auto | intros; lra]|].
  intros t Ht Other. apply Box; [auto|].
  destruct (supnorm_witness _ _ _ Hdelta (Apart t i Ht Hi Other)) as (l & Hl%in_seq & Far).
  exists l. split; [lia|]. split_Rabs; lra.
Qed.

Lemma indicates_weaken s n X c k i eps eps' :
  eps <= eps' -> indicates s n X c k i eps -> indicates s n X c k i eps'.
Proof. intros H [On Off]. split; [lra|]. intros t Ht Other. specialize (Off t Ht Other). lra. Qed.

Lemma indicates_saturated s n X c k i eps t :
  (1 <= L s)%nat -> indicates s n X c k i eps -> (1 <= t <= n)%nat ->
  subnet s c (X t) k * (1 - subnet s c (X t) k) <= eps.
Proof.
  intros HL [On Off] Ht. pose proof (subnet_range s c (X t) k HL).
  destruct (same_cases (X t) (X i)) as [[Eq _] | [Other%(Off t Ht) _]]; [rewrite <- Eq in On|]; nra.
Qed.

(* (55) gives (12). *)
Lemma tail_small x : 0 < x -> x ^ 2 <= 2 * exp x -> exp (- x) <= 2 / x ^ 2.
Proof.
  intros Hx H. rewrite exp_Ropp. replace (2 / x ^ 2) with (/ (x ^ 2 / 2)) by (field; lra).
  apply Rinv_le_contravar; nra.
Qed.
