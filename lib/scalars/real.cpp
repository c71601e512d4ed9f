// The compiled half of real.hpp, which is not included here for its cost.

#include "scalars/interval/ends.hpp"
#include "squasher/scalars/exact.hpp"

namespace squasher::detail {

void assign_midpoint(mpfr_ptr target, const Interval& value) {
  const Interval middle = value.midpoint();
  const Endpoint& x = lower_end(middle);
  if (is_infinite(x)) return mpfr_set_inf(target, sign(x));
  if (sign(x) == 0) return mpfr_set_zero(target, 1);
  const MpfrView mantissa(x, 0);
  mpfr_mul_2si(target, mantissa, clamped_exponent(x), MPFR_RNDN);
}

void assign_nearest(mpfr_ptr target, const Exact& value) {
  // A tie gives a point, and any other number is in the end enclosed clear of ties.
  const auto bits = static_cast<int>(mpfr_get_prec(target));
  for (int work = bits + 32;; work *= 2) {
    const Interval enclosure = value.to_interval(Bits{work});
    Rounder rounder(bits);
    const Endpoint nearest = rounder.rounded(lower_end(enclosure), Round::nearest);
    if (compare(nearest, rounder.rounded(upper_end(enclosure), Round::nearest)) == 0) {
      return assign_midpoint(target, Heritage(Bits{}).point(nearest));
    }
  }
}

Interval exact_point(mpfr_srcptr value) {
  if (mpfr_nan_p(value)) throw InputError("an interval cannot hold NaN");
  if (mpfr_inf_p(value)) return mpfr_signbit(value) ? -Interval::infinity() : Interval::infinity();
  Integer mantissa;
  const mpfr_exp_t exponent = mpfr_get_z_2exp(mantissa.gmp(), value);
  return ldexp(Interval(mantissa), exponent);
}

}  // namespace squasher::detail
