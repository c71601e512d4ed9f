#pragma once

#include <concepts>
#include <cstdint>
#include <limits>

namespace squasher {

/// The `nearest_` rules differ in where a tie goes.
enum class FixedRounding { nearest_even, nearest_away, nearest_up, down, toward_zero };

namespace detail {

/// What to add to a remainder, so that it reaches the divisor just when the quotient floor + rest / divisor rounds up.
template <FixedRounding Rule>
[[nodiscard]] constexpr std::int64_t rounding_bias(std::int64_t floor, std::int64_t divisor) {
  if (Rule == FixedRounding::down) return 0;
  if (Rule == FixedRounding::toward_zero) return floor < 0 ? divisor - 1 : 0;
  const std::int64_t tie_goes_up = Rule == FixedRounding::nearest_even   ? floor & 1
                                   : Rule == FixedRounding::nearest_away ? std::int64_t{floor >= 0}
                                                                         : 1;
  return (divisor - 1) / 2 + (divisor % 2 == 0 ? tie_goes_up : 0);
}

}  // namespace detail

/// value / 2^count, for 0 <= count <= 62.
template <FixedRounding Rule>
[[nodiscard]] constexpr std::int64_t shift_rounded(std::int64_t value, int count) {
  const std::int64_t divisor = std::int64_t{1} << count;
  const std::int64_t floor = value >> count;
  return floor + (((value & (divisor - 1)) + detail::rounding_bias<Rule>(floor, divisor)) >> count);
}

/// The same in fewer instructions, for a value of at most 2^62 in size.
template <FixedRounding Rule, int Count>
[[nodiscard]] constexpr std::int64_t shift_product(std::int64_t value) {
  return (value + detail::rounding_bias<Rule>(value >> Count, std::int64_t{1} << Count)) >> Count;
}

/// dividend / divisor, for a divisor that is not 0 and operands above the least 64-bit integer.
template <FixedRounding Rule>
[[nodiscard]] constexpr std::int64_t divide_rounded(std::int64_t dividend, std::int64_t divisor) {
  if (divisor < 0) {
    dividend = -dividend;
    divisor = -divisor;
  }
  const std::int64_t rest = dividend % divisor;
  const std::int64_t floor = dividend / divisor - (rest < 0 ? 1 : 0);
  return floor + ((rest < 0 ? rest + divisor : rest) >= divisor - detail::rounding_bias<Rule>(floor, divisor) ? 1 : 0);
}

/// The exact sum of up to 2^31 products of two `Int`s.
template <std::signed_integral Int>
class WideSum {
 public:
  constexpr void add(std::int64_t product) {
    if constexpr (fits_64_bits) {
      low_ += product;
    } else {
      high_ += product >> 32;
      low_ += product & low_mask;
    }
  }

  /// The sum, or the nearest 64-bit integer.
  [[nodiscard]] constexpr std::int64_t saturated() const {
    if constexpr (fits_64_bits) return low_;
    const std::int64_t high = high_ + (low_ >> 32);
    if (high > std::numeric_limits<std::int32_t>::max()) return std::numeric_limits<std::int64_t>::max();
    if (high < std::numeric_limits<std::int32_t>::min()) return std::numeric_limits<std::int64_t>::min();
    return (high << 32) | (low_ & low_mask);
  }

 private:
  static constexpr bool fits_64_bits = std::numeric_limits<Int>::digits <= 15;
  static constexpr std::int64_t low_mask = 0xFFFFFFFF;

  // The sum is high * 2^32 + low.
  std::int64_t high_ = 0;
  std::int64_t low_ = 0;
};

}  // namespace squasher
