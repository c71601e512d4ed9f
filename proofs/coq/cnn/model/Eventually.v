(* Statements that hold for all large n. *)
From Squasher Require Export cnn.model.Powers.

Definition for_large_n (P : nat -> Prop) := exists n0, forall n, (n0 <= n)%nat -> P n.

Lemma large_always (P : nat -> Prop) : (forall n, P n) -> for_large_n P.
Proof. now exists 0%nat. Qed.

Lemma large_use (P Q : nat -> Prop) :
  for_large_n P -> for_large_n (fun n => P n -> Q n) -> for_large_n Q.
Proof. intros [a Ha] [b Hb]. exists (a + b)%nat. intros. apply Hb, Ha; lia. Qed.

(* [given H] makes the fact H about large n available; [fix_n] then turns to one n. *)
Ltac given H := apply (large_use _ _ H).
Ltac fix_n := apply large_always.

Lemma log_large c : for_large_n (fun n => c <= ln (INR n)).
Proof.
  destruct (nat_above (exp c)) as [n0 H]. exists n0. intros n Hn%le_INR.
  rewrite <- (ln_exp c). apply ln_le; [apply exp_pos | lra].
Qed.

Lemma n_large n0 : for_large_n (fun n => (n0 <= n)%nat).
Proof. now exists n0. Qed.

Lemma linear_below_square a b c :
  0 < c -> for_large_n (fun n => a * ln (INR n) + b <= c * ln (INR n) ^ 2).
Proof.
  intros Hc. given (log_large 1). given (log_large ((a + Rabs b) / c)). fix_n. intros n Big One.
  apply Rle_div_l in Big; [|easy]. pose proof (Rle_abs b). pose proof (Rabs_pos b). nra.
Qed.
