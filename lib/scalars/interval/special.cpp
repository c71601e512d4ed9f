// The hyperbolic functions and their inverses, the error function and log Gamma.

#include "scalars/interval/point_values.hpp"

namespace squasher {

using namespace detail;

namespace {

/// Below 2^this, exp(x) and exp(-x^2) are well inside MPFR's exponent range.
constexpr std::int64_t direct_exponent = 14;

bool is_direct(const Endpoint& x) { return clamped_exponent(x) <= direct_exponent; }

/// (exp(x) + side exp(-x)) / 2.
Interval by_exponentials(const Endpoint& x, int side, Bits bits) {
  const Interval z = guarded_point(x, bits);
  return ldexp(exp(z) + side * exp(-z), -1);
}

Interval sinh_value(const Endpoint& x, Bits bits) {
  return is_direct(x) ? odd_value(mpfr_sinh, x, bits) : by_exponentials(x, -1, bits);
}

Interval cosh_value(const Endpoint& x, Bits bits) {
  return is_direct(x) ? value_from_one(mpfr_cosh, x, bits) : by_exponentials(x, 1, bits);
}

// For x >= 2, asinh(x) is above log(2x) and acosh(x) is below it, by less than 1 / x.
Interval asinh_value(const Endpoint& x, Bits bits) {
  if (!is_huge(x, bits)) return odd_value(mpfr_asinh, x, bits);
  return sign(x) * (log(2 * abs(guarded_point(x, bits))) + negligible(bits));
}

Interval acosh_value(const Endpoint& x, Bits bits) {
  if (!is_huge(x, bits)) return mpfr_value(mpfr_acosh, x, x.fields.exponent, bits);
  return log(2 * guarded_point(x, bits)) - negligible(bits);
}

Interval root_of_pi(Bits bits) { return sqrt(Interval::pi(Bits{bits.value + guard_bits})); }

Interval erfc_value(const Endpoint& x, Bits bits) {
  if (is_direct(x)) return value_from_one(mpfr_erfc, x, bits);
  if (sign(x) < 0) return 2 - erfc_value(negated(x), bits);
  if (is_infinite(x)) return {0, bits};
  // exp(-x^2) / (x sqrt(pi)) times the sum of (2k - 1)!! / (-2 x^2)^k, whose rest lies between 0 and its next term.
  const Heritage work = Heritage(bits).with_extra_bits(std::int64_t{4} * guard_bits);
  const Interval x_squared = square(work.with_extra_bits(std::int64_t{2} * x.fields.bits).point(x));
  Interval sum(0, work.bits);
  Interval term(1, work.bits);
  for (int k = 1; term.binary_exponent() > -work.bits.value; ++k) {
    sum += term;
    term = work.rounded(term * (1 - 2 * k) / (2 * x_squared));
  }
  return (sum + hull(Interval(), term)) * exp(-x_squared) / (work.point(x) * root_of_pi(bits));
}

Interval erf_value(const Endpoint& x, Bits bits) {
  if (is_tiny(x, bits)) return 2 * guarded_point(x, bits) / root_of_pi(bits) * (1 - negligible(bits));
  if (is_direct(x)) return mpfr_value(mpfr_erf, x, x.fields.exponent, bits);
  return sign(x) * (1 - erfc_value(absolute(x), bits));
}

Interval lgamma_value(const Endpoint& x, Bits bits) {
  if (!is_regular(x)) return Interval::infinity();
  const Interval z = guarded_point(x, bits);
  // Gamma(x) = Gamma(1 + x) / x, and -x < log Gamma(1 + x) < 0.
  if (is_tiny(x, bits)) return -log(z) - negligible(bits);
  if (!is_huge(x, bits)) return mpfr_value(mpfr_lngamma, x, x.fields.exponent, bits);
  // Stirling's formula, whose rest lies between 0 and 1 / (12 x).
  return (z - Interval(0.5)) * log(z) - z + ldexp(log(2 * Interval::pi(z.precision())), -1) + negligible(bits);
}

}  // namespace

Interval sinh(const Interval& a) { return between_ends(a, sinh_value); }
Interval cosh(const Interval& a) { return between_ends(abs(a), cosh_value); }
Interval asinh(const Interval& a) { return between_ends(a, asinh_value); }

Interval acosh(const Interval& a) {
  return between_ends(within_domain("acosh", a, from_word(1), infinite(1), Ends::closed), acosh_value);
}

Interval atanh(const Interval& a) {
  return between_ends(within_domain("atanh", a, from_word(1, -1), from_word(1), Ends::poles),
                      [](const Endpoint& x, Bits bits) { return odd_value(mpfr_atanh, x, bits); });
}

Interval erf(const Interval& a) { return between_ends(a, erf_value); }
Interval erfc(const Interval& a) { return between_ends(a, erfc_value); }

Interval lgamma(const Interval& a) {
  const Interval x = within_domain("lgamma", a, {}, infinite(1), Ends::poles);
  Interval ends = between_ends(x, lgamma_value);
  // It is convex, with its least value between these neighbouring doubles.
  const std::optional<Interval> valley = intersect(x, Interval(0x1.762d86356be3fp+0, 0x1.762d86356be40p+0));
  if (!valley || x.is_point()) return ends;
  // So it lies above its tangent at the valley's lower end.
  const Endpoint& start = lower_end(*valley);
  const Bits bits = ends.precision();
  const Interval slope = mpfr_value(mpfr_digamma, start, start.fields.exponent, bits);
  return Heritage(ends).rounded(hull(ends, lgamma_value(start, bits) + slope * (*valley - valley->lower())));
}

}  // namespace squasher
