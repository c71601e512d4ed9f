#pragma once

// Ball's operations for code that already holds a StandardFloatEnvironment. Reading the processor's mode, as each
// public operator must, takes as long as the operation itself.

#include <bit>
#include <cstdint>
#include <limits>

#include "squasher/scalars/ball.hpp"

namespace squasher::bare {

/// An upper bound of a + b: the double after the rounded sum. A sum that is 0, or has a term of 0, is exact.
[[nodiscard]] inline double sum_up(double a, double b) {
  const double sum = a + b;
  if (a == 0 || b == 0 || sum == 0 || sum == std::numeric_limits<double>::infinity()) return sum;
  const auto bits = std::bit_cast<std::int64_t>(sum);
  return std::bit_cast<double>(bits + (bits >> 63 | 1));
}

[[nodiscard]] Ball sum(Ball a, Ball b);
[[nodiscard]] Ball product(Ball a, Ball b);
[[nodiscard]] Activated<Ball> sigmoid(Ball z);

}  // namespace squasher::bare
