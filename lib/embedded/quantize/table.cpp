#include "embedded/quantize/table.hpp"

#include "regions/curve.hpp"

namespace squasher::embedded {
namespace {

using regions::Bounds;

constexpr int fewest_segments = 16;

/// How far from `end` toward `other` the values stay within `flat` of each other.
double end_of_flat(const regions::Curve& curve, double end, double other, double flat) {
  double inside = end;
  for (int round = 0; round < 40; ++round) {
    const double middle = inside / 2 + other / 2;
    (curve.values({std::min(end, middle), std::max(end, middle)}).approx_width() <= flat ? inside : other) = middle;
  }
  return inside;
}

}  // namespace

TableLayout::TableLayout(const Activate& activate, std::span<const Bounds> arguments, int word_bits)
    : activate_(activate), word_bits_(word_bits) {
  Bounds z = arguments.front();
  for (const Bounds& argument : arguments) z = hull(z, argument);
  const regions::Curve curve(activate);
  const double quarter_step = std::ldexp(curve.values(z).approx_width(), -word_bits - 2);
  z.lower = end_of_flat(curve, z.lower, z.upper, quarter_step);
  z.upper = end_of_flat(curve, z.upper, z.lower, quarter_step);
  // The last argument must lie beyond the range, also if that is a point.
  const double room = std::max({0x1p-12 * z.approx_width(), 0x1p-30 * z.magnitude(), 0x1p-300});
  z = {z.lower - room, z.upper + room};

  std::vector<double> kinks;
  for (const Interval& bend :
       activate.rule->bends(z.lower, z.upper, activate.parameters).value_or(std::vector<Interval>())) {
    const Bounds at = regions::bounds_of(bend);
    if (at.lower == at.upper && z.contains(at.lower)) kinks.push_back(at.lower);
  }
  const int most_segments = word_bits == 16 ? 1024 : 4096;
  for (int segments = fewest_segments; segments <= most_segments; segments *= 2) {
    place_knots(z, kinks, segments);
    if (approx_error() <= 2 * quarter_step) break;
  }
  // The argument is finer than the result, as the activation may be steep in places.
  position_bits_ = (word_bits == 16 ? 21 : 30) - std::bit_width(static_cast<unsigned>(segments_));
}

void TableLayout::place_knots(Bounds z, std::span<const double> kinks, int segments) {
  const Rational lower(z.lower);
  step_ = Rational(z.approx_width() / segments);
  if (kinks.size() > 1 && kinks.back() - kinks.front() >= step_.to_double()) {
    const Rational between = Rational(kinks.back()) - Rational(kinks.front());
    step_ = between / floor(between / step_);
  }
  start_ = kinks.empty() ? lower : Rational(kinks.front()) + step_ * floor((lower - Rational(kinks.front())) / step_);
  segments_ = static_cast<int>(-floor((start_ - Rational(z.upper)) / step_).to_int64());
}

double TableLayout::value_at(double knot) const {
  return activate_.approximate(start_.to_double() + knot * step_.to_double()).value;
}

double TableLayout::approx_error() const {
  double worst = 0;
  for (int k = 0; k < segments_; ++k) {
    for (const double share : {0.2, 0.5, 0.8}) {
      worst = std::max(worst, std::abs(std::lerp(value_at(k), value_at(k + 1), share) - value_at(k + share)));
    }
  }
  return worst;
}

Bounds TableLayout::values() const {
  Bounds all = Bounds::point(value_at(0));
  for (int k = 1; k <= segments_; ++k) all = hull(all, Bounds::point(value_at(k)));
  return all;
}

ProgramNode TableLayout::node(const Meaning& result) const {
  ProgramNode table{.form = Form::table, .position_bits = position_bits_, .meanings = {result}};
  const WordRange words = WordRange::of_bits(word_bits_);
  for (int k = 0; k <= segments_; ++k) {
    const double word = std::round((value_at(k) - result.offset.to_double()) / result.unit.to_double());
    table.knots.push_back(static_cast<std::int32_t>(
        std::clamp(word, static_cast<double>(words.lower), static_cast<double>(words.upper))));
  }
  return table;
}

}  // namespace squasher::embedded
