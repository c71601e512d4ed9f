(* All derivatives of the logistic squasher are polynomials in it, and so are bounded. *)
From Squasher Require Export cnn.covering.Definitions.

Inductive in_sigma : (R -> R) -> Prop :=
| in_sigma_const a : in_sigma (fun _ => a)
| in_sigma_self : in_sigma sigma
| in_sigma_plus f g : in_sigma f -> in_sigma g -> in_sigma (fun x => f x + g x)
| in_sigma_mult f g : in_sigma f -> in_sigma g -> in_sigma (fun x => f x * g x).

Lemma in_sigma_bounded f : in_sigma f -> is_bounded f.
Proof. induction 1; try bounded. exists 1. apply sigma_abs. Qed.

Lemma in_sigma_derivative f :
  in_sigma f -> exists f', in_sigma f' /\ forall x, is_derive f x (f' x).
Proof.
  induction 1 as [a | | f g Hf (f' & ? & ?) Hg (g' & ? & ?) | f g Hf (f' & ? & ?) Hg (g' & ? & ?)].
  - exists (fun _ => 0). split; [constructor | intros; apply @is_derive_const].
  - exists (fun x => sigma x * (1 + -1 * sigma x)). split; [repeat constructor|].
    intros. eapply derive_eq; [apply sigma_derive | ring].
  - exists (fun x => f' x + g' x). split; [now constructor | intros; now apply @is_derive_plus].
  - exists (fun x => f' x * g x + f x * g' x).
    split; [constructor; now constructor | intros; now apply derive_mult].
Qed.

Theorem sigma_smooth k : smooth_to k sigma.
Proof.
  assert (All : forall j, in_sigma (Derive_n sigma j)).
  { induction j as [|j (f' & Hf' & Derivative)%in_sigma_derivative]; [constructor|].
    replace (Derive_n sigma (S j)) with f'; [easy|].
    extensionality x. symmetry. apply is_derive_unique, Derivative. }
  split; [|auto using in_sigma_bounded].
  intros j x _. destruct (in_sigma_derivative _ (All j)) as (f' & _ & ?). now exists (f' x).
Qed.
