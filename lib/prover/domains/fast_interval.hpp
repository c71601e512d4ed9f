#pragma once

// The domain that a search tries first. It needs a StandardFloatEnvironment.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "prover/formula/node.hpp"

namespace squasher::prover {

/// An interval with ends in double, named like `Interval`. Unlike a ball it holds half-lines, and an end stays exact
/// where the arithmetic is, so that 1 - x >= 0 on [0, 1]. Nothing throws: what is undefined is the whole line.
class FastInterval {
 public:
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  FastInterval() = default;
  /// lower < infinity and upper > -infinity.
  FastInterval(double lower, double upper, bool defined = true) : lower_(lower), upper_(upper), defined_(defined) {}
  explicit FastInterval(int value) : FastInterval(value, value) {}
  explicit FastInterval(const Interval& x)
      : FastInterval(x.lower_double(), x.upper_double(), x.is_defined_everywhere()) {}

  [[nodiscard]] double lower_double() const { return lower_; }
  [[nodiscard]] double upper_double() const { return upper_; }
  [[nodiscard]] bool is_defined_everywhere() const { return defined_; }
  [[nodiscard]] bool is_point() const { return lower_ == upper_; }
  [[nodiscard]] bool is_finite() const { return lower_ > -infinity && upper_ < infinity; }
  [[nodiscard]] bool contains_zero() const { return lower_ <= 0 && upper_ >= 0; }
  [[nodiscard]] double approx_double() const {
    return std::clamp(is_finite() ? lower_ / 2 + upper_ / 2 : 0, lower_, upper_);
  }
  [[nodiscard]] FastInterval midpoint() const { return {approx_double(), approx_double()}; }

  friend FastInterval operator-(FastInterval a) { return {-a.upper_, -a.lower_, a.defined_}; }
  friend FastInterval operator+(FastInterval a, FastInterval b) {
    return {-sum_up(-a.lower_, -b.lower_), sum_up(a.upper_, b.upper_), a.defined_ && b.defined_};
  }
  friend FastInterval operator-(FastInterval a, FastInterval b) { return a + -b; }
  friend FastInterval operator*(FastInterval a, FastInterval b) {
    return {-greatest_product(-a, b), greatest_product(a, b), a.defined_ && b.defined_};
  }
  friend FastInterval operator/(FastInterval a, FastInterval b) {
    if (b.upper_ <= 0 && b.lower_ < 0) return -a / -b;
    if (b.lower_ < 0 || b.upper_ == 0) return {-infinity, infinity, false};
    return a * FastInterval(inverse(b.upper_, -1), inverse(b.lower_, 1), b.defined_ && b.lower_ > 0);
  }
  friend FastInterval hull(FastInterval a, FastInterval b) {
    return {std::min(a.lower_, b.lower_), std::max(a.upper_, b.upper_), a.defined_ && b.defined_};
  }

 private:
  /// The next double, for x below infinity.
  static double next(double x) {
    if (x == 0) return std::numeric_limits<double>::denorm_min();
    const auto bits = std::bit_cast<std::int64_t>(x);
    return std::bit_cast<double>(bits + (bits >> 63 | 1));
  }

  /// Knuth's two-sum gives the rounding error exactly, or NaN after an overflow.
  static double sum_up(double a, double b) {
    const double sum = a + b;
    const double b_part = sum - a;
    return sum == infinity || (a - (sum - b_part)) + (b - b_part) <= 0 ? sum : next(sum);
  }

  /// 0 times infinity is 0. The fused error keeps its sign unless it underflows.
  static double product_up(double a, double b) {
    if (a == 0 || b == 0) return 0;
    const double product = a * b;
    if (std::abs(product) < 0x1p-960) return (a < 0) != (b < 0) ? 0 : next(product);
    return product == infinity || std::fma(a, b, -product) <= 0 ? product : next(product);
  }

  static double greatest_product(FastInterval a, FastInterval b) {
    if (a.lower_ >= 0) return product_up(b.upper_ >= 0 ? a.upper_ : a.lower_, b.upper_);
    if (a.upper_ <= 0) return product_up(b.lower_ <= 0 ? a.lower_ : a.upper_, b.lower_);
    return std::max(product_up(a.lower_, b.lower_), product_up(a.upper_, b.upper_));
  }

  /// 1 / x for x >= 0, rounded toward this side.
  static double inverse(double x, int side) {
    if (x == 0 || x == infinity) return x == 0 ? infinity : 0;
    const double rounded = 1 / x;
    if (std::fma(rounded, x, -1) * side >= 0) return rounded;
    return side > 0 ? next(rounded) : -next(-rounded);
  }

  double lower_ = 0;
  double upper_ = 0;
  bool defined_ = true;
};

[[nodiscard]] FastInterval constant(const Formula& leaf, const FastInterval& like);
[[nodiscard]] FastInterval apply(Function function, const FastInterval& a);
[[nodiscard]] FastInterval apply(Operation operation, const FastInterval& a, const FastInterval& b);

/// Both are below 2^53 in size.
[[nodiscard]] inline FastInterval ratio(std::int64_t numerator, std::int64_t denominator,
                                        const FastInterval& /*like*/) {
  const auto point = [](std::int64_t n) { return FastInterval(static_cast<double>(n), static_cast<double>(n)); };
  return denominator == 1 ? point(numerator) : point(numerator) / point(denominator);
}

}  // namespace squasher::prover
