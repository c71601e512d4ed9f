#pragma once

// Bounds on elementary functions of endpoints with any exponent. `round` is down or up, `bits` is positive, and each
// bound is within two units in the last place.

#include <mpfr.h>

#include "scalars/interval/endpoint_access.hpp"

namespace squasher::detail {

/// Extra precision for a short formula, so that its result is as good as rounded once.
inline constexpr int guard_bits = 8;

/// exp(x) has digits while |x| < 2^this.
inline constexpr std::int64_t max_exp_argument_bits = 65536;

struct EndpointPair {
  Endpoint lower;
  Endpoint upper;
};

enum class LogBase { e, two, ten };

using MpfrFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

/// The neighbours of function(x), for a regular x that is given this exponent. The value must lie in MPFR's range.
EndpointPair mpfr_bounds(MpfrFunction function, const Endpoint& x, std::int64_t exponent, int bits);
Endpoint pi_bound(int bits, Round round);
/// A lower bound of exp(lower) and an upper bound of exp(upper), from one exponential if the two are close.
EndpointPair exp_bounds(const Endpoint& lower, const Endpoint& upper, int bits);
Endpoint expm1_bound(const Endpoint& x, int bits, Round round);
/// x >= 0.
Endpoint log_bound(LogBase base, const Endpoint& x, int bits, Round round);
/// x >= -1.
Endpoint log1p_bound(const Endpoint& x, int bits, Round round);
/// x^n for x >= 0 and n > 0. Exact if the result fits.
Endpoint power_bound(const Endpoint& x, const Integer& n, int bits, Round round);
/// x >= 0 unless the degree is odd. Correctly rounded.
Endpoint root_bound(const Endpoint& x, int degree, int bits, Round round);
/// x * 10^n. Exact if the result fits, and correctly rounded for |n| <= 400.
Endpoint times_power_of_ten(const Endpoint& x, const Integer& n, int bits, Round round);

}  // namespace squasher::detail
