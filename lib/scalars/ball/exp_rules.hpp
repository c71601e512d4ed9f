#pragma once

// exp and the sigmoid on vectors of doubles, operation for operation as proofs/rounding/ models them.

#include "scalars/ball/exp_constants.hpp"
#include "simd/one_lane.hpp"

namespace squasher {

/// exp(a) = mantissa * 2^exponent, with an integer exponent and a mantissa between 0.7 and 1.42.
template <DoubleLanes Vector>
struct ReducedExp {
  Vector mantissa;
  Vector exponent;
};

/// Adding it rounds to an integer, which then stands in the low bits.
inline constexpr double integer_shift = 0x1.8p52;

/// For -2^40 <= a <= 0, within exp_constants::exp_error.
template <DoubleLanes Vector>
SQUASHER_RULE ReducedExp<Vector> reduced_exp(Vector a) {
  using namespace exp_constants;
  const Vector k = (a * Vector::all(log2_e) + Vector::all(integer_shift)) - Vector::all(integer_shift);
  const Vector r = fused(k, Vector::all(-log_2_low), fused(k, Vector::all(-log_2_high), a));
  Vector polynomial = Vector::all(taylor.back());
#pragma GCC unroll 16
  for (std::size_t above = taylor.size() - 1; above > 0; --above) {
    polynomial = fused(polynomial, r, Vector::all(taylor[above - 1]));
  }
  return {polynomial, k};
}

/// 2^k, for an integer k from -1022 to 1023.
template <DoubleLanes Vector>
SQUASHER_RULE Vector power_of_two(Vector k) {
  return low_bits_as_exponent(k + Vector::all(integer_shift + 1023));
}

template <DoubleLanes Vector>
struct SigmoidLanes {
  Vector value;
  Vector slope;
};

/// sigma(z) and sigma'(z) from e = exp(-|z|), within exp_constants::sigmoid_error and slope_error.
template <DoubleLanes Vector>
SQUASHER_RULE SigmoidLanes<Vector> sigmoid_from_exp(Vector z, Vector e) {
  const Vector large = Vector::all(1) / (Vector::all(1) + e);
  const Vector small = e * large;
  return {if_less(z, Vector::all(0), small, large), small * large};
}

}  // namespace squasher
