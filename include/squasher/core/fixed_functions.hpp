#pragma once

// The elementary functions of `Fixed`, on raw integers of up to 32 bits with `Fraction` fraction bits. Each result is
// within 2^-(Fraction + 10) of the true value, before `Fixed` rounds it. Each series is cut where the rest is below
// 2^-(Fraction + 12), and the comments add up the other errors in units of 2^-60.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "squasher/core/fixed_series.hpp"

namespace squasher::q60 {

/// integer * 2^-bits.
struct Scaled {
  std::int64_t integer = 0;
  int bits = 60;
};

inline constexpr std::int64_t half_pi = 0x1921FB54442D1847;

constexpr std::int64_t inverse_odd(std::size_t k) { return one / static_cast<std::int64_t>(2 * k + 1); }
constexpr std::int64_t inverse_odd_factorial(std::size_t k) { return inverse_factorial(2 * k + 1); }
constexpr std::int64_t inverse_even_factorial(std::size_t k) { return inverse_factorial(2 * k); }

/// n / d within one unit, for |n| <= d <= 2^32.
[[nodiscard]] constexpr std::int64_t quotient(std::int64_t n, std::int64_t d) {
  const std::int64_t shifted = n << 30;
  return ((shifted / d) << 30) + ((shifted % d) << 30) / d;
}

/// t + t s / 3 + t s^2 / 5 + ... with s = +-t^2, which is atanh(t) or atan(t). Within 12 units of that partial sum.
template <std::size_t Terms>
[[nodiscard]] constexpr std::int64_t odd_series(std::int64_t t, std::int64_t s) {
  return multiply(t, polynomial<Terms, inverse_odd>(s));
}

/// The sine, or with `quarter_turns` = 1 the cosine.
template <int Fraction>
[[nodiscard]] constexpr Scaled sine(std::int64_t raw, unsigned quarter_turns) {
  // The share of a full turn, in 2^-64. Rounding 2^64 / pi moves the angle by less than 2^-(Fraction + 32).
  constexpr std::int64_t inverse_pi = 0x517CC1B727220A95;
  const auto high = static_cast<std::uint64_t>(raw * (inverse_pi >> 32)) << (31 - Fraction);
  const auto low = static_cast<std::uint64_t>((raw * (inverse_pi & 0xFFFFFFFF)) >> (Fraction + 1));
  const std::uint64_t phase = high + low + (std::uint64_t{quarter_turns} << 62U);
  const std::uint64_t quadrant = (phase + (std::uint64_t{1} << 61U)) >> 62U;
  // |x| <= pi / 4, within 6 units. The term x^(2k) / (2k)! is then below 2^-18 at k = 4, and falls by more than 2^7
  // with each further k. Rounding adds under 20 units.
  const std::int64_t x = multiply(static_cast<std::int64_t>(phase - (quadrant << 62U)) >> 2, half_pi);
  const std::int64_t s = -multiply(x, x);
  constexpr std::size_t terms = 4 + Fraction / 7;
  const std::int64_t size = quadrant % 2 == 0 ? multiply(x, polynomial<terms, inverse_odd_factorial>(s))
                                              : polynomial<terms, inverse_even_factorial>(s);
  return {quadrant < 2 ? size : -size};
}

/// In [-pi, pi], and 0 at the origin.
template <int Fraction>
[[nodiscard]] constexpr Scaled angle(std::int64_t y, std::int64_t x) {
  const std::int64_t across = x < 0 ? -x : x;
  const std::int64_t up = y < 0 ? -y : y;
  const std::int64_t small = std::min(across, up);
  const std::int64_t large = std::max(across, up);
  if (large == 0) return {};
  // atan r = pi / 4 + atan((r - 1) / (r + 1)), so |t| <= 3/7 and each term gains more than 2.4 bits. Under 16 units.
  const bool turns = 5 * small > 2 * large;
  const std::int64_t t = turns ? quotient(small - large, small + large) : quotient(small, large);
  std::int64_t result = (turns ? half_pi / 2 : 0) + odd_series<(Fraction + 12) * 5 / 12>(t, -multiply(t, t));
  if (up > across) result = half_pi - result;
  if (x < 0) result = 2 * half_pi - result;
  return {y < 0 ? -result : result};
}

/// For raw > 0.
template <int Fraction>
[[nodiscard]] constexpr Scaled logarithm(std::int64_t raw) {
  constexpr std::int64_t log_two = 0xB17217F7D1CF7A;  // 56 fraction bits, so its multiples add under 2^8 units.
  // raw = m 2^e with 3/4 <= m < 3/2, and log m = 2 atanh(t) with |t| < 1/5. Each term gains more than 4.5 bits.
  const auto e = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(raw + raw / 3))) - 1;
  const std::int64_t t = quotient(raw - (std::int64_t{1} << e), raw + (std::int64_t{1} << e));
  return {(e - Fraction) * log_two + (odd_series<(Fraction + 14) * 2 / 9>(t, multiply(t, t)) >> 3), 56};
}

/// Its error is relative, and under 2^-48. Beyond +-32 the argument counts as +-32, which no format can tell.
template <int Fraction>
[[nodiscard]] constexpr Scaled exponential(std::int64_t raw) {
  constexpr std::int64_t log_two = 0x2C5C85FDF473DE;  // 54 fraction bits
  constexpr std::int64_t most = std::int64_t{32} << Fraction;
  // exp(x) = 2^k exp(x - k log 2).
  const std::int64_t x = std::clamp(raw, -most, most) << (54 - Fraction);
  const auto k = static_cast<int>(x / log_two);
  return {exp((x - k * log_two) << 6) >> std::max(-k, 0), 60 - std::max(k, 0)};
}

/// The root of raw >= 0, exact to the last place of the format. Two more bits tell any rounding rule what it needs.
template <int Fraction>
[[nodiscard]] constexpr Scaled square_root(std::int64_t raw) {
  auto rest = static_cast<std::uint64_t>(raw) << Fraction;
  std::uint64_t root = 0;
  for (std::uint64_t bit = std::uint64_t{1} << (std::bit_width(rest) & ~1U); bit != 0; bit >>= 2U) {
    const bool fits = rest >= root + bit;
    if (fits) rest -= root + bit;
    root = (root >> 1U) + (fits ? bit : 0);
  }
  // (root + 1/2)^2 = root^2 + root + 1/4, so there is no tie.
  return {static_cast<std::int64_t>(4 * root + (rest == 0 ? 0 : rest <= root ? 1 : 3)), Fraction + 2};
}

}  // namespace squasher::q60
