(* Nested dyadic grids, shifted by s >= 0. Level k has its lines at c 2^-k - s. *)
From Squasher Require Export cnn.approximation.Indicator.

Definition floor_nat x := Z.to_nat (Int_part x).

Lemma floor_nat_spec x : 0 <= x -> INR (floor_nat x) <= x < INR (floor_nat x) + 1.
Proof.
  intros. destruct (base_Int_part x). unfold floor_nat.
  assert (-1 < Int_part x)%Z by (apply lt_IZR; lra). rewrite INR_IZR_INZ, Z2Nat.id by lia. lra.
Qed.

Lemma nat_le_of_real a b : INR a < INR b + 1 -> (a <= b)%nat.
Proof. rewrite <- S_INR. intros H%INR_lt. lia. Qed.

Lemma INR_pow2 k : INR (2 ^ k) = 2 ^ k.
Proof. now rewrite pow_INR. Qed.

Definition mesh k := (/ 2) ^ k.

Lemma mesh_facts k : 0 < mesh k /\ 2 ^ k * mesh k = 1 /\ mesh (S k) = mesh k / 2.
Proof.
  unfold mesh. rewrite <- Rpow_mult_distr, Rinv_r, pow1 by lra.
  split; [apply pow_lt | simpl]; lra.
Qed.

Lemma mesh_le k l : (k <= l)%nat -> mesh l <= mesh k.
Proof. induction 1 as [|l]; [|pose proof (mesh_facts l)]; lra. Qed.

(* All maps from 1, ..., d to the entries of a list. *)
Fixpoint tuples (l : list nat) d : list (nat -> nat) :=
  match d with
  | O => [fun _ => 0%nat]
  | S d' => flat_map (fun c => map (fun t => update t d c) (tuples l d')) l
  end.

Lemma in_tuples l d : forall t i, In t (tuples l d) -> (1 <= i <= d)%nat -> In (t i) l.
Proof.
  induction d as [|d IH]; [lia|]. intros t i (c & Hc & (u & <- & Hu)%in_map_iff)%in_flat_map Hi.
  unfold update. destruct eq_dec; [easy | apply IH; [easy | lia]].
Qed.

Lemma sum_tuples l d (f : nat -> nat -> R) :
  sum (tuples l d) (fun t => product (seq 1 d) (fun i => f i (t i)))
  = product (seq 1 d) (fun i => sum l (f i)).
Proof.
  induction d as [|d IH]; [simpl; ring|]. cbn [tuples].
  rewrite sum_flat_map, seq_S, product_app, <- IH. cbn [product Nat.add].
  rewrite Rmult_1_r, <- sum_scal. apply sum_ext. intros c _.
  rewrite sum_map, <- sum_scal_r. apply sum_ext. intros t _.
  rewrite product_app. cbn [product]. rewrite update_same, Rmult_1_r. f_equal.
  apply product_ext. intros i Hi%in_seq. now rewrite update_other by lia.
Qed.

Lemma count_tuples l d (b : nat -> nat -> bool) :
  sum (tuples l d) (fun t => indicator (forallb (fun i => b i (t i)) (seq 1 d)))
  = product (seq 1 d) (fun i => sum l (fun c => indicator (b i c))).
Proof. rewrite <- sum_tuples. apply sum_ext. intros. now rewrite product_indicator. Qed.

Lemma tuples_length l d : length (tuples l d) = (length l ^ d)%nat.
Proof.
  induction d as [|d IH]; [easy|]. cbn [tuples Nat.pow]. rewrite <- IH. generalize (tuples l d).
  clear IH. induction l; intros; simpl; [easy|]. now rewrite app_length, map_length, IHl.
Qed.

Lemma count_equal l c :
  NoDup l -> sum l (fun a => indicator (a =? c)) = if in_dec Nat.eq_dec c l then 1 else 0.
Proof.
  intros Hl. destruct in_dec.
  - rewrite (sum_single _ _ c), Nat.eqb_refl; auto. now intros a ->%Nat.eqb_neq.
  - apply sum_zero. intros a Ha. destruct (Nat.eqb_spec a c); [congruence | easy].
Qed.

Section Axis.
Context (s : R) (Hs : 0 <= s).

Definition grid_line k c := INR c * mesh k - s.
Definition cell k x := floor_nat ((x + s) * 2 ^ k).
Definition cells k := seq (cell k 0) (2 ^ k + 1).

(* The centre of the part of cell c that lies in [0, 1]. *)
Definition middle k c := (Rmax (grid_line k c) 0 + Rmin (grid_line k c + mesh k) 1) / 2.

Lemma cell_spec k x : 0 <= x -> grid_line k (cell k x) <= x < grid_line k (cell k x) + mesh k.
Proof.
  intros. destruct (mesh_facts k) as (? & One & _). unfold grid_line, cell.
  pose proof (floor_nat_spec ((x + s) * 2 ^ k) ltac:(nonneg)).
  assert ((x + s) * 2 ^ k * mesh k = x + s) by (rewrite Rmult_assoc, One; ring). nra.
Qed.

Lemma line_order k a b : grid_line k a < grid_line k b + mesh k -> (a <= b)%nat.
Proof. unfold grid_line. intros. apply nat_le_of_real. destruct (mesh_facts k). nra. Qed.

Lemma line_add k a b : grid_line k (a + b) = grid_line k a + INR b * mesh k.
Proof. unfold grid_line. rewrite plus_INR. ring. Qed.

Lemma cell_unique k x c : 0 <= x -> grid_line k c <= x < grid_line k c + mesh k -> cell k x = c.
Proof. intros H%(cell_spec k) ?. apply Nat.le_antisymm; apply (line_order k); lra. Qed.

Lemma cell_in_cells k x : 0 <= x <= 1 -> In (cell k x) (cells k).
Proof.
  intros Hx. pose proof (cell_spec k x (proj1 Hx)). pose proof (cell_spec k 0 (Rle_refl 0)).
  assert (cell k 0 <= cell k x <= cell k 0 + 2 ^ k)%nat; [|apply in_seq; lia].
  pose proof (mesh_facts k). split; apply (line_order k); rewrite ?line_add, ?INR_pow2; lra.
Qed.

Lemma cell_meets k c : In c (cells k) -> grid_line k c <= 1 /\ 0 < grid_line k c + mesh k.
Proof.
  intros Hc%in_seq. pose proof (cell_spec k 0 (Rle_refl 0)). pose proof (mesh_facts k).
  replace c with (cell k 0 + (c - cell k 0))%nat by lia. rewrite line_add.
  assert (0 <= INR (c - cell k 0) <= 2 ^ k); [|nra].
  rewrite <- INR_pow2. split; [apply pos_INR | apply le_INR; lia].
Qed.

Lemma middle_spec k c : In c (cells k) -> 0 <= middle k c <= 1 /\ cell k (middle k c) = c.
Proof.
  intros H%cell_meets. destruct (mesh_facts k).
  split; [|apply cell_unique]; unfold middle, Rmax, Rmin; repeat destruct Rle_dec; lra.
Qed.

Lemma middle_near k x : 0 <= x <= 1 -> Rabs (middle k (cell k x) - x) <= mesh (S k).
Proof.
  intros Hx. pose proof (cell_spec k x (proj1 Hx)). pose proof (mesh_facts k).
  apply Rabs_le. unfold middle, Rmax, Rmin. repeat destruct Rle_dec; lra.
Qed.

Lemma cells_nested k x y : 0 <= x -> 0 <= y -> cell (S k) x = cell (S k) y -> cell k x = cell k y.
Proof.
  assert (Half : forall x, 0 <= x -> (2 * cell k x <= cell (S k) x <= 2 * cell k x + 1)%nat).
  { intros u Hu. generalize (cell_spec k u Hu) (cell_spec (S k) u Hu) (mesh_facts k). intros ? ? ?.
    assert (grid_line (S k) (2 * cell k u) = grid_line k (cell k u)).
    { unfold grid_line, mesh. rewrite mult_INR. simpl. field. }
    split; apply (line_order (S k)); rewrite ?line_add; cbn [INR]; lra. }
  intros ?%Half ?%Half. lia.
Qed.

(* At most two cells of a level come within delta of a point. *)
Lemma few_cells_reach k delta x : 0 <= x -> 0 < delta -> 2 * delta <= mesh k ->
  sum (cells k) (fun c => indicator (reaches delta (grid_line k c) (grid_line k c + mesh k) x))
    <= 2.
Proof.
  intros Hx ? ?. pose proof (cell_spec k (x + delta) ltac:(lra)).
  set (top := cell k (x + delta)) in *.
  apply Rle_trans with (sum (cells k) (fun c => indicator (c =? top) + indicator (c =? top - 1))).
  - apply sum_le. intros c _. destruct reaches eqn:Near.
    + apply reaches_iff in Near. assert (c <= top <= c + 1)%nat.
      { split; apply (line_order k); rewrite ?line_add; cbn [INR]; lra. }
      destruct (Nat.eqb_spec c top), (Nat.eqb_spec c (top - 1)); simpl; lra || lia.
    + destruct (c =? top)%nat, (c =? top - 1)%nat; simpl; lra.
  - rewrite sum_plus, !count_equal by apply seq_NoDup. do 2 destruct in_dec; lra.
Qed.
End Axis.
