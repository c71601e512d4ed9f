#pragma once

// Powers of ten to 128 bits, which read and print the usual decimals without GMP and without floating point.

#include <array>

#include "scalars/interval/endpoint_access.hpp"

namespace squasher::detail {

/// 10^n = (mantissa + t) * 2^exponent, where the mantissa's top bit is set and 0 <= t <= error.
struct PowerOfTen {
  DoubleWord mantissa;
  std::int64_t exponent;
  unsigned error;
};

/// The table reaches as far as doubles do.
inline constexpr int power_table_reach = 360;
extern const std::array<PowerOfTen, 2 * power_table_reach + 1> power_table;

inline const PowerOfTen& small_power_of_ten(std::int64_t n) { return power_table[n + power_table_reach]; }

/// For |n| < 2^large_power_bits. The binary exponent is right modulo 2^64.
inline constexpr int large_power_bits = 120;
PowerOfTen large_power_of_ten(__int128_t n);

/// floor(e log10(2) - t) for some t in [0, 1/16), if |e| < 2^large_power_bits.
__int128_t large_decimal_exponent(__int128_t e);

/// word * mantissa / 2^64 = high + low / 2^64.
struct WordTimesPower {
  DoubleWord high;
  std::uint64_t low;
};

inline WordTimesPower multiply(std::uint64_t word, const PowerOfTen& power) {
  const DoubleWord low = DoubleWord{word} * static_cast<std::uint64_t>(power.mantissa);
  return {word * (power.mantissa >> 64) + (low >> 64), static_cast<std::uint64_t>(low)};
}

/// All the powers of five that fit 64 bits.
inline constexpr auto powers_of_five = [] {
  std::array<std::uint64_t, 28> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 5 * powers[i - 1];
  return powers;
}();

/// For n <= 19.
constexpr std::uint64_t word_power_of_ten(int n) { return powers_of_five[n] << n; }

}  // namespace squasher::detail
