(* A patch function for the instances: the first coordinate, which is (1, 1)-smooth. *)
From Squasher Require Export cnn.approximation.Constants.

Lemma first_coordinate d : (1 <= d)%nat -> patch_function d 1 1 1 (fun z => z 1%nat).
Proof.
  intros Hd. split; try lra; [easy | | apply Rabs_le; lra]. intros x z _ _.
  pose proof (norm2_ge (seq 1 d) (fun i => x i - z i) 1%nat ltac:(apply in_seq; lia)) as Entry.
  cbv beta in Entry. unfold power. destruct Rle_dec; [|rewrite Rpower_1]; lra.
Qed.
