#include "prover/coq/terms.hpp"

const char* const squasher::prover::coq::prelude =
    R"coq((* Written by squasher prove. The theorems are at the end of their steps. Check with: coqc FILE.v *)
From Coq Require Import Reals Lra Psatz.
Set Warnings "-ambiguous-paths".
From Coquelicot Require Import Coquelicot.
From Interval Require Import Tactic.
Open Scope R_scope.

Definition sigmoid (x : R) : R := 1 / (1 + exp (- x)).

(* Signs and enclosures. *)
Ltac unfolded := unfold sigmoid, Rpower, tanh, sinh, cosh in *.
Ltac enclose := unfolded;
  first [interval | interval with (i_prec 160) | interval with (i_prec 600)].
Ltac enclose_along x := unfolded;
  first [interval with (i_autodiff x) | interval with (i_autodiff x, i_bisect x, i_depth 6, i_prec 160)].
Ltac positive :=
  solve [ assumption | apply exp_pos | apply sqrt_pos | apply pow2_ge_0 | lra
        | lazymatch goal with
          | |- 0 < _ + _ => apply Rplus_lt_0_compat
          | |- 0 < _ * _ => apply Rmult_lt_0_compat
          | |- 0 < _ / _ => apply Rdiv_lt_0_compat
          | |- 0 < / _ => apply Rinv_0_lt_compat
          | |- 0 < _ ^ _ => apply pow_lt
          | |- 0 <= _ * _ => apply Rmult_le_pos
          | |- 0 <= _ / _ => apply Rmult_le_pos
          | |- 0 <= _ ^ _ => apply pow_le
          | |- 0 <= _ => apply Rlt_le
          | |- _ <> 0 => apply Rgt_not_eq; unfold Rgt
          end; positive
        | interval ].
Ltac side := unfolded; repeat split; solve [trivial | positive | nra].
Ltac use lemma :=
  let F := fresh "F" in pose proof lemma as F;
  repeat lazymatch type of F with
         | ?A -> _ => let H := fresh in assert (H : A) by (solve [lra | interval]); specialize (F H); clear H
         end;
  lazymatch type of F with _ -> _ => fail | _ => idtac end.

(* Equalities: values at special points, equal arguments, and then the field's laws. *)
Lemma value_at (f : R -> R) b v a : f b = v -> a = b -> f a = v.
Proof. now intros <- ->. Qed.
Lemma exp_opposite a b : a = - b -> exp a = / exp b.
Proof. intros ->. apply exp_Ropp. Qed.
Lemma exp_power a b k : 0 < b -> a = INR k * ln b -> exp a = b ^ k.
Proof. intros H ->. now apply Rpower_pow. Qed.
Lemma ln_power a k : 0 < a -> ln (a ^ k) = INR k * ln a.
Proof. intros. now apply ln_pow. Qed.
Ltac algebra := solve [reflexivity | ring | field; side].
Ltac special f known :=
  match goal with |- context [f ?a] => rewrite (value_at f _ _ a known) by algebra end.
Ltac alike f :=
  match goal with |- context [f ?a] => match goal with |- context [f ?b] =>
    tryif constr_eq a b then fail else rewrite (value_at f b _ a eq_refl) by algebra end end.
Ltac whole_power a b k :=
  first [ rewrite (exp_power a b k) by (solve [positive | cbn [INR]; algebra])
        | lazymatch k with S (S ?j) => whole_power a b (S j) end ].
Ltac tidy :=
  repeat first
    [ rewrite ln_exp | special exp exp_0 | special ln ln_1 | special sqrt sqrt_0 | special atan atan_0
    | special sin sin_0 | special sin sin_PI2 | special sin sin_PI
    | special cos cos_0 | special cos cos_PI2 | special cos cos_PI
    | alike ln | alike exp | alike sqrt | alike sin | alike cos | alike atan
    | match goal with |- context [exp ?a] => match goal with |- context [exp ?b] =>
        tryif constr_eq a b then fail else rewrite (exp_opposite a b) by algebra end end ].
Ltac same :=
  cbv beta; unfolded; unfold tan; tidy;
  first [ algebra
        | repeat match goal with |- context [exp ?a] =>
            match a with context [ln ?b] => whole_power a b 8%nat end end; algebra ].
Ltac same_logarithms :=
  repeat match goal with
         | |- context [ln (?a * ?b)] => rewrite (ln_mult a b) by positive
         | |- context [ln (?a / ?b)] => rewrite (ln_div a b) by positive
         | |- context [ln (/ ?a)] => rewrite (ln_Rinv a) by positive
         | |- context [ln (?a ^ ?k)] => rewrite (ln_power a k) by positive
         end; cbn [INR]; same.
Ltac write_by equal form :=
  lazymatch goal with |- ?sign 0 ?g => refine (eq_ind form (sign 0) _ g _); [ | equal] end.
Ltac write form := write_by ltac:(idtac; same) form.

(* The rules. With s = 1 the variable x lies above a, and with s = -1 below it. *)
Section Monotone.
  Variables (s : R) (f d : R -> R) (a x : R).
  Hypothesis sign : s = 1 \/ s = -1.
  Hypothesis slope : forall t, 0 <= s * (t - a) -> 0 <= s * (x - t) -> is_derive f t (s * d t).
  Let between t := 0 < s * (t - a) /\ 0 < s * (x - t).

  Lemma mean_value : 0 < s * (x - a) -> exists t, between t /\ f x = f a + d t * (s * (x - a)).
  Proof.
    intros H. unfold between. destruct sign; subst s.
    - destruct (MVT_cor2 f (fun t => 1 * d t) a x) as (t & E & B); [lra | | exists t; lra].
      intros; apply is_derive_Reals, slope; lra.
    - destruct (MVT_cor2 f (fun t => -1 * d t) x a) as (t & E & B); [lra | | exists t; lra].
      intros; apply is_derive_Reals, slope; lra.
  Qed.
  Lemma rises : 0 <= s * (x - a) -> (forall t, between t -> 0 <= d t) -> f a <= f x.
  Proof.
    intros [H | H] D; [ | replace x with a by (destruct sign; subst s; lra); lra].
    destruct (mean_value H) as (t & B & ->). pose proof (Rmult_le_pos _ _ (D t B) (Rlt_le _ _ H)). lra.
  Qed.
  Lemma monotone_le : 0 <= s * (x - a) -> (forall t, between t -> 0 <= d t) -> 0 <= f a -> 0 <= f x.
  Proof. intros H D. pose proof (rises H D). lra. Qed.
  Lemma monotone_lt : 0 <= s * (x - a) -> (forall t, between t -> 0 <= d t) -> 0 < f a -> 0 < f x.
  Proof. intros H D. pose proof (rises H D). lra. Qed.
  Lemma monotone_open : 0 < s * (x - a) -> (forall t, between t -> 0 < d t) -> 0 <= f a -> 0 < f x.
  Proof.
    intros H D. destruct (mean_value H) as (t & B & ->). pose proof (Rmult_lt_0_compat _ _ (D t B) H). lra.
  Qed.
End Monotone.

Lemma quadratic_le t A B C : 0 <= 4 * A * C - B * B -> 0 <= A -> 0 <= C -> 0 <= A * (t * t) + B * t + C.
Proof.
  intros D [H | <-] K; [pose proof (pow2_ge_0 (2 * A * t + B)); nra | replace B with 0 by nra; lra].
Qed.
Lemma quadratic_lt t A B C : 0 < 4 * A * C - B * B -> 0 < A -> 0 <= C -> 0 < A * (t * t) + B * t + C.
Proof. intros. pose proof (pow2_ge_0 (2 * A * t + B)). nra. Qed.
Lemma logarithms_lt P Q : 0 < P -> 0 < Q -> 0 < ln P - ln Q -> 0 < P - Q.
Proof. intros. apply Rlt_Rminus, ln_lt_inv; lra. Qed.
Lemma logarithms_le P Q : 0 < P -> 0 < Q -> 0 <= ln P - ln Q -> 0 <= P - Q.
Proof. intros. destruct (Rle_lt_dec Q P) as [ | L]; [ | apply ln_increasing in L]; lra. Qed.

(* From the steps to a statement. *)
Lemma abs_cases u : 0 <= u /\ Rabs u = u \/ u < 0 /\ Rabs u = - u.
Proof. unfold Rabs. destruct Rcase_abs; lra. Qed.
Lemma max_cases u v : v <= u /\ Rmax u v = u \/ u <= v /\ Rmax u v = v.
Proof. unfold Rmax. destruct Rle_dec; lra. Qed.
Lemma min_cases u v : u <= v /\ Rmin u v = u \/ v <= u /\ Rmin u v = v.
Proof. unfold Rmin. destruct Rle_dec; lra. Qed.
Ltac conclude :=
  repeat match goal with H : (_ <= _)%Z |- _ => apply IZR_le in H end;
  repeat match goal with H : _ |- _ => lazymatch type of H with R => fail | Z => fail | _ => revert H end end;
  repeat match goal with
         | |- context [Rabs ?u] => generalize (abs_cases u); generalize (Rabs u); intro
         | |- context [Rmax ?u ?v] => generalize (max_cases u v); generalize (Rmax u v); intro
         | |- context [Rmin ?u ?v] => generalize (min_cases u v); generalize (Rmin u v); intro
         end; lra.
)coq";
