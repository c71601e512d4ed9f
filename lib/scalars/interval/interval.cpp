// Making intervals and reading them out.

#include <cmath>
#include <limits>
#include <ostream>

#include "scalars/float_environment.hpp"
#include "scalars/interval/endpoint_functions.hpp"
#include "scalars/interval/ends.hpp"

namespace squasher {

using namespace detail;

namespace {

Endpoint from_number(double value) {
  if (is_nan(value)) throw InputError("an interval cannot hold NaN");
  return from_double(value);
}

/// relative_accuracy_bits for different ends with the same exponent and length, from the limbs of their difference.
std::optional<int> accuracy_in_one_binade(const Endpoint& least, const Endpoint& most) {
  const int count = limb_count(least.fields.bits);
  if (exponent_gap(least, most) != 0 || limb_count(most.fields.bits) != count) return std::nullopt;
  int top = -1;
  std::uint64_t leading = 0;
  bool borrow = false;
  for (int i = 0; i < count; ++i) {
    const DoubleWord difference = DoubleWord{limbs(most)[i]} - limbs(least)[i] - (borrow ? 1 : 0);
    borrow = difference >> 64 != 0;
    if (static_cast<std::uint64_t>(difference) == 0) continue;
    top = i;
    leading = static_cast<std::uint64_t>(difference);
  }
  if (top < 0) return std::nullopt;
  return 64 * (count - 1 - top) + std::countl_zero(leading) - 1;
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
  const Endpoint& least = sign(lower_) > 0 ? lower_ : upper_;
  if (const std::optional<int> bits = accuracy_in_one_binade(least, sign(lower_) > 0 ? upper_ : lower_)) return *bits;
  const Endpoint gap = Rounder(max_word_bits).subtract(upper_, lower_, Round::up);
  if (sign(gap) == 0) return most;
  return static_cast<int>(std::clamp<std::int64_t>(exponent_gap(least, gap) - 1, 0, most));
}

}  // namespace squasher
