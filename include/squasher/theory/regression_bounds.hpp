#pragma once

#include <string_view>
#include <vector>

#include "squasher/theory/conditions.hpp"
#include "squasher/theory/regression.hpp"

namespace squasher::regression {

/// What the regression paper says at one n.
struct Bounds {
  /// Theorem 1's schedule and its guarantee; the constants of Lemmas 5, 6 and 8; Theorem 2 beside the minimax rate.
  std::vector<Quantity> schedule;
  std::vector<Quantity> constants;
  std::vector<Quantity> lower_bounds;
  /// S1 to S8, and the least n from which they all hold.
  std::vector<ConditionAtN> conditions;
  Integer n0;
  /// Corollary 1's own condition, for each `CorollaryArgument` in turn. It needs one of them, and n >= n0.
  std::vector<ConditionAtN> corollary;

  /// The quantity with this id, such as "k_n". Throws InputError if there is none.
  [[nodiscard]] const Interval& operator[](std::string_view id) const;
};

/// `bounds` takes n up to 10 to this power. Soon after, sigma(-n^4) has no digits left in an `Interval`.
inline constexpr int max_digits_of_n = 4000;

/// Each quantity has 20 digits or more. p is the smoothness in the minimax rate.
/// Throws InputError unless the architecture is valid, 2 <= n <= 10^4000 and p > 0.
[[nodiscard]] Bounds bounds(const Architecture& net, const Integer& n, const Rational& p = 1);

}  // namespace squasher::regression
