#pragma once

// Correctly rounded arithmetic on regular endpoints of one limb, to at most `max_word_bits`. It gives what MPFR gives
// without the cost of a call and of guarding MPFR's state.

#include "scalars/interval/endpoint_access.hpp"

namespace squasher::detail {

inline constexpr int max_word_bits = 64;

inline bool is_word(const Endpoint& x) { return x.fields.bits <= max_word_bits && !x.fields.on_heap; }

/// sign * value * 2^exponent, rounded. Bit 0 of `value` may stand for "something more", if two or more bits go.
inline Endpoint round_words(DoubleWord value, int sign, std::int64_t exponent, int bits, Round round) {
  Endpoint x;
  if (value == 0) return x;
  const auto high = static_cast<std::uint64_t>(value >> 64);
  const int zeros = high != 0 ? std::countl_zero(high) : 64 + std::countl_zero(static_cast<std::uint64_t>(value));
  const DoubleWord kept = shift_rounded(value << zeros, 128 - bits, for_magnitude(round, sign));
  const std::uint64_t mantissa = static_cast<std::uint64_t>(kept) << (64 - bits);
  const bool carried = mantissa == 0;
  x.fields.limbs[0] = carried ? std::uint64_t{1} << 63 : mantissa;
  x.fields.bits = bits;
  x.fields.sign = static_cast<std::int8_t>(sign);
  scale(x, exponent + 128 - zeros + (carried ? 1 : 0));
  return x;
}

/// a + b_sign * |b|.
inline Endpoint add_words(const Endpoint& a, const Endpoint& b, int b_sign, int bits, Round round) {
  const std::int64_t gap = a.fields.exponent - b.fields.exponent;
  const bool a_leads = gap > 0 || (gap == 0 && a.fields.limbs[0] >= b.fields.limbs[0]);
  const Endpoint& lead = a_leads ? a : b;
  const DoubleWord large = DoubleWord{lead.fields.limbs[0]} << 63;
  const DoubleWord small = DoubleWord{(a_leads ? b : a).fields.limbs[0]} << 63;
  // Bits are lost only from a gap of 64 on, and then at most one leading bit cancels.
  const auto shift = static_cast<int>(std::min<std::int64_t>(a_leads ? gap : -gap, 127));
  const DoubleWord shifted = small >> shift;
  const DoubleWord aligned = shifted | (shifted << shift != small ? 1 : 0);
  return round_words(sign(a) == b_sign ? large + aligned : large - aligned, a_leads ? sign(a) : b_sign,
                     lead.fields.exponent - 127, bits, round);
}

inline Endpoint multiply_words(const Endpoint& a, const Endpoint& b, int bits, Round round) {
  return round_words(DoubleWord{a.fields.limbs[0]} * b.fields.limbs[0], sign(a) * sign(b),
                     a.fields.exponent + b.fields.exponent - 128, bits, round);
}

inline Endpoint divide_words(const Endpoint& a, const Endpoint& b, int bits, Round round) {
  // Long division with two quotient digits, of at least 63 and of 62 bits.
  const std::uint64_t divisor = b.fields.limbs[0];
  const DoubleWord first = DoubleWord{a.fields.limbs[0]} << 63;
  const DoubleWord high = first / divisor;
  const DoubleWord second = (first - high * divisor) << 62;
  const DoubleWord low = second / divisor;
  return round_words(high << 62 | low | (low * divisor != second ? 1 : 0), sign(a) * sign(b),
                     a.fields.exponent - b.fields.exponent - 125, bits, round);
}

}  // namespace squasher::detail
