#pragma once

#include <functional>

#include "squasher/scalars/interval.hpp"

namespace squasher {

/// A function f of n on a stretch [a, b] with 0 < a <= b <= inf. It carries enclosures of f(a), of all values on the
/// stretch and, if f keeps one sign there, of its elasticity n f'(n) / f(n), the derivative of log |f| in log n.
///
/// Plain intervals learn nothing about n^5 / e^n on a half-line, where both are [x, inf]. Their elasticities are 5 and
/// [a, inf], so the ratio decreases from a = 5 on, and is at most its value at a.
///
/// A formula that is a template over its number type runs on `Interval` and on `Growth` alike.
class Growth {
 public:
  /// n itself. `start` encloses a and `end` encloses b. Throws InputError unless a > 0.
  [[nodiscard]] static Growth variable(const Interval& start, const Interval& end);
  /// A number that does not depend on n, on the same stretch.
  [[nodiscard]] Growth constant(const Interval& value) const;

  [[nodiscard]] const Interval& at_start() const { return at_start_; }
  [[nodiscard]] const Interval& range() const { return range_; }
  /// 1 or -1 if that is f's sign on the whole stretch. Otherwise 0, and the elasticity is the whole line.
  [[nodiscard]] int sign() const { return sign_; }
  [[nodiscard]] const Interval& elasticity() const { return elasticity_; }
  [[nodiscard]] Bits precision() const { return log_span_.precision(); }

  /// g(f), for a g without a pole on the range. `g` and `slope` enclose its values and its derivative.
  using RealFunction = std::function<Interval(const Interval&)>;
  [[nodiscard]] Growth inside(const RealFunction& g, const RealFunction& slope) const;

  friend Growth operator+(const Growth& f, const Growth& g);
  friend Growth operator-(const Growth& f, const Growth& g);
  friend Growth operator*(const Growth& f, const Growth& g);
  friend Growth operator/(const Growth& f, const Growth& g);
  friend Growth pow(const Growth& f, const Interval& exponent);
  friend Growth exp(const Growth& f);
  friend Growth log(const Growth& f);
  friend Growth max(const Growth& f, const Growth& g);
  friend Growth min(const Growth& f, const Growth& g);
  friend Growth operator-(const Growth& f);

 private:
  Growth() = default;
  /// A function on the same stretch of which only values are known.
  [[nodiscard]] Growth unsigned_like(Interval at_start, Interval range) const;
  /// One of a known sign, whose range is narrowed by f(n) = f(a) (n/a)^e for some e among its elasticities.
  [[nodiscard]] Growth signed_like(int sign, Interval at_start, const Interval& range, Interval elasticity) const;

  Interval at_start_;
  Interval range_;
  Interval elasticity_;
  /// All values of log(n / a).
  Interval log_span_;
  int sign_ = 0;
};

namespace detail {

template <IntervalOperand N>
[[nodiscard]] Growth beside(const Growth& f, const N& number) {
  if constexpr (std::same_as<N, Interval>) {
    return f.constant(number);
  } else {
    return f.constant(Interval(Rational(number), f.precision()));
  }
}

}  // namespace detail

SQUASHER_MIXED_ARITHMETIC(Growth, IntervalOperand)

template <ExactOperand N>
[[nodiscard]] Growth pow(const Growth& f, const N& exponent) {
  return pow(f, detail::beside(f, exponent).at_start());
}
[[nodiscard]] inline Growth square(const Growth& f) { return pow(f, 2); }
[[nodiscard]] inline Growth sqrt(const Growth& f) { return pow(f, Rational(1, 2)); }

/// left(n) <= right(n).
struct GrowthComparison {
  Growth left;
  Growth right;

  /// `proved` if it holds on the whole stretch, and `refuted` if it fails at the start.
  [[nodiscard]] Verdict verdict() const;
};

[[nodiscard]] inline GrowthComparison leq(const Growth& left, const Growth& right) { return {left, right}; }
SQUASHER_MIXED(Growth, IntervalOperand, leq)

}  // namespace squasher
