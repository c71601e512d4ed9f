#pragma once

// The words of a single WideBall or LongBall. Nothing here depends on the floating-point environment.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "scalars/ball/floating/constants.hpp"
#include "scalars/interval/endpoint_access.hpp"
#include "squasher/scalars/floating_ball.hpp"

namespace squasher::floating {

/// A nonzero finite double as +-significand 2^(exponent - 53), with the significand's bit 52 set.
struct SplitDouble {
  explicit SplitDouble(double value) {
    const detail::ScaledWord size = detail::split(value);
    const int shift = std::countl_zero(size.word) - 11;
    negative = std::bit_cast<std::int64_t>(value) < 0;
    significand = static_cast<std::int64_t>(size.word << shift);
    exponent = size.exponent + 53 - shift;
  }

  bool negative;
  std::int64_t significand;
  std::int64_t exponent;
};

/// What both formats begin with.
struct Header {
  std::int64_t exponent_word = 0;
  double radius = 0;

  static Header with(std::int64_t exponent, double radius) { return {exponent - zero_exponent, radius}; }
  [[nodiscard]] std::int64_t exponent() const { return exponent_word + zero_exponent; }
  [[nodiscard]] bool is_exact() const { return std::bit_cast<std::uint64_t>(radius) << 1U == 0; }
};

struct WideFormat {
  static constexpr double unit = 1;
  Header header;
  double midpoint = 0;

  static WideFormat from(const SplitDouble& x) {
    return {Header::with(x.exponent, 0), static_cast<double>(x.negative ? -x.significand : x.significand) * 0x1p-53};
  }

  void negate() { midpoint = -midpoint; }
  [[nodiscard]] bool is_negative() const { return std::signbit(midpoint); }
  /// May be false for a midpoint that is barely larger than the radius.
  [[nodiscard]] bool excludes_zero() const { return std::fabs(midpoint) > header.radius; }
  [[nodiscard]] bool has_zero_midpoint() const { return std::bit_cast<std::uint64_t>(midpoint) << 1U == 0; }
  /// The exponent of the lowest set bit of a midpoint that is not zero.
  [[nodiscard]] std::int64_t lowest_bit() const {
    const SplitDouble x(midpoint);
    return header.exponent() + x.exponent - 53 + std::countr_zero(static_cast<std::uint64_t>(x.significand));
  }
};

template <int Precision>
struct LongFormat {
  static constexpr int bits = FloatingBall<Precision>::midpoint_bits;
  static constexpr int size = bits / limbs::limb_bits;
  static constexpr double unit = std::bit_cast<double>(std::int64_t{1023 + bits / 2} << 52);

  Header header;
  std::int64_t sign = 0;
  std::array<std::int64_t, size> digits = {};

  static LongFormat from(const SplitDouble& x) {
    return {Header::with(x.exponent, 0), x.negative ? -1 : 0, {x.significand >> 1, (x.significand & 1) << 51}};
  }

  void negate() { sign = ~sign; }
  [[nodiscard]] bool is_negative() const { return sign != 0; }
  [[nodiscard]] bool excludes_zero() const { return static_cast<double>(digits[0]) * (0x1p-52 * unit) > header.radius; }
  [[nodiscard]] bool has_zero_midpoint() const { return digits == decltype(digits){}; }
  [[nodiscard]] std::int64_t lowest_bit() const {
    int last = size - 1;
    while (last > 0 && digits[last] == 0) --last;
    return header.exponent() - (last + 1) * limbs::limb_bits +
           std::countr_zero(static_cast<std::uint64_t>(digits[last]));
  }
};

template <int Precision>
using Format = std::conditional_t<Precision == 53, WideFormat, LongFormat<Precision>>;

template <int Precision>
Format<Precision> words_of(const FloatingBall<Precision>& x) {
  return std::bit_cast<Format<Precision>>(x);
}

template <int Precision>
FloatingBall<Precision> from_words(const Format<Precision>& words) {
  return std::bit_cast<FloatingBall<Precision>>(words);
}

}  // namespace squasher::floating
