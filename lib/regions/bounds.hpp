#pragma once

// Intervals with ends in double. Everything in this folder runs within a StandardFloatEnvironment.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "squasher/scalars/ball.hpp"

namespace squasher::regions {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// No end is NaN, the lower one is below infinity, and the upper one is above its negative.
struct Bounds {
  double lower = -infinity;
  double upper = infinity;

  [[nodiscard]] static constexpr Bounds point(double x) { return {x, x}; }

  [[nodiscard]] bool is_finite() const { return std::isfinite(lower) && std::isfinite(upper); }
  [[nodiscard]] bool contains(double x) const { return lower <= x && x <= upper; }
  [[nodiscard]] double magnitude() const { return std::max(-lower, upper); }
  /// The least absolute value.
  [[nodiscard]] double mignitude() const { return std::max({lower, -upper, 0.0}); }
  [[nodiscard]] double clamp(double x) const { return std::clamp(x, lower, upper); }
  /// Rounded, so these two only steer choices. The middle is finite, and lies within the bounds.
  [[nodiscard]] double approx_middle() const { return clamp(is_finite() ? lower / 2 + upper / 2 : 0); }
  [[nodiscard]] double approx_width() const { return upper - lower; }

  friend bool operator==(const Bounds&, const Bounds&) = default;
};

/// One side per unit of a node.
using Box = std::vector<Bounds>;

/// At least every real that rounds to x. NaN gives infinity.
[[nodiscard]] inline double above(double x) {
  if (!(x < infinity)) return infinity;
  if (x == 0) return std::numeric_limits<double>::min();
  const auto bits = std::bit_cast<std::int64_t>(x);
  return std::bit_cast<double>(bits + (bits >> 63 | 1));
}
[[nodiscard]] inline double below(double x) { return -above(-x); }

/// At least a + b, and a b. They are exact where that is plain, so that a zero stays one. 0 times infinity is 0.
[[nodiscard]] inline double sum_up(double a, double b) { return a == 0 || b == 0 || a == -b ? a + b : above(a + b); }
[[nodiscard]] inline double product_up(double a, double b) {
  if (a == 0 || b == 0) return 0;
  return std::abs(a) == 1 || std::abs(b) == 1 ? a * b : above(a * b);
}

[[nodiscard]] inline Bounds hull(Bounds a, Bounds b) {
  return {std::min(a.lower, b.lower), std::max(a.upper, b.upper)};
}
/// For two enclosures of one number.
[[nodiscard]] inline Bounds intersect(Bounds a, Bounds b) {
  return {std::max(a.lower, b.lower), std::min(a.upper, b.upper)};
}

[[nodiscard]] inline Bounds operator-(Bounds a) { return {-a.upper, -a.lower}; }
[[nodiscard]] inline Bounds operator+(Bounds a, Bounds b) {
  return {-sum_up(-a.lower, -b.lower), sum_up(a.upper, b.upper)};
}
[[nodiscard]] inline Bounds operator-(Bounds a, Bounds b) { return a + -b; }
[[nodiscard]] inline Bounds operator*(double a, Bounds b) {
  return {-product_up(-a, a < 0 ? b.upper : b.lower), product_up(a, a < 0 ? b.lower : b.upper)};
}
[[nodiscard]] inline Bounds operator*(Bounds a, Bounds b) { return hull(a.lower * b, a.upper * b); }

/// middle +- radius. The whole line unless both are finite.
[[nodiscard]] inline Bounds around(double middle, double radius) {
  if (!std::isfinite(middle) || !std::isfinite(radius)) return {};
  return {-sum_up(-middle, radius), sum_up(middle, radius)};
}
/// At least the distance from x to either end.
[[nodiscard]] inline double reach_from(double x, Bounds a) {
  return std::max(sum_up(a.upper, -x), sum_up(x, -a.lower));
}

[[nodiscard]] inline Bounds bounds_of(const Ball& a) { return around(a.midpoint(), a.radius()); }
[[nodiscard]] inline Bounds bounds_of(const Interval& a) { return {a.lower_double(), a.upper_double()}; }
[[nodiscard]] inline Interval interval_of(Bounds a) { return {a.lower, a.upper}; }
[[nodiscard]] inline Ball ball_of(Bounds a) {
  const double radius = reach_from(a.approx_middle(), a);
  return radius < infinity ? Ball(a.approx_middle(), radius) : Ball::whole_line();
}

}  // namespace squasher::regions
