#pragma once

// The conditions behind "for n sufficiently large" in the regression paper's Theorem 1, with its errata repaired.

#include <string>
#include <vector>

#include "squasher/prover/threshold.hpp"
#include "squasher/theory/regression.hpp"

namespace squasher::regression {

struct SideCondition {
  std::string id;
  std::string statement;
  std::string purpose;
  InequalityInN inequality;
};

/// S1 to S8. Throws InputError unless the architecture is valid.
[[nodiscard]] std::vector<SideCondition> side_conditions(const Architecture& net);

/// The least n from which all eight hold. That suffices for the proof; the theorem may hold earlier.
[[nodiscard]] Integer n0(const Architecture& net);

/// The first-layer slope of step 1: 4 ell / delta_n as printed, or 8 ell / delta_n + 2 rho.
enum class FirstSlope { printed, repaired };

/// S2: the box of radius rho around a planted subnet lies within [-n^4, n^4]^W.
[[nodiscard]] InequalityInN box_fits(const Architecture& net, FirstSlope slope = FirstSlope::repaired);
/// S4: Lemma 6's constant for weights up to c3 n^4 is at most 1 / lambda_n.
[[nodiscard]] InequalityInN step_is_short(const Architecture& net, int c3 = 3);
/// S6: Lemma 8's bound for weights up to c3 n^4 and F_n <= n^4 is at most 1 / (2 n^3).
[[nodiscard]] InequalityInN drift_is_small(const Architecture& net, int c3 = 2);

}  // namespace squasher::regression
