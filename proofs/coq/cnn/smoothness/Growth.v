(* How (G3) and (G4) grow with K, gamma and B. *)
From Squasher Require Export cnn.smoothness.Constants.

Lemma energy_nonneg d h s0 r : 0 <= energy d h s0 r.
Proof. destruct r; cbn [energy P_bound]; nonneg. Qed.

Lemma P_nonneg d h L s0 s1 B r : 0 <= P_bound d h L s0 s1 B r.
Proof. destruct r; cbn [energy P_bound]; nonneg. Qed.

Lemma omega_nonneg h L B r : 0 <= B -> 0 <= omega h L B r.
Proof. intros. unfold omega. nonneg. Qed.

Lemma Q_nonneg d h L s0 s1 s2 B r :
  0 <= s1 -> 0 <= s2 -> 0 <= B -> 0 <= Q_bound d h L s0 s1 s2 B r.
Proof.
  intros. induction r; cbn [Q_bound]; [lra|].
  pose proof (P_nonneg d h L s0 s1 B r). unfold omega. nonneg.
Qed.

(* A bound b <= c t survives when t grows. *)
Lemma scale_up a t : 0 <= a -> 1 <= t -> a <= a * t.
Proof. nra. Qed.

Lemma sqrt_scale a b c t : 0 <= a -> 1 <= t -> 0 <= b <= c * t ->
  sqrt (a + b ^ 2) <= sqrt (a + c ^ 2) * t.
Proof.
  intros. rewrite <- (sqrt_pow2 t), <- sqrt_mult_alt by nonneg. apply sqrt_le_1_alt.
  assert (b ^ 2 <= (c * t) ^ 2) by monotone. assert (1 <= t ^ 2) by nra. nra.
Qed.

Section Layers.
Context (d h L : nat) (s0 s1 s2 B : R) (H1 : 0 <= s1) (H2 : 0 <= s2) (HB : 1 <= B).
Notation P := (P_bound d h L s0 s1).
Notation Q := (Q_bound d h L s0 s1 s2).

Lemma P_growth r : P B r <= P 1 r * B ^ r.
Proof.
  induction r as [|r IH]; cbn [P_bound]; [lra|].
  pose proof (energy_nonneg d h s0 r). pose proof (P_nonneg d h L s0 s1 B r).
  apply sqrt_scale; [lra | now apply pow_R1_Rle |]. unfold omega. split; [nonneg|].
  set (o := sqrt _). assert (0 <= o) by apply sqrt_pos.
  apply Rle_trans with (o * B * (s1 * (P 1 r * B ^ r))); [monotone | simpl; lra].
Qed.

Lemma Q_growth r : Q B r <= Q 1 r * (B ^ r) ^ 2.
Proof.
  induction r as [|r IH]; cbn [Q_bound]; [lra|].
  pose proof (P_nonneg d h L s0 s1 B (S r)). pose proof (P_nonneg d h L s0 s1 1 r).
  pose proof (Q_nonneg d h L s0 s1 s2 B r H1 H2 ltac:(lra)).
  pose proof (P_growth (S r)). pose proof (pow_R1_Rle B r HB).
  assert (P B r <= P 1 r * (B ^ S r) ^ 2).
  { eapply Rle_trans; [apply P_growth|]. monotone. rewrite <- pow_mult. apply Rle_pow; [easy|lia]. }
  unfold omega. set (o := sqrt (INR _ * _)). assert (0 <= o) by apply sqrt_pos.
  assert (B <= B ^ 2) by nra.
  apply Rle_trans with (s2 * (P 1 (S r) * B ^ S r) ^ 2
    + s1 * (s1 * (P 1 r * (B ^ S r) ^ 2) + o * B ^ 2 * (Q 1 r * (B ^ r) ^ 2))); [monotone|].
  right. cbn [pow]. ring.
Qed.
End Layers.

Section Risk.
Context (kappa L : nat) (s0 s1 s2 c4 K gamma B : R).
Context (H0 : 0 <= s0) (H1 : 0 <= s1) (H4 : 0 <= c4) (HK : 1 <= K) (Hg : 1 <= gamma) (HB : 1 <= B).
Notation G := (G_bound kappa L s0 s1).
Notation Hess := (H_bound kappa L s0 s1 s2).
Let power : 1 <= B ^ L := pow_R1_Rle B L HB.

Lemma G_nonneg b : 0 <= G b.
Proof. apply Rmult_le_pos; [easy | apply P_nonneg]. Qed.

Lemma G_growth : G B <= G 1 * B ^ L.
Proof. unfold G_bound. rewrite Rmult_assoc. monotone. now apply P_growth. Qed.

Lemma residual_growth : K * gamma * s0 + 1 <= (s0 + 1) * (K * gamma).
Proof. nra. Qed.

Lemma G3_growth :
  G3 kappa L s0 s1 c4 K gamma B <= c8 kappa L s0 s1 c4 * (K * sqrt K) * B ^ L * gamma ^ 2.
Proof.
  pose proof G_growth. pose proof (G_nonneg B). pose proof residual_growth.
  assert (sqrt (s0 ^ 2 + (gamma * G B) ^ 2) <= sqrt (s0 ^ 2 + (1 * G 1) ^ 2) * (gamma * B ^ L)).
  { apply sqrt_scale; [nonneg | nra | nra]. }
  assert (gamma <= gamma * (K * gamma * B ^ L)).
  { apply scale_up; [lra|]. assert (1 <= K * gamma) by nra. nra. }
  unfold c8, G3. rewrite sqrt_1. eapply Rle_trans.
  - apply Rmult_le_compat_l; [nonneg|]. apply Rplus_le_compat.
    + apply Rmult_le_compat; [nonneg | nonneg | eassumption | eassumption].
    + apply Rmult_le_compat_l; eassumption.
  - right. ring.
Qed.

Lemma G4_growth : 0 <= s2 ->
  G4 kappa L s0 s1 s2 c4 K gamma B <= c10 kappa L s0 s1 s2 c4 * K * (gamma * B ^ L) ^ 2.
Proof.
  intros H2. pose proof G_growth. pose proof (G_nonneg B). pose proof (G_nonneg 1).
  pose proof residual_growth. set (t := gamma * B ^ L). assert (1 <= t) by (unfold t; nra).
  assert (0 <= Hess B) by (apply Q_nonneg; lra).
  assert (Hess B <= Hess 1 * (B ^ L) ^ 2) by now apply Q_growth.
  assert (s0 ^ 2 <= s0 ^ 2 * t ^ 2) by (apply scale_up; nra).
  assert (G B <= G 1 * B ^ L * t) by (eapply Rle_trans; [|apply scale_up]; auto; nonneg).
  assert (c4 <= c4 * (K * t ^ 2)) by (apply scale_up; [|assert (1 <= t ^ 2)]; nra).
  unfold c10, G4.
  apply Rle_trans with (2 * K * (s0 ^ 2 * t ^ 2 + (gamma * (G 1 * B ^ L)) ^ 2)
    + 2 * ((s0 + 1) * (K * gamma)) * (G 1 * B ^ L * t + gamma * (Hess 1 * (B ^ L) ^ 2))
    + 2 * (c4 * (K * t ^ 2))); [monotone | right; unfold t; ring].
Qed.

Lemma c8_nonneg : 0 <= c8 kappa L s0 s1 c4.
Proof. unfold c8, G3. nonneg. Qed.

Lemma c10_nonneg : 0 <= s2 -> 0 <= c10 kappa L s0 s1 s2 c4.
Proof.
  intros. pose proof (G_nonneg 1). assert (0 <= Hess 1) by (apply Q_nonneg; lra).
  unfold c10, G4. nonneg.
Qed.
End Risk.
