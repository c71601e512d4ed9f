(* Growth up to factors below every power of n, such as powers of log n. *)
From Squasher Require Export cnn.model.Eventually.

Definition grows (f : nat -> R) a :=
  forall eps, 0 < eps -> for_large_n (fun n => 0 <= f n <= Rpower (INR n) (a + eps)).

Lemma power_order n a b : 0 <= ln (INR n) -> a <= b -> Rpower (INR n) a <= Rpower (INR n) b.
Proof. intros. apply exp_le. nra. Qed.

Lemma grows_below f a b : grows f a -> a < b -> for_large_n (fun n => 0 <= f n <= Rpower (INR n) b).
Proof. intros H ?. replace b with (a + (b - a)) by ring. apply H. lra. Qed.

Lemma grows_weaken f a b : grows f a -> a <= b -> grows f b.
Proof. intros H ? eps ?. apply (grows_below f a); [easy | lra]. Qed.

Lemma grows_dominated g f a : for_large_n (fun n => 0 <= f n <= g n) -> grows g a -> grows f a.
Proof. intros Below H eps Heps. given Below. given (H eps Heps). fix_n. intros. lra. Qed.

Lemma grows_const c : 0 <= c -> grows (fun _ => c) 0.
Proof.
  intros Hc eps Heps. given (log_large (c / eps)). fix_n. intros n Big%Rle_div_l; [|easy].
  pose proof (exp_ineq1_le ((0 + eps) * ln (INR n))). unfold Rpower. lra.
Qed.

Lemma grows_power a : grows (fun n => Rpower (INR n) a) a.
Proof.
  intros eps Heps. given (log_large 0). fix_n. intros. split; [nonneg | apply power_order; lra].
Qed.

Lemma grows_mult f g a b : grows f a -> grows g b -> grows (fun n => f n * g n) (a + b).
Proof.
  intros Hf Hg eps Heps. given (Hf (eps / 2) ltac:(lra)). given (Hg (eps / 2) ltac:(lra)).
  fix_n. intros n ? ?. split; [nonneg|].
  replace (a + b + eps) with (a + eps / 2 + (b + eps / 2)) by lra. rewrite Rpower_plus. monotone.
Qed.

Lemma grows_plus f g a : grows f a -> grows g a -> grows (fun n => f n + g n) a.
Proof.
  intros Hf Hg eps Heps. given (grows_const 2 ltac:(lra) (eps / 2) ltac:(lra)).
  given (Hf (eps / 2) ltac:(lra)). given (Hg (eps / 2) ltac:(lra)). fix_n. intros n ? ? ?.
  replace (a + eps) with (a + eps / 2 + (0 + eps / 2)) by lra. rewrite Rpower_plus. nra.
Qed.

Lemma grows_log : grows (fun n => ln (INR n)) 0.
Proof.
  intros eps Heps. given (log_large 0).
  given (grows_const (2 / eps) ltac:(nonneg) (eps / 2) ltac:(lra)). fix_n. intros n [_ Big] Hlog.
  split; [easy|]. replace (0 + eps) with (0 + eps / 2 + eps / 2) by lra. rewrite Rpower_plus.
  apply Rle_trans with (2 / eps * (eps / 2 * ln (INR n))); [right; field; lra|].
  pose proof (exp_ineq1_le (eps / 2 * ln (INR n))). monotone. unfold Rpower. lra.
Qed.

Lemma grows_n : grows (fun n => INR n) 1.
Proof.
  eapply grows_dominated, grows_power. given (n_large 1). fix_n. intros n Hn%INR_ge_1.
  rewrite Rpower_1; lra.
Qed.

Lemma grows_inverse : grows (fun n => / INR n) (- (1)).
Proof.
  eapply grows_dominated, grows_power. given (n_large 1). fix_n. intros n Hn%INR_ge_1.
  rewrite Rpower_Ropp, Rpower_1 by lra. split; [nonneg | lra].
Qed.

Lemma grows_pow f a m : grows f a -> grows (fun n => f n ^ m) (INR m * a).
Proof.
  intros Hf. induction m as [|m IH]; [simpl; rewrite Rmult_0_l; apply grows_const; lra|].
  eapply grows_weaken; [apply (grows_mult _ _ _ _ Hf IH) | rewrite S_INR; lra].
Qed.

Lemma grows_sqrt f a : grows f a -> grows (fun n => sqrt (f n)) (a / 2).
Proof.
  intros Hf eps Heps. given (Hf (2 * eps) ltac:(lra)). fix_n. intros n [? ?]. split; [nonneg|].
  apply le_of_squares; [nonneg|].
  rewrite pow2_sqrt, <- Rpower_pow, Rpower_mult by (easy || apply exp_pos).
  now replace ((a / 2 + eps) * INR 2) with (a + 2 * eps) by (simpl; lra).
Qed.

Lemma grows_root f a e : 0 < e -> for_large_n (fun n => 0 < f n) -> grows f a ->
  grows (fun n => Rpower (f n) e) (a * e).
Proof.
  intros He Pos Hf eps Heps. given Pos. given (Hf (eps / e) (Rdiv_lt_0_compat _ _ Heps He)).
  fix_n. intros n ? ?. split; [nonneg|].
  replace (a * e + eps) with ((a + eps / e) * e) by (field; lra). rewrite <- Rpower_mult.
  apply Rle_Rpower_l; lra.
Qed.

(* Finds an exponent for a product. A sum inside it must be known, or have the exponent 0. *)
Ltac exponent :=
  cbv beta;
  lazymatch goal with
  | |- grows ?g _ =>
    let f := eval cbv beta in (fun n : nat => g n) in
    first
      [ match goal with H : grows f _ |- _ => exact H end
      | lazymatch f with
        | fun _ => ?c => apply grows_const; nonneg
        | fun n => INR n => apply grows_n
        | fun n => / INR n => apply grows_inverse
        | fun n => ln (INR n) => apply grows_log
        | fun n => Rpower (INR n) _ => apply grows_power
        | fun _ => _ * _ => apply grows_mult; exponent
        | fun _ => _ / _ => apply grows_mult; exponent
        | fun _ => _ ^ ?m => apply grows_pow; exponent
        | fun _ => sqrt _ => apply grows_sqrt; exponent
        | fun _ => _ + _ => apply (grows_plus _ _ 0); (eapply grows_weaken; [exponent | lra])
        end ]
  end.

(* Proves [grows f a] term by term, and leaves what is not linear about the exponents. *)
Ltac growth :=
  cbv beta;
  lazymatch goal with
  | |- grows (fun _ => _ + _) _ => apply grows_plus; growth
  | _ => eapply grows_weaken; [exponent | try lra]
  end.
