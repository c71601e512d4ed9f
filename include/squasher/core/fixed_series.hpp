#pragma once

// Series in 64-bit integers with 60 fraction bits. They build the sigmoid tables at compile time, with the same bits
// under every compiler and flag. The tables' error does not rest on them: tests/embedded/table_error.cpp proves it.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace squasher::q60 {

inline constexpr std::int64_t one = std::int64_t{1} << 60;

/// a * b, within three units, for a product below 8 in size.
[[nodiscard]] constexpr std::int64_t multiply(std::int64_t a, std::int64_t b) {
  constexpr std::int64_t low = (std::int64_t{1} << 30) - 1;
  return (a >> 30) * (b >> 30) + (((a >> 30) * (b & low)) >> 30) + (((a & low) * (b >> 30)) >> 30);
}

/// The nearest number with `fraction_bits` < 60 fraction bits.
[[nodiscard]] constexpr std::int64_t round_to(std::int64_t a, int fraction_bits) {
  return ((a >> (59 - fraction_bits)) + 1) >> 1;
}

/// 1 / k!, within one unit.
[[nodiscard]] constexpr std::int64_t inverse_factorial(std::size_t k) {
  return k < 2 ? one : inverse_factorial(k - 1) / static_cast<std::int64_t>(k);
}

template <std::size_t Terms, std::invocable<std::size_t> auto Coefficient>
inline constexpr std::array<std::int64_t, Terms> coefficients = [] {
  std::array<std::int64_t, Terms> values{};
  for (std::size_t k = 0; k < Terms; ++k) values[k] = Coefficient(k);
  return values;
}();

/// The sum of Coefficient(k) x^k over k < Terms. Each step adds at most four units of error, and multiplies the
/// earlier ones by |x|.
template <std::size_t Terms, std::invocable<std::size_t> auto Coefficient>
[[nodiscard]] constexpr std::int64_t polynomial(std::int64_t x) {
  std::int64_t sum = coefficients<Terms, Coefficient>[Terms - 1];
  for (std::size_t k = Terms - 1; k-- > 0;) sum = coefficients<Terms, Coefficient>[k] + multiply(sum, x);
  return sum;
}

/// exp(x) for |x| <= 1, within 80 units.
[[nodiscard]] constexpr std::int64_t exp(std::int64_t x) { return polynomial<20, inverse_factorial>(x); }

/// 1 / x for 1 <= x <= 2: a 30-bit quotient and one Newton step.
[[nodiscard]] constexpr std::int64_t reciprocal(std::int64_t x) {
  const std::int64_t rough = ((std::int64_t{1} << 62) / (x >> 29)) << 29;
  return rough + multiply(rough, one - multiply(x, rough));
}

/// The near-best polynomial in u, on [-1/2, 1/2], for the tail t(u) = sigma(-a - u step), given e = exp(-a).
template <std::size_t Degree>
[[nodiscard]] constexpr std::array<std::int64_t, Degree + 1> fit_tail(std::int64_t e, std::int64_t step) {
  constexpr int order = 2 * Degree + 1;
  // Taylor coefficients, from t' = step (t^2 - t).
  std::int64_t series[order + 1] = {multiply(e, reciprocal(one + e))};
  for (int k = 0; k < order; ++k) {
    std::int64_t square = 0;
    for (int i = 0; i <= k; ++i) square += multiply(series[i], series[k - i]);
    series[k + 1] = multiply(square - series[k], step) / (k + 1);
  }
  // Each surplus power goes by subtracting a multiple of its Chebyshev polynomial.
  for (int n = order; n > static_cast<int>(Degree); --n) {
    std::int64_t term = series[n];
    for (int k = 1; 2 * k <= n; ++k) {
      term = -term * (n - 2 * k + 2) * (n - 2 * k + 1) / (16 * k * (n - k));
      series[n - 2 * k] -= term;
    }
  }
  std::array<std::int64_t, Degree + 1> fit{};
  for (std::size_t k = 0; k <= Degree; ++k) fit[k] = series[k];
  return fit;
}

/// Calls use(segment, fit_tail(...)) for the first `segments` segments of width `step` <= 1 from 0 on.
template <std::size_t Degree, class Use>
constexpr void fit_segments(std::size_t segments, std::int64_t step, Use use) {
  std::int64_t at_centre = exp(-step / 2);
  const std::int64_t ratio = multiply(at_centre, at_centre);
  for (std::size_t segment = 0; segment < segments; ++segment) {
    use(segment, fit_tail<Degree>(at_centre, step));
    at_centre = multiply(at_centre, ratio);
  }
}

}  // namespace squasher::q60
