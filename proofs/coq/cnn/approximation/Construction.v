(* The network of Lemmas 7 and 8: each term of the telescope becomes R subnets. *)
From Squasher Require Export cnn.approximation.Shift.

Lemma sum_nth {A} (l : list A) default (f : A -> R) K : (length l <= K)%nat -> f default = 0 ->
  Sum k to K, f (nth (k - 1) l default) = sum l f.
Proof.
  intros HK Zero. rewrite <- seq_shift, sum_map.
  rewrite (sum_ext _ _ (fun k => f (nth k l default))) by (intros; do 2 f_equal; lia).
  revert K HK. induction l as [|a l IH]; intros K HK.
  - apply sum_zero. now intros [|].
  - destruct K as [|K]; simpl in HK; [lia|]. cbn [seq sum nth]. f_equal.
    rewrite <- seq_shift, sum_map. apply IH. lia.
Qed.

Lemma sum_copies {A} (l : list A) m f : sum (flat_map (fun t => repeat t m) l) f = INR m * sum l f.
Proof.
  rewrite sum_flat_map, <- sum_scal. apply sum_ext. intros t _.
  rewrite (sum_ext _ _ (fun _ => f t)), sum_const, repeat_length; [easy|].
  now intros u ->%repeat_spec.
Qed.

Section Construction.
Context (d h L : nat) (p C F0 : R) (f : (nat -> R) -> R) (l q copies K : nat).
Context (delta radius sharp : R) (j : nat).

(* The outer weights a and the inner weights W of K subnets, for the shift j / J. *)
Record approximates (a : nat -> R) (W : nat -> matrices) : Prop := {
  outer_size : forall k, Rabs (a k) <= F0 + Lambda d p C;
  outer_sum : Sum k to K, Rabs (a k) <= W_bound d p C F0 l;
  outer_squares_A3 : Sum k to K, a k ^ 2 <= V_bound d p C F0 l / INR copies;
  inner_size : forall k r i j, Rabs (W k r i j)
    <= if (r =? 1)%nat then (1 + delta) * slope d radius delta else gain d h radius sharp;
  accurate_A0_A2 : forall W' z,
    (forall k, (1 <= k <= K)%nat -> perturbed d h L radius (W k) (W' k)) -> in_cube d z ->
    let N := Sum k to K, a k * dense sigma d h (W' k) z L 1 in
    Rabs (N - f z) <= envelope d l q p C F0 (exp (- sharp)) j z /\
    Rabs N <= height_bound d p C F0 l (exp (- sharp))
}.

Context (Hf : patch_function d p C F0 f) (Hh : (2 * d <= h)%nat) (HL : (2 <= L)%nat).
Context (Hq : (1 <= q)%nat) (Hcopies : (1 <= copies)%nat)
  (Room : (term_count d l * copies <= K)%nat).
Context (Hdelta : 0 < delta) (Thin : 2 * delta * shifts l q <= 1).
Context (Hradius : 0 <= radius) (Hsharp : 0 <= sharp).

Let eta := exp (- sharp).
Let shift := INR j / shifts l q.
Let all_terms := terms d f shift delta l.
Let idle := {| coefficient := 0; lower _ := 0; upper _ := 0 |}.
Let term_of k := nth (k - 1) (flat_map (fun t => repeat t copies) all_terms) idle.
Let a k := coefficient (term_of k) / INR copies.
Let W k := box_network d h L delta radius sharp (term_of k).
Let Hd := some_input _ _ _ _ _ Hf.
Let Many := INR_ge_1 copies Hcopies.

Lemma shift_nonneg : 0 <= shift.
Proof. pose proof (shifts_large l q Hq). unfold shift. nonneg. Qed.

Lemma eta_range : 0 <= eta <= 1.
Proof. unfold eta. split; [nonneg | rewrite <- exp_0; monotone]. Qed.

Lemma over_subnets (g : term -> R) : g idle = 0 ->
  Sum k to K, g (term_of k) / INR copies = sum all_terms g.
Proof.
  intros Zero. unfold Rdiv, term_of. rewrite sum_scal_r, sum_nth, sum_copies; [field; lra | | easy].
  eapply Nat.le_trans; [|apply Room]. rewrite <- (terms_length d f shift delta l). fold all_terms.
  generalize all_terms. intros m. induction m; simpl; [lia|]. rewrite app_length, repeat_length.
  lia.
Qed.

Lemma term_of_meets k :
  Rabs (coefficient (term_of k)) <= F0 + Lambda d p C /\
  forall i, (1 <= i <= d)%nat -> lower (term_of k) i <= 1 /\ 0 <= upper (term_of k) i.
Proof.
  unfold term_of.
  destruct (nth_in_or_default (k - 1) (flat_map (fun t => repeat t copies) all_terms) idle)
    as [Member | ->].
  - apply in_flat_map in Member as (t & Ht & ->%repeat_spec).
    now apply (terms_meet d p C F0 f Hf shift shift_nonneg delta Hdelta l).
  - pose proof (F0_nonneg _ _ _ _ _ Hf). pose proof (Lambda_nonneg _ _ _ _ _ Hf).
    simpl. rewrite Rabs_R0. split; intros; lra.
Qed.

(* Copies of a term move independently, but all lie between the term's two extreme responses. *)
Lemma between_extremes W' z :
  (forall k, (1 <= k <= K)%nat -> perturbed d h L radius (W k) (W' k)) -> in_cube d z ->
  exists low high : term -> R,
    (forall t, least d delta eta t z <= low t <= most d delta eta t z) /\
    (forall t, least d delta eta t z <= high t <= most d delta eta t z) /\
    sum all_terms (fun t => coefficient t * low t)
    <= Sum k to K, a k * dense sigma d h (W' k) z L 1
    <= sum all_terms (fun t => coefficient t * high t).
Proof.
  intros Moved Hz. pose proof (fun t => response_range d delta eta t z Hdelta eta_range) as Range.
  exists (fun t =>
    if Rle_dec 0 (coefficient t) then least d delta eta t z else most d delta eta t z),
    (fun t => if Rle_dec 0 (coefficient t) then most d delta eta t z else least d delta eta t z).
  do 2 (split; [intros t; specialize (Range t); destruct Rle_dec; lra|]).
  rewrite <- !over_subnets by apply Rmult_0_l.
  split; apply sum_le; intros k Hk%in_seq;
    pose proof (box_response d h L delta radius sharp (term_of k) Hd Hh HL Hdelta Hradius
                  (W' k) (Moved k ltac:(lia)) z Hz) as Response; fold eta in Response;
    unfold a, Rdiv; rewrite (Rmult_comm (coefficient _) (/ _)), (Rmult_comm _ (/ _)), Rmult_assoc;
    (apply Rmult_le_compat_l; [nonneg|]); clear - Response; destruct Rle_dec; nra.
Qed.

Theorem construction : exists a W, approximates a W.
Proof.
  exists a, W. pose proof shift_nonneg as Hs. pose proof eta_range as Heta.
  assert (Size : forall k, Rabs (a k) = Rabs (coefficient (term_of k)) / INR copies).
  { intros. unfold a. rewrite Rabs_div, (Rabs_pos_eq (INR _)); lra. }
  split.
  - intros k. rewrite Size. destruct (term_of_meets k) as [Small _].
    pose proof (Rabs_pos (coefficient (term_of k))). apply Rle_div_l; nra.
  - rewrite (sum_ext _ _ (fun k => Rabs (coefficient (term_of k)) ^ 1 / INR copies))
      by (intros; now rewrite pow_1).
    rewrite (over_subnets (fun t => Rabs (coefficient t) ^ 1)) by (simpl; rewrite Rabs_R0; ring).
    eapply Rle_trans; [now apply (terms_powers d p C F0 f Hf)|]. right. unfold W_bound.
    f_equal; [|apply sum_ext; intros]; ring.
  - rewrite (sum_ext _ _ (fun k => Rabs (coefficient (term_of k)) ^ 2 / INR copies * / INR copies))
      by (intros; rewrite pow2_abs; unfold a; field; lra).
    rewrite sum_scal_r, (over_subnets (fun t => Rabs (coefficient t) ^ 2))
      by (simpl; rewrite Rabs_R0; ring).
    apply Rmult_le_compat_r; [nonneg | now apply (terms_powers d p C F0 f Hf)].
  - intros. apply box_network_size; auto. apply term_of_meets.
  - intros W' z Moved Hz N.
    destruct (between_extremes W' z Moved Hz) as (low & high & Lo & Hi & Mid).
    assert (Fine : 2 * delta <= mesh l).
    { pose proof (shifts_large l q Hq). pose proof (mesh_facts l). nra. }
    pose proof (fun g Hg => abs_between _ _ (terms_height d p C F0 f Hf shift Hs delta eta
      Hdelta Heta z Hz g Hg l Fine)) as Height.
    pose proof (fun g Hg => abs_between _ _ (terms_error d p C F0 f Hf shift Hs delta eta
      Hdelta Heta z Hz g Hg l (border d l q j z) Fine
      (fun k Hk => border_flags d l q Hq j delta z k Thin Hz (proj2 Hk)))) as Error.
    generalize (Height _ Lo) (Height _ Hi) (Error _ Lo) (Error _ Hi). fold all_terms eta.
    unfold envelope, N. split; apply Rabs_le; lra.
Qed.
End Construction.
