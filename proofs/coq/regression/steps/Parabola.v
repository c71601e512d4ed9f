(* F(a) = a^2 in one variable: the instance of Lemmas 1 and 4. *)
From Squasher Require Export regression.steps.Weights.

Definition parabola (a : unit -> R) := a tt ^ 2.
Definition parabola_gradient (a : unit -> R) (p : unit) := 2 * a p.

Lemma parabola_has_gradient : has_gradient [tt] parabola parabola_gradient.
Proof.
  intros c v. unfold parabola, parabola_gradient, line, dot. simpl. auto_derive; [easy | ring].
Qed.

Lemma parabola_lipschitz a b :
  norm2 [tt] (fun p => parabola_gradient a p - parabola_gradient b p)
  <= 4 * norm2 [tt] (fun p => a p - b p).
Proof.
  rewrite (norm2_ext _ _ (fun p => 2 * (a p - b p))) by (intros; unfold parabola_gradient; ring).
  rewrite norm2_scal, Rabs_pos_eq by lra. pose proof (norm2_nonneg [tt] (fun p => a p - b p)). lra.
Qed.
