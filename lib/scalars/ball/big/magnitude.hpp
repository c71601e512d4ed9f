#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace squasher {

/// An upper bound fraction * 2^exponent, whose fraction is 0 or in [1/2, 1). Every operation rounds up, in any rounding
/// mode, and none meets a subnormal.
struct Magnitude {
  double fraction = 0;
  std::int64_t exponent = 0;

  /// At least x 2^scale, for an x that is 0 or normal and has been rounded at most four times.
  static Magnitude above(double x, std::int64_t scale) {
    if (x == 0) return {};
    const auto bits = std::bit_cast<std::int64_t>(x * (1 + 0x1p-49));
    const std::int64_t shift = (bits >> 52) - 1022;
    return {std::bit_cast<double>(bits - shift * (std::int64_t{1} << 52)), scale + shift};
  }

  [[nodiscard]] bool is_zero() const { return fraction == 0; }

  friend Magnitude operator*(const Magnitude& a, const Magnitude& b) {
    return above(a.fraction * b.fraction, a.exponent + b.exponent);
  }
  friend Magnitude operator+(Magnitude a, Magnitude b) {
    if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
    if (a.exponent < b.exponent) std::swap(a, b);
    const std::int64_t gap = std::min<std::int64_t>(a.exponent - b.exponent, 64);
    return above(a.fraction + b.fraction * std::bit_cast<double>((1023 - gap) << 52), a.exponent);
  }
};

}  // namespace squasher
