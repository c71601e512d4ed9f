(* Covers in the supremum norm, and the rules for combining them. *)
From Coq Require Import Classical.
From Squasher Require Export cnn.covering.Definitions.

Definition close_on {T} (D : T -> Prop) eps (f g : T -> R) :=
  forall x, D x -> Rabs (f x - g x) <= eps.

Definition covers {T} (D : T -> Prop) (F : (T -> R) -> Prop) eps (centres : list (T -> R)) :=
  forall f, F f -> exists g, In g centres /\ close_on D eps f g.

(* At most exp y functions approximate every member of F on D within eps. *)
Definition entropy_le {T} (D : T -> Prop) F eps y :=
  exists centres, INR (length centres) <= exp y /\ covers D F eps centres.

Lemma entropy_image {S T} (lift : (S -> R) -> T -> R) D F eps y D' (F' : (T -> R) -> Prop) eps' y' :
  entropy_le D F eps y -> y <= y' ->
  (forall f', F' f' -> exists f, F f /\ forall g, close_on D eps f g ->
    close_on D' eps' f' (lift g)) ->
  entropy_le D' F' eps' y'.
Proof.
  intros (gs & Size & Cover) Hy%exp_le H. exists (map lift gs). rewrite map_length. split; [lra|].
  intros f' (f & (g & Hg & Close)%Cover & Lift)%H. eauto using in_map.
Qed.

Lemma entropy_weaken {T} (D : T -> Prop) F eps y (D' : T -> Prop) (F' : (T -> R) -> Prop) eps' y' :
  entropy_le D F eps y -> (forall x, D' x -> D x) -> (forall f, F' f -> F f) ->
  eps <= eps' -> y <= y' -> entropy_le D' F' eps' y'.
Proof.
  intros H HD HF ? ?. apply (entropy_image (fun g => g) _ _ _ _ _ _ _ _ H); [easy|].
  intros f Hf. exists f. split; [auto|]. intros g Close x Hx%HD%Close. lra.
Qed.

Lemma entropy_single {T} (D : T -> Prop) (F : (T -> R) -> Prop) eps y :
  0 <= y -> (forall f x, F f -> D x -> Rabs (f x) <= eps) -> entropy_le D F eps y.
Proof.
  intros Hy%exp_le H. rewrite exp_0 in Hy. exists [fun _ => 0]. split; [easy|].
  intros f Hf. eexists. split; [now left|]. intros x Hx. rewrite Rminus_0_r. auto.
Qed.

(* Choose one of a list of cases, and then a centre. *)
Lemma entropy_cases {A S T} (cases : list A) (lift : A -> (S -> R) -> T -> R) D F eps y1 y2
    D' (F' : (T -> R) -> Prop) eps' :
  INR (length cases) <= exp y1 -> entropy_le D F eps y2 ->
  (forall f', F' f' -> exists a f, In a cases /\ F f /\
     forall g, close_on D eps f g -> close_on D' eps' f' (lift a g)) ->
  entropy_le D' F' eps' (y1 + y2).
Proof.
  intros Few (gs & Size & Cover) H.
  exists (map (fun p => lift (fst p) (snd p)) (list_prod cases gs)).
  rewrite map_length, prod_length, mult_INR, exp_plus. split; [monotone|].
  intros f' (a & f & Ha & (g & Hg & Close)%Cover & Lift)%H. exists (lift a g). split; [|auto].
  apply in_map_iff. exists (a, g). auto using in_prod.
Qed.

Lemma entropy_pair {S1 S2 T} (join : (S1 -> R) -> (S2 -> R) -> T -> R) D1 F1 e1 y1 D2 F2 e2 y2
    D (F : (T -> R) -> Prop) eps :
  entropy_le D1 F1 e1 y1 -> entropy_le D2 F2 e2 y2 ->
  (forall f, F f -> exists f1 f2, F1 f1 /\ F2 f2 /\
     forall g1 g2, close_on D1 e1 f1 g1 -> close_on D2 e2 f2 g2 -> close_on D eps f (join g1 g2)) ->
  entropy_le D F eps (y1 + y2).
Proof.
  intros (gs & Size & Cover) Second H. apply (entropy_cases gs join _ _ _ _ _ _ _ _ Size Second).
  intros f (f1 & f2 & (g1 & ? & ?)%Cover & ? & ?)%H. exists g1, f2. auto.
Qed.

Lemma count_le_exp n : INR n <= exp (INR n).
Proof. pose proof (exp_ineq1_le (INR n)). lra. Qed.

(* At twice the radius, the centres can be taken from the class. *)
Lemma inner_centres {T} (D : T -> Prop) F eps gs : covers D F eps gs ->
  exists hs, (forall g, In g hs -> F g) /\ covers D F (eps + eps) hs.
Proof.
  intros Cover.
  assert (Pick : exists hs, (forall g, In g hs -> F g) /\
    forall g f, In g gs -> F f -> close_on D eps f g -> exists h, In h hs /\ close_on D eps h g).
  { clear Cover. induction gs as [|g gs (hs & Inside & IH)]; [now exists []|].
    destruct (classic (exists h, F h /\ close_on D eps h g)) as [(h & ? & ?) | None].
    - exists (h :: hs). split; [intros ? [<- | ?]; auto|]. simpl. intros g' f [<- | Hg] Hf Close.
      + eauto.
      + destruct (IH g' f Hg Hf Close) as (? & ? & ?). eauto.
    - exists hs. split; [easy|]. intros g' f [<- | Hg] Hf Close; [destruct None|]; eauto. }
  destruct Pick as (hs & Inside & Pick). exists hs. split; [easy|]. intros f Hf.
  destruct (Cover f Hf) as (g & Hg & Close), (Pick g f Hg Hf Close) as (h & Hh & Near).
  exists h. split; [easy|]. intros x Hx. apply (abs_through (g x)); [|rewrite Rabs_minus_sym]; auto.
Qed.

(* A cover in the supremum norm is a cover in every L_p, also after truncation. *)
Lemma covering_from_entropy {T} (D : T -> Prop) F p eps beta n x y :
  1 <= p -> 0 < eps < beta -> (1 <= n)%nat -> (forall i, (1 <= i <= n)%nat -> D (x i)) ->
  0 <= y -> entropy_le D F (eps / 2) y ->
  covering_number_le p eps beta F n x (Rpower (3 * (Rpower beta p / Rpower eps p)) y).
Proof.
  intros Hp Heps Hn Hx Hy (gs & Size & Cover).
  exists (map (fun g y => clip (- beta) beta (g y)) gs). rewrite map_length. split.
  - eapply Rle_trans; [apply Size|]. replace (exp y) with (Rpower (exp 1) y)
      by (unfold Rpower; now rewrite ln_exp, Rmult_1_r).
    apply Rle_Rpower_l; [easy|]. pose proof (exp_pos 1). pose proof exp_le_3.
    assert (1 <= Rpower beta p / Rpower eps p); [|lra].
    apply Rle_div_r; [apply Rpower_pos|]. rewrite Rmult_1_l. apply Rle_Rpower_l; lra.
  - intros f (g & Hg & Close)%Cover. exists (fun y => clip (- beta) beta (g y)).
    split; [apply in_map_iff; eauto|].
    apply Rle_lt_trans with (Rpower (Rpower (eps / 2) p) (/ p)).
    + apply power_le; [apply Rpower_pos | nonneg |].
      apply average_at_most; [now apply seq_nonempty|]. intros i Hi%in_seq.
      apply power_le; try lra. apply clip_closer, Close, Hx. lia.
    + rewrite Rpower_mult, Rinv_r, Rpower_1; lra.
Qed.

(* Sums with one member from each of a list of classes. *)
Definition sums_of {A T} (l : list A) (F : A -> (T -> R) -> Prop) (f : T -> R) :=
  exists part, (forall a, In a l -> F a (part a)) /\ f = fun x => sum l (fun a => part a x).

Lemma entropy_sums {A T} (D : T -> Prop) (l : list A) F eps y :
  (forall a, In a l -> entropy_le D (F a) (eps a) (y a)) ->
  entropy_le D (sums_of l F) (sum l eps) (sum l y).
Proof.
  induction l as [|a l IH]; intros Cover; simpl in *.
  - apply entropy_single; [lra|]. intros f x (part & _ & ->) _. apply Rabs_le. simpl. lra.
  - eapply (entropy_pair (fun g1 g2 x => g1 x + g2 x)); [apply Cover; auto | auto |].
    intros f (part & Parts & ->). simpl in *. exists (part a), (fun x => sum l (fun a => part a x)).
    repeat split; [auto | exists part; auto |]. intros g1 g2 C1 C2 x Hx.
    generalize (abs_between _ _ (C1 x Hx)) (abs_between _ _ (C2 x Hx)). intros. apply Rabs_le. lra.
Qed.

(* The cube with the corner a and the side s lies in [0, 1]^d. *)
Definition subcube d (a : nat -> R) s :=
  0 < s <= 1 /\ forall i, (1 <= i <= d)%nat -> 0 <= a i <= 1 - s.

(* [0, 1]^d, with the coordinates after the j-th cut to [a_i, a_i + s]. *)
Definition slab d j (a : nat -> R) s (x : nat -> R) :=
  in_cube d x /\ forall i, (j < i <= d)%nat -> a i <= x i <= a i + s.

(* Covers of the m^d cells of side s = 1 / m make a cover of the cube. *)
Lemma glue d m s F eps y : INR m * s = 1 ->
  (forall a, subcube d a s -> entropy_le (slab d 0 a s) F eps y) ->
  entropy_le (in_cube d) F eps (INR m ^ d * y).
Proof.
  intros Whole Cells. destruct m as [|m]; [simpl in Whole; lra|].
  assert (Hs : 0 < s <= 1) by (pose proof (pos_INR m); rewrite S_INR in Whole; nra).
  assert (Slabs : forall j a, (j <= d)%nat -> subcube d a s ->
    entropy_le (slab d j a s) F eps (INR (S m) ^ j * y)).
  { induction j as [|j IH]; intros a Hj Ha; [rewrite Rmult_1_l; auto|].
    set (part lo hi x := slab d (S j) a s x /\ lo <= x (S j) <= hi).
    assert (One : forall c, (c <= m)%nat ->
      entropy_le (part (INR c * s) (INR (S c) * s)) F eps (INR (S m) ^ j * y)).
    { intros c Hc%le_INR. pose proof (pos_INR c). rewrite S_INR in Whole.
      eapply entropy_weaken; [apply (IH (update a (S j) (INR c * s))); [lia|] | | easy | lra | lra].
      - split; [easy|]. intros i Hi. unfold update. destruct eq_dec; [nra | now apply Ha].
      - intros x [[Cube Rest] Here]. rewrite S_INR in Here. split; [easy|]. intros i Hi.
        unfold update. destruct eq_dec as [-> | ?]; [lra | apply Rest; lia]. }
    assert (Row : forall c, (c <= m)%nat ->
      entropy_le (part 0 (INR (S c) * s)) F eps (INR (S c) * (INR (S m) ^ j * y))).
    { induction c as [|c IHc]; intros Hc.
      { rewrite <- (Rmult_0_l s), (Rmult_1_l (_ * y)). now apply (One 0%nat). }
      rewrite (S_INR (S c)) at 2. rewrite Rmult_plus_distr_r, Rmult_1_l.
      apply (entropy_pair (fun g1 g2 x => if Rle_dec (x (S j)) (INR (S c) * s) then g1 x else g2 x)
        _ _ _ _ _ _ _ _ _ _ _ (IHc ltac:(lia)) (One _ Hc)).
      intros f Hf. exists f, f. repeat split; auto. intros g1 g2 C1 C2 x [Slab Here].
      destruct Rle_dec; [apply C1 | apply C2]; (split; [easy | lra]). }
    eapply entropy_weaken; [apply (Row m (le_n m)) | | easy | lra | cbn [pow]; lra].
    intros x Slab. split; [easy|]. rewrite Whole. apply Slab. lia. }
  eapply entropy_weaken; [apply (Slabs d (fun _ => 0) (le_n d)) | | easy | lra | lra].
  - split; intros; lra.
  - split; [easy | lia].
Qed.
