(* Means over independent uniform coordinates: linear, monotone, and multiplicative. *)
From Squasher Require Export regression.steps.Weights.

Fixpoint product {A} (l : list A) (f : A -> R) : R :=
  match l with
  | [] => 1
  | a :: l => f a * product l f
  end.

Lemma product_ext {A} (l : list A) f g : (forall a, In a l -> f a = g a) ->
  product l f = product l g.
Proof. induction l; simpl; intros H; auto. rewrite H, IHl; auto. Qed.

Lemma product_of_bits {A} (l : list A) f :
  (forall a, f a = 0 \/ f a = 1) ->
  (product l f = 0 /\ exists a, In a l /\ f a = 0) \/
  (product l f = 1 /\ forall a, In a l -> f a = 1).
Proof.
  intros Bit. induction l as [|a l IH]; simpl; [now right|].
  destruct (Bit a) as [Ha | Ha]; rewrite Ha; [left; split; [ring | eauto]|].
  destruct IH as [(-> & b & ? & ?) | [-> All]]; [left | right]; (split; [ring|]); [eauto|].
  intros b [<- | ?]; auto.
Qed.

Definition ignores (f : (index -> R) -> R) p := forall c x, f (update c p x) = f c.

Lemma update_same c p x : update c p x p = x.
Proof. unfold update. now destruct eq_dec. Qed.

Lemma update_other c p x q : q <> p -> update c p x q = c q.
Proof. unfold update. now destruct eq_dec. Qed.

Lemma integral_eq (f g : R -> R) (a b u v : R) :
  is_RInt f a b u -> (forall x, f x = g x) -> u = v -> is_RInt g a b v.
Proof. intros H Hf <-. apply (is_RInt_ext f); auto. Qed.

Lemma integral_constant (f : R -> R) (a b v : R) :
  a <= b -> (forall x, a < x < b -> f x = v) -> is_RInt f a b ((b - a) * v).
Proof.
  intros Hab Hf. apply (is_RInt_ext (fun _ => v)); [|apply (is_RInt_const a b v)].
  rewrite Rmin_left, Rmax_right by easy. intros. symmetry. auto.
Qed.

Section Averages.
Variable r : R.
Hypothesis Hr : 0 < r.

Lemma averages_ext J f m f' m' :
  averages r J f m -> (forall c, f c = f' c) -> (forall c, m c = m' c) -> averages r J f' m'.
Proof. now intros H <-%functional_extensionality <-%functional_extensionality. Qed.

Lemma averages_const J a : averages r J (fun _ => a) (fun _ => a).
Proof.
  induction J; simpl; [easy|]. exists (fun _ => a). split; [easy|]. intros _.
  replace (2 * r) with (r - - r) by ring. apply integral_constant; [lra | easy].
Qed.

Lemma averages_plus J f g : forall m m',
  averages r J f m -> averages r J g m' -> averages r J (fun c => f c + g c) (fun c => m c + m' c).
Proof.
  induction J as [|p J IH]; simpl; intros m m'; [congruence|].
  intros (F & HF & IntF) (G & HG & IntG). exists (fun c => F c + G c). split; [auto|].
  intros c. rewrite Rmult_plus_distr_l. apply (is_RInt_plus _ _ _ _ _ _ (IntF c) (IntG c)).
Qed.

(* A factor that does not depend on the coordinates comes out of the mean. *)
Lemma averages_factor J h f : (forall p, In p J -> ignores h p) -> forall m,
  averages r J f m -> averages r J (fun c => h c * f c) (fun c => h c * m c).
Proof.
  induction J as [|p J IH]; simpl; intros Hh m; [congruence|].
  intros (F & HF & Int). exists (fun c => h c * F c). split; [auto|].
  intros c. eapply integral_eq; [apply (is_RInt_scal _ _ _ (h c) _ (Int c)) | |].
  - intros x. now rewrite (Hh p (or_introl eq_refl)).
  - unfold scal; simpl; unfold mult; simpl. ring.
Qed.

Lemma averages_affine J f m a b :
  averages r J f m -> averages r J (fun c => a + b * f c) (fun c => a + b * m c).
Proof. intros. apply averages_plus; [apply averages_const | now apply averages_factor]. Qed.

Lemma averages_sum {A} (l : list A) J f m :
  (forall a, In a l -> averages r J (f a) (m a)) ->
  averages r J (fun c => sum l (fun a => f a c)) (fun c => sum l (fun a => m a c)).
Proof. induction l; simpl; intros; [apply averages_const | apply averages_plus; auto]. Qed.

Lemma averages_app J K f g : averages r K f g -> forall m, averages r J g m ->
  averages r (J ++ K) f m.
Proof.
  intros HK. induction J as [|p J IH]; simpl; intros m.
  - intros Hm. now apply (averages_ext K f g).
  - intros (G & HG & Int). eauto.
Qed.

(* Independence: factors that depend on separate blocks of coordinates. *)
Lemma averages_product {A} (l : list A) block f q :
  NoDup l -> (forall a b p, a <> b -> In p (block b) -> ignores (f a) p) ->
  (forall a, In a l -> averages r (block a) (f a) (fun _ => q)) ->
  averages r (flat_map block l) (fun c => product l (fun a => f a c)) (fun _ => q ^ length l).
Proof.
  intros Hl Separate. induction Hl as [|a l Ha Hl IH]; simpl; intros Each; [easy|].
  eapply averages_app.
  - apply averages_factor; [|apply IH; auto].
    intros p (b & Hb & Hp)%in_flat_map. apply (Separate a b); [congruence | easy].
  - eapply averages_ext;
      [apply averages_affine with (a := 0) (b := q ^ length l), (Each a); auto | ..];
      intros; simpl; ring.
Qed.

Lemma averages_le J f a : forall m c,
  averages r J f m ->
  (forall c', (forall p, In p J -> Rabs (c' p) <= r) -> (forall p, ~ In p J -> c' p = c p) ->
              f c' <= a) ->
  m c <= a.
Proof.
  induction J as [|p J IH]; simpl; intros m c; [intros -> Hf; now apply Hf|].
  intros (G & HG & Int) Hf. apply Rmult_le_reg_l with (2 * r); [lra|].
  replace (2 * r * a) with ((r - - r) * a) by ring.
  apply (is_RInt_le _ (fun _ => a) (- r) r _ _ ltac:(lra) (Int c) (is_RInt_const _ _ a)).
  intros x Hx. apply (IH _ _ HG). intros c' Inside Outside. apply Hf.
  - intros q [<- | Hq]; [|auto]. destruct (in_dec eq_dec p J); [auto|].
    rewrite Outside, update_same by easy. apply Rabs_le. lra.
  - intros q Hq. rewrite Outside, update_other; auto.
Qed.

(* The indicator of [z - h, z + h]. *)
Definition window z h x := if Rle_dec (Rabs (x - z)) h then 1 else 0.

Lemma averages_window p z h :
  0 <= h -> Rabs z + h <= r -> averages r [p] (fun c => window z h (c p)) (fun _ => h / r).
Proof.
  intros Hh Fits. exists (fun c => window z h (c p)). split; [easy|]. intros c.
  assert (- r <= z - h /\ z + h <= r) by (split_Rabs; lra).
  apply integral_eq with (f := window z h)
    (u := (z - h - - r) * 0 + ((z + h - (z - h)) * 1 + (r - (z + h)) * 0));
    [|intros; now rewrite update_same | field; lra].
  apply (is_RInt_Chasles (window z h) _ (z - h)); [|apply (is_RInt_Chasles (window z h) _ (z + h))];
    (apply integral_constant; [lra|]); intros x Hx; unfold window; destruct Rle_dec;
    split_Rabs; lra.
Qed.
End Averages.

Section Start.
Variables (s : architecture) (n : nat).
Hypothesis Hn : (1 <= n)%nat.

Let Hr : 0 < INR n ^ 4.
Proof. apply pow_lt, lt_0_INR. lia. Qed.

(* The definitions are not hollow: nothing has a mean above its largest value, and so an event
   of positive probability happens. *)
Theorem expectation_at_most_sup f bound a :
  expectation_at_least s n f bound -> (forall c0, possible_start s n c0 -> f c0 <= a) -> bound <= a.
Proof.
  intros (g & m & Below & Mean & Bound) Hf. eapply Rle_trans; [apply Bound|].
  apply (averages_le _ Hr _ g a _ _ Mean). intros c0 Inside Outside.
  assert (possible_start s n c0); [|eapply Rle_trans; eauto].
  split; [|easy]. intros k. apply Outside.
  now intros (k' & _ & (r & i & j & [=] & _)%inner_cases)%in_flat_map.
Qed.

Theorem probable_event_happens event bound :
  probability_at_least s n event bound -> 0 < bound ->
  ~ forall c0, possible_start s n c0 -> ~ event c0.
Proof.
  intros (f & Hf & Mean) Positive Never.
  enough (bound <= 0) by lra. apply (expectation_at_most_sup f bound 0 Mean).
  intros c0 Hc0. apply Hf; auto.
Qed.

Lemma probability_monotone (event event' : (index -> R) -> Prop) bound bound' :
  probability_at_least s n event bound -> bound' <= bound ->
  (forall c0, possible_start s n c0 -> event c0 -> event' c0) ->
  probability_at_least s n event' bound'.
Proof.
  intros (f & Hf & g & m & ? & ? & ?) Hbound Implies. exists f. split.
  - intros c0 Hc0. destruct (Hf c0 Hc0). split; auto.
  - exists g, m. repeat split; auto. lra.
Qed.

Lemma markov event bound f a :
  probability_at_least s n event bound -> 0 <= a -> (forall c0, 0 <= f c0) ->
  (forall c0, possible_start s n c0 -> event c0 -> a <= f c0) ->
  expectation_at_least s n f (a * bound).
Proof.
  intros (h & Hh & g & m & Below & Mean & Bound) Ha Nonneg Large.
  exists (fun c => 0 + a * g c), (fun c => 0 + a * m c).
  split; [|split; [now apply averages_affine | nra]].
  intros c0 Hc0. specialize (Below c0 Hc0). specialize (Nonneg c0).
  destruct (Hh c0 Hc0) as [One Zero].
  destruct (Rle_dec a (f c0)); [nra|]. assert (h c0 <= 0) by auto. nra.
Qed.
End Start.
