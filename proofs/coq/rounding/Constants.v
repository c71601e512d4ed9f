(* The constants that the kernels compile. tests/kernels/rounding_proofs.cpp compares each line
   with the C++. *)
From Coq Require Import Reals.
Open Scope R_scope.

Definition unit_roundoff := 0x1p-53.
Definition ball_inflation := 0x1p-43.
Definition blocked_inflation := 0x1p-20.
Definition least_radius := 0x1p-1000.
Definition saturation := 694.5.
Definition ball_max_terms := 512.

(* Gappa proves these relative errors of the sigmoid and its slope in doubles. *)
Definition sigmoid_error := 0x1p-51.
Definition slope_error := 0x1.ap-51.

Definition radius_inflation := 0x1p-45.
Definition max_sigmoid_radius := 0.5.
Definition max_divisor_radius := 0x1p-20.
Definition divisor_growth := 0x1p-18.

Definition wide_max_terms := 128.
Definition wide_max_shift := 200%Z.
Definition radius_floor := 0x1.1p-193.
Definition wide_rounding_error := 0x1p-53.

Definition long_max_terms := 32.
Definition truncation_error := 1.

Ltac unfold_constants :=
  unfold unit_roundoff, ball_inflation, blocked_inflation, least_radius, saturation, ball_max_terms,
    sigmoid_error, slope_error, radius_inflation, max_sigmoid_radius, max_divisor_radius,
    divisor_growth, wide_max_terms, radius_floor, wide_rounding_error, long_max_terms,
    truncation_error in *.
