(* Decides inequalities between closed formulas, after unfolding the proofs' definitions. *)
From Coq Require Import Reals Lra.
From Interval Require Import Tactic.
Open Scope R_scope.

Lemma max_by_abs x y : Rmax x y = (x + y + Rabs (x - y)) / 2.
Proof. unfold Rmax, Rabs. destruct Rle_dec, Rcase_abs; lra. Qed.

Ltac by_intervals bits :=
  lazy -[Rplus Rminus Rmult Rdiv Rinv Ropp Rle not pow IZR exp ln sqrt Rpower Rmax Rabs PI];
  rewrite ?max_by_abs; repeat split;
  first [apply Rlt_not_le, Rminus_lt | apply Rminus_le]; interval with (i_prec bits).
