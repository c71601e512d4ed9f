#pragma once

// From which n the conditions of Theorem 1 of the CNN paper keep holding. (S4) and (S5) can hold and then fail again,
// so a threshold comes from a test that, once passed, proves the condition for every larger n.

#include <cstdint>
#include <optional>
#include <string>

#include "squasher/theory/cnn_risk_bound.hpp"

namespace squasher::cnn {

/// The sides of the test (T1), (T2) or (T3) for (S1)-(S5), or of the like for (P1)-(P4), at a whole n >= 2 that is
/// given by its logarithm. If all hold, the condition holds from that n on.
/// With a fixed K, (S1) and (S2) then hold for that K and any larger one, and (S5) has no test: the result is empty.
[[nodiscard]] std::vector<Sides> persistence_test(const Setting& setting, Condition condition, const Interval& log_n);

/// (T4): if all hold, the bound is valid and below 1/2 from that n on. Empty with a fixed K.
[[nodiscard]] std::vector<Sides> below_half_test(const Setting& setting, const Interval& log_n);

/// The bound that (T4) compares with 1/2. It has no jumps, and is at least 2 sqrt(U) wherever (S5) holds.
[[nodiscard]] Interval smooth_excess_risk(const Setting& setting, const Interval& log_n);

/// `proved` if there is a test and all its parts hold.
[[nodiscard]] Verdict passes(const std::vector<Sides>& test);

/// Proves the monotonicity behind (T1)-(T4) anew for this setting, from enclosures of the sides' elasticities on the
/// whole half-line from this n on. Only one step is left to the reader: that at a fixed log n, the ratios in (S1) and
/// (S2) fall as K grows, and that in (S4) as n^tau and 2^l grow together. Needs n^tau > 2.
[[nodiscard]] Verdict stays_below_half(const Setting& setting, const Interval& log_n);

/// The least n = significand * 10^exponent of six significant digits at which a test is proved to pass.
struct Onset {
  std::int64_t significand = 2;
  Integer exponent = 0;
  /// The least j >= 1 with n <= 10^j.
  Integer power_of_ten = 1;

  [[nodiscard]] Interval log(Bits bits) const;
  /// All digits if there are at most `max_digits`, and otherwise as in "1.23456e2672".
  [[nodiscard]] std::string to_string(int max_digits) const;
};

/// Empty where there is no test.
[[nodiscard]] std::optional<Onset> onset(const Setting& setting, Condition condition);
[[nodiscard]] std::optional<Onset> below_half_onset(const Setting& setting);

}  // namespace squasher::cnn
