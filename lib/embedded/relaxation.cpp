#include "embedded/relaxation.hpp"

namespace squasher::embedded {
namespace {

/// Here the sigmoid is within 10^-260 of its limit, and `Ball` is still on its fast path.
constexpr double far_tail = 600;

/// The sigmoid and its slope at one argument.
struct Sample {
  double z;
  Ball value;
  Ball slope;
};

Sample sample(double z) {
  if (std::abs(z) > far_tail) return {z, Ball(z > 0 ? 1.0 : 0.0, 1e-260), Ball(0, 1e-260)};
  const Activated<Ball> at = bare::sigmoid(Ball(z));
  return {z, at.value, at.slope};
}

/// sigma(z) - slope * z.
Ball gap(const Sample& at, double slope) { return plus_product(at.value, Ball(-slope), Ball(at.z)); }

/// On a side where the sigmoid is concave it lies below each tangent, and on the other side above. This is the range
/// over `side` of a tangent less slope * z. Any tangent is sound, and the one nearest to `guess` is best.
Bounds tangent_gap(Bounds side, double guess, double slope) {
  const Sample at = sample(side.clamp(guess));
  return bounds_of(
      plus_product(gap(at, slope), bare::sum(at.slope, Ball(-slope)), bare::sum(ball_of(side), Ball(-at.z))));
}

Relaxation relax_sigmoid(Bounds z, std::optional<double> wanted) {
  const Sample left = sample(z.lower);
  const Sample right = sample(z.upper);
  Relaxation result;
  result.values = intersect({bounds_of(left.value).lower, bounds_of(right.value).upper}, {0, 1});
  const Bounds at_ends = hull(bounds_of(left.slope), bounds_of(right.slope));
  result.slopes = {std::max(at_ends.lower, 0.0), z.lower < 0 && 0 < z.upper ? 0.25 : at_ends.upper};

  const double width = z.approx_width();
  const double chord = width > 1e-6 ? (right.value.midpoint() - left.value.midpoint()) / width : left.slope.midpoint();
  if (!(wanted.value_or(chord) > 1e-200) || !z.is_finite()) {
    result.offset = ball_of(result.values);
    return result;
  }
  result.slope = std::min(wanted.value_or(chord), 0.25);
  // sigma'(z) = slope at z = +-log(s^2 / slope), where s is the larger root of s (1 - s) = slope.
  const double s = (1 + std::sqrt(1 - 4 * result.slope)) / 2;
  const double touch = std::log(s * s / result.slope);
  // The gap is greatest at an end or on the concave side, and least at an end or on the convex side.
  Bounds offset = hull(bounds_of(gap(left, result.slope)), bounds_of(gap(right, result.slope)));
  if (z.upper > 0) {
    offset.upper = std::max(offset.upper, tangent_gap({std::max(z.lower, 0.0), z.upper}, touch, result.slope).upper);
  }
  if (z.lower < 0) {
    offset.lower = std::min(offset.lower, tangent_gap({z.lower, std::min(z.upper, 0.0)}, -touch, result.slope).lower);
  }
  result.offset = ball_of(offset);
  return result;
}

/// tanh(z) = 2 sigma(2z) - 1. Doubling is exact, or gives an infinity that `sample` treats alike.
Relaxation relax_tanh(Bounds z, std::optional<double> wanted) {
  const Relaxation half = relax_sigmoid({2 * z.lower, 2 * z.upper}, wanted ? std::optional(*wanted / 4) : std::nullopt);
  const auto stretch = [](const Ball& s) { return bare::sum(bare::sum(s, s), Ball(-1.0)); };
  const Bounds values{bounds_of(stretch(Ball(half.values.lower))).lower,
                      bounds_of(stretch(Ball(half.values.upper))).upper};
  return {
      4 * half.slope, stretch(half.offset), intersect(values, {-1, 1}), {4 * half.slopes.lower, 4 * half.slopes.upper}};
}

Relaxation relax_clamp(Bounds z, Bounds clamp, std::optional<double> wanted) {
  const Bounds values{clamp.clamp(z.lower), clamp.clamp(z.upper)};
  if (values.lower == values.upper && (z.lower != z.upper || z.lower != values.lower)) {
    return {0, ball_of(values), values, {0, 0}};
  }
  if (clamp.lower <= z.lower && z.upper <= clamp.upper) return {1, Ball(), values, {1, 1}};
  if (!std::isfinite(z.approx_width())) return {0, ball_of(values), values, {0, 1}};

  // The gap is piecewise linear, so its extremes are at the ends and the kinks.
  const double slope = wanted.value_or(values.approx_width() / z.approx_width());
  const auto gap_at = [&](double at) { return bounds_of(plus_product(Ball(clamp.clamp(at)), Ball(-slope), Ball(at))); };
  Bounds offset = hull(gap_at(z.lower), gap_at(z.upper));
  if (z.lower < clamp.lower) offset = hull(offset, gap_at(clamp.lower));
  if (z.upper > clamp.upper) offset = hull(offset, gap_at(clamp.upper));
  return {slope, ball_of(offset), values, {0, 1}};
}

}  // namespace

Relaxation relax(Activation activation, Bounds z, Bounds clamp, std::optional<double> slope) {
  if (!is_smooth(activation)) return relax_clamp(z, clamp, slope);
  return activation == Activation::sigmoid ? relax_sigmoid(z, slope) : relax_tanh(z, slope);
}

Relaxation relax_slope(Activation activation, Bounds z, Bounds slopes) {
  const Ball p = ball_of(slopes);
  const double width = z.approx_width();
  if (!is_smooth(activation) || !(1e-6 < width && width < 8)) return {0, p, {}, {}};
  // With k = 1 for the sigmoid and 2 for tanh, g' = k^2 sigma'(kz) and g''' = g' (k^2 - 6 g').
  const double k = activation == Activation::tanh ? 2 : 1;
  const Ball left = Ball(k * k) * sample(k * z.lower).slope;
  const Ball right = Ball(k * k) * sample(k * z.upper).slope;
  const Ball chord((right.midpoint() - left.midpoint()) / width);
  const Bounds at_ends = hull(bounds_of(left - chord * Ball(z.lower)), bounds_of(right - chord * Ball(z.upper)));
  // A function departs from its chord by its second derivative times -[0, width^2 / 8].
  const Bounds bend = hull(bounds_of(p * (Ball(k * k) - Ball(6.0) * p)), {0, 0});
  const Ball span = Ball(z.upper) - Ball(z.lower);
  return {chord.midpoint(), ball_of(at_ends) - ball_of(bend) * (span * span * Ball(0.125)), {}, {}};
}

}  // namespace squasher::embedded
