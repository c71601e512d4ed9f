(* Theorem 1 at one n: under (S1)-(S5), the excess risk is at most 2 sqrt U. Here log N is the
   logarithm of the size of any cover of the networks, in the supremum norm and of radius 1 / n. *)
From Squasher Require Export cnn.risk.Comparison.
From Squasher Require cnn.Lemma1.

Lemma clipped_classifier {T} (g : T -> R) : plug_in (fun x => clip 0 1 (g x)) = plug_in g.
Proof.
  extensionality x. unfold plug_in, clip, Rmax, Rmin.
  destruct (Rle_dec 1 (g x)), (Rle_dec 0 _); repeat destruct Rle_dec; easy || lra.
Qed.

Lemma mean_of_roots {T} (P : law T) (f g : T -> R) a U :
  (forall x, 0 <= f x <= 1) -> (forall x, 0 <= g x <= 1) -> (forall x, f x <= a + 2 * sqrt (g x)) ->
  mean P g <= U -> mean P f <= a + 2 * sqrt U.
Proof.
  intros Hf%bounded_between Hg Below HU.
  assert (Root : is_bounded (fun x => sqrt (g x))).
  { apply bounded_between with 0 (sqrt 1). intros x. specialize (Hg x).
    split; [nonneg | monotone]. }
  eapply Rle_trans; [apply (mean_le P _ (fun x => a + 2 * sqrt (g x))); auto; bounded|].
  rewrite mean_plus, mean_const, mean_scal by bounded. monotone.
  eapply Rle_trans; [now apply mean_le_sqrt|]. monotone.
  now rewrite (mean_ext _ _ g) by (intros; apply pow2_sqrt, Hg).
Qed.

Lemma misclassification_range {T} (P : law T) eta g :
  (forall x, 0 <= eta x <= 1) -> 0 <= misclassification P eta g <= 1.
Proof. intros H. apply mean_between. intros x. specialize (H x). destruct (g x); lra. Qed.

Section Bound.
Context {T V : Type} (c : setting) (s : shape) (P : law T) (X : T -> image) (f : (nat -> R) -> R).
Context (Q : law V) (first later : V -> R) (n l : nat) (Ln : R) (tn : nat) (log_N : R).
Notation log := (ln (INR n)).
Notation r := (travel c n).
Notation d := (pixels s).
Notation eta := (posterior s X f).
Notation class :=
  (networks sigma s (first_range c n + r) (later_range c n + r) (outer_total c n l (subnets s))).

Context (Hc : admissible c) (Hs : valid s) (Side : side c = kappa s) (Layers : layers c = depth s).
Context (Model : pooling_model s (smooth_p c) (smooth_C c) X f) (Hn : (2 <= n)%nat) (HLn : 1 <= Ln).
Context (Steps : c5 c * log * Ln <= INR tn < c5 c * log * Ln + 1).
Context (Hfirst : spread Q first (first_range c n) log).
Context (Hlater : spread Q later (later_range c n) log).
Context (Conditions : conditions c n l (subnets s) Ln).
Context (Size : 0 <= log_N) (Cover : entropy_le (is_image s) class (/ INR n) log_N).

Let n_large : 2 <= INR n := le_INR 2 n Hn.
Let H4 := c4_positive c Hc.
Let H5 := proj1 (c5_positive c Hc).

Lemma log_positive : 0 < log.
Proof. rewrite <- ln_1. apply ln_increasing; lra. Qed.

Let Hlog := log_positive.
Let Hr := travel_facts c n Hc (Rlt_le _ _ Hlog).

Lemma posterior_range x : 0 <= eta x <= 1.
Proof. apply Model, Model. Qed.

(* f(1/2, ..., 1/2) is the probability of class 1 for a grey image, so F0 = 1 will do. *)
Lemma model_function : patch_function d (smooth_p c) (smooth_C c) 1 f.
Proof.
  split; [now apply pixels_positive | apply Hc | apply Hc | apply Model |].
  pose proof (model_probability _ _ _ _ _ Model (fun _ _ => / 2) ltac:(intros ? ? _ _; lra))
    as Grey.
  unfold pooled, patch in Grey. rewrite average_const in Grey by apply corners_nonempty.
  apply Rabs_le. lra.
Qed.

Lemma start_range seed k m i j :
  Rabs (start first later seed (Inner k m i j))
  <= if (m =? 1)%nat then first_range c n else later_range c n.
Proof. simpl. destruct (m =? 1)%nat; [apply Hfirst | apply Hlater]. Qed.

Let rest := (1 - 2 * c4 c / Ln) ^ tn.
Let Fn (data : nat -> T * bool) :=
  risk sigma s (c4 c) n (fun i => X (fst (data i))) (fun i => indicator (snd (data i))).
Let path seed data := descent (grad (Fn data)) (/ Ln) (start first later seed).

Lemma training_facts seed data :
  0 <= 1 - 2 * c4 c / Ln <= 1 /\
  (forall t, (t <= tn)%nat ->
     Lemma2.distance (weights s) (path seed data t) (start first later seed) <= r) /\
  forall a M, (forall t, (t <= tn)%nat -> Fn data (with_outer a (path seed data t)) <= M) ->
    Fn data (path seed data tn) <= rest + (1 - rest) * M.
Proof.
  destruct Conditions as [C1 C2 _ _ _], (ranges_positive c Hc). rewrite Side, Layers in C1, C2.
  assert (Sample : is_sample s n (fun i => X (fst (data i))) (fun i => indicator (snd (data i)))).
  { split; [lia | intros; apply Model | intros; apply indicator_range]. }
  assert (HB : 0 <= later_range c n) by (unfold later_range; nonneg).
  assert (Later : forall k m i j, (2 <= m)%nat ->
    Rabs (start first later seed (Inner k m i j)) <= later_range c n).
  { intros k [|[|m]] i j Hm; [lia | lia | apply start_range]. }
  assert (Short : 2 * (INR tn / Ln) <= r ^ 2).
  { assert (INR tn / Ln <= c5 c * log + 1) by (apply Rle_div_l; lra). lra. }
  assert (Long : Ln * sqrt (2 * c5 c * log) <= sqrt (2 * INR tn * Ln)).
  { rewrite <- (sqrt_pow2 Ln) at 1 by lra. rewrite <- sqrt_mult_alt by nonneg.
    apply sqrt_le_1_alt. clear - Steps HLn. nra. }
  apply (fun H => Rle_trans _ _ _ H Long) in C2. split; [|split].
  - eapply contraction with (B := later_range c n) (r := r); eauto; lra.
  - eapply stays_near with (B := later_range c n); eauto; lra.
  - eapply risk_falls with (B := later_range c n) (r := r); eauto; lra.
Qed.

Section Good_start.
Context (j : nat) (a : nat -> R) (W : nat -> matrices) (seed : nat -> nat * nat * nat -> V).
Notation m := (targets c n l).
Context (Target : approximates d (hidden s) (depth s) (smooth_p c) (smooth_C c) 1 f l 1 n m
                    (mesh (S l)) (log + r) log j a W).
Context (Good : well_started s first later log m W seed).
Let e := envelope d l 1 (smooth_p c) (smooth_C c) 1 (/ INR n) j.
Let penalty := c4 c * (V_bound d (smooth_p c) (smooth_C c) 1 l / INR n).

Lemma comparison data : exists outer, forall t, (t <= tn)%nat ->
  let w := with_outer outer (path seed data t) in
  class (network sigma s w) /\
  c4 c * (Sum k to (subnets s), outer k ^ 2) <= penalty /\
  forall x, is_image s x -> Rabs (network sigma s w x - pooled s f x) <= pooled s e x.
Proof.
  destruct Good as (pick & Range & Distinct & Hit), Target as [_ Total Squares _ Accurate].
  exists (scatter m pick a). intros t Near%(training_facts seed data) w. split; [|split].
  - apply (in_class s _ _ _ _ _ (start_range seed) Near); [easy|].
    eapply Rle_trans; [apply (scatter_abs _ _ _ _ Range)|]. apply Rmax_Rle. right. now rewrite Side.
  - rewrite (scatter_squares _ _ _ _ Range Distinct). unfold penalty. monotone.
  - intros x Hx. unfold network. rewrite combination_pooled by easy. unfold pooled.
    rewrite <- average_minus. apply average_abs_le. intros p Hp. cbn [w with_outer].
    rewrite (scatter_sum _ _ _ _ Range). rewrite exp_Ropp, exp_ln in Accurate by lra.
    apply (Accurate (fun k => block w (pick k))); [|now apply patch_in_cube].
    intros k Hk q i i' Slot. rewrite Rplus_comm.
    apply (abs_through (block (start first later seed) (pick k) q i i')); [|now apply Hit].
    now apply (inner_moved s _ _ _ Near (pick k) (Range k Hk)).
Qed.

Lemma good_start_error (data0 : nat -> T * bool) :
  mean (data_law n P eta) (fun data =>
    l2_error P eta (estimate s X first later (c4 c) n Ln tn seed data))
  <= 4 * log_N / INR n + 4 * mean P (fun x => pooled s e (X x) ^ 2) + 2 * rest + 2 * penalty
     + 8 * / INR n.
Proof.
  pose proof model_function as Hf.
  pose proof (envelope_bounded d l 1 (smooth_p c) (smooth_C c) 1 (/ INR n) j).
  apply (oracle_inequality P eta posterior_range n ltac:(lia)
    (fun g => exists h, class h /\ g = fun x => h (X x))) with (e := fun x => pooled s e (X x)).
  - nonneg.
  - apply (entropy_image (fun g x => g (X x)) _ _ _ _ _ _ _ _ Cover); [lra|].
    intros g (h & Hh & ->). exists h. split; [easy|]. intros g Close x _. apply Close, Model.
  - unfold pooled. bounded.
  - intros x. apply average_nonneg. intros. apply (envelope_nonneg _ _ _ _ _ _ _ f Hf). nonneg.
  - easy.
  - destruct (training_facts seed data0) as [Rate _]. unfold rest.
    split; [nonneg | rewrite <- (pow1 tn) at 2; monotone].
  - destruct (V_bound_le _ _ _ _ _ Hf l). unfold penalty. nonneg.
  - intros data. eexists. split; [|reflexivity].
    destruct (training_facts seed data) as (_ & Near & _). specialize (Near tn (le_n tn)).
    apply (in_class s _ _ _ _ _ (start_range seed) Near); [easy|].
    apply Rmax_Rle. left. now apply (outer_moved s (start first later seed)).
  - intros data M Compare. destruct (comparison data) as [outer Facts].
    apply Rle_trans with (Fn data (path seed data tn)).
    + rewrite <- (Rplus_0_r (empirical _ _ _)). apply Rplus_le_compat_l. nonneg.
    + apply (proj2 (proj2 (training_facts seed data)) outer).
      intros t (Member & Small & Inside)%Facts.
      apply Rplus_le_compat; [|exact Small].
      apply (Compare (fun x => network sigma s _ (X x))); [eauto|]. intros x. apply Inside, Model.
Qed.
End Good_start.

Lemma rest_small : 0 <= 1 - 2 * c4 c / Ln -> rest <= Rpower (INR n) (- (2 * c4 c * c5 c)).
Proof.
  intros. pose proof (exp_ineq1_le (- (2 * c4 c / Ln))).
  apply Rle_trans with (exp (- (2 * c4 c / Ln)) ^ tn); [unfold rest; monotone|].
  rewrite exp_pow. apply exp_le.
  assert (c5 c * log <= INR tn / Ln) by (apply (Rle_div_r _ _ Ln); lra).
  clear - H1 H4. unfold Rdiv in *. nra.
Qed.

Notation l2 seed data := (l2_error P eta (estimate s X first later (c4 c) n Ln tn seed data)).

(* Remark 2: the expected squared L2 error of the clipped network. *)
Theorem l2_bound :
  mean (seed_law s Q) (fun seed => mean (data_law n P eta) (fun data => l2 seed data))
  <= U c n l log_N.
Proof.
  pose proof model_function as Hf. destruct (law_inhabited (data_law n P eta)) as [data0].
  destruct (law_inhabited (seed_law s Q)) as [seed0], (training_facts seed0 data0) as [[Rate _] _].
  set (patches := mixture (corners s) (corners_nonempty s) (fun _ => P)).
  set (Z y := patch s (X (snd y)) (fst y)).
  destruct (good_shift d l 1 (smooth_p c) (le_n 1) patches Z) as [j Load].
  assert (Shifts : shifts l 1 = 2 ^ l) by apply Rmult_1_r. rewrite Shifts in Load.
  destruct (mesh_facts l) as (? & ? & ?).
  destruct (construction d (hidden s) (depth s) (smooth_p c) (smooth_C c) 1 f l 1 n (targets c n l)
    (mesh (S l)) (log + r) log j) as (a & W & Target); auto; try lra; try lia; try apply Hs.
  { unfold targets. now rewrite Side. }
  { rewrite Shifts. nra. }
  set (e := envelope d l 1 (smooth_p c) (smooth_C c) 1 (/ INR n) j).
  assert (Envelope : mean P (fun x => pooled s e (X x) ^ 2) <= approximation_error c n l).
  { pose proof (envelope_bounded d l 1 (smooth_p c) (smooth_C c) 1 (/ INR n) j).
    eapply Rle_trans;
      [apply (mean_of_average _ (corners_nonempty s) P (fun y => e (Z y))); bounded|].
    unfold approximation_error. rewrite Side.
    apply (envelope_mean _ _ _ _ _ _ _ f Hf); [nonneg | easy]. }
  assert (0 <= approximation_error c n l) by apply pow2_ge_0.
  destruct Conditions as [_ _ C3 C4 C5], (ranges_positive c Hc), (V_bound_le _ _ _ _ _ Hf l)
    as [HV _].
  unfold p0 in C5. rewrite Side in C3, C4, C5. rewrite Layers in C5.
  assert (Slack : 0 <= (4 * sqrt (approximation_error c n l) + 2 / INR n) / INR n) by nonneg.
  set (main := 4 * log_N / INR n + 4 * approximation_error c n l
    + 2 * Rpower (INR n) (- (2 * c4 c * c5 c))
    + 2 * (c4 c * (V_bound d (smooth_p c) (smooth_C c) 1 l / INR n)) + 8 * / INR n).
  apply Rle_trans with (/ INR n + main);
    [|unfold U, main, pixels; rewrite Side; clear - Slack; lra].
  eapply Rle_trans; [|apply Rplus_le_compat_r, C5].
  assert (0 < log ^ 2) by now apply pow_lt.
  apply (mean_over_starts s Q first later (first_range c n) (later_range c n) log) with (W := W);
    auto.
  - unfold first_range. auto using Rmult_lt_0_compat, Rpower_pos.
  - now apply Rmult_lt_0_compat.
  - lra.
  - unfold targets. pose proof (term_count_bound (side c * side c) l) as [Some_ _].
    clear - Some_ Hn. nia.
  - intros t q i i'. generalize (inner_size _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ Target t q i i').
    unfold mesh, hidden, pixels. clear - C3 C4. destruct (q =? 1)%nat; lra.
  - unfold main. nonneg.
  - intros seed. apply mean_between. intros. apply l2_range, posterior_range.
  - intros seed Good. eapply Rle_trans; [apply (good_start_error j a W seed Target Good data0)|].
    apply rest_small in Rate. unfold main. fold e. clear - Rate Envelope. lra.
Qed.

Theorem bound_from_cover :
  error_probability s P X f Q first later (c4 c) n Ln tn - misclassification P eta (bayes eta)
  <= 2 * sqrt (U c n l log_N).
Proof.
  pose proof posterior_range as Heta. apply Rle_minus_l. rewrite Rplus_comm.
  eapply mean_of_roots; [| | | apply l2_bound]; intros seed; cbv beta.
  - apply mean_between. intros. now apply misclassification_range.
  - apply mean_between. intros. now apply l2_range.
  - eapply mean_of_roots; [| | | apply Rle_refl]; intros data; cbv beta.
    + now apply misclassification_range.
    + now apply l2_range.
    + set (g := estimate _ _ _ _ _ _ _ _ _ _). rewrite <- clipped_classifier.
      pose proof (Lemma1.lemma1 T P eta _ (Lemma1.Build_hypotheses _ _ _ Heta (bounded_clip g)))
        as Plug.
      rewrite (mean_ext _ (fun x => Rabs _ ^ 2) _ (fun x => pow2_abs _)) in Plug.
      unfold l2_error. clear - Plug. lra.
Qed.
End Bound.
