#pragma once

// The statements of the CNN paper, one file each. docs/cnn-paper.md has the constants.

#include "squasher/prover/claim.hpp"

namespace squasher::cnn {

[[nodiscard]] Claim lemma1();
[[nodiscard]] Claim lemma2();
[[nodiscard]] Claim lemma3();
[[nodiscard]] Claim lemma4();
[[nodiscard]] Claim lemma5();
[[nodiscard]] Claim lemma6();
[[nodiscard]] Claim lemma7();
[[nodiscard]] Claim lemma8();
[[nodiscard]] Claim lemma9();
[[nodiscard]] Claim theorem1();
[[nodiscard]] Claim erratum_n1();
[[nodiscard]] Claim erratum_n2();
[[nodiscard]] Claim erratum_n3();

/// Which hypothesis of Lemma 4 is read as printed, with the absolute value outside the maximum.
enum class AsPrinted { neither, outer_weights, filters };

void check_lemma4(Trial& trial, AsPrinted reading);

}  // namespace squasher::cnn
