#pragma once

// Outward conversions of WideBall and LongBall. No operation on doubles here rounds or meets a subnormal, so the
// caller's environment does not matter.

#include <optional>
#include <vector>

#include "scalars/ball/floating/formats.hpp"
#include "scalars/ball/floating/limb_packing.hpp"
#include "scalars/exact/exact_parts.hpp"

namespace squasher::floating {

/// Conversions stay this far inside the exponent's limit, which leaves room for a product.
inline constexpr std::int64_t max_converted_exponent = max_exponent / 2;

/// A whole number of at least radius 2^shift and at most one more; empty if it would need more than 52 bits.
inline std::optional<std::uint64_t> whole_units(double radius, std::int64_t shift) {
  if (std::bit_cast<std::uint64_t>(radius) == 0) return 0;
  const SplitDouble split(radius);
  const std::int64_t dropped = 53 - split.exponent - shift;
  if (dropped < 1) return std::nullopt;
  return ((split.significand - 1) >> std::min<std::int64_t>(dropped, 63)) + 1;
}

/// 0 +- radius 2^exponent, for a radius in [1/2, 1].
template <int Precision>
FloatingBall<Precision> around_zero(double radius, std::int64_t exponent) {
  return from_words<Precision>({.header = Header::with(exponent, radius * Format<Precision>::unit)});
}

template <int Precision>
FloatingBall<Precision> long_ball_around(const Interval& value) {
  using Long = LongFormat<Precision>;
  std::array<std::uint64_t, Long::bits / 64 + 1> words;
  const LimbScale scale = *value.to_limbs(words);
  const auto spread = around_zero<Precision>(scale.radius, scale.radius_exponent);
  if (words.back() == 0) return spread;

  constexpr int dropped = sizeof words * 8 - Long::bits;
  const std::int64_t last_limb = scale.exponent + dropped;
  const std::optional<std::uint64_t> units = whole_units(scale.radius, scale.radius_exponent - last_limb);
  const std::uint64_t radius = units.value_or(0) + (words[0] << (64 - dropped) != 0 ? 1 : 0);
  Long ball = {.header = Header::with(last_limb + Long::bits,
                                      static_cast<double>(static_cast<std::int64_t>(radius)) / Long::unit),
               .sign = scale.negative ? -1 : 0};
  limbs::unpack(words, dropped, ball.digits);
  return units ? from_words<Precision>(ball) : from_words<Precision>(ball) + spread;
}

template <int Precision>
FloatingBall<Precision> from_interval(const Interval& value) {
  const std::int64_t exponent = value.binary_exponent();
  if (value.may_be_undefined() || exponent > max_converted_exponent) return around_zero<Precision>(1, marked_exponent);
  if (value.is_zero()) return {};
  if (exponent < -max_converted_exponent) return around_zero<Precision>(1, -max_converted_exponent);
  if constexpr (Precision == 53) {
    const ScaledBall ball = *value.to_scaled_ball();
    return from_words<53>({Header::with(ball.exponent, ball.radius), ball.midpoint});
  } else {
    return long_ball_around<Precision>(value);
  }
}

/// Decimals with up to this many places, or zeros, are one product with a stored power of ten.
inline constexpr int max_stored_places = 31;

template <int Precision>
const FloatingBall<Precision>& ten_to_the(int exponent) {
  static const std::vector<FloatingBall<Precision>> powers = [] {
    std::vector<FloatingBall<Precision>> all;
    for (int i = -max_stored_places; i <= max_stored_places; ++i) {
      all.emplace_back(Interval(pow(Rational(10), i), Bits{FloatingBall<Precision>::midpoint_bits + 2}));
    }
    return all;
  }();
  return powers[exponent + max_stored_places];
}

/// For a number that is no double.
template <int Precision>
FloatingBall<Precision> from_exact(const Exact& value) {
  if constexpr (Precision == 53) {
    if (std::isnormal(value.to_double())) {
      WideFormat nearest = WideFormat::from(SplitDouble(value.to_double()));
      nearest.header.radius = wide::rounding_error / 2;
      return from_words<53>(nearest);
    }
  } else if (const auto decimal = ExactParts::decimal_of(value);
             decimal && std::abs(decimal->exponent) <= max_stored_places) {
    const int zeros = std::countl_zero(decimal->significand);
    const std::array<std::uint64_t, 2> words = {0, decimal->significand << zeros};
    LongFormat<Precision> digits = {.header = Header::with(64 - zeros, 0), .sign = value.sign() < 0 ? -1 : 0};
    limbs::unpack(words, 128 - 2 * limbs::limb_bits, std::span(digits.digits).first(2));
    return from_words<Precision>(digits) * ten_to_the<Precision>(decimal->exponent);
  }
  return from_interval<Precision>(value.to_interval(Bits{FloatingBall<Precision>::midpoint_bits + 2}));
}

inline Interval to_interval(const WideFormat& x, Bits /*always 53*/) {
  return Interval::from_ball(x.midpoint, x.header.radius, x.header.exponent());
}

template <int Precision>
Interval to_interval(const LongFormat<Precision>& x, Bits precision) {
  constexpr int bits = LongFormat<Precision>::bits;
  return Interval::from_limbs(limbs::pack(x.digits),
                              {.negative = x.is_negative(),
                               .exponent = x.header.exponent() - bits,
                               .radius = x.header.radius,
                               .radius_exponent = x.header.exponent() - bits / 2},
                              precision);
}

}  // namespace squasher::floating
