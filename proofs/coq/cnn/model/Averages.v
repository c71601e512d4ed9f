(* Averages and products over a list, and small facts about reals that the CNN proofs share. *)
From Squasher Require Export common.Descent.

Definition average {A} (l : list A) (f : A -> R) := / INR (length l) * sum l f.

Fixpoint product {A} (l : list A) (f : A -> R) : R :=
  match l with
  | [] => 1
  | a :: l => f a * product l f
  end.

Definition indicator (b : bool) := if b then 1 else 0.

Definition at_most x y := if Rle_dec x y then true else false.

Lemma at_most_spec x y : Bool.reflect (x <= y) (at_most x y).
Proof. unfold at_most. destruct Rle_dec; now constructor. Qed.

(* The point of [lo, hi] that is nearest to x. The paper's T_beta is [clip (- beta) beta]. *)
Definition clip lo hi x := Rmax lo (Rmin hi x).

(* A vector z_1, ..., z_d in [0, 1]^d. *)
Definition in_cube d (z : nat -> R) := forall i, (1 <= i <= d)%nat -> 0 <= z i <= 1.

(* Proves 0 <= e by following the structure of e. *)
Ltac nonneg :=
  lazymatch goal with
  | |- 0 <= ?e =>
    first
      [ assumption
      | lazymatch e with
        | INR _ => apply pos_INR
        | sqrt _ => apply sqrt_pos
        | norm2 _ _ => apply sqrt_pos
        | Rabs _ => apply Rabs_pos
        | exp _ => left; apply exp_pos
        | Rpower _ _ => left; apply exp_pos
        | _ ^ 2 => apply pow2_ge_0
        | _ ^ _ => apply pow_le; nonneg
        | _ * _ => apply Rmult_le_pos; nonneg
        | _ / _ => apply Rmult_le_pos; nonneg
        | _ + _ => apply Rplus_le_le_0_compat; nonneg
        | / _ => left; apply Rinv_0_lt_compat; first [lra | apply pow_lt; lra]
        | sum _ _ => apply sum_nonneg; intros; nonneg
        end
      | lra ]
  end.

(* Reduces an inequality between terms of one shape to their differing parts. *)
Ltac monotone :=
  lazymatch goal with
  | |- ?a <= ?a => apply Rle_refl
  | |- ?a <= ?b =>
    first
      [ assumption
      | lazymatch constr:((a, b)) with
        | (_ + _, _ + _) => apply Rplus_le_compat; monotone
        | (?c * _, ?c * _) => apply Rmult_le_compat_l; [nonneg | monotone]
        | (_ * ?c, _ * ?c) => apply Rmult_le_compat_r; [nonneg | monotone]
        | (_ / ?c, _ / ?c) => apply Rmult_le_compat_r; [nonneg | monotone]
        | (_ * _, _ * _) => apply Rmult_le_compat; [nonneg | nonneg | monotone | monotone]
        | (_ ^ ?n, _ ^ ?n) => apply pow_incr; split; [nonneg | monotone]
        | (sqrt _, sqrt _) => apply sqrt_le_1_alt; monotone
        | (exp _, exp _) => apply exp_le; monotone
        end
      | lra
      | idtac ]
  end.

Lemma abs_between x b : Rabs x <= b -> - b <= x <= b.
Proof. apply Rabs_le_between. Qed.

Lemma square_le x b : Rabs x <= b -> x ^ 2 <= b ^ 2.
Proof. intros H%abs_between. nra. Qed.

Lemma le_of_squares x y : 0 <= y -> x ^ 2 <= y ^ 2 -> x <= y.
Proof. intros. nra. Qed.

Lemma abs_through y x z a b : Rabs (x - y) <= a -> Rabs (y - z) <= b -> Rabs (x - z) <= a + b.
Proof. intros. replace (x - z) with (x - y + (y - z)) by ring. now apply abs_plus. Qed.

Lemma abs_minus a b A B : Rabs a <= A -> Rabs b <= B -> Rabs (a - b) <= A + B.
Proof. intros. apply abs_plus; now rewrite ?Rabs_Ropp. Qed.

Lemma indicator_range b : 0 <= indicator b <= 1.
Proof. destruct b; simpl; lra. Qed.

Lemma clip_range lo hi x : lo <= hi -> lo <= clip lo hi x <= hi.
Proof. unfold clip, Rmax, Rmin. repeat destruct Rle_dec; lra. Qed.

Lemma clip_id lo hi x : lo <= x <= hi -> clip lo hi x = x.
Proof. unfold clip, Rmax, Rmin. repeat destruct Rle_dec; lra. Qed.

Lemma clip_closer lo hi x y e : Rabs (x - y) <= e -> Rabs (clip lo hi x - clip lo hi y) <= e.
Proof.
  intros H%abs_between. apply Rabs_le. unfold clip, Rmax, Rmin.
  destruct (Rle_dec hi x), (Rle_dec hi y); repeat destruct Rle_dec; lra.
Qed.

Lemma sum_count n a : Sum i to n, a = INR n * a.
Proof. now rewrite sum_const, seq_length. Qed.

Lemma sum_last n f : Sum i to (S n), f i = Sum i to n, f i + f (S n).
Proof. rewrite seq_S, sum_app. simpl. now rewrite Rplus_0_r. Qed.

Lemma sum_abs_le {A} (l : list A) f g :
  (forall i, In i l -> Rabs (f i) <= g i) -> Rabs (sum l f) <= sum l g.
Proof. intros. eapply Rle_trans; [apply sum_abs | now apply sum_le]. Qed.

Lemma sum_square {A} (l : list A) f : sum l f ^ 2 <= INR (length l) * sum l (fun i => f i ^ 2).
Proof.
  pose proof (cauchy_sq l (fun _ => 1) f) as H. unfold dot in H.
  rewrite sum_const, sum_scal, Rmult_1_l, !Rmult_1_r in H.
  now rewrite (sum_ext l (fun i => f i ^ 2) (fun i => f i * f i)) by (intros; ring).
Qed.

(* A double sum over a rectangle, read row by row. *)
Lemma sum_rows m n f : Sum t to (m * n), f t = Sum i to m, (Sum j to n, f ((i - 1) * n + j)%nat).
Proof.
  induction m as [|m IH]; [easy|].
  rewrite sum_last, <- IH, Nat.mul_succ_l. replace (S m - 1)%nat with m by lia. clear IH.
  generalize (m * n)%nat. intros a. induction n as [|n IH]; [rewrite Nat.add_0_r; simpl; ring|].
  rewrite Nat.add_succ_r, !sum_last, IH, Nat.add_succ_r. apply Rplus_assoc.
Qed.

Section Lists.
Context {A : Type}.
Implicit Types (l : list A) (f g : A -> R).

Lemma length_pos l : l <> [] -> 0 < INR (length l).
Proof. intros. apply lt_0_INR. destruct l; [easy | simpl; lia]. Qed.

Lemma average_ext l f g : (forall i, In i l -> f i = g i) -> average l f = average l g.
Proof. intros. unfold average. f_equal. now apply sum_ext. Qed.

Lemma average_le l f g : (forall i, In i l -> f i <= g i) -> average l f <= average l g.
Proof.
  intros. destruct l; [apply Rle_refl|].
  apply Rmult_le_compat_l; [left; now apply Rinv_0_lt_compat, length_pos | now apply sum_le].
Qed.

Lemma average_plus l f g : average l (fun i => f i + g i) = average l f + average l g.
Proof. unfold average. rewrite sum_plus. ring. Qed.

Lemma average_minus l f g : average l (fun i => f i - g i) = average l f - average l g.
Proof. unfold average. rewrite sum_minus. ring. Qed.

Lemma average_scal l a f : average l (fun i => a * f i) = a * average l f.
Proof. unfold average. rewrite sum_scal. ring. Qed.

Lemma average_const l a : l <> [] -> average l (fun _ => a) = a.
Proof. intros H%length_pos. unfold average. rewrite sum_const. field. lra. Qed.

Lemma average_sum {B} l (m : list B) (f : A -> B -> R) :
  average l (fun i => sum m (f i)) = sum m (fun j => average l (fun i => f i j)).
Proof. unfold average. now rewrite sum_swap, sum_scal. Qed.

Lemma average_nonneg l f : (forall i, In i l -> 0 <= f i) -> 0 <= average l f.
Proof.
  intros H%average_le. unfold average at 1 in H. rewrite sum_zero in H by easy. lra.
Qed.

Lemma average_at_most l f b : l <> [] -> (forall i, In i l -> f i <= b) -> average l f <= b.
Proof. intros Hl H%average_le. now rewrite average_const in H. Qed.

Lemma average_abs_le l f g :
  (forall i, In i l -> Rabs (f i) <= g i) -> Rabs (average l f) <= average l g.
Proof.
  intros H. apply Rabs_le. replace (- average l g) with (-1 * average l g) by ring.
  rewrite <- average_scal. split; apply average_le; intros i Hi%H%abs_between; lra.
Qed.

Lemma average_bound l f b :
  l <> [] -> (forall i, In i l -> Rabs (f i) <= b) -> Rabs (average l f) <= b.
Proof. intros Hl H%average_abs_le. now rewrite average_const in H. Qed.

(* Jensen's inequality. *)
Lemma average_square l f : l <> [] -> average l f ^ 2 <= average l (fun i => f i ^ 2).
Proof.
  intros H%length_pos. unfold average. rewrite Rpow_mult_distr.
  eapply Rle_trans; [apply Rmult_le_compat_l; [nonneg | apply sum_square]|].
  right. field. lra.
Qed.

Lemma average_derive l (f : A -> R -> R) f' t :
  (forall i, In i l -> is_derive (f i) t (f' i)) ->
  is_derive (fun s => average l (fun i => f i s)) t (average l f').
Proof. intros. now apply is_derive_scal, sum_derive. Qed.

(* Some term is no larger than the average. *)
Lemma below_average l f : l <> [] -> exists i, In i l /\ f i <= average l f.
Proof.
  intros Hl. assert (Least : exists i, In i l /\ forall j, In j l -> f i <= f j).
  { induction l as [|a [|b l] IH]; [easy | exists a; split; [now left | intros j [<-|[]]; lra] |].
    destruct IH as (i & Hi & Min); [easy|]. destruct (Rle_dec (f a) (f i)).
    - exists a. split; [now left | intros j [<- | Hj%Min]; lra].
    - exists i. split; [now right | intros j [<- | Hj%Min]; lra]. }
  destruct Least as (i & Hi & Min%average_le). rewrite average_const in Min; eauto.
Qed.

Lemma product_ext l f g : (forall i, In i l -> f i = g i) -> product l f = product l g.
Proof. induction l; simpl; intros H; auto. rewrite H, IHl; auto. Qed.

Lemma product_app l m f : product (l ++ m) f = product l f * product m f.
Proof. induction l; simpl; [|rewrite IHl]; ring. Qed.

Lemma product_const l a : product l (fun _ => a) = a ^ length l.
Proof. induction l; simpl; congruence. Qed.

Lemma product_le l f g : (forall i, In i l -> 0 <= f i <= g i) -> 0 <= product l f <= product l g.
Proof.
  induction l as [|a l IH]; simpl; intros H; [lra|].
  destruct IH, (H a); auto. split; [nonneg | monotone].
Qed.

Lemma product_indicator l (b : A -> bool) :
  product l (fun i => indicator (b i)) = indicator (forallb b l).
Proof. induction l as [|a l IH]; simpl; [easy|]. rewrite IH. destruct (b a); simpl; ring. Qed.

Lemma exp_sum l f : exp (sum l f) = product l (fun i => exp (f i)).
Proof. induction l; simpl; [apply exp_0 | rewrite exp_plus; congruence]. Qed.
End Lists.

Lemma seq_nonempty a n : (1 <= n)%nat -> seq a n <> [].
Proof. destruct n; [lia | easy]. Qed.

Lemma NoDup_flat_map {A B} (l : list A) (f : A -> list B) (key : B -> A) :
  NoDup l -> (forall a, NoDup (f a)) -> (forall a b, In b (f a) -> key b = a) ->
  NoDup (flat_map f l).
Proof.
  intros Hl Hf Key. induction Hl as [|a l Ha Hl IH]; simpl; [constructor|].
  specialize (Hf a). pose proof (Key a) as Here.
  induction Hf as [|b m Hb Hm IHm]; simpl in *; [easy|]. constructor; [|auto].
  intros [H | (c & Hc & H%Key)%in_flat_map]%in_app_or; [easy|].
  rewrite Here in H by auto. congruence.
Qed.

(* The vector v with its coordinate p set to a. *)
Definition update {I A} `{EqDec I} (v : I -> A) p a := fun q => if eq_dec q p then a else v q.

Lemma update_same {I A} `{EqDec I} (v : I -> A) p a : update v p a p = a.
Proof. unfold update. now destruct eq_dec. Qed.

Lemma update_other {I A} `{EqDec I} (v : I -> A) p a q : q <> p -> update v p a q = v q.
Proof. unfold update. now destruct eq_dec. Qed.
