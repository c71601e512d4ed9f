// Making intervals and reading them out.

#include <cmath>
#include <limits>
#include <ostream>

#include "scalars/endpoint_functions.hpp"
#include "scalars/float_environment.hpp"
#include "scalars/interval_ends.hpp"

namespace squasher {

using namespace detail;

namespace {

Endpoint from_number(double value) {
  if (is_nan(value)) throw InputError("an interval cannot hold NaN");
  return from_double(value);
}

/// The middle of a finite interval, rounded to nearest.
Endpoint middle(const Interval& a, int bits) {
  Endpoint sum = Rounder(bits).add(lower_end(a), upper_end(a), Round::nearest);
  scale(sum, std::int64_t{-1});
  return sum;
}

/// How far the interval reaches from `centre`, rounded up.
Endpoint reach(const Interval& a, const Endpoint& centre, int bits) {
  Rounder rounder(bits);
  return larger(rounder.subtract(upper_end(a), centre, Round::up), rounder.subtract(centre, lower_end(a), Round::up));
}

Endpoint scaled(Endpoint x, std::int64_t shift) {
  scale(x, shift);
  return x;
}

Interval around(const Endpoint& centre, const Endpoint& radius, const Heritage& heritage) {
  Rounder rounder(heritage.bits.value);
  return heritage.interval(rounder, rounder.subtract(centre, radius, Round::down),
                           rounder.add(centre, radius, Round::up));
}

bool has_small_exponent(const Interval& a) {
  return a.is_zero() || std::abs(a.binary_exponent()) < small_exponent_limit;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, Verdict a) { return stream << to_string(a); }

void Heritage::refuse(Bits bits) {
  throw InputError("a precision of " + std::to_string(bits.value) + " bits is out of range; use 1 to " +
                   std::to_string(max_precision.value));
}

Interval Heritage::rounded(const Endpoint& lower, const Endpoint& upper) const {
  Rounder rounder(bits.value);
  return interval(rounder.rounded(lower, Round::down), rounder.rounded(upper, Round::up));
}

Interval::Interval(bool negative, std::uint64_t word, Whole /*unused*/)
    : lower_(from_word(negative ? -word : word, negative ? -1 : 1)), upper_(lower_) {}

Interval::Interval(const Integer& value) : lower_(trimmed(from_integer(value))), upper_(lower_) {}

Interval::Interval(double value) : lower_(from_number(value)), upper_(lower_) {}

Interval::Interval(const Rational& value, Bits bits) {
  const Heritage heritage(bits);
  const Endpoint numerator = from_integer(value.numerator());
  if (value.is_integer()) {
    *this = heritage.rounded(numerator, numerator);
    return;
  }
  const Endpoint denominator = from_integer(value.denominator());
  Rounder rounder(bits.value);
  *this = heritage.interval(rounder, rounder.divide(numerator, denominator, Round::down),
                            rounder.divide(numerator, denominator, Round::up));
}

Interval::Interval(double lower, double upper, Bits bits)
    : lower_(from_number(lower)), upper_(from_number(upper)), precision_(Heritage(bits).bits) {
  if (compare(lower_, upper_) > 0) throw InputError("an interval's lower end is above its upper end; swap them");
  if (bits < default_precision) *this = with_precision(bits);
}

Interval Interval::pi(Bits bits) {
  const Heritage heritage = Heritage(bits).inexact();
  return heritage.interval(pi_bound(heritage.bits.value, Round::down), pi_bound(heritage.bits.value, Round::up));
}

Interval Interval::infinity() { return Heritage(Bits{}).point(infinite(1)); }

Interval Interval::whole_line(Bits bits) { return Heritage(bits).interval(infinite(-1), infinite(1)); }

Interval Interval::from_ball(double midpoint, double radius, std::int64_t exponent) {
  if (!detail::is_finite(midpoint) || !detail::is_finite(radius)) return whole_line(default_precision);
  Interval result = around(from_double(midpoint), absolute(from_double(radius)), Heritage(default_precision));
  scale(result.lower_, exponent);
  scale(result.upper_, exponent);
  return result;
}

Interval Interval::from_limbs(std::span<const std::uint64_t> limbs, const LimbScale& scale, Bits bits) {
  if (!detail::is_finite(scale.radius)) return whole_line(bits);
  return around(scaled(detail::from_limbs(limbs, scale.negative ? -1 : 1), scale.exponent),
                scaled(absolute(from_double(scale.radius)), scale.radius_exponent), Heritage(bits));
}

Interval Interval::with_precision(Bits bits) const { return Heritage(bits).rounded(*this); }

Interval Interval::lower() const { return Heritage(*this).point(lower_); }
Interval Interval::upper() const { return Heritage(*this).point(upper_); }

Interval Interval::midpoint() const {
  if (is_point()) return *this;
  const Heritage heritage(*this);
  if (is_infinite(lower_)) return heritage.point(is_infinite(upper_) ? Endpoint() : upper_);
  if (is_infinite(upper_)) return heritage.point(lower_);
  // The ends fit this precision, so rounding cannot leave the interval.
  const int end_bits = std::max(lower_.fields.bits, upper_.fields.bits);
  const int bits = precision_.value == 0 ? end_bits + max_word_bits : std::max(end_bits, precision_.value);
  return heritage.point(trimmed(middle(*this, bits)));
}

Interval Interval::width() const {
  return Heritage(*this).point(Rounder(precision_.value).subtract(upper_, lower_, Round::up));
}

Interval Interval::radius() const { return Heritage(*this).point(reach(*this, midpoint().lower_, precision_.value)); }

Interval Interval::magnitude() const { return abs(*this).upper(); }
Interval Interval::mignitude() const { return abs(*this).lower(); }

bool Interval::is_point() const { return compare(lower_, upper_) == 0; }

bool Interval::contains(const Interval& other) const {
  return compare(lower_, other.lower_) <= 0 && compare(other.upper_, upper_) <= 0;
}

bool Interval::contains(const Rational& value) const {
  // No end lies strictly between the neighbours of `value` at the ends' own precision.
  const int bits = std::max({lower_.fields.bits, upper_.fields.bits, 1});
  const Endpoint numerator = from_integer(value.numerator());
  const Endpoint denominator = from_integer(value.denominator());
  Rounder rounder(bits);
  return compare(lower_, rounder.divide(numerator, denominator, Round::down)) <= 0 &&
         compare(rounder.divide(numerator, denominator, Round::up), upper_) <= 0;
}

bool Interval::overlaps(const Interval& other) const {
  return compare(lower_, other.upper_) <= 0 && compare(other.lower_, upper_) <= 0;
}

bool Interval::has_same_ends(const Interval& other) const {
  return compare(lower_, other.lower_) == 0 && compare(upper_, other.upper_) == 0;
}

double Interval::lower_double() const { return to_double(lower_, Round::down); }
double Interval::upper_double() const { return to_double(upper_, Round::up); }

double Interval::approx_double() const {
  if (!is_finite() || is_point()) return to_double(midpoint().lower_, Round::nearest);
  return to_double(middle(*this, max_word_bits), Round::nearest);
}

double Interval::approx_log2() const {
  Endpoint top = compare_magnitudes(lower_, upper_) > 0 ? absolute(lower_) : absolute(upper_);
  if (!is_regular(top)) return (is_infinite(top) ? 1 : -1) * std::numeric_limits<double>::infinity();
  const Integer exponent = exponent_of(top) - 1;
  scale(top, -exponent);
  const StandardFloatEnvironment environment;
  const volatile double result = exponent.to_double() + std::log2(to_double(top, Round::nearest));
  return result;
}

Rational Interval::lower_rational() const { return to_rational(lower_); }
Rational Interval::upper_rational() const { return to_rational(upper_); }

std::int64_t Interval::binary_exponent() const { return std::max(clamped_exponent(lower_), clamped_exponent(upper_)); }

int Interval::relative_accuracy_bits() const {
  constexpr int most = std::numeric_limits<int>::max();
  if (is_zero()) return most;
  if (contains_zero() || !is_finite()) return 0;
  const Endpoint gap = Rounder(max_word_bits).subtract(upper_, lower_, Round::up);
  if (sign(gap) == 0) return most;
  return static_cast<int>(std::clamp<std::int64_t>(exponent_gap(sign(lower_) > 0 ? lower_ : upper_, gap) - 1, 0, most));
}

std::optional<ScaledBall> Interval::to_scaled_ball() const {
  if (!has_small_exponent(*this)) return std::nullopt;
  if (is_zero()) return ScaledBall{};
  const std::int64_t exponent = binary_exponent();
  const double centre = to_double(scaled(middle(*this, max_word_bits), -exponent), Round::nearest);
  const Endpoint distance = reach(*this, scaled(from_double(centre), exponent), max_word_bits);
  return ScaledBall{centre, to_double(scaled(distance, -exponent), Round::up), exponent};
}

std::optional<LimbScale> Interval::to_limbs(std::span<std::uint64_t> limbs) const {
  if (!has_small_exponent(*this) || limbs.empty()) return std::nullopt;
  const int bits = 64 * static_cast<int>(limbs.size());
  const Endpoint centre = middle(*this, bits);
  const Endpoint distance = reach(*this, centre, 53);
  if (centre.fields.big_exponent || distance.fields.big_exponent) return std::nullopt;
  const int count = limb_count(centre.fields.bits);
  std::fill(limbs.begin(), limbs.end() - count, 0);
  std::copy_n(detail::limbs(centre), count, limbs.end() - count);
  return LimbScale{sign(centre) < 0, count == 0 ? 0 : centre.fields.exponent - bits,
                   to_double(scaled(distance, -distance.fields.exponent), Round::up), distance.fields.exponent};
}

}  // namespace squasher
