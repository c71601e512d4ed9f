// The algebraic operations, the set operations and the comparisons.

#include "scalars/interval/ends.hpp"

namespace squasher {

using namespace detail;

namespace {

std::optional<Integer> common_integer(const Interval& a, Round round) {
  if (a.may_be_undefined() || a.binary_exponent() > max_exact_bits) return std::nullopt;
  Integer result = to_integer(lower_end(a), round);
  if (result != to_integer(upper_end(a), round)) return std::nullopt;
  return result;
}

}  // namespace

Interval operator-(const Interval& a) { return Heritage(a).interval(negated(upper_end(a)), negated(lower_end(a))); }

Interval operator+(const Interval& a, const Interval& b) {
  const Heritage heritage(a, b);
  Rounder rounder(heritage.bits.value);
  return heritage.interval(rounder, rounder.add(lower_end(a), lower_end(b), Round::down),
                           rounder.add(upper_end(a), upper_end(b), Round::up));
}

Interval operator-(const Interval& a, const Interval& b) {
  const Heritage heritage(a, b);
  Rounder rounder(heritage.bits.value);
  return heritage.interval(rounder, rounder.subtract(lower_end(a), upper_end(b), Round::down),
                           rounder.subtract(upper_end(a), lower_end(b), Round::up));
}

Interval operator*(const Interval& a, const Interval& b) {
  const Heritage heritage(a, b);
  Rounder rounder(heritage.bits.value);
  if (straddles_zero(a) && straddles_zero(b)) {
    return heritage.interval(rounder,
                             Endpoint(smaller(rounder.multiply(lower_end(a), upper_end(b), Round::down),
                                              rounder.multiply(upper_end(a), lower_end(b), Round::down))),
                             Endpoint(larger(rounder.multiply(lower_end(a), lower_end(b), Round::up),
                                             rounder.multiply(upper_end(a), upper_end(b), Round::up))));
  }
  // The product is monotone in x, as y has one sign. Each end of x then picks its end of y by its own sign.
  const Interval& x = straddles_zero(b) ? b : a;
  const Interval& y = straddles_zero(b) ? a : b;
  const bool rising = sign(lower_end(y)) >= 0;
  const Endpoint& for_least = rising ? lower_end(x) : upper_end(x);
  const Endpoint& for_most = rising ? upper_end(x) : lower_end(x);
  return heritage.interval(rounder,
                           rounder.multiply(for_least, sign(for_least) >= 0 ? lower_end(y) : upper_end(y), Round::down),
                           rounder.multiply(for_most, sign(for_most) >= 0 ? upper_end(y) : lower_end(y), Round::up));
}

Interval operator/(const Interval& a, const Interval& b) {
  if (b.is_zero()) throw std::domain_error("Interval: division by zero");
  const Heritage heritage = Heritage(a, b).limit_if(b.contains_zero());
  if (straddles_zero(b)) {
    return a.is_zero() ? heritage.marked_if(true).point({})
                       : heritage.marked_if(true).interval(infinite(-1), infinite(1));
  }
  if (sign(lower_end(b)) < 0) return -a / -b;
  Rounder rounder(heritage.bits.value);
  return heritage.interval(
      rounder, rounder.divide(lower_end(a), sign(lower_end(a)) >= 0 ? upper_end(b) : lower_end(b), Round::down),
      rounder.divide(upper_end(a), sign(upper_end(a)) >= 0 ? lower_end(b) : upper_end(b), Round::up));
}

Interval square(const Interval& a) {
  if (!straddles_zero(a)) return a * a;
  const Interval size = abs(a);
  return size * size;
}

Interval sqrt(const Interval& a) {
  if (sign(upper_end(a)) < 0) throw std::domain_error("Interval: sqrt of the negative number " + to_string(a, 6));
  const bool clipped = sign(lower_end(a)) < 0;
  const Heritage heritage = Heritage(a).marked_if(clipped);
  Rounder rounder(heritage.bits.value);
  return heritage.interval(rounder, clipped ? Endpoint() : rounder.sqrt(lower_end(a), Round::down),
                           rounder.sqrt(upper_end(a), Round::up));
}

Interval abs(const Interval& a) {
  if (straddles_zero(a)) return Heritage(a).interval({}, larger(negated(lower_end(a)), upper_end(a)));
  return sign(lower_end(a)) < 0 ? -a : a;
}

Interval min(const Interval& a, const Interval& b) {
  return Heritage(a, b).interval(smaller(lower_end(a), lower_end(b)), smaller(upper_end(a), upper_end(b)));
}

Interval max(const Interval& a, const Interval& b) {
  return Heritage(a, b).interval(larger(lower_end(a), lower_end(b)), larger(upper_end(a), upper_end(b)));
}

Interval ldexp(const Interval& a, const Integer& exponent) {
  Endpoint lower = lower_end(a);
  Endpoint upper = upper_end(a);
  scale(lower, exponent);
  scale(upper, exponent);
  return Heritage(a).interval(std::move(lower), std::move(upper));
}

Interval hull(const Interval& a, const Interval& b) {
  return Heritage(a, b).interval(smaller(lower_end(a), lower_end(b)), larger(upper_end(a), upper_end(b)));
}

std::optional<Interval> intersect(const Interval& a, const Interval& b) {
  if (!a.overlaps(b)) return std::nullopt;
  return Heritage(a, b).interval(larger(lower_end(a), lower_end(b)), smaller(upper_end(a), upper_end(b)));
}

std::optional<Integer> floor(const Interval& a) { return common_integer(a, Round::down); }
std::optional<Integer> ceil(const Interval& a) { return common_integer(a, Round::up); }

Verdict at_most(const Interval& a, const Interval& b) {
  if (a.may_be_undefined() || b.may_be_undefined()) return Verdict::undecided;
  if (compare(upper_end(a), lower_end(b)) <= 0) return Verdict::proved;
  if (compare(lower_end(a), upper_end(b)) > 0) return Verdict::refuted;
  return Verdict::undecided;
}

Verdict less(const Interval& a, const Interval& b) { return !at_most(b, a); }

}  // namespace squasher
