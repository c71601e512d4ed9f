#include "scalars/interval/endpoint_functions.hpp"
#include "scalars/interval/ends.hpp"

namespace squasher {

using namespace detail;

namespace {

/// The parts of an interval below and above 0.
Interval negative_part(const Interval& z) { return min(z, 0); }
Interval positive_part(const Interval& z) { return max(z, 0); }

/// sigma and, if asked for, its slope, where z has one sign. With e = exp(-|z|) in [0, 1], sigma(|z|) = 1 / (1 + e)
/// falls in e, while sigma(-|z|) = e / (1 + e) and the slope e / (1 + e)^2 rise.
Activated<Interval> one_sided_sigmoid(const Interval& z, bool with_slope) {
  const Heritage heritage = Heritage(z).inexact();
  const Heritage work = heritage.with_extra_bits(guard_bits);
  const bool negative = sign(lower_end(z)) < 0;
  const Interval e = exp(negative ? work.interval(lower_end(z), upper_end(z))
                                  : work.interval(negated(upper_end(z)), negated(lower_end(z))));
  const Endpoint& least = lower_end(e);
  const Endpoint& most = upper_end(e);
  const Endpoint one = from_word(1);
  Rounder inner(work.bits.value);
  Rounder outer(heritage.bits.value);

  Activated<Interval> result;
  if (!negative) {
    result.value = heritage.interval(outer.divide(one, inner.add(one, most, Round::up), Round::down),
                                     outer.divide(one, inner.add(one, least, Round::down), Round::up));
    if (!with_slope) return result;
  }
  const Endpoint for_least = inner.add(one, least, Round::up);
  const Endpoint for_most = inner.add(one, most, Round::down);
  if (negative) {
    result.value =
        heritage.interval(outer.divide(least, for_least, Round::down), outer.divide(most, for_most, Round::up));
  }
  if (with_slope) {
    const Endpoint quarter = from_word(1, 1, -2);
    result.slope = heritage.interval(
        outer.divide(least, inner.multiply(for_least, for_least, Round::up), Round::down),
        smaller(outer.divide(most, inner.multiply(for_most, for_most, Round::down), Round::up), quarter));
  }
  return result;
}

/// tanh(z) = u / (2 - u) for z >= 0, with u = -expm1(-2z). Both occurrences of u pull the same way.
Interval positive_tanh(const Interval& z) {
  const Heritage heritage = Heritage(z).inexact();
  const Interval u = -expm1(-ldexp(heritage.with_extra_bits(guard_bits).rounded(z), 1));
  return heritage.rounded(u / (2 - u));
}

}  // namespace

Interval tanh(const Interval& a) {
  if (straddles_zero(a)) return hull(tanh(negative_part(a)), tanh(positive_part(a)));
  return sign(lower_end(a)) < 0 ? -positive_tanh(-a) : positive_tanh(a);
}

Interval sigmoid(const Interval& z) {
  if (straddles_zero(z)) return hull(sigmoid(negative_part(z)), sigmoid(positive_part(z)));
  return one_sided_sigmoid(z, false).value;
}

Activated<Interval> sigmoid_with_slope(const Interval& z) {
  if (!straddles_zero(z)) return one_sided_sigmoid(z, true);
  const Activated<Interval> below = one_sided_sigmoid(negative_part(z), true);
  const Activated<Interval> above = one_sided_sigmoid(positive_part(z), true);
  return {hull(below.value, above.value), hull(below.slope, above.slope)};
}

Interval log_sigmoid(const Interval& z) {
  if (straddles_zero(z)) return hull(log_sigmoid(negative_part(z)), log_sigmoid(positive_part(z)));
  // min(z, 0) - log(1 + exp(-|z|)). Below 0 its two terms pull against each other, so take the ends one by one.
  const bool negative = sign(lower_end(z)) < 0;
  if (negative && !z.is_point()) return hull(log_sigmoid(z.lower()), log_sigmoid(z.upper()));
  const Heritage heritage = Heritage(z).inexact();
  const Interval x = heritage.with_extra_bits(guard_bits).interval(lower_end(z), upper_end(z));
  return heritage.rounded(negative_part(x) - log1p(exp(-abs(x))));
}

Activated<Interval> tanh_with_slope(const Interval& z) {
  return {tanh(z), ldexp(sigmoid_with_slope(ldexp(z, 1)).slope, 2)};
}

Activated<Interval> relu_with_slope(const Interval& z) {
  const auto step = [](const Endpoint& x) { return from_word(sign(x) > 0 ? 1 : 0); };
  return {positive_part(z), Heritage(z).interval(step(lower_end(z)), step(upper_end(z)))};
}

}  // namespace squasher
