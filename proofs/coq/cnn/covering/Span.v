(* A bounded set in a space of finite dimension has finite covers. *)
From Coq Require Import Classical.
From Squasher Require Export cnn.covering.Entropy.

Section Span.
Context {T : Type} (D : T -> Prop).
Implicit Types (f g : T -> R) (l : list (T -> R)).

(* On D, f is a linear combination of the functions in l. *)
Inductive span l f : Prop :=
| span_zero : (forall x, D x -> f x = 0) -> span l f
| span_add t b g : In b l -> span l g -> (forall x, D x -> f x = t * b x + g x) -> span l f.

Lemma span_ext l f g : span l g -> (forall x, D x -> f x = g x) -> span l f.
Proof.
  intros [Zero | t b g' Hb Hg Sum_] E; [left | apply (span_add l f t b g'); auto];
    intros; rewrite E; auto.
Qed.

Lemma span_member l b : In b l -> span l b.
Proof. intros. apply (span_add l b 1 b (fun _ => 0)); [easy | now left | intros; ring]. Qed.

Lemma span_scal l a f : span l f -> span l (fun x => a * f x).
Proof.
  induction 1 as [f E | f t b g Hb _ IH E]; [left | apply (span_add l _ (a * t) b _ Hb IH)];
    intros; rewrite E by easy; ring.
Qed.

Lemma span_plus l f g : span l f -> span l g -> span l (fun x => f x + g x).
Proof.
  intros Hf Hg. induction Hf as [f E | f t b g' Hb _ IH E];
    [apply (span_ext l _ g Hg) | apply (span_add l _ t b _ Hb IH)];
    intros; rewrite E by easy; ring.
Qed.

Lemma span_sum {A} l (m : list A) (f : A -> T -> R) :
  (forall i, In i m -> span l (f i)) -> span l (fun x => sum m (fun i => f i x)).
Proof. induction m; simpl; intros; [now left | apply span_plus; auto]. Qed.

(* A linear map is known from its values on l. *)
Lemma span_linear (map_ : (T -> R) -> T -> R) l m f :
  (forall f, (forall x, D x -> f x = 0) -> forall x, D x -> map_ f x = 0) ->
  (forall f t b g, (forall x, D x -> f x = t * b x + g x) ->
     forall x, D x -> map_ f x = t * map_ b x + map_ g x) ->
  (forall b, In b l -> span m (map_ b)) -> span l f -> span m (map_ f).
Proof.
  intros Zero Linear Basis. induction 1 as [f E | f t b g Hb _ IH E]; [left; auto|].
  eapply span_ext; [|apply (Linear f t b g E)]. auto using span_plus, span_scal.
Qed.

Lemma span_substitute (factor : T -> R) (move : T -> T) l m f :
  (forall x, D x -> D (move x)) ->
  (forall b, In b l -> span m (fun x => factor x * b (move x))) ->
  span l f -> span m (fun x => factor x * f (move x)).
Proof.
  intros Stay. apply (span_linear (fun f x => factor x * f (move x))).
  - intros g E x Hx. rewrite E by auto. ring.
  - intros g t b g' E x Hx. rewrite E by auto. ring.
Qed.

Definition bounded_on f M := forall x, D x -> Rabs (f x) <= M.

Lemma multiples_entropy b Mb M eps : 0 < eps -> 0 < Mb -> bounded_on b Mb ->
  exists y, entropy_le D (fun f => exists t, Rabs t <= M /\ f = fun x => t * b x) eps y.
Proof.
  intros Heps Pos Hb. set (gap := eps / Mb). assert (0 < gap) by now apply Rdiv_lt_0_compat.
  destruct (nat_above (2 * M / gap)) as [N HN]. apply Rlt_div_l in HN; [|easy].
  exists (INR N), (map (fun i x => (INR i * gap - M) * b x) (seq 0 N)).
  rewrite map_length, seq_length. split; [apply count_le_exp|].
  intros f (t & Ht%abs_between & ->).
  destruct (nfloor_ex ((t + M) / gap)) as (i & Lo & Hi); [nonneg|].
  apply Rle_div_r in Lo; [|easy]. apply Rlt_div_l in Hi; [|easy].
  eexists. split; [apply in_map_iff; exists i; split; [easy|]|].
  - apply in_seq. split; [lia|]. apply INR_lt. simpl. nra.
  - intros x Hx. rewrite <- Rmult_minus_distr_r.
    replace eps with (gap * Mb) by (unfold gap; field; lra).
    apply abs_mult; [apply Rabs_le; lra | auto].
Qed.

(* Gaussian elimination: one value of f gives its coefficient of b, and the rest of f lies in a
   space with one generator fewer. *)
Theorem span_entropy l x1 : D x1 -> (forall b, In b l -> exists M, bounded_on b M) ->
  forall M eps, 0 < eps -> exists y, entropy_le D (fun f => span l f /\ bounded_on f M) eps y.
Proof.
  intros Hx1. remember (length l) as n eqn:Length. revert l Length.
  induction n as [|n IH]; intros [|b l] Length Bounded M eps Heps; try discriminate.
  { exists 0. apply entropy_single; [lra|]. intros f x [[Zero | ? ? ? []] _] Hx.
    rewrite Zero, Rabs_R0 by easy. lra. }
  assert (Pivot : exists c x0, D x0 /\ forall x, D x -> b x - c * b x0 * b x = 0).
  { destruct (classic (exists x0, D x0 /\ b x0 <> 0)) as [(x0 & ? & ?) | None].
    - exists (/ b x0), x0. split; [easy | intros; now field].
    - exists 0, x1. split; [easy|]. intros x Hx. destruct (Req_dec (b x) 0); [lra|].
      destruct None; eauto. }
  destruct Pivot as (c & x0 & Hx0 & Pivot), (Bounded b (or_introl eq_refl)) as [Mb HMb].
  set (rest f x := f x - c * f x0 * b x).
  assert (Rest : forall f M, bounded_on f M -> bounded_on (rest f) (M + Rabs c * M * Mb)).
  { intros f Mf Hf x Hx. apply abs_minus; auto. repeat apply abs_mult; auto using Rle_refl. }
  destruct (IH (map rest l)) with (M := M + Rabs c * M * Mb) (eps := eps / 2) as [y2 Second].
  { rewrite map_length. now injection Length. }
  { intros ? (g & <- & Hg)%in_map_iff. destruct (Bounded g (or_intror Hg)). eauto. }
  { lra. }
  pose proof (Rle_trans _ _ _ (Rabs_pos _) (HMb x1 Hx1)).
  destruct (multiples_entropy b (Mb + 1) (Rabs c * M) (eps / 2)) as [y1 First]; try lra.
  { intros x Hx%HMb. lra. }
  exists (y1 + y2).
  apply (entropy_pair (fun g1 g2 x => g1 x + g2 x) _ _ _ _ _ _ _ _ _ _ _ First Second).
  intros f [Span Hf]. exists (fun x => c * f x0 * b x), (rest f). repeat split; auto.
  - exists (c * f x0). split; [apply abs_mult; auto using Rle_refl | easy].
  - apply (span_linear rest (b :: l)); auto.
    + intros g E x Hx. unfold rest. rewrite !E by easy. ring.
    + intros g t b' g' E x Hx. unfold rest. rewrite !E by easy. ring.
    + intros g [<- | Hg]; [now left | now apply span_member, in_map].
  - intros g1 g2 C1 C2 x Hx. specialize (C1 x Hx). specialize (C2 x Hx).
    apply abs_between in C1. apply abs_between in C2. unfold rest in C2. apply Rabs_le. lra.
Qed.
End Span.
