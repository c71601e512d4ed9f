#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "squasher/core/scalar.hpp"
#include "squasher/scalars/bits.hpp"
#include "squasher/scalars/endpoint.hpp"
#include "squasher/scalars/mixed_operands.hpp"
#include "squasher/scalars/rational.hpp"
#include "squasher/scalars/verdict.hpp"

namespace squasher {

/// The numbers (midpoint +- radius) * 2^exponent.
struct ScaledBall {
  double midpoint = 0;
  double radius = 0;
  std::int64_t exponent = 0;
};

/// With the limbs of an integer m, least significant first: the numbers (-)m * 2^exponent +- radius *
/// 2^radius_exponent.
struct LimbScale {
  bool negative = false;
  std::int64_t exponent = 0;
  double radius = 0;
  std::int64_t radius_exponent = 0;
};

namespace detail {

/// Where a value is defined, among the points of its arguments. A result has the worst of its operands'.
enum class Defined : std::uint8_t { everywhere, but_for_limits, perhaps_not };

}  // namespace detail

/// A closed interval that holds an unknown real. Its ends have any precision and any exponent, and may be infinite.
///
/// Precision. A result has the larger precision of its operands. A value made from an integer or a double is exact,
/// has precision Bits{0}, and adopts that of the other operand. Exact values stay exact among themselves while the
/// result fits 16384 bits. If it does not, as in Interval(1) / 3 or log(Interval(2)), it gets only 53 bits, so give
/// one operand a precision: log(Interval(2, bits)).
///
/// Domains. A function throws std::domain_error if no point of its argument is in its domain. If only some are, the
/// result encloses their values and is marked `may_be_undefined`; the mark is inherited, and makes every comparison
/// `undecided`. A pole at an end counts as a limit: 1 / [0, 1] = [1, inf], and 0 * inf = 0. Such a result can be
/// compared, but neither it nor anything computed from it `is_defined_everywhere`.
class Interval {
 public:
  /// Exactly 0.
  Interval() = default;
  template <std::integral I>
  explicit Interval(I value) : Interval(value < I{1} && value != I{0}, static_cast<std::uint64_t>(value), Whole{}) {}
  explicit Interval(const Integer& value);
  /// The double's binary value, which may be infinite. NaN is an InputError.
  explicit Interval(double value);
  /// The tightest enclosure with this precision. Also takes integers: Interval(n, bits).
  Interval(const Rational& value, Bits bits);
  template <std::floating_point F>
  Interval(F value, Bits bits) : Interval(double{value}, double{value}, bits) {}
  /// [lower, upper]. NaN and lower > upper are InputErrors.
  Interval(double lower, double upper, Bits bits = default_precision);

  /// Encloses a number that `Exact::parse` reads, or "[lower, upper]", whose ends may be "-inf" and "inf".
  [[nodiscard]] static Interval parse(std::string_view text, Bits bits);
  [[nodiscard]] static Interval pi(Bits bits);
  /// The point at infinity, for half-lines: hull(a, Interval::infinity()).
  [[nodiscard]] static Interval infinity();
  [[nodiscard]] static Interval whole_line(Bits bits = Bits{});
  /// Rounded outward to 53 bits. The whole line unless midpoint and radius are finite.
  [[nodiscard]] static Interval from_ball(double midpoint, double radius, std::int64_t exponent = 0);
  [[nodiscard]] static Interval from_limbs(std::span<const std::uint64_t> limbs, const LimbScale& scale, Bits bits);

  [[nodiscard]] Bits precision() const { return precision_; }
  /// Rounded outward if `bits` is less than the ends need.
  [[nodiscard]] Interval with_precision(Bits bits) const;

  /// Points, each with this interval's precision. The midpoint of a half-line is its finite end, and that of the
  /// whole line is 0. Width and radius are rounded up, and midpoint() +- radius() holds the interval.
  [[nodiscard]] Interval lower() const;
  [[nodiscard]] Interval upper() const;
  [[nodiscard]] Interval midpoint() const;
  [[nodiscard]] Interval width() const;
  [[nodiscard]] Interval radius() const;
  /// The largest and the least absolute value, as points.
  [[nodiscard]] Interval magnitude() const;
  [[nodiscard]] Interval mignitude() const;

  [[nodiscard]] bool is_point() const;
  [[nodiscard]] bool is_zero() const { return lower_.fields.sign == 0 && upper_.fields.sign == 0; }
  [[nodiscard]] bool is_finite() const { return !lower_.fields.infinite && !upper_.fields.infinite; }
  [[nodiscard]] bool contains_zero() const { return lower_.fields.sign <= 0 && upper_.fields.sign >= 0; }
  [[nodiscard]] bool may_be_undefined() const { return defined_ == detail::Defined::perhaps_not; }
  /// No step of its computation had a pole in its argument, not even at an end, or left its domain.
  [[nodiscard]] bool is_defined_everywhere() const { return defined_ == detail::Defined::everywhere; }
  /// Relations between the sets, decided exactly.
  [[nodiscard]] bool contains(const Interval& other) const;
  [[nodiscard]] bool contains(const Rational& value) const;
  [[nodiscard]] bool overlaps(const Interval& other) const;
  [[nodiscard]] bool has_same_ends(const Interval& other) const;

  /// Doubles that bound the interval, also beyond their range: exp(-800) gives 0 and 2^-1074.
  [[nodiscard]] double lower_double() const;
  [[nodiscard]] double upper_double() const;
  /// The double nearest to the midpoint. It bounds nothing.
  [[nodiscard]] double approx_double() const;
  /// log2 of the magnitude, roughly and at any exponent that a double can count; -inf for 0. It bounds nothing.
  [[nodiscard]] double approx_log2() const;
  /// The exact ends. An infinite end, or one past `max_exact_bits`, is an InputError.
  [[nodiscard]] Rational lower_rational() const;
  [[nodiscard]] Rational upper_rational() const;
  /// The least e with magnitude < 2^e, clamped to +-2^60. Zero gives -2^60 and an infinite end 2^60.
  [[nodiscard]] std::int64_t binary_exponent() const;
  /// A b with width <= 2^-b * mignitude, at most 2 short of the best. It is the largest int for a finite point, and
  /// never below 0, which means that nothing is known.
  [[nodiscard]] int relative_accuracy_bits() const;

  /// An enclosing ball whose magnitude, before scaling, is 0 or in [1/2, 1]. Empty if an end is infinite or the
  /// exponent is 2^60 or more in size.
  [[nodiscard]] std::optional<ScaledBall> to_scaled_ball() const;
  /// The same with a long midpoint, written to `limbs` with the top bit set unless it is 0. The radius is 0 or in
  /// [1/2, 1].
  [[nodiscard]] std::optional<LimbScale> to_limbs(std::span<std::uint64_t> limbs) const;

 private:
  friend struct IntervalEnds;
  struct Whole {};
  /// `word` is in two's complement if `negative`.
  Interval(bool negative, std::uint64_t word, Whole);

  detail::Endpoint lower_;
  detail::Endpoint upper_;
  Bits precision_;
  detail::Defined defined_ = detail::Defined::everywhere;
};

[[nodiscard]] Interval operator-(const Interval& a);
[[nodiscard]] Interval operator+(const Interval& a, const Interval& b);
[[nodiscard]] Interval operator-(const Interval& a, const Interval& b);
[[nodiscard]] Interval operator*(const Interval& a, const Interval& b);
[[nodiscard]] Interval operator/(const Interval& a, const Interval& b);

/// Unlike a * a, this knows that both factors are the same number.
[[nodiscard]] Interval square(const Interval& a);
[[nodiscard]] Interval sqrt(const Interval& a);
[[nodiscard]] Interval abs(const Interval& a);
[[nodiscard]] Interval min(const Interval& a, const Interval& b);
[[nodiscard]] Interval max(const Interval& a, const Interval& b);
/// a * 2^exponent, without rounding.
[[nodiscard]] Interval ldexp(const Interval& a, const Integer& exponent);
[[nodiscard]] Interval hull(const Interval& a, const Interval& b);
/// Empty if they are disjoint.
[[nodiscard]] std::optional<Interval> intersect(const Interval& a, const Interval& b);
/// Empty unless all points give the same integer, of at most `max_exact_bits`.
[[nodiscard]] std::optional<Integer> floor(const Interval& a);
[[nodiscard]] std::optional<Integer> ceil(const Interval& a);

/// Beyond |a| = 2^65536 the result is only bounded on one side: [2^2^65536, inf] or [0, 2^-2^65536].
[[nodiscard]] Interval exp(const Interval& a);
[[nodiscard]] Interval expm1(const Interval& a);
[[nodiscard]] Interval log(const Interval& a);
[[nodiscard]] Interval log1p(const Interval& a);
[[nodiscard]] Interval log2(const Interval& a);
[[nodiscard]] Interval log10(const Interval& a);
/// Any base; 0^0 = 1.
[[nodiscard]] Interval pow(const Interval& base, const Integer& exponent);
/// exp(exponent * log(base)) for base >= 0, with 0^0 = 1. An exponent that is a whole point takes any base.
[[nodiscard]] Interval pow(const Interval& base, const Interval& exponent);
/// An odd root takes any sign. The degree is 1 to 2^20, or it is an InputError.
[[nodiscard]] Interval root(const Interval& a, int degree);
[[nodiscard]] Interval cbrt(const Interval& a);

/// Beyond |a| = 2^65536 these know nothing: sin and cos give [-1, 1].
[[nodiscard]] Interval sin(const Interval& a);
[[nodiscard]] Interval cos(const Interval& a);
[[nodiscard]] Interval tan(const Interval& a);
[[nodiscard]] Interval asin(const Interval& a);
[[nodiscard]] Interval acos(const Interval& a);
[[nodiscard]] Interval atan(const Interval& a);
/// The angle of the point (x, y), in (-pi, pi]. The origin has none.
[[nodiscard]] Interval atan2(const Interval& y, const Interval& x);

[[nodiscard]] Interval sinh(const Interval& a);
[[nodiscard]] Interval cosh(const Interval& a);
[[nodiscard]] Interval tanh(const Interval& a);
[[nodiscard]] Interval asinh(const Interval& a);
[[nodiscard]] Interval acosh(const Interval& a);
[[nodiscard]] Interval atanh(const Interval& a);

[[nodiscard]] Interval erf(const Interval& a);
[[nodiscard]] Interval erfc(const Interval& a);
/// log Gamma(a), for a > 0.
[[nodiscard]] Interval lgamma(const Interval& a);

/// These take the range over the argument from its ends, so wide arguments lose nothing, and they are accurate
/// relative to the result in both tails. core/scalar.hpp adds sigmoid_complement and sigmoid_slope.
[[nodiscard]] Interval sigmoid(const Interval& z);
[[nodiscard]] Interval log_sigmoid(const Interval& z);
[[nodiscard]] Activated<Interval> sigmoid_with_slope(const Interval& z);
[[nodiscard]] Activated<Interval> tanh_with_slope(const Interval& z);
[[nodiscard]] Activated<Interval> relu_with_slope(const Interval& z);

/// Decides a <= b, and so on, for two reals known only through their enclosures.
[[nodiscard]] Verdict at_most(const Interval& a, const Interval& b);
[[nodiscard]] Verdict less(const Interval& a, const Interval& b);
[[nodiscard]] inline Verdict at_least(const Interval& a, const Interval& b) { return at_most(b, a); }
[[nodiscard]] inline Verdict greater(const Interval& a, const Interval& b) { return less(b, a); }

/// What mixes with an `Interval` in a formula. A double does not, as the literal 0.1 is not 1/10: write
/// Interval(0.5) or Rational(1, 10).
template <class N>
concept ExactOperand = std::integral<N> || std::same_as<N, Integer> || std::same_as<N, Rational>;

namespace detail {

template <ExactOperand N>
[[nodiscard]] Interval beside(const Interval& other, const N& number) {
  if constexpr (std::same_as<N, Rational>) {
    return Interval(number, other.precision());
  } else {
    return Interval(number);
  }
}

template <class A, class B>
concept EitherIsInterval = std::same_as<A, Interval> || std::same_as<B, Interval>;

}  // namespace detail

SQUASHER_MIXED_ARITHMETIC(Interval, ExactOperand)
SQUASHER_MIXED(Interval, ExactOperand, at_most)
SQUASHER_MIXED(Interval, ExactOperand, less)
SQUASHER_MIXED(Interval, ExactOperand, at_least)
SQUASHER_MIXED(Interval, ExactOperand, greater)

template <std::same_as<Rational> N>
[[nodiscard]] Interval pow(const Interval& base, const N& exponent) {
  return exponent.is_integer() ? pow(base, exponent.numerator()) : pow(base, detail::beside(base, exponent));
}

template <class N>
concept IntervalOperand = ExactOperand<N> || std::same_as<N, Interval>;

template <IntervalOperand N>
Interval& operator+=(Interval& a, const N& b) {
  return a = a + b;
}
template <IntervalOperand N>
Interval& operator-=(Interval& a, const N& b) {
  return a = a - b;
}
template <IntervalOperand N>
Interval& operator*=(Interval& a, const N& b) {
  return a = a * b;
}
template <IntervalOperand N>
Interval& operator/=(Interval& a, const N& b) {
  return a = a / b;
}

// Overlapping enclosures are neither in order nor out of it. The compiler's message quotes these lines.
template <class A, detail::EitherIsInterval<A> B>
bool operator<(const A&, const B&) = delete;  // Write less(a, b) == Verdict::proved.
template <class A, detail::EitherIsInterval<A> B>
bool operator<=(const A&, const B&) = delete;  // Write at_most(a, b) == Verdict::proved.
template <class A, detail::EitherIsInterval<A> B>
bool operator>(const A&, const B&) = delete;  // Write greater(a, b) == Verdict::proved.
template <class A, detail::EitherIsInterval<A> B>
bool operator>=(const A&, const B&) = delete;  // Write at_least(a, b) == Verdict::proved.
template <class A, detail::EitherIsInterval<A> B>
bool operator==(const A&, const B&) = delete;  // Write a.contains(b), a.overlaps(b) or a.has_same_ends(b).

/// Decimal ends, rounded outward: "0", "0.25", "-1.5e-232164", "inf". Trailing zeros are left off.
struct DecimalEnds {
  std::string lo;
  std::string hi;
};

/// `digits` counts significant digits; 0 means the precision's digits plus two, which is 18 for 53 bits.
[[nodiscard]] DecimalEnds to_decimal(const Interval& a, int digits = 0);
/// The same text, added to the caller's buffer.
void append_lower(std::string& text, const Interval& a, int digits = 0);
void append_upper(std::string& text, const Interval& a, int digits = 0);
/// "[lo, hi]", or one number if the ends print alike. `Interval::parse` reads it.
[[nodiscard]] std::string to_string(const Interval& a, int digits = 0);
/// For people: one number of at most `digits` digits that is within a unit in its last place of every point, as in
/// "0.333333"; "[lo, hi]" if there are not even two such digits.
[[nodiscard]] std::string to_short_string(const Interval& a, int digits = 6);
/// to_string with the stream's precision.
std::ostream& operator<<(std::ostream& stream, const Interval& a);

}  // namespace squasher

template <>
struct std::numeric_limits<squasher::Interval> : squasher::detail::UnboundedLimits<squasher::Interval, false> {
  static constexpr bool has_infinity = true;
  static squasher::Interval infinity() { return squasher::Interval::infinity(); }
  /// That of the default precision.
  static squasher::Interval epsilon() { return squasher::Interval(0x1p-52); }
};
