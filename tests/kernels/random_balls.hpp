#pragma once

// Balls built word by word to be hard: long runs of ones and zeros, near cancellation, and every scale of radius.

#include <cmath>
#include <random>

#include "scalars/ball/floating/formats.hpp"
#include "squasher/scalars/ball.hpp"

namespace squasher::testing {

/// Lanes of one batch often share a style, since some shortcuts need all lanes to agree.
struct Style {
  int digits;
  int radius;
  int exponent;
};

template <class T>
class RandomBalls {
  static constexpr bool is_long = sizeof(T) > 24;
  static constexpr int size = is_long ? sizeof(T) / 8 - 3 : 2;
  static constexpr int bits = is_long ? 52 * size : 53;
  static constexpr std::int64_t mask = floating::limbs::limb_mask;
  using Digits = std::array<std::int64_t, size>;

 public:
  explicit RandomBalls(std::uint64_t seed) : engine_(seed) {}

  std::int64_t below(std::int64_t bound) { return static_cast<std::int64_t>(engine_() % bound); }
  std::int64_t within(std::int64_t bound) { return below(2 * bound + 1) - bound; }
  Style style() { return {static_cast<int>(below(6)), static_cast<int>(below(8)), static_cast<int>(below(16))}; }

  T operand(const Style& style) {
    if (below(24) == 0) return T(0);
    const std::int64_t extreme = std::same_as<T, Ball> ? 1024 : floating::max_exponent >> below(2);
    const std::int64_t exponent = style.exponent < 7    ? within(2)
                                  : style.exponent < 10 ? within(30)
                                  : style.exponent < 14 ? within(bits * 2 / 3)
                                  : style.exponent < 15 ? within(extreme)
                                                        : (extreme - below(60)) * (below(2) == 0 ? 1 : -1);
    return make(style, exponent);
  }

  /// An argument for an activation.
  T argument(const Style& style) {
    if (style.exponent == 15) return operand(style);
    if (style.exponent == 14)
      return T(static_cast<double>(within(std::int64_t{1} << below(47))) * 0.6931471805599453 / 4);
    return make(style, style.exponent < 6    ? within(3) + 1
                       : style.exponent < 9  ? below(12)
                       : style.exponent < 12 ? 8 + below(42)
                                             : -below(bits + 80));
  }

  /// Nearly or exactly -x.
  T opposite(const T& x) {
    return below(4) == 0 ? -x : -x * T(Interval(1, Bits{bits}) + ldexp(Interval(within(9)), -below(bits + 8)));
  }

 private:
  Digits digits(int style) {
    Digits digits;
    for (std::int64_t& limb : digits) {
      const std::int64_t run = mask >> below(53);
      limb = style < 3 ? below(mask + 1) : style == 3 ? (below(2) == 0 ? run : mask ^ run) : style == 4 ? mask : 0;
    }
    if (style == 2) std::fill(digits.begin() + 2, digits.end(), 0);
    if (style > 3) digits.back() ^= below(4) << (is_long ? 0 : 50);
    digits[0] |= std::int64_t{1} << 51;
    return digits;
  }

  T make(const Style& style, std::int64_t exponent) {
    const bool negative = below(2) == 0;
    Digits midpoint = digits(style.digits);
    // The radius is a fraction in [1/2, 1), divided by 2^drop.
    const double fraction = style.radius < 3 ? 0 : 0.5 + std::ldexp(static_cast<double>(below(mask)), -53);
    const auto drop = static_cast<int>(style.radius < 6    ? bits - below(12)
                                       : style.radius == 6 ? below(bits)
                                                           : below(3));
    if (style.radius == 7 && drop == 0) midpoint[0] >>= below(53);

    if constexpr (is_long) {
      return std::bit_cast<T>(floating::LongFormat<std::numeric_limits<T>::digits>{
          floating::Header::with(exponent, std::ldexp(fraction, bits / 2 - drop)), negative ? -1 : 0, midpoint});
    } else {
      const std::int64_t whole = 2 * midpoint[0] + (midpoint[1] >> 51);
      const double middle = std::ldexp(static_cast<double>(negative ? -whole : whole), -53);
      const double radius = std::ldexp(fraction, -drop);
      if constexpr (std::same_as<T, Ball>) {
        const auto scale = static_cast<int>(exponent < -970 ? exponent - below(60) : exponent);
        return Ball(std::ldexp(middle, scale), std::ldexp(radius, scale));
      } else {
        return std::bit_cast<T>(floating::WideFormat{floating::Header::with(exponent, radius), middle});
      }
    }
  }

  std::mt19937_64 engine_;
};

}  // namespace squasher::testing
