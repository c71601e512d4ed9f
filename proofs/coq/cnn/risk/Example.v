(* A start law for the instance: finitely many points that are two radii apart. *)
From Squasher Require Export cnn.risk.Estimate cnn.approximation.Grid.

Lemma spread_exists A radius : 0 < radius -> 0 <= A -> exists (Q : law nat) u, spread Q u A radius.
Proof.
  intros Hr HA. destruct (nfloor_ex (A / radius)) as (m & Lo & Hi); [nonneg|].
  apply Rle_div_r in Lo; [|easy]. apply Rlt_div_l in Hi; [|easy].
  destruct (Nat.eq_dec m 0) as [-> | Some_].
  { exists (point 0%nat), (fun _ => 0). split; [intros; now rewrite Rabs_R0|].
    intros a Ha. pose proof (Rabs_pos a). simpl in Hi. lra. }
  exists (uniform_on (seq 1 m) (seq_nonempty 1 m ltac:(lia))),
    (fun i => clip (- A) A (2 * radius * INR i - A)).
  split; [intros; apply Rabs_le, clip_range; lra|]. intros a Ha.
  pose proof (abs_between a _ (Rle_refl _)). pose proof (INR_ge_1 m ltac:(lia)).
  destruct (nfloor_ex ((a + radius + A) / (2 * radius))) as (i & Below & Above); [nonneg|].
  apply Rle_div_r in Below; [|lra]. apply Rlt_div_l in Above; [|lra].
  assert (1 <= i <= m)%nat by (split; apply nat_le_of_real; simpl; nra).
  cbn [mean uniform_on]. unfold average. rewrite seq_length.
  apply Rle_trans with (/ INR m * 1).
  - rewrite Rmult_comm. apply (Rle_div_r _ _ (INR m)); [lra|].
    replace (radius / A * INR m) with (INR m * radius / A) by lra. apply Rle_div_l; nra.
  - monotone.
    eapply Rle_trans;
      [|apply (sum_term _ _ i); [intros; apply indicator_range | apply in_seq; lia]].
    cbv beta. rewrite clip_id by lra.
    case at_most_spec; [simpl; lra | intros []; apply Rabs_le; lra].
Qed.

Lemma two_spreads A B radius : 0 < radius -> 0 <= A -> 0 <= B ->
  exists (Q : law (nat * nat)) first later, spread Q first A radius /\ spread Q later B radius.
Proof.
  intros Hr (Q1 & u1 & [Range1 Mass1])%(spread_exists A radius Hr)
            (Q2 & u2 & [Range2 Mass2])%(spread_exists B radius Hr).
  exists (pair_law Q1 (fun _ => Q2)), (fun v => u1 (fst v)), (fun v => u2 (snd v)).
  split; (split; [easy|]); intros a Ha; cbn [mean pair_law bind point fst snd].
  - erewrite mean_ext; [now apply (Mass1 a) | intros; apply mean_const].
  - rewrite mean_const. auto.
Qed.
