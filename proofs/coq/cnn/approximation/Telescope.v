(* f as a sum over levels of differences that are constant on cubes, and what remains of it when
   each cube's indicator is only approximate: (A0) and (A2). *)
From Squasher Require Export cnn.approximation.Grid.

Lemma mesh_power k p : Rpower (mesh k) p = decay p ^ k.
Proof.
  unfold mesh, decay, Rpower. rewrite <- exp_Ropp, exp_pow, ln_pow, ln_Rinv by lra. f_equal. ring.
Qed.

Lemma decay_range p : / 2 <= p -> 0 < decay p < 1 /\ 2 * decay p ^ 2 <= 1.
Proof.
  intros Hp. assert (0 < decay p) by apply Rinv_0_lt_compat, Rpower_pos.
  assert (2 * decay p ^ 2 <= 1); [|nra].
  assert (Root : sqrt 2 <= Rpower 2 p) by (rewrite <- Rpower_sqrt by lra; apply Rle_Rpower; lra).
  assert (Two : sqrt 2 ^ 2 <= Rpower 2 p ^ 2) by monotone. rewrite pow2_sqrt in Two by lra.
  unfold decay. rewrite pow_inv. apply Rle_div_l; lra.
Qed.

Lemma INR_cubes d k : INR ((2 ^ k + 1) ^ d) = cubes d k.
Proof. now rewrite pow_INR, plus_INR, INR_pow2. Qed.

Section Telescope.
Context (d : nat) (p C F0 : R) (f : (nat -> R) -> R) (Hf : patch_function d p C F0 f).
Notation b := (level_size d p C).

Lemma Lambda_nonneg : 0 <= Lambda d p C.
Proof. destruct Hf. unfold Lambda. nonneg. Qed.

Lemma level_size_nonneg k : 0 <= b k.
Proof.
  pose proof Lambda_nonneg. pose proof (decay_range p (proj1 (p_range _ _ _ _ _ Hf))).
  unfold level_size. nonneg.
Qed.

Lemma F0_nonneg : 0 <= F0.
Proof. eapply Rle_trans; [apply Rabs_pos | apply Hf]. Qed.

Lemma oscillation k x z : in_cube d x -> in_cube d z ->
  (forall i, (1 <= i <= d)%nat -> Rabs (x i - z i) <= mesh k) -> Rabs (f x - f z) <= b k.
Proof.
  intros Hx Hz Near. destruct Hf as [Hd%INR_ge_1 Hp HC Smooth _], (mesh_facts k) as [Hm _].
  eapply Rle_trans; [now apply Smooth|]. unfold level_size, Lambda. rewrite Rmult_assoc. monotone.
  pose proof (sqrt_lt_R0 (INR d) ltac:(lra)).
  replace (p / 2) with (/ 2 * p) by lra.
  rewrite <- Rpower_mult, Rpower_sqrt, <- mesh_power, Rpower_mult_distr by lra.
  apply power_le; [nra | lra |]. apply le_of_squares; [nonneg|].
  rewrite norm2_sq, Rpow_mult_distr, pow2_sqrt, <- sum_count by lra. apply sum_le.
  intros i Hi%in_seq. pose proof (square_le _ _ (Near i ltac:(lia))). lra.
Qed.

Context (s : R) (Hs : 0 <= s).

(* The centre of the cube of level k that holds z. *)
Definition centre k (z : nat -> R) i :=
  match k with
  | O => / 2
  | _ => if ((1 <=? i) && (i <=? d))%nat%bool then middle s k (cell s k (z i)) else / 2
  end.
Definition increment k z := f (centre (S k) z) - f (centre k z).
Definition same_cube k (x z : nat -> R) :=
  forall i, (1 <= i <= d)%nat -> cell s k (x i) = cell s k (z i).

Lemma centre_entry k z i :
  (1 <= i <= d)%nat -> centre (S k) z i = middle s (S k) (cell s (S k) (z i)).
Proof. intros. unfold centre. now rewrite !leb_correct by lia. Qed.

Lemma centre_in_cube k z : in_cube d z -> in_cube d (centre k z).
Proof.
  intros Hz i Hi. destruct k; [simpl; lra|]. rewrite centre_entry by easy.
  apply middle_spec, cell_in_cells; auto.
Qed.

Lemma centre_near k z : in_cube d z -> Rabs (f (centre k z) - f z) <= b (S k).
Proof.
  intros Hz. apply oscillation; auto using centre_in_cube. intros i Hi. specialize (Hz i Hi).
  destruct k; [apply Rabs_le; unfold mesh; simpl; lra|].
  rewrite centre_entry by easy. now apply middle_near.
Qed.

Lemma centre_same k x z : same_cube k x z -> centre k x = centre k z.
Proof.
  intros H. extensionality i. unfold centre. destruct k; [easy|].
  destruct (Nat.leb_spec 1 i), (Nat.leb_spec i d); try easy. now rewrite H.
Qed.

Lemma parent_same k x z :
  in_cube d x -> in_cube d z -> same_cube (S k) x z -> centre k x = centre k z.
Proof.
  intros Hx Hz H. apply centre_same. intros i Hi.
  apply cells_nested; [easy | now apply Hx | now apply Hz | auto].
Qed.

Lemma increment_size k z : in_cube d z -> Rabs (increment k z) <= b (S k).
Proof.
  intros Hz. unfold increment. rewrite <- (parent_same k (centre (S k) z) z), Rabs_minus_sym;
    auto using centre_near, centre_in_cube.
  intros i Hi. rewrite centre_entry by easy. apply middle_spec, cell_in_cells; auto.
Qed.

(* The term of the cube c of level k + 1. *)
Definition cube_term k (c : nat -> nat) :=
  {| coefficient := increment k (fun i => middle s (S k) (c i));
     lower i := grid_line s (S k) (c i);
     upper i := grid_line s (S k) (c i) + mesh (S k) |}.
Notation level k := (tuples (cells s (S k)) d).

Lemma middles_in_cube k c : In c (level k) -> in_cube d (fun i => middle s (S k) (c i)).
Proof. intros Hc i Hi. apply middle_spec; eauto using in_tuples. Qed.

Lemma coefficient_size k c : In c (level k) -> Rabs (coefficient (cube_term k c)) <= b (S k).
Proof. intros. now apply increment_size, middles_in_cube. Qed.

Lemma level_length k : length (level k) = ((2 ^ S k + 1) ^ d)%nat.
Proof. unfold cells. now rewrite tuples_length, seq_length. Qed.

Lemma level_sum k a : sum (level k) (fun _ => a) = a * cubes d (S k).
Proof. rewrite sum_const, level_length, INR_cubes. ring. Qed.

Context (delta eta : R) (Hdelta : 0 < delta) (Heta : 0 <= eta <= 1).

Definition whole_cube := {| coefficient := f (fun _ => / 2); lower _ := - delta; upper _ :=
  1 + delta |}.

Fixpoint terms l :=
  match l with
  | O => [whole_cube]
  | S k => terms k ++ map (cube_term k) (level k)
  end.

Lemma terms_length l : length (terms l) = term_count d l.
Proof.
  induction l as [|l IH]; [easy|]. cbn [terms term_count].
  now rewrite app_length, map_length, level_length, IH.
Qed.

Lemma terms_meet l t : In t (terms l) ->
  Rabs (coefficient t) <= F0 + Lambda d p C /\
  forall i, (1 <= i <= d)%nat -> lower t i <= 1 /\ 0 <= upper t i.
Proof.
  pose proof Lambda_nonneg. pose proof F0_nonneg. induction l as [|l IH].
  - intros [<- | []]. destruct Hf. simpl. split; intros; lra.
  - intros [? | (c & <- & Hc)%in_map_iff]%in_app_or; [auto|]. split.
    + eapply Rle_trans; [now apply coefficient_size|]. unfold level_size.
      pose proof (decay_range p (proj1 (p_range _ _ _ _ _ Hf))).
      assert (Low : decay p ^ S l <= 1 ^ S l) by monotone. rewrite pow1 in Low. nra.
    + intros i Hi. pose proof (cell_meets s Hs _ _ (in_tuples _ _ _ _ Hc Hi)). simpl. lra.
Qed.

Lemma terms_powers m l :
  sum (terms l) (fun t => Rabs (coefficient t) ^ m) <= F0 ^ m + Sum k to l, b k ^ m * cubes d k.
Proof.
  induction l as [|l IH]; [destruct Hf; simpl; monotone|]. cbn [terms].
  rewrite sum_app, sum_map, sum_last, <- Rplus_assoc, <- level_sum. apply Rplus_le_compat; [easy|].
  apply sum_le. intros c Hc%coefficient_size. monotone.
Qed.

(* Any approximate indicators g at the point z. *)
Context (z : nat -> R) (Hz : in_cube d z) (g : term -> R).
Context (Hg : forall t, least d delta eta t z <= g t <= most d delta eta t z).
Let touching k c := indicator (touches d delta (cube_term k c) z).
Let holds k (c : nat -> nat) := forallb (fun i => c i =? cell s (S k) (z i))%nat (seq 1 d).

Lemma few_touch k : 2 * delta <= mesh (S k) -> sum (level k) (touching k) <= 2 ^ d.
Proof.
  intros Thin. eapply Rle_trans; [right; apply (count_tuples _ d (fun i c =>
    reaches delta (grid_line s (S k) c) (grid_line s (S k) c + mesh (S k)) (z i)))|].
  replace (2 ^ d) with (product (seq 1 d) (fun _ => 2)) by now rewrite product_const, seq_length.
  apply product_le. intros i Hi%in_seq. split; [apply sum_nonneg; intros; apply indicator_range|].
  apply few_cells_reach; auto. apply Hz. lia.
Qed.

Lemma one_holds k : sum (level k) (fun c => indicator (holds k c)) = 1.
Proof.
  etransitivity; [apply (count_tuples _ d (fun i c => c =? cell s (S k) (z i))%nat)|].
  rewrite (product_ext _ _ (fun _ => 1)), product_const; [apply pow1|]. intros i Hi%in_seq.
  rewrite count_equal by apply seq_NoDup. destruct in_dec as [|[]]; [easy|].
  apply cell_in_cells, Hz; [easy | lia].
Qed.

Lemma holds_iff k c : holds k c = true <-> forall i, (1 <= i <= d)%nat -> c i = cell s (S k) (z i).
Proof. unfold holds. rewrite forallb_range. split; intros H i Hi%H; now apply Nat.eqb_eq. Qed.

Lemma level_height k : 2 * delta <= mesh (S k) ->
  Rabs (sum (level k) (fun c => coefficient (cube_term k c) * g (cube_term k c)))
  <= b (S k) * (2 ^ d + eta * cubes d (S k)).
Proof.
  intros Few%few_touch. pose proof (level_size_nonneg (S k)).
  apply Rle_trans with (sum (level k) (fun c => b (S k) * (touching k c + eta)));
    [|rewrite sum_scal, sum_plus, level_sum; monotone].
  apply sum_abs_le. intros c Hc. apply abs_mult; [now apply coefficient_size|]. apply Rabs_le.
  generalize (Hg (cube_term k c)) (response_range d delta eta (cube_term k c) z Hdelta Heta).
  unfold touching, most. destruct touches; simpl; lra.
Qed.

(* The flag is set if z is nearer than delta to a line of level k. *)
Definition flags k (flag : bool) :=
  flag = false -> forall i c, (1 <= i <= d)%nat -> delta <= Rabs (z i - grid_line s k c).

Lemma response_error k c flag : flags (S k) flag ->
  Rabs (g (cube_term k c) - indicator (holds k c)) <= indicator flag * touching k c + eta.
Proof.
  intros Flag. apply Rabs_le. pose proof (response_range d delta eta (cube_term k c) z Hdelta Heta).
  pose proof (Hg (cube_term k c)) as Range. unfold touching. destruct touches eqn:Touch.
  - destruct flag; [destruct holds; simpl; lra|]. rewrite touches_iff in Touch.
    assert (Deep : forall i, (1 <= i <= d)%nat ->
      lower (cube_term k c) i + delta <= z i <= upper (cube_term k c) i - delta).
    { intros i Hi.
      generalize (Touch i Hi) (Flag eq_refl i (c i) Hi) (Flag eq_refl i (c i + 1)%nat Hi).
      rewrite line_add. cbn [lower upper cube_term INR]. unfold Rabs.
      do 2 destruct Rcase_abs; lra. }
    unfold least in Range. rewrite (proj2 (deep_iff _ _ _ _) Deep) in Range.
    rewrite (proj2 (holds_iff k c)); [simpl; lra|]. intros i Hi. specialize (Deep i Hi).
    symmetry. apply cell_unique; [easy | now apply Hz | simpl in Deep; lra].
  - unfold most in Range. rewrite Touch in Range. destruct holds eqn:Holds; [|simpl; lra].
    rewrite holds_iff in Holds. rewrite (proj2 (touches_iff _ _ _ _)) in Touch; [easy|].
    intros i Hi. simpl. rewrite Holds by easy.
    pose proof (cell_spec s Hs (S k) (z i) (proj1 (Hz i Hi))). lra.
Qed.

Lemma level_error k flag : 2 * delta <= mesh (S k) -> flags (S k) flag ->
  Rabs (sum (level k) (fun c => coefficient (cube_term k c) * g (cube_term k c)) - increment k z)
  <= b (S k) * (indicator flag * 2 ^ d + eta * cubes d (S k)).
Proof.
  intros Few%few_touch Flag. pose proof (level_size_nonneg (S k)).
  pose proof (indicator_range flag).
  apply Rle_trans with (sum (level k) (fun c => b (S k) * (indicator flag * touching k c + eta)));
    [|rewrite sum_scal, sum_plus, sum_scal, level_sum; monotone].
  rewrite <- (Rmult_1_r (increment k z)), <- (one_holds k), <- sum_scal, <- sum_minus.
  apply sum_abs_le. intros c Hc.
  replace (increment k z * _) with (coefficient (cube_term k c) * indicator (holds k c)).
  - rewrite <- Rmult_minus_distr_l. auto using abs_mult, coefficient_size, response_error.
  - destruct holds eqn:Holds; [f_equal | simpl; ring]. rewrite holds_iff in Holds.
    assert (Same : same_cube (S k) (fun i => middle s (S k) (c i)) z).
    { intros i Hi. rewrite <- Holds by easy. apply middle_spec; eauto using in_tuples. }
    cbn [coefficient cube_term]. unfold increment.
    now rewrite (centre_same _ _ _ Same), (parent_same _ _ _ (middles_in_cube k c Hc) Hz Same).
Qed.

Lemma whole_response : 1 - eta <= g whole_cube <= 1.
Proof.
  generalize (Hg whole_cube) (response_range d delta eta whole_cube z Hdelta Heta). unfold least.
  rewrite (proj2 (deep_iff _ _ _ _)); [lra|]. intros i Hi%Hz. simpl. lra.
Qed.

Theorem terms_height l : 2 * delta <= mesh l ->
  Rabs (sum (terms l) (fun t => coefficient t * g t)) <= height_bound d p C F0 l eta.
Proof.
  unfold height_bound, W_bound. induction l as [|l IH]; intros Thin.
  - simpl. rewrite Rplus_0_r. apply Rle_trans with (F0 * 1); [|lra].
    apply abs_mult; [apply Hf | pose proof whole_response; apply Rabs_le; lra].
  - cbn [terms]. rewrite sum_app, sum_map, !sum_last. pose proof (mesh_facts l).
    eapply Rle_trans; [apply abs_plus; [apply IH; lra | now apply level_height] | lra].
Qed.

Theorem terms_error l border : 2 * delta <= mesh l ->
  (forall k, (1 <= k <= l)%nat -> flags k (border k)) ->
  Rabs (sum (terms l) (fun t => coefficient t * g t) - f z)
  <= b (S l) + 2 ^ d * (Sum k to l, b k * indicator (border k)) + eta * W_bound d p C F0 l.
Proof.
  intros Thin Flags. rewrite Rplus_assoc, (Rplus_comm (b _)).
  apply (abs_through (f (centre l z))); [|now apply centre_near].
  unfold W_bound. induction l as [|l IH].
  - change (centre 0 z) with (fun _ : nat => / 2). simpl.
    replace (_ - _) with (f (fun _ => / 2) * (g whole_cube - 1)) by ring.
    apply Rle_trans with (F0 * eta); [|lra].
    apply abs_mult; [apply Hf | pose proof whole_response; apply Rabs_le; lra].
  - cbn [terms]. rewrite sum_app, sum_map, !sum_last. pose proof (mesh_facts l).
    specialize (IH ltac:(lra) ltac:(intros; apply Flags; lia)). apply abs_between in IH.
    pose proof (abs_between _ _ (level_error l _ Thin (Flags (S l) ltac:(lia)))) as Level.
    unfold increment in Level. apply Rabs_le. lra.
Qed.
End Telescope.
