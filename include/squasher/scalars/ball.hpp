#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>

#include "squasher/core/array_ops.hpp"
#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

/// A double and a radius, which together hold an unknown real: the fast rigorous scalar.
///
/// All arithmetic is compiled in the library, so the caller's rounding mode and -ffast-math do not matter. What the
/// fast rules cannot do, such as the sigmoid of a wide ball, goes through `Interval`. A result above the range of
/// double is the whole line, and one below 2^-1000 keeps no relative accuracy; `WideBall` has neither limit.
class Ball {
 public:
  /// Exactly 0.
  constexpr Ball() = default;
  template <std::integral I>
  explicit Ball(I value) : Ball(Exact(value)) {}
  /// The double's binary value. NaN and the infinities are InputErrors.
  explicit Ball(double value) : midpoint_(value) {
    if (exponent_field(value) == special_exponent) refuse_special_value();
  }
  /// Both are finite and the radius is not negative, or it is an InputError.
  Ball(double midpoint, double radius);
  explicit Ball(const Exact& value) : midpoint_(value.to_double()) {
    if (value.is_double()) return;
    // Half a unit in the last place, but no less than 2^-1000. Made of bits, so that no caller's flags can touch it.
    const std::uint64_t exponent = exponent_field(midpoint_);
    radius_ = std::bit_cast<double>(((exponent < 76 ? 76 : exponent) - 53) << 52U);
    if (exponent == special_exponent) *this = whole_line();
  }
  explicit Ball(const Interval& value);

  [[nodiscard]] static Ball whole_line();

  [[nodiscard]] double midpoint() const { return midpoint_; }
  [[nodiscard]] double radius() const { return radius_; }
  /// Rounded outward.
  [[nodiscard]] double lower() const;
  [[nodiscard]] double upper() const;
  [[nodiscard]] bool is_finite() const { return exponent_field(radius_) != special_exponent; }
  [[nodiscard]] Interval to_interval() const { return Interval::from_ball(midpoint_, radius_); }

  [[nodiscard]] Ball operator-() const {
    Ball negated = *this;
    negated.midpoint_ = std::bit_cast<double>(std::bit_cast<std::uint64_t>(midpoint_) ^ (std::uint64_t{1} << 63U));
    return negated;
  }

 private:
  static constexpr std::uint64_t special_exponent = 0x7FF;
  static std::uint64_t exponent_field(double x) { return std::bit_cast<std::uint64_t>(x) >> 52U & special_exponent; }
  [[noreturn]] static void refuse_special_value();

  double midpoint_ = 0;
  double radius_ = 0;
};

[[nodiscard]] Ball operator+(const Ball& a, const Ball& b);
[[nodiscard]] Ball operator-(const Ball& a, const Ball& b);
[[nodiscard]] Ball operator*(const Ball& a, const Ball& b);
[[nodiscard]] Ball operator/(const Ball& a, const Ball& b);
inline Ball& operator+=(Ball& a, const Ball& b) { return a = a + b; }
inline Ball& operator-=(Ball& a, const Ball& b) { return a = a - b; }
inline Ball& operator*=(Ball& a, const Ball& b) { return a = a * b; }
inline Ball& operator/=(Ball& a, const Ball& b) { return a = a / b; }

/// The functions of `Interval`, with its domains: an argument partly outside gives the whole line.
[[nodiscard]] Ball square(const Ball& a);
[[nodiscard]] Ball sqrt(const Ball& a);
[[nodiscard]] Ball cbrt(const Ball& a);
[[nodiscard]] Ball abs(const Ball& a);
[[nodiscard]] Ball exp(const Ball& a);
[[nodiscard]] Ball expm1(const Ball& a);
[[nodiscard]] Ball log(const Ball& a);
[[nodiscard]] Ball log1p(const Ball& a);
[[nodiscard]] Ball log2(const Ball& a);
[[nodiscard]] Ball log10(const Ball& a);
[[nodiscard]] Ball sin(const Ball& a);
[[nodiscard]] Ball cos(const Ball& a);
[[nodiscard]] Ball tan(const Ball& a);
[[nodiscard]] Ball asin(const Ball& a);
[[nodiscard]] Ball acos(const Ball& a);
[[nodiscard]] Ball atan(const Ball& a);
[[nodiscard]] Ball sinh(const Ball& a);
[[nodiscard]] Ball cosh(const Ball& a);
[[nodiscard]] Ball tanh(const Ball& a);
[[nodiscard]] Ball asinh(const Ball& a);
[[nodiscard]] Ball acosh(const Ball& a);
[[nodiscard]] Ball atanh(const Ball& a);
[[nodiscard]] Ball erf(const Ball& a);
[[nodiscard]] Ball erfc(const Ball& a);
[[nodiscard]] Ball lgamma(const Ball& a);
[[nodiscard]] Ball log_sigmoid(const Ball& a);
[[nodiscard]] Ball min(const Ball& a, const Ball& b);
[[nodiscard]] Ball max(const Ball& a, const Ball& b);
[[nodiscard]] Ball pow(const Ball& base, const Ball& exponent);
[[nodiscard]] Ball atan2(const Ball& y, const Ball& x);
[[nodiscard]] Ball pow(const Ball& base, const Integer& exponent);
[[nodiscard]] Ball root(const Ball& a, int degree);

[[nodiscard]] Activated<Ball> sigmoid_with_slope(const Ball& z);
[[nodiscard]] Activated<Ball> tanh_with_slope(const Ball& z);
[[nodiscard]] Activated<Ball> relu_with_slope(const Ball& z);

[[nodiscard]] inline Verdict at_most(const Ball& a, const Ball& b) { return at_most(a.to_interval(), b.to_interval()); }
[[nodiscard]] inline Verdict less(const Ball& a, const Ball& b) { return less(a.to_interval(), b.to_interval()); }

// Overlapping enclosures are neither in order nor out of it. The compiler's message quotes these lines.
bool operator<(const Ball&, const Ball&) = delete;   // Write less(a, b) == Verdict::proved.
bool operator<=(const Ball&, const Ball&) = delete;  // Write at_most(a, b) == Verdict::proved.
bool operator>(const Ball&, const Ball&) = delete;   // Write less(b, a) == Verdict::proved.
bool operator>=(const Ball&, const Ball&) = delete;  // Write at_most(b, a) == Verdict::proved.
bool operator==(const Ball&, const Ball&) = delete;  // Write a.to_interval().overlaps(b.to_interval()).

/// "[lo, hi]", rounded outward to the stream's precision.
std::ostream& operator<<(std::ostream& stream, const Ball& a);

/// Whole sums at once. An entry that overflows becomes the whole line, and stays so through the activations.
template <>
struct ArrayOps<Ball> {
  static void multiply_add(const MatrixProduct<Ball>& product);
  static void add_rows(const RowSums<Ball>& sums);
  static void multiply_each(Ball* values, const Ball* factors, std::size_t count);
  static void activate(Activation activation, Ball* values, Ball* slopes, std::size_t count);
};

}  // namespace squasher

template <>
struct std::numeric_limits<squasher::Ball> : squasher::detail::UnboundedLimits<squasher::Ball, false> {
  static constexpr bool is_bounded = true;
  static constexpr int digits = std::numeric_limits<double>::digits;
  static constexpr int digits10 = std::numeric_limits<double>::digits10;
  static squasher::Ball min() { return squasher::Ball(std::numeric_limits<double>::min()); }
  static squasher::Ball max() { return squasher::Ball(std::numeric_limits<double>::max()); }
  static squasher::Ball lowest() { return -max(); }
  static squasher::Ball epsilon() { return squasher::Ball(std::numeric_limits<double>::epsilon()); }
};
