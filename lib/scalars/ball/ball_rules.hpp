#pragma once

// Ball arithmetic on vectors of doubles. proofs/coq/rounding/Ball.v proves each rule.
//
// The rules need rounding to nearest and subnormals. A result that they cannot represent has an infinite or NaN
// radius, and so has everything computed from it.

#include <limits>

#include "scalars/ball/exp_rules.hpp"
#include "squasher/core/scalar.hpp"

namespace squasher {

namespace ball_constants {
/// A rounded result differs from the true one by at most this times its own size, unless it underflows.
inline constexpr double unit_roundoff = 0x1p-53;
/// Pays for the roundings within a radius.
inline constexpr double inflation = 1 + 0x1p-43;
/// Pays for every underflow, and for sigmoid tails beyond `saturation`.
inline constexpr double least_radius = 0x1p-1000;
inline constexpr double saturation = 694.5;
/// Pays for the roundings within the radius of a blocked product.
inline constexpr double blocked_inflation = 1 + 0x1p-20;
/// Its bound per row and column is used only where it is within this factor of the bound per term.
inline constexpr double max_looseness = 64;
}  // namespace ball_constants

template <DoubleLanes Vector, std::size_t Lanes>
struct BallRules {
  using Words = WordAccess<Vector, Lanes>;
  static constexpr std::size_t parts = Words::parts;
  static constexpr std::size_t sums_in_registers = Vector::registers / 4;
  /// `inflation` covers a sum of this many terms and a start.
  static constexpr std::size_t max_terms = 512;

  struct Value {
    Vector midpoint;
    Vector radius;
  };
  /// A left factor, with its radius and its largest magnitude in units of the roundoff.
  struct Factor {
    Vector midpoint;
    Vector radius;
    Vector bound;
  };
  /// An unfinished sum, with its error in units of the roundoff. It is no enclosure yet, so it cannot be a factor.
  struct Sum {
    Vector midpoint;
    Vector error;
  };

  SQUASHER_RULE static Value load(const void* ball, std::size_t part) {
    return {Words::load(ball, 0, part), Words::load(ball, 1, part)};
  }
  SQUASHER_RULE static void store(const Value& value, void* ball, std::size_t part) {
    Words::store(value.midpoint, ball, 0, part);
    Words::store(value.radius, ball, 1, part);
  }

  SQUASHER_RULE static Factor factor(const Value& a) {
    const Vector radius = a.radius * per_roundoff();
    return {a.midpoint, radius, fused(magnitude(a.midpoint), per_roundoff(), radius)};
  }

  /// |xy - ab| <= ra |b| + (|a| + ra) rb, and the rounding adds one roundoff of the new midpoint.
  SQUASHER_RULE static Sum product(const Factor& a, const Value& b) {
    return with_error(a.midpoint * b.midpoint, a, b);
  }
  SQUASHER_RULE static Sum plus_product(const Sum& sum, const Factor& a, const Value& b) {
    const Sum step = with_error(fused(a.midpoint, b.midpoint, sum.midpoint), a, b);
    return {step.midpoint, sum.error + step.error};
  }

  SQUASHER_RULE static Sum term(const Value& a) { return {a.midpoint, a.radius * per_roundoff()}; }
  SQUASHER_RULE static Sum plus(const Sum& sum, const Value& a) {
    const Vector midpoint = sum.midpoint + a.midpoint;
    return {midpoint, sum.error + fused(a.radius, per_roundoff(), magnitude(midpoint))};
  }

  SQUASHER_RULE static Value finish(const Sum& sum) {
    using namespace ball_constants;
    return {sum.midpoint, fused(sum.error, Vector::all(unit_roundoff * inflation), Vector::all(least_radius))};
  }

  /// Moving z by r <= 1 moves the value and the slope by at most slope * (r + r^2).
  SQUASHER_RULE static Activated<Value> sigmoid(const Value& z) {
    const Vector limit = Vector::all(ball_constants::saturation);
    const Vector size = magnitude(z.midpoint);
    const ReducedExp<Vector> e = reduced_exp(Vector::all(0) - if_less(size, limit, size, limit));
    const SigmoidLanes<Vector> at_midpoint = sigmoid_from_exp(z.midpoint, e.mantissa * power_of_two(e.exponent));

    // A ball that lies wholly in a tail may be as wide as it likes.
    const Vector r = if_less(limit, size - z.radius, Vector::all(0), z.radius);
    const Vector too_wide = Vector::all(std::numeric_limits<double>::infinity());
    const Vector growth = if_less(r, Vector::all(1), fused(r, r, r), too_wide);
    const Vector spread = (at_midpoint.slope * per_roundoff()) * growth;
    return {finish({at_midpoint.value, fused(at_midpoint.value, Vector::all(exp_constants::sigmoid_error), spread)}),
            finish({at_midpoint.slope, fused(at_midpoint.slope, Vector::all(exp_constants::slope_error), spread)})};
  }

  /// For a finite ball. One that reaches both sides of 0 gives [0, m + r], with a slope in [0, 1].
  SQUASHER_RULE static Activated<Value> relu(const Value& z) {
    using namespace ball_constants;
    const Vector zero = Vector::all(0), half = Vector::all(0.5);
    const Vector middle = fused(z.midpoint, half, z.radius * half);
    return {{by_side(z, z.midpoint, middle),
             by_side(z, z.radius, fused(middle, Vector::all(inflation), Vector::all(least_radius)))},
            {by_side(z, Vector::all(1), half), by_side(z, zero, half)}};
  }

 private:
  SQUASHER_RULE static Vector per_roundoff() { return Vector::all(1 / ball_constants::unit_roundoff); }

  SQUASHER_RULE static Vector by_side(const Value& z, const Vector& above, const Vector& across) {
    const Vector zero = Vector::all(0);
    return if_less(z.radius, z.midpoint, above, if_less(zero, z.midpoint + z.radius, across, zero));
  }

  SQUASHER_RULE static Sum with_error(Vector midpoint, const Factor& a, const Value& b) {
    return {midpoint, fused(a.bound, b.radius, fused(a.radius, magnitude(b.midpoint), magnitude(midpoint)))};
  }
};

}  // namespace squasher
