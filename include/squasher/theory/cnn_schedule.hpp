#pragma once

// The schedule of Theorem 1 of the CNN paper, with the least L_n that it allows.

#include "squasher/scalars/interval.hpp"
#include "squasher/theory/cnn_setting.hpp"

namespace squasher::cnn {

/// The precision of the bounds, unless the caller names another.
inline constexpr Bits bound_precision{192};

struct ExactSchedule {
  /// A t_n of more bits (about 1.2 million digits) is refused.
  static constexpr int max_bits = 1 << 22;

  Integer subnets;    ///< K_n
  Integer lipschitz;  ///< L_n = ceil((log n)^(6L + 2) K_n^(3/2))
  Integer steps;      ///< t_n = ceil(c5 log(n) L_n)
};

[[nodiscard]] ExactSchedule exact_schedule(const Setting& setting, const Integer& n);

/// The same at any size. K_n, L_n and t_n are points if t_n has up to 1000 digits.
struct Schedule {
  Interval subnets;
  Interval lipschitz;
  Interval steps;
  Interval step_size;          ///< lambda_n = 1 / L_n
  Interval first_layer_range;  ///< c3 (log n)^2 n^tau
  Interval later_layer_range;  ///< c2 (log n)^2
};

[[nodiscard]] Schedule schedule(const Setting& setting, const Integer& n, Bits bits = bound_precision);

/// (1 - 2 c4 / L_n)^t_n: what descent leaves of the starting risk. Needs 2 c4 < L_n, which (S1) implies.
[[nodiscard]] Interval contraction(const Setting& setting, const Schedule& schedule, Bits bits = bound_precision);

/// The exponents e in n^-e of Theorem 1 and Remark 2. The paper's own hold up to any epsilon > 0.
struct RateExponents {
  Rational excess_risk;  ///< 1 / (2d + 2)
  Rational l2_error;     ///< 1 / (d + 1)
  Rational minimax;      ///< 2p / (2p + d): the best L2 rate for (p,C)-smooth functions of d variables
};

[[nodiscard]] RateExponents rate_exponents(const Setting& setting);

}  // namespace squasher::cnn
