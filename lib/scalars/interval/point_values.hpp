#pragma once

// Ranges of functions from their enclosures at single points.

#include <string>

#include "scalars/interval/endpoint_functions.hpp"
#include "scalars/interval/ends.hpp"

namespace squasher::detail {

/// Encloses a function at one end, which may be infinite or a pole.
using PointValue = Interval (*)(const Endpoint& x, Bits bits);

/// Beyond 2^this, and below its inverse, a function is its leading term to all of these bits.
inline std::int64_t far_exponent(Bits bits) { return bits.value + 2 * guard_bits; }
inline bool is_huge(const Endpoint& x, Bits bits) { return clamped_exponent(x) > far_exponent(bits); }
inline bool is_tiny(const Endpoint& x, Bits bits) { return clamped_exponent(x) < -far_exponent(bits); }

/// x as an operand of a short formula.
inline Interval guarded_point(const Endpoint& x, Bits bits) {
  return Heritage(bits).with_extra_bits(guard_bits).point(x);
}

/// [0, 2^-far_exponent].
inline Interval negligible(Bits bits) { return Heritage(Bits{}).interval({}, from_word(1, 1, -far_exponent(bits))); }

inline Interval mpfr_value(MpfrFunction function, const Endpoint& x, std::int64_t exponent, Bits bits) {
  EndpointPair ends = mpfr_bounds(function, x, exponent, bits.value);
  return Heritage(bits).interval(std::move(ends.lower), std::move(ends.upper));
}

/// For f(x) = x (1 + c x^2 + ...). Once x^2 is below the last bits of both x and the result, f(x) / x rounds alike.
inline Interval odd_value(MpfrFunction function, const Endpoint& x, Bits bits) {
  if (sign(x) == 0) return {0, bits};
  const std::int64_t least = -far_exponent(bits) - x.fields.bits;
  if (clamped_exponent(x) >= least) return mpfr_value(function, x, x.fields.exponent, bits);
  return ldexp(mpfr_value(function, x, least, bits), exponent_of(x) - least);
}

/// For f(0) = 1, with a slope of at most 2 in size. All tiny x of one sign round alike.
inline Interval value_from_one(MpfrFunction function, const Endpoint& x, Bits bits) {
  if (sign(x) == 0) return {1, bits};
  return mpfr_value(function, x, std::max(clamped_exponent(x), -far_exponent(bits)), bits);
}

/// The hull of the values at both ends, which is the range of a monotone function.
inline Interval between_ends(const Interval& a, PointValue value) {
  const Heritage heritage = Heritage(a).inexact();
  Interval range = value(lower_end(a), heritage.bits);
  if (!a.is_point()) range = hull(range, value(upper_end(a), heritage.bits));
  return heritage.rounded(lower_end(range), upper_end(range));
}

enum class Ends { closed, poles };

/// The part of `a` in a function's domain [low, high], marked if that is not all of it.
inline Interval within_domain(const char* name, const Interval& a, const Endpoint& low, const Endpoint& high,
                              Ends ends) {
  const bool poles = ends == Ends::poles;
  const auto is_pole = [&](const Endpoint& x, const Endpoint& end) {
    return poles && !is_infinite(end) && compare(x, end) == 0;
  };
  if (compare(upper_end(a), low) < 0 || compare(lower_end(a), high) > 0 || is_pole(upper_end(a), low) ||
      is_pole(lower_end(a), high)) {
    throw std::domain_error(std::string("Interval: ") + name + " is not defined at " + to_string(a, 6));
  }
  return Heritage(a)
      .marked_if(compare(lower_end(a), low) < 0 || compare(upper_end(a), high) > 0)
      .limit_if(is_pole(lower_end(a), low) || is_pole(upper_end(a), high))
      .interval(larger(lower_end(a), low), smaller(upper_end(a), high));
}

}  // namespace squasher::detail
