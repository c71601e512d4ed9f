(* Proves that a function of the weights, and its partial derivatives, lie in given enclosures.

   The function is unfolded to a term, which is then differentiated in intervals. *)
From Interval Require Specific_bigint Specific_ops Float_full Interval Xreal.
From Squasher Require Import common.Gradient.

Definition fraction : Type := Z * Z.
Definition value (q : fraction) := IZR (fst q) / IZR (snd q).
Definition lies_in (range : fraction * fraction) x := value (fst range) <= x <= value (snd range).

Definition agrees {A} `{EqDec A} (F : (A -> R) -> R) (w : A -> fraction) range partials : Prop :=
  let c := fun p => value (w p) in
  lies_in range (F c) /\ List.Forall (fun '(p, range) => lies_in range (grad F c p)) partials.

Module F := Specific_ops.SpecificFloat Specific_bigint.BigIntRadix2.
Module I := Float_full.FloatIntervalFull F.
Module J := Interval.IntervalExt I.

Definition precision := F.PtoP 120.
Definition encloses (i : I.type) x := Interval.contains (I.convert i) (Xreal.Xreal x).
Definition whole := I.fromZ precision.
Notation "a [+] b" := (I.add precision a b) (at level 50).
Notation "a [*] b" := (I.mul precision a b) (at level 40).
Definition quotient (q : fraction) := whole (fst q) [*] I.inv precision (whole (snd q)).

Ltac enclose :=
  unfold encloses, quotient, value, sigma, whole, Rminus, Rdiv in *;
  repeat lazymatch goal with
  | |- Interval.contains (I.convert (I.add _ _ _)) _ => apply J.add_correct
  | |- Interval.contains (I.convert (I.mul _ _ _)) _ => apply J.mul_correct
  | |- Interval.contains (I.convert (I.neg _)) _ => apply J.neg_correct
  | |- Interval.contains (I.convert (I.inv _ _)) _ => apply J.inv_correct
  | |- Interval.contains (I.convert (I.exp _ _)) _ => apply J.exp_correct
  | |- Interval.contains (I.convert (I.fromZ _ _)) _ => apply I.fromZ_correct
  end; auto.

Definition at_most (a b : I.type) :=
  match I.sign_large (b [+] I.neg a) with Xreal.Xeq | Xreal.Xgt => true | _ => false end.

Lemma at_most_sound a b x y : at_most a b = true -> encloses a x -> encloses b y -> x <= y.
Proof.
  unfold at_most. intros Sign Hx Hy. assert (Gap : encloses (b [+] I.neg a) (y - x)) by enclose.
  pose proof (I.sign_large_correct (b [+] I.neg a)) as Correct.
  destruct I.sign_large; try discriminate; specialize (Correct _ Gap).
  - injection Correct. lra.
  - destruct Correct as [_ Correct]. simpl in Correct. lra.
Qed.

Definition inside range i :=
  (at_most (quotient (fst range)) i && at_most i (quotient (snd range)))%bool.

Lemma inside_sound range i x : inside range i = true -> encloses i x -> lies_in range x.
Proof.
  intros [Low High]%andb_prop Hx.
  split; [apply (at_most_sound _ _ _ _ Low) | apply (at_most_sound _ _ _ _ High)]; enclose.
Qed.

Section Terms.
Context {A : Type} `{EqDec A}.

(* Only constants are inverted. *)
Inductive term :=
| Number (z : Z) | Weight (p : A) | Add (a b : term) | Multiply (a b : term)
| Negate (a : term) | Invert (a : term) | Square (a : term) | Squash (a : term).

Fixpoint eval (t : term) (c : A -> R) : R :=
  match t with
  | Number z => IZR z
  | Weight p => c p
  | Add a b => eval a c + eval b c
  | Multiply a b => eval a c * eval b c
  | Negate a => - eval a c
  | Invert a => / eval a (fun _ => 0)
  | Square a => eval a c ^ 2
  | Squash a => sigma (eval a c)
  end.

(* The value, and all partial derivatives. *)
Fixpoint dual (t : term) (w : A -> I.type) : I.type * (A -> I.type) :=
  match t with
  | Number z => (whole z, fun _ => whole 0)
  | Weight q => (w q, fun p => if eq_dec q p then whole 1 else whole 0)
  | Add a b =>
    let (x, dx) := dual a w in let (y, dy) := dual b w in
    (x [+] y, fun p => dx p [+] dy p)
  | Multiply a b =>
    let (x, dx) := dual a w in let (y, dy) := dual b w in
    (x [*] y, fun p => dx p [*] y [+] x [*] dy p)
  | Negate a => let (x, dx) := dual a w in (I.neg x, fun p => I.neg (dx p))
  | Invert a => (I.inv precision (fst (dual a (fun _ => whole 0))), fun _ => whole 0)
  | Square a =>
    let (x, dx) := dual a w in
    (x [*] (x [*] whole 1), fun p => dx p [*] (whole 2 [*] x))
  | Squash a =>
    let (x, dx) := dual a w in
    let s := whole 1 [*] I.inv precision (whole 1 [+] I.exp precision (I.neg x)) in
    (s, fun p => dx p [*] (s [*] (whole 1 [+] I.neg s)))
  end.

Lemma dual_sound t p : forall w c, (forall q, encloses (w q) (c q)) ->
  encloses (fst (dual t w)) (eval t c) /\
  exists slope : R,
    is_derive (fun s => eval t (line c (unit_vec p) s)) 0 slope /\
      encloses (snd (dual t w) p) slope.
Proof.
  induction t as [z | q | a IHa b IHb | a IHa b IHb | a IHa | a IHa | a IHa | a IHa];
    intros w c Hw; cbn [dual eval pow].
  6: destruct (IHa (fun _ => whole 0) (fun _ => 0)) as [Ha _]; [intros; enclose | clear IHa].
  all: try (destruct (IHa w c Hw) as (Ha & da & Da & Hda); destruct (dual a w)).
  all: try (destruct (IHb w c Hw) as (Hb & db & Db & Hdb); destruct (dual b w)).
  all: cbn [fst snd] in *; (split; [enclose|]).
  - exists 0. split; [apply @is_derive_const | enclose].
  - exists (unit_vec p q). split; [apply line_derive | unfold unit_vec; destruct eq_dec; enclose].
  - exists (da + db). split; [now apply @is_derive_plus | enclose].
  - eexists. split; [apply (derive_mult _ _ _ _ _ Da Db) | cbv beta; rewrite line0; enclose].
  - exists (- da). split; [now apply @is_derive_opp | enclose].
  - exists 0. split; [apply @is_derive_const | enclose].
  - exists (da * (2 * eval a c)). split; [|enclose]. eapply derive_eq.
    + apply (derive_mult _ _ _ _ _ Da (derive_mult _ (fun _ => 1) _ _ 0 Da (is_derive_const 1 0))).
    + cbv beta. rewrite line0. ring.
  - eexists. split; [apply (derive_sigma _ _ _ Da) | cbv beta; rewrite line0; enclose].
Qed.

Definition check t w range partials :=
  let (x, dx) := dual t (fun p => quotient (w p)) in
  (inside range x && forallb (fun '(p, range) => inside range (dx p)) partials)%bool.

Lemma check_sound (some : A) t F w range partials :
  (forall c, F c = eval t c) -> check t w range partials = true -> agrees F w range partials.
Proof.
  intros ->%functional_extensionality. unfold check.
  pose proof (fun p => dual_sound t p (fun p => quotient (w p)) (fun p => value (w p))
                                  ltac:(intros; enclose)) as Sound.
  destruct dual as [x dx]. intros [Value Partials]%andb_prop.
  split; [apply (inside_sound _ _ _ Value), (Sound some)|].
  apply Forall_forall. intros [p r] Listed. apply (proj1 (forallb_forall _ _) Partials) in Listed.
  destruct (Sound p) as (_ & slope & Derivative & Hslope). apply (inside_sound _ _ _ Listed).
  replace (grad _ _ p) with slope; [easy|]. symmetry. now apply is_derive_unique.
Qed.
End Terms.

Ltac reify A c e :=
  let recur := reify A c in
  lazymatch e with
  | IZR ?z => constr:(@Number A z)
  | c ?p => constr:(Weight p)
  | ?a + ?b => let a := recur a in let b := recur b in constr:(Add a b)
  | ?a * ?b => let a := recur a in let b := recur b in constr:(Multiply a b)
  | - ?a => let a := recur a in constr:(Negate a)
  | / ?a => let a := recur a in constr:(Invert a)
  | ?a ^ 2 => let a := recur a in constr:(Square a)
  | sigma ?a => let a := recur a in constr:(Squash a)
  end.

Declare Reduction to_arithmetic := lazy -[Rplus Rmult Rinv Ropp pow IZR sigma].

(* Proves [agrees F w range partials]. [some] is any index. *)
Ltac by_enclosing some :=
  lazymatch goal with |- @agrees ?A _ ?F _ _ _ =>
    let t := constr:(fun c : A -> R =>
      ltac:(let e := eval to_arithmetic in (F c) in let t := reify A c e in exact t)) in
    lazymatch t with fun _ => ?t =>
      apply (check_sound some t);
        [intros c; lazy -[Rplus Rmult Rinv Ropp pow IZR sigma] | vm_compute];
      reflexivity
    end
  end.
