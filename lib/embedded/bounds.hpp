#pragma once

// Ends as doubles, for what is exact on them: comparing, intersecting and clamping. Arithmetic is done in `Ball`.
// Everything in this folder runs within a StandardFloatEnvironment, so the busiest lines use scalars/bare_ball.hpp.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "scalars/ball/bare_ball.hpp"
#include "squasher/scalars/ball.hpp"

namespace squasher::embedded {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Bounds {
  double lower = -infinity;
  double upper = infinity;

  [[nodiscard]] bool is_finite() const { return std::isfinite(lower) && std::isfinite(upper); }
  [[nodiscard]] double magnitude() const { return std::max(-lower, upper); }
  [[nodiscard]] double clamp(double x) const { return std::clamp(x, lower, upper); }
  /// Rounded, so these two only steer choices.
  [[nodiscard]] double approx_middle() const { return clamp(lower / 2 + upper / 2); }
  [[nodiscard]] double approx_width() const { return upper - lower; }
};

using Box = std::vector<Bounds>;

[[nodiscard]] inline Bounds bounds_of(const Ball& a) {
  return {-bare::sum_up(-a.midpoint(), a.radius()), bare::sum_up(a.midpoint(), a.radius())};
}

[[nodiscard]] inline Ball ball_of(Bounds a) {
  if (!a.is_finite()) return Ball::whole_line();
  const double middle = a.approx_middle();
  const double radius = std::max(bare::sum_up(a.upper, -middle), bare::sum_up(middle, -a.lower));
  return radius < infinity ? Ball(middle, radius) : Ball::whole_line();
}

/// start + a b.
[[nodiscard]] inline Ball plus_product(const Ball& start, const Ball& a, const Ball& b) {
  return bare::sum(start, bare::product(a, b));
}

/// The same radius around 0.
[[nodiscard]] inline Ball deviation(const Ball& a) { return a.is_finite() ? Ball(0, a.radius()) : a; }

[[nodiscard]] inline Bounds hull(Bounds a, Bounds b) {
  return {std::min(a.lower, b.lower), std::max(a.upper, b.upper)};
}

/// For two enclosures of one number.
[[nodiscard]] inline Bounds intersect(Bounds a, Bounds b) {
  return {std::max(a.lower, b.lower), std::min(a.upper, b.upper)};
}

}  // namespace squasher::embedded
