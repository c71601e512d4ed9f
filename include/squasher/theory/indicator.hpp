#pragma once

// A subnet that is near 1 inside a box and near 0 outside. Both papers build on it.

#include <span>
#include <vector>

#include "squasher/networks/shape.hpp"
#include "squasher/scalars/interval.hpp"
#include "squasher/scalars/rational.hpp"

namespace squasher {

/// log(8d - 1), at which sigma is 1 - 1/(8d): the regression paper's ell, and t0 in the CNN paper's proofs.
[[nodiscard]] Interval ell(std::size_t d, Bits bits);

struct IndicatorSlopes {
  Rational first;
  Rational middle;
  Rational last;
};

/// The weights of one subnet with these layers, for the box with corners `low` and `high` in d dimensions:
///
///     layer 1, neurons k and d + k:   sigma(first (low_k - x_k))  and  sigma(first (x_k - high_k))
///     middle layers, k <= 2d:         sigma(middle (f_k - 1/2))
///     last layer:                     sigma(last (1/2 - f_1 - ... - f_2d))
///
/// All other weights are 0. Throws InputError unless there are at least two layers, the first has d inputs, the hidden
/// ones have at least 2d neurons and the last has one.
[[nodiscard]] std::vector<Rational> box_indicator(std::span<const Layer> layers, std::span<const Rational> low,
                                                  std::span<const Rational> high, const IndicatorSlopes& slopes);

}  // namespace squasher
