#pragma once

// Long fixed-point numbers on GMP, with B = 2^64. proofs/rounding/big_ball.md has the bounds.

#include <cstdint>

#include "squasher/scalars/rational.hpp"

namespace squasher::big {

inline constexpr std::int64_t word_bits = 64;

[[nodiscard]] inline std::int64_t words_of(const Integer& x) { return static_cast<std::int64_t>(mpz_size(x.gmp())); }

/// out = a b / B^drop. For drop > 0 its size falls short by less than 2 plus the words of the shorter factor; otherwise
/// it is exact. `out` is neither factor.
void multiply_high(Integer& out, const Integer& a, const Integer& b, std::int64_t drop);

/// exp(-a) = mantissa 2^-halvings, with a mantissa between 1 and 2.
struct Exponential {
  Integer mantissa;
  std::int64_t halvings = 0;
};

inline constexpr int max_argument_bits = 52;
/// The mantissa is within 2^this units of its last word.
inline constexpr int exp_error_bits = 57;

/// For 0 <= a < 2^max_argument_bits. Both `a` and the mantissa have `size` words after the point, from 4 to 2048.
[[nodiscard]] Exponential exp_of_minus(const Integer& a, std::int64_t size);

}  // namespace squasher::big
