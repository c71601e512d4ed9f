(* Homogeneous polynomials with small coefficients, and their covers by rounding. *)
From Squasher Require Export cnn.covering.Entropy.

(* The monomials of degree n in u_1, ..., u_d, each once. *)
Fixpoint forms d n : list ((nat -> R) -> R) :=
  match n with
  | O => [fun _ => 1]
  | S n => flat_map (fun i => map (fun m u => u i * m u) (forms i n)) (seq 1 d)
  end.

Lemma in_forms d n m : In m (forms d (S n)) <->
  exists i g, (1 <= i <= d)%nat /\ In g (forms i n) /\ m = fun u => u i * g u.
Proof.
  cbn [forms]. rewrite in_flat_map. split.
  - intros (i & Hi%in_seq & (g & <- & ?)%in_map_iff). exists i, g. split; [lia | easy].
  - intros (i & g & Hi & Hg & ->). exists i. split; [apply in_seq; lia | apply in_map_iff; eauto].
Qed.

Lemma forms_closed n : forall d j m, (1 <= j <= d)%nat -> In m (forms d n) ->
  In (fun u => u j * m u) (forms d (S n)).
Proof.
  induction n as [|n IH]; intros d j m Hj Hm; apply in_forms; [now exists j, m|].
  apply in_forms in Hm as (i & g & Hi & Hg & ->). destruct (le_lt_dec i j).
  - exists j. eexists. repeat split; try easy. apply in_forms. exists i, g. split; [lia | easy].
  - exists i, (fun u => u j * g u). split; [easy|].
    split; [apply IH; [lia | easy] | extensionality u; ring].
Qed.

Lemma forms_step d n :
  length (forms (S d) (S n)) = (length (forms d (S n)) + length (forms (S d) n))%nat.
Proof.
  cbn [forms]. rewrite seq_S, flat_map_app, app_length. cbn [flat_map Nat.add].
  now rewrite app_nil_r, map_length.
Qed.

(* There are binom(q + d, d) monomials of degree at most q. *)
Lemma monomial_count d q :
  sum (seq 0 (S q)) (fun n => INR (length (forms d n))) = Binomial.C (q + d) d.
Proof.
  transitivity (INR (length (forms (S d) q))).
  - induction q as [|q IH]; [simpl; ring|]. rewrite seq_S, sum_app, IH, forms_step, plus_INR.
    cbn [sum Nat.add]. ring.
  - revert d. induction q as [|q IH]; intros d; [now rewrite C_n_n|].
    induction d as [|d IHd]; rewrite forms_step, plus_INR, IH; [rewrite !C_n_0; simpl; ring|].
    rewrite IHd, Nat.add_succ_comm. apply pascal. lia.
Qed.

Lemma binomial_product q d :
  Binomial.C (q + d) d = product (seq 1 d) (fun i => (INR q + INR i) / INR i).
Proof.
  induction d as [|d IH]; [apply C_n_0|]. rewrite seq_S, product_app, <- IH. unfold Binomial.C.
  rewrite !Nat.add_sub, Nat.add_succ_r, !fact_simpl, !mult_INR. cbn [product Nat.add].
  rewrite !S_INR, plus_INR. pose proof (pos_INR d). field. repeat split; try apply INR_fact_neq_0.
  lra.
Qed.

Definition centred d (u : nat -> R) := forall i, (1 <= i <= d)%nat -> Rabs (u i) <= 1.

Lemma forms_small n : forall d m u, In m (forms d n) -> centred d u -> Rabs (m u) <= 1.
Proof.
  induction n as [|n IH]; intros d m u; [intros [<- | []] _; apply Rabs_le; lra|].
  intros (i & g & Hi & Hg & ->)%in_forms Hu. rewrite <- (Rmult_1_l 1). apply abs_mult; [auto|].
  apply (IH i); [easy|]. intros j Hj. apply Hu. lia.
Qed.

(* f is a combination of the functions in l, whose coefficients add up to at most b in size. *)
Inductive combination {T} (l : list (T -> R)) (b : R) (f : T -> R) : Prop :=
| no_term : 0 <= b -> (forall u, f u = 0) -> combination l b f
| add_term t m b' g : In m l -> combination l b' g -> Rabs t + b' <= b ->
    (forall u, f u = t * m u + g u) -> combination l b f.

Section Combinations.
Context {T : Type}.
Implicit Types (l : list (T -> R)) (f g : T -> R).

Lemma combination_weaken l b b' f g :
  combination l b g -> b <= b' -> (forall u, f u = g u) -> combination l b' f.
Proof.
  intros H ? ->%functional_extensionality. destruct H; [left | eright]; eauto; lra.
Qed.

Lemma combination_scal l b a f :
  combination l b f -> combination l (Rabs a * b) (fun u => a * f u).
Proof.
  induction 1 as [b f ? E | b f t m b' g Hm _ IH ? E].
  - left; [nonneg | intros; rewrite E; ring].
  - apply (add_term l _ _ (a * t) m _ _ Hm IH); [|intros; rewrite E; ring].
    rewrite Rabs_mult, <- Rmult_plus_distr_l. monotone.
Qed.

Lemma combination_sum {A} l (items : list A) b (f : A -> T -> R) :
  (forall i, In i items -> combination l b (f i)) ->
  combination l (sum items (fun _ => b)) (fun u => sum items (fun i => f i u)).
Proof.
  induction items as [|i items IH]; simpl; intros H; [left; [lra | easy]|].
  specialize (IH ltac:(auto)). specialize (H i (or_introl eq_refl)).
  set (rest := sum items _) in *. clearbody rest.
  induction H as [b g ? E | b g t m b' g' Hm _ IH' ? E].
  - apply (combination_weaken _ _ _ _ _ IH); [lra | intros; rewrite E; ring].
  - apply (add_term l _ _ t m _ _ Hm IH'); [lra | intros; rewrite E; ring].
Qed.

Lemma combination_times l l' b (factor : T -> R) f :
  (forall m, In m l -> In (fun u => factor u * m u) l') ->
  combination l b f -> combination l' b (fun u => factor u * f u).
Proof.
  intros Closed. induction 1 as [b f ? E | b f t m b' g Hm%Closed _ IH ? E];
    [left | apply (add_term l' _ _ t _ _ _ Hm IH)]; auto; intros; rewrite E; ring.
Qed.

Lemma combination_split m l b f : combination (m :: l) b f ->
  exists t g, Rabs t <= b /\ combination l b g /\ forall u, f u = t * m u + g u.
Proof.
  induction 1 as [b f ? E | b f t m' b' g Hm _ (t' & g' & ? & Hg & E') ? E].
  - exists 0, f. rewrite Rabs_R0. split; [easy|]. split; [now left | intros; ring].
  - pose proof (Rabs_pos t). destruct Hm as [<- | Hm].
    + exists (t + t'), g'. pose proof (Rabs_triang t t'). split; [lra|].
      split; [apply (combination_weaken _ _ _ _ _ Hg); [lra | easy] | intros; rewrite E, E'; ring].
    + exists t', (fun u => t * m' u + g' u). split; [lra|].
      split; [now apply (add_term l _ _ t m' _ _ Hm Hg) | intros; rewrite E, E'; ring].
Qed.

(* Round each coefficient to a grid with the given gap. *)
Lemma combination_entropy (D : T -> Prop) l b gap : 0 <= b -> 0 < gap ->
  (forall m u, In m l -> D u -> Rabs (m u) <= 1) ->
  entropy_le D (combination l b) (INR (length l) * (gap / 2))
    (INR (length l) * ln (2 * b / gap + 2)).
Proof.
  intros Hb Hgap. induction l as [|m l IH]; intros Small.
  { apply entropy_single; [simpl; lra|]. intros f u [_ -> | ? ? ? ? []] _. apply Rabs_le. simpl.
    lra. }
  assert (Ratio : 0 <= 2 * b / gap) by nonneg. destruct (nfloor_ex _ Ratio) as [N HN].
  cbn [length]. rewrite S_INR, (Rplus_comm (INR _)), !(Rmult_plus_distr_r 1), !Rmult_1_l.
  eapply (entropy_cases (seq 0 (S N)) (fun i g u => ((INR i + / 2) * gap - b) * m u + g u)).
  - rewrite seq_length, S_INR, exp_ln; lra.
  - apply IH. intros. apply Small; [now right | easy].
  - intros f (t & g & Ht%abs_between & Hg & E)%combination_split.
    destruct (nfloor_ex ((t + b) / gap)) as (i & Lo & Hi); [nonneg|].
    assert ((t + b) / gap <= 2 * b / gap) by monotone.
    assert (i < S N)%nat by (apply INR_lt; rewrite S_INR; lra).
    apply Rle_div_r in Lo; [|easy]. apply Rlt_div_l in Hi; [|easy].
    exists i, g. split; [apply in_seq; lia|]. split; [easy|]. intros g' Close u Hu. rewrite E.
    replace (_ - _) with ((t - ((INR i + / 2) * gap - b)) * m u + (g u - g' u)) by ring.
    apply abs_plus; [|auto]. rewrite <- (Rmult_1_r (gap / 2)).
    apply abs_mult; [apply Rabs_le; lra | apply Small; [now left | easy]].
Qed.
End Combinations.
