#pragma once

#include <utility>

#include "scalars/interval/rounder.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

/// The library's access to the inside of an `Interval`.
struct IntervalEnds {
  static const detail::Endpoint& lower(const Interval& a) { return a.lower_; }
  static const detail::Endpoint& upper(const Interval& a) { return a.upper_; }
  static detail::Defined defined(const Interval& a) { return a.defined_; }

  static Interval make(detail::Endpoint&& lower, detail::Endpoint&& upper, Bits bits, detail::Defined defined) {
    Interval result;
    result.lower_.fields = std::exchange(lower.fields, {});
    result.upper_.fields = std::exchange(upper.fields, {});
    result.precision_ = bits;
    result.defined_ = defined;
    return result;
  }
};

namespace detail {

inline const Endpoint& lower_end(const Interval& a) { return IntervalEnds::lower(a); }
inline const Endpoint& upper_end(const Interval& a) { return IntervalEnds::upper(a); }
inline bool straddles_zero(const Interval& a) { return sign(lower_end(a)) < 0 && sign(upper_end(a)) > 0; }

/// The middle of a finite interval, rounded to nearest.
inline Endpoint middle(const Interval& a, int bits) {
  Endpoint sum = Rounder(bits).add(lower_end(a), upper_end(a), Round::nearest);
  scale(sum, std::int64_t{-1});
  return sum;
}

/// How far the interval reaches from `centre`, rounded up.
inline Endpoint reach(const Interval& a, const Endpoint& centre, int bits) {
  Rounder rounder(bits);
  return larger(rounder.subtract(upper_end(a), centre, Round::up), rounder.subtract(centre, lower_end(a), Round::up));
}

/// What a result inherits from its operands.
struct Heritage {
  Bits bits;
  Defined defined = Defined::everywhere;

  explicit Heritage(Bits precision) : bits(precision) {
    if (bits.value < 0 || bits > max_precision) refuse(bits);
  }
  explicit Heritage(const Interval& a) : bits(a.precision()), defined(IntervalEnds::defined(a)) {}
  Heritage(const Interval& a, const Interval& b)
      : bits(std::max(a.precision(), b.precision())),
        defined(std::max(IntervalEnds::defined(a), IntervalEnds::defined(b))) {}

  /// For a result that is not exact even if its operands are.
  [[nodiscard]] Heritage inexact() const {
    Heritage result = *this;
    if (bits.value == 0) result.bits = default_precision;
    return result;
  }

  [[nodiscard]] Heritage at_best(Defined bound) const {
    Heritage result = *this;
    result.defined = std::max(defined, bound);
    return result;
  }
  [[nodiscard]] Heritage marked_if(bool outside_domain) const {
    return outside_domain ? at_best(Defined::perhaps_not) : *this;
  }
  [[nodiscard]] Heritage limit_if(bool pole_at_end) const {
    return pole_at_end ? at_best(Defined::but_for_limits) : *this;
  }

  /// For the steps of a formula.
  [[nodiscard]] Heritage with_extra_bits(std::int64_t extra) const {
    Heritage result = inexact();
    result.bits.value += static_cast<int>(extra);
    return result;
  }

  /// An interval with these very ends.
  [[nodiscard]] Interval interval(Endpoint lower, Endpoint upper) const {
    return IntervalEnds::make(std::move(lower), std::move(upper), bits, defined);
  }
  [[nodiscard]] Interval point(const Endpoint& x) const { return interval(x, x); }

  /// An interval with the ends that `rounder` has just computed.
  [[nodiscard]] Interval interval(const Rounder& rounder, Endpoint&& lower, Endpoint&& upper) const {
    if (rounder.lost_exactness()) return inexact().rounded(lower, upper);
    return IntervalEnds::make(std::move(lower), std::move(upper), bits, defined);
  }

  /// An interval with these ends, rounded outward.
  [[nodiscard]] Interval rounded(const Endpoint& lower, const Endpoint& upper) const;
  [[nodiscard]] Interval rounded(const Interval& a) const {
    return at_best(IntervalEnds::defined(a)).rounded(lower_end(a), upper_end(a));
  }

 private:
  [[noreturn]] static void refuse(Bits bits);
};

}  // namespace detail
}  // namespace squasher
