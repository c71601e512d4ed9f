#include "regions/curve.hpp"

#include <boost/container/small_vector.hpp>
#include <span>

#include "scalars/ball/bare_ball.hpp"

namespace squasher::regions {
namespace {

struct Sample {
  double z;
  double value;
};
using Samples = boost::container::small_vector<Sample, 16>;

/// Encloses value - slope * z. It is quicker than the operators, and a few units in the last place wider.
Bounds minus_line(Bounds value, double slope, Bounds z) {
  if (slope == 0) return value;
  const double first = slope * z.lower;
  const double second = slope * z.upper;
  const double error = 0x1p-50 * (value.magnitude() + std::max(std::abs(first), std::abs(second))) + 0x1p-1000;
  if (!(error < 1e290)) return {};
  return {value.lower - std::max(first, second) - error, value.upper - std::min(first, second) + error};
}

/// Of the convex hull if `sign` is 1, and of the concave one if it is -1. The samples run from one end to the other.
Envelope envelope_of(const Samples& samples, double left_slope, double right_slope, double sign) {
  const Sample left = samples.front();
  const Sample right = samples.back();
  const double chord = (right.value - left.value) / (right.z - left.z);
  Envelope envelope{left.z, right.z, left_slope, right_slope};
  for (const Sample& at : samples) {
    const double from_left = (at.value - left.value) / (at.z - left.z);
    const double to_right = (right.value - at.value) / (right.z - at.z);
    if (at.z > left.z && sign * from_left <= sign * envelope.first) envelope.from = at.z, envelope.first = from_left;
    if (at.z < right.z && sign * to_right >= sign * envelope.last) envelope.to = at.z, envelope.last = to_right;
  }
  const bool is_bent = envelope.from <= envelope.to && sign * envelope.first < sign * envelope.last;
  return is_bent ? envelope : Envelope{0, 0, chord, chord};
}

}  // namespace

/// They cover the ends of a range, and g is convex or concave between neighbours. Empty if the range is infinite or
/// has too many bends.
class Curve::Knots : public boost::container::small_vector<Knot, 4> {
 public:
  Knots(const Curve& curve, Bounds z) {
    if (!z.is_finite()) return;
    const std::optional<std::vector<Knot>> listed = curve.bends_ ? std::nullopt : curve.knots_at_bends(z);
    if (!curve.bends_ && !listed) return;
    for (const Knot& bend : curve.bends_ ? *curve.bends_ : *listed) {
      if (bend.z.upper < z.lower || bend.z.lower > z.upper) continue;
      if (empty() && z.lower < bend.z.lower) push_back(curve.knot_at(z.lower));
      push_back(bend);
    }
    if (empty()) push_back(curve.knot_at(z.lower));
    if (back().z.upper < z.upper) push_back(curve.knot_at(z.upper));
  }
};

Curve::Curve(const Activate& activate) : g_(activate), is_relu_(activate.rule->kernel == Activation::relu) {
  all_values_ = bounds_of(g_.enclose(Interval::whole_line(default_precision)).value);
  bends_ = knots_at_bends({});
  if (!g_.rule->piecewise_linear || !bends_) return;
  std::vector<double> ends = {-infinity};
  const std::vector<Interval> kinks = g_.rule->bends(-infinity, infinity, g_.parameters).value();
  for (const Interval& kink : kinks) {
    if (kink.approx_double() > ends.back()) ends.push_back(kink.approx_double());
  }
  ends.push_back(infinity);
  for (std::size_t k = 1; k < ends.size(); ++k) {
    // The slope at a kink is the left one, so a piece is told by its right end.
    const Interval z(ends[k] < infinity ? ends[k] : above(std::max(ends[k - 1], 0.0) + 1), Bits{128});
    const Activated<Interval> at = g_.enclose(z);
    pieces_.push_back({{ends[k - 1], ends[k]}, bounds_of(at.slope), bounds_of(at.value - at.slope * z)});
  }
}

Curve::Knot Curve::knot_at(double z) const {
  const bool is_tanh = g_.rule->kernel == Activation::tanh;
  if (!is_tanh && g_.rule->kernel != Activation::sigmoid) {
    const Activated<Interval> at = g_.enclose(Interval(z, default_precision));
    return {Bounds::point(z), bounds_of(at.value), bounds_of(at.slope), bounds_of(at.slope), bounds_of(at.slope)};
  }
  // tanh(z) = 2 sigma(2z) - 1. Past 600, where Ball's fast rule ends, the sigmoid is within 10^-260 of its limit.
  const double x = is_tanh ? 2 * z : z;
  Bounds value = x > 0 ? Bounds{below(1), 1} : Bounds{0, 1e-260};
  Bounds slope{0, 1e-260};
  if (std::abs(x) < 600) {
    const Activated<Ball> at = bare::sigmoid(Ball(x));
    value = {below(at.value.midpoint() - at.value.radius()), above(at.value.midpoint() + at.value.radius())};
    slope = {below(at.slope.midpoint() - at.slope.radius()), above(at.slope.midpoint() + at.slope.radius())};
  }
  if (is_tanh) {
    value = {below(2 * value.lower - 1), above(2 * value.upper - 1)};
    slope = {4 * slope.lower, 4 * slope.upper};
  }
  return {Bounds::point(z), value, slope, slope, slope};
}

/// Each reaches a little past its bend, since at a kink the table gives only one of the two slopes.
std::optional<std::vector<Curve::Knot>> Curve::knots_at_bends(Bounds z) const {
  constexpr double margin = 0x1p-900;
  const std::optional<std::vector<Interval>> bends = g_.rule->bends(below(z.lower), above(z.upper), g_.parameters);
  if (!bends) return {};
  std::vector<Knot> knots;
  for (const Interval& bend : *bends) {
    const Bounds near = bounds_of(bend) + Bounds{-margin, margin};
    const Activated<Interval> on = g_.enclose(interval_of(near));
    knots.push_back(
        {near, bounds_of(on.value), knot_at(near.lower).slopes, knot_at(near.upper).slopes, bounds_of(on.slope)});
  }
  return knots;
}

// Between two knots h(z) = g(z) - slope z is convex or concave. So it lies between its chord and any tangent, and
// it is monotone if its slopes at the ends have one sign. The tangent is best where it is level.
Bounds Curve::offsets_between(const Knot& left, const Knot& right, double slope, Ends wanted, const Knot* hint) const {
  const Bounds ends = hull(minus_line(left.value, slope, left.z), minus_line(right.value, slope, right.z));
  const Bounds span{left.z.upper, right.z.lower};
  const Bounds turn = hull(left.slope_after, right.slope_before);
  if (span.lower >= span.upper || slope <= turn.lower || slope >= turn.upper) return ends;
  if (wanted == Ends::upper && left.slope_after.upper < right.slope_before.lower) return ends;
  if (wanted == Ends::lower && left.slope_after.lower > right.slope_before.upper) return ends;

  // The level point is sought by secants. If one end stays twice its slope counts half, as in the Illinois method.
  Sample low{span.lower, left.slope_after.lower - slope};
  Sample high{span.upper, right.slope_before.lower - slope};
  const double noise = 0x1p-48 * left.value.magnitude();
  const Sample* last_moved = nullptr;
  for (int tries = 0;; ++tries) {
    const double secant = low.value / (low.value - high.value);
    const double share = tries % 3 != 2 && secant >= 0 && secant <= 1 ? secant : 0.5;
    const Knot touch = tries == 0 && hint != nullptr && span.contains(hint->z.lower)
                           ? *hint
                           : knot_at(span.clamp(low.z * (1 - share) + high.z * share));
    const double tilt = touch.slope_after.lower - slope;
    const Bounds at_touch = minus_line(touch.value, slope, touch.z);
    const Bounds reach{below(span.lower - touch.z.lower), above(span.upper - touch.z.lower)};
    const double doubt = above(above(touch.slope_after.approx_width() + 0x1p-52 * std::abs(tilt)) * reach.magnitude());
    const Bounds tangent = minus_line(at_touch, -tilt, reach);
    const Bounds with_tangent = hull(ends, {below(tangent.lower - doubt), above(tangent.upper + doubt)});
    const bool is_tight = with_tangent.approx_width() <= 1.01 * hull(ends, at_touch).approx_width() + noise;
    if (is_tight || tries == 90 || !(low.value * high.value < 0)) return with_tangent;
    Sample& moved = tilt * low.value > 0 ? low : high;
    if (&moved == last_moved) (&moved == &low ? high : low).value /= 2;
    moved = {touch.z.lower, tilt};
    last_moved = &moved;
  }
}

Bounds Curve::offsets(const Knots& knots, Bounds z, double slope, Ends wanted, const Knot* hint) const {
  if (knots.empty()) return bounds_of(g_.enclose(interval_of(z)).value) - slope * z;
  Bounds gap = minus_line(knots[0].value, slope, knots[0].z);
  for (std::size_t k = 1; k < knots.size(); ++k) {
    gap = hull(gap, offsets_between(knots[k - 1], knots[k], slope, wanted, hint));
  }
  return gap;
}

/// The line of a smooth g's hull at `aim`: a tangent where the hull is bent, and else its straight part.
Line Curve::line_near(const Knots& knots, bool is_upper, const Envelope& envelope, Bounds z, double aim) const {
  std::optional<Knot> touch;
  if (envelope.first != envelope.last) touch = knot_at(std::clamp(aim, envelope.from, envelope.to));
  const bool is_tangent = touch && envelope.from < aim && aim < envelope.to && touch->slope_after.is_finite();
  const double slope = is_tangent ? touch->slope_after.approx_middle() : envelope.slope_at(aim);
  const Bounds gap = offsets(knots, z, slope, is_upper ? Ends::upper : Ends::lower, touch ? &*touch : nullptr);
  return {slope, is_upper ? gap.upper : gap.lower, aim};
}

bool Curve::turn_smoothly(Line& line, bool is_upper, const Envelope& envelope, Bounds z, double aim) const {
  const bool stays = std::clamp(aim, envelope.from, envelope.to) == std::clamp(line.touch, envelope.from, envelope.to);
  if (!std::isfinite(aim)) return false;
  line.touch = aim;
  if (!stays) line = line_near(Knots(*this, z), is_upper, envelope, z, aim);
  return !stays;
}

Bounds Curve::offsets(Bounds z, double slope) const {
  if (pieces_.empty()) return intersect(offsets(Knots(*this, z), z, slope), all_values_ - slope * z);
  Bounds gap{infinity, -infinity};
  for (const Piece& piece : pieces_) {
    const Bounds part = intersect(z, piece.span);
    if (part.lower < part.upper || (z.lower == z.upper && part == z)) {
      gap = hull(gap, (piece.slope - Bounds::point(slope)) * part + piece.offset);
    }
  }
  return gap;
}

Bounds Curve::values(Bounds z) const {
  return is_relu_ ? Bounds{std::max(z.lower, 0.0), std::max(z.upper, 0.0)} : intersect(offsets(z, 0), all_values_);
}

Bounds Curve::slopes(Bounds z) const {
  Bounds slopes{infinity, -infinity};
  for (const Piece& piece : pieces_) {
    const Bounds part = intersect(z, piece.span);
    if (part.lower < part.upper || (z.lower == z.upper && part == z)) slopes = hull(slopes, piece.slope);
  }
  if (!pieces_.empty()) return slopes;
  const Knots knots(*this, z);
  if (knots.empty()) return bounds_of(g_.enclose(interval_of(z)).slope);
  for (const Knot& knot : knots) slopes = hull(slopes, knot.slopes);
  return slopes;
}

bool Curve::is_straight(Bounds z) const {
  return std::ranges::any_of(pieces_, [z](const Piece& piece) { return intersect(z, piece.span) == z; });
}

Relaxation Curve::relax_any(Bounds z) const {
  const Knots knots(*this, pieces_.empty() ? z : Bounds{});
  const auto gap = [&](double slope) { return pieces_.empty() ? offsets(knots, z, slope) : offsets(z, slope); };
  const Bounds range = intersect(gap(0), all_values_);
  const Relaxation level{{0, range.lower}, {0, range.upper}, range};
  if (!std::isfinite(z.approx_width()) || !range.is_finite() || (pieces_.empty() && knots.empty())) return level;

  Relaxation result = level;
  const double middle = z.approx_middle();
  if (is_straight(z) || z.approx_width() <= 0x1p-20 * std::max(z.magnitude(), pieces_.empty() ? 1.0 : 0.0)) {
    const double slope = g_.approximate(middle).slope;
    result.under = result.over = {0, 0, slope, slope};
  } else {
    // Ends and kinks are all that a hull can touch, unless a smooth g turns in between.
    Samples samples = {{z.lower, knots.empty() ? approximate(z.lower) : knots.front().value.approx_middle()}};
    const auto take = [&](double at) {
      if (z.lower < at && at < z.upper) samples.push_back({at, approximate(at)});
    };
    for (const Piece& piece : pieces_) take(piece.span.upper);
    for (std::size_t k = 1; k < knots.size() && knots.size() > 2; ++k) {
      for (const double share : {0.2, 0.5, 0.8}) {
        take(knots[k - 1].z.upper * (1 - share) + knots[k].z.lower * share);
      }
      samples.push_back({z.clamp(knots[k].z.lower), knots[k].value.approx_middle()});
    }
    samples.push_back({z.upper, knots.empty() ? approximate(z.upper) : knots.back().value.approx_middle()});
    for (const double sign : {1.0, -1.0}) {
      (sign > 0 ? result.under : result.over) = knots.empty()
                                                    ? envelope_of(samples, sign * infinity, -sign * infinity, sign)
                                                    : envelope_of(samples, knots.front().slope_after.approx_middle(),
                                                                  knots.back().slope_before.approx_middle(), sign);
    }
  }

  const double lower_slope = result.under.slope_at(middle);
  const double upper_slope = result.over.slope_at(middle);
  if (!std::isfinite(result.under.first + result.under.last + result.over.first + result.over.last)) return level;
  // Where g is convex or concave throughout, the chord's slope serves both lines.
  if (knots.size() == 2 || lower_slope == upper_slope) {
    const double slope = result.under.first == result.under.last ? lower_slope : upper_slope;
    const Bounds both = gap(slope);
    result.lower = {slope, both.lower, middle};
    result.upper = {slope, both.upper, middle};
  } else if (!knots.empty()) {
    result.lower = line_near(knots, false, result.under, z, middle);
    result.upper = line_near(knots, true, result.over, z, middle);
  } else {
    result.lower = {lower_slope, gap(lower_slope).lower};
    result.upper = {upper_slope, gap(upper_slope).upper};
  }
  return result;
}

}  // namespace squasher::regions
