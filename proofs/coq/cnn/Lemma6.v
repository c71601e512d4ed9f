(* Lemma 6 of the CNN paper: the covering number of sums of dense networks.

   Departures from the paper:
   - The constants depend only on the activation, k, d, d* (here ds), the width r and L. They
     are shown to exist, and are not computed.
   - Layers count from 1 (model/Dense.v). Each subset may have any number K_n of subnets.
   - k, n and L are at least 1, which the paper leaves unsaid.
   - "All derivatives up to order k" includes order 0: the activation itself is bounded.
   The paper cites this lemma. The proof here cites nothing, and covers in the supremum norm. *)
From Squasher Require Import cnn.covering.Mixtures cnn.covering.Logistic.

(* The subsets of {1, ..., d} with m elements, each in increasing order. *)
Fixpoint subsets (d m : nat) : list (list nat) :=
  match m, d with
  | O, _ => [[]]
  | S _, O => []
  | S m', S d' => subsets d' m ++ map (fun I => I ++ [d]) (subsets d' m')
  end.

(* x_I *)
Definition restrict (x : nat -> R) (I : list nat) j := x (nth (j - 1) I 0%nat).

(* The sums over the subsets I in a list of f_I(x_I), with each f_I in F. *)
Definition sums (F : ((nat -> R) -> R) -> Prop) (l : list (list nat)) (f : (nat -> R) -> R) :=
  exists part, (forall I, In I l -> F (part I)) /\
               f = fun x => sum l (fun I => part I (restrict x I)).

Record hypotheses d (alpha A B C beta p eps : R) n (x : nat -> nat -> R) : Prop := {
  large_bounds : 1 <= alpha /\ 1 <= A /\ 1 <= B /\ 1 <= C;
  exponent : 1 <= p;
  radius : 0 < eps < beta;
  some_point : (1 <= n)%nat;
  points : forall i j, (1 <= i <= n)%nat -> (1 <= j <= d)%nat -> - alpha <= x i j <= alpha
}.

Definition statement :=
  forall act k d ds r L, (1 <= k)%nat -> smooth_to k act -> (1 <= ds <= d)%nat -> (1 <= L)%nat ->
  exists c14 c15 c16, forall alpha A B C beta p eps n x,
    hypotheses d alpha A B C beta p eps n x ->
    covering_number_le p eps beta (sums (mixtures act ds r L A B C) (subsets d ds)) n x
      (Rpower (c14 * (Rpower beta p / Rpower eps p))
              (c15 * alpha ^ ds * A ^ ds * B ^ ((L - 1) * ds) * Rpower (C / eps) (INR ds / INR k)
               + c16)).

(** * Proof *)

Lemma subset_entries d : forall m I, In I (subsets d m) ->
  length I = m /\ forall i, In i I -> (1 <= i <= d)%nat.
Proof.
  induction d as [|d IH]; intros [|m] I; simpl; try easy; try now intros [<- | []].
  intros [[? Range]%IH | (J & <- & [? Range]%IH)%in_map_iff]%in_app_or.
  - split; [easy | intros i Hi%Range; lia].
  - rewrite app_length. split; [simpl; lia | intros i [Hi%Range | [<- | []]]%in_app_or; lia].
Qed.

Lemma sums_entropy (D D' : (nat -> R) -> Prop) F eps y l :
  entropy_le D F eps y -> (forall I x, In I l -> D' x -> D (restrict x I)) ->
  entropy_le D' (sums F l) (sum l (fun _ => eps)) (sum l (fun _ => y)).
Proof.
  intros Cover Stay. eapply (entropy_weaken D'); [| easy | | apply Rle_refl | apply Rle_refl].
  - apply (entropy_sums D' l (fun I f => exists g, F g /\ f = fun x => g (restrict x I))).
    intros I HI. apply (entropy_image (fun g x => g (restrict x I)) _ _ _ _ _ _ _ _ Cover); [lra|].
    intros f (g & Hg & ->). exists g. split; [easy|]. intros g' Close x Hx. apply Close. auto.
  - intros f (part & Parts & ->). exists (fun I x => part I (restrict x I)). split; eauto.
Qed.

Theorem lemma6 : statement.
Proof.
  intros act k d ds r L Hk Hact Hds HL.
  destruct (mixture_entropy act k ds r L) as (c & Hc & Cover); try easy.
  set (N := INR (length (subsets d ds))). assert (0 <= N) by apply pos_INR.
  exists 3, (N * c * 2 ^ ds * Rpower (2 * N + 1) (INR ds / INR k)), 1.
  intros alpha A B C beta p eps n x [(Ha & HA & HB & HC) Hp Heps Hn Hx].
  apply (covering_from_entropy (in_box d (- alpha) (2 * alpha))); auto; [|nonneg|].
  { intros i Hi j Hj. specialize (Hx i j Hi Hj). lra. }
  set (e := eps / (2 * N + 1)). assert (0 < e) by (apply Rdiv_lt_0_compat; lra).
  assert (e * (2 * N + 1) = eps) by (unfold e; field; lra).
  eapply entropy_weaken; [eapply sums_entropy with (l := subsets d ds) | eauto | eauto | |].
  - apply (Cover (- alpha) (2 * alpha) A B C e); lra.
  - intros I z [Length Range]%subset_entries Hz j Hj. apply Hz, Range, nth_In. lia.
  - rewrite sum_const. fold N. lra.
  - rewrite sum_const. fold N.
    replace (C / e) with ((2 * N + 1) * (C / eps)) by (unfold e; field; lra).
    rewrite <- Rpower_mult_distr, !Rpow_mult_distr, pow_mult; [lra | lra |].
    apply Rdiv_lt_0_compat; lra.
Qed.

(* The logistic squasher for every k, and a class that is not empty. *)
Example lemma6_instance :
  (forall k, smooth_to k sigma) /\
  subsets 3 2 = [[1; 2]; [1; 3]; [2; 3]]%nat /\
  hypotheses 3 1 1 1 1 1 2 (/ 10) 5 (fun _ _ => / 2) /\
  exists f, sums (mixtures sigma 2 4 3 1 1 1) (subsets 3 2) f.
Proof.
  split; [apply sigma_smooth|]. split; [easy|]. split; [split; intros; lra || lia|].
  eexists. exists (fun _ z => Sum k to 1, 1 * dense sigma 2 4 (fun _ _ _ => 1) z 3 1).
  split; [|reflexivity]. intros I _. exists 1%nat, (fun _ => 1), (fun _ _ _ _ => 1).
  repeat split; [simpl; rewrite Rabs_R1; lra|].
  intros k _ r i j _ _ _. rewrite Rabs_R1. destruct (r =? 1)%nat; lra.
Qed.
