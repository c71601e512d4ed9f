#pragma once

// Long fixed-point numbers on GMP, with B = 2^64. proofs/rounding/big_ball.md has the bounds.

#include <cstdint>
#include <vector>

#include "squasher/scalars/rational.hpp"

namespace squasher::big {

inline constexpr std::int64_t word_bits = 64;

[[nodiscard]] inline std::int64_t words_of(const Integer& x) { return static_cast<std::int64_t>(mpz_size(x.gmp())); }

/// out = a b / B^drop. For drop > 0 its size falls short by less than 2; otherwise it is exact. `out` is neither
/// factor.
void multiply_high(Integer& out, const Integer& a, const Integer& b, std::int64_t drop);

inline constexpr int max_argument_bits = 52;
/// The mantissa is within 2^this units of its last word.
inline constexpr int exp_error_bits = 57;

/// exp(-a) = mantissa 2^-halvings, with a mantissa between 1 and 2. It keeps its memory from one call to the next.
class Exponential {
 public:
  /// For 0 <= a < 2^max_argument_bits. Both `a` and the mantissa have `size` words after the point, from 4 to 2048.
  void of_minus(const Integer& a, std::int64_t size);

  [[nodiscard]] const Integer& mantissa() const { return sum_; }
  [[nodiscard]] std::int64_t halvings() const { return halvings_.to_int64(); }

 private:
  void sum_series(std::int64_t size, std::int64_t zeros);

  Integer halvings_, reduced_, sum_, part_;
  std::vector<Integer> powers_;
  std::vector<std::size_t> digits_;
};

}  // namespace squasher::big
