#pragma once

// Building, reading and comparing endpoints. All of it is integer arithmetic, so no floating-point mode matters.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>

#include "squasher/scalars/endpoint.hpp"
#include "squasher/scalars/rational.hpp"

namespace squasher::detail {

static_assert(std::is_same_v<mp_limb_t, std::uint64_t>, "squasher needs a GMP with 64-bit limbs");

using DoubleWord = __uint128_t;

enum class Round { down = -1, nearest = 0, up = 1 };

constexpr Round opposite(Round round) { return static_cast<Round>(-static_cast<int>(round)); }

/// How to round the absolute value of a number with this sign.
constexpr Round for_magnitude(Round round, int sign) {
  return static_cast<Round>(static_cast<int>(round) * (sign | 1));
}

/// An exponent of this size or more is held as an integer of any length.
inline constexpr std::int64_t small_exponent_limit = std::int64_t{1} << 60;

constexpr int limb_count(int bits) { return (bits + 63) / 64; }
inline int sign(const Endpoint& x) { return x.fields.sign; }
inline bool is_infinite(const Endpoint& x) { return x.fields.infinite; }
/// Neither zero nor infinite.
inline bool is_regular(const Endpoint& x) { return x.fields.bits != 0; }
inline const std::uint64_t* limbs(const Endpoint& x) { return x.fields.on_heap ? x.fields.heap : x.fields.limbs; }
inline std::uint64_t* limbs(Endpoint& x) { return x.fields.on_heap ? x.fields.heap : x.fields.limbs; }

inline Endpoint infinite(int sign) {
  Endpoint x;
  x.fields.sign = static_cast<std::int8_t>(sign);
  x.fields.infinite = true;
  return x;
}

inline Endpoint negated(Endpoint x) {
  x.fields.sign = static_cast<std::int8_t>(-x.fields.sign);
  return x;
}

inline Endpoint absolute(Endpoint x) {
  x.fields.sign = static_cast<std::int8_t>(x.fields.sign != 0);
  return x;
}

/// Room for `bits` bits, and for a big exponent of so many limbs. The caller fills in limbs, exponent and sign.
inline Endpoint allocate(int bits, std::int64_t exponent_limbs = 0) {
  Endpoint x;
  x.fields.bits = bits;
  x.fields.big_exponent = exponent_limbs > 0;
  if (limb_count(bits) > Endpoint::inline_limbs || exponent_limbs > 0) {
    x.fields.heap = new std::uint64_t[limb_count(bits) + exponent_limbs];
    x.fields.on_heap = true;
  }
  return x;
}

/// The exponent of a regular endpoint: 2^(exponent - 1) <= |x| < 2^exponent.
Integer exponent_of(const Endpoint& x);

/// The same, clamped to +-small_exponent_limit, which also stands for the infinities and zero.
inline std::int64_t clamped_exponent(const Endpoint& x) {
  if (!is_regular(x)) return is_infinite(x) ? small_exponent_limit : -small_exponent_limit;
  if (x.fields.big_exponent) return x.fields.exponent > 0 ? small_exponent_limit : -small_exponent_limit;
  return x.fields.exponent;
}

/// exponent(a) - exponent(b) for regular endpoints; from 2^60 on only its sign is right.
std::int64_t big_exponent_gap(const Endpoint& a, const Endpoint& b);
inline std::int64_t exponent_gap(const Endpoint& a, const Endpoint& b) {
  if (a.fields.big_exponent || b.fields.big_exponent) return big_exponent_gap(a, b);
  return a.fields.exponent - b.fields.exponent;
}

/// x *= 2^shift.
void scale(Endpoint& x, const Integer& shift);
void scale_far(Endpoint& x, std::int64_t shift);
inline void scale(Endpoint& x, std::int64_t shift) {
  if (!is_regular(x)) return;
  std::int64_t sum = 0;
  if (x.fields.big_exponent || __builtin_add_overflow(x.fields.exponent, shift, &sum) || sum >= small_exponent_limit ||
      sum <= -small_exponent_limit) {
    scale_far(x, shift);
  } else {
    x.fields.exponent = sum;
  }
}

/// x *= 2^(direction * exponent(other)), for a direction of 1 or -1.
void scale_by_big_exponent(Endpoint& x, const Endpoint& other, int direction);
inline void scale_like(Endpoint& x, const Endpoint& other, int direction) {
  if (other.fields.big_exponent) {
    scale_by_big_exponent(x, other, direction);
  } else {
    scale(x, other.fields.exponent * direction);
  }
}

/// sign * word * 2^exponent, for a small exponent.
inline Endpoint from_word(std::uint64_t word, int sign = 1, std::int64_t exponent = 0) {
  Endpoint x;
  if (word == 0) return x;
  const int zeros = std::countl_zero(word);
  x.fields.limbs[0] = word << zeros;
  x.fields.exponent = exponent + 64 - zeros;
  x.fields.bits = 64 - zeros - std::countr_zero(word);
  x.fields.sign = static_cast<std::int8_t>(sign);
  return x;
}

inline bool is_nan(double value) { return std::bit_cast<std::uint64_t>(value) << 1 > std::uint64_t{0x7FF} << 53; }
inline bool is_finite(double value) { return std::bit_cast<std::uint64_t>(value) << 1 < std::uint64_t{0x7FF} << 53; }

/// The absolute value of a finite double as word * 2^exponent.
struct ScaledWord {
  std::uint64_t word;
  std::int64_t exponent;
};

inline ScaledWord split(double value) {
  const auto pattern = std::bit_cast<std::uint64_t>(value);
  const auto biased = static_cast<std::int64_t>(pattern >> 52 & 0x7FF);
  return {pattern << 12 >> 12 | static_cast<std::uint64_t>(biased != 0) << 52,
          std::max<std::int64_t>(biased, 1) - 1075};
}

/// The value is not NaN.
inline Endpoint from_double(double value) {
  const int sign = std::bit_cast<std::int64_t>(value) < 0 ? -1 : 1;
  const ScaledWord size = split(value);
  return is_finite(value) ? from_word(size.word, sign, size.exponent) : infinite(sign);
}

/// The integer with these limbs, exactly.
Endpoint from_limbs(std::span<const std::uint64_t> words, int sign);
inline Endpoint from_integer(const Integer& n) {
  return from_limbs({mpz_limbs_read(n.gmp()), mpz_size(n.gmp())}, n.sign());
}

/// value / 2^drop for 0 < drop < 128, rounded to an integer; ties go to even.
inline DoubleWord shift_rounded(DoubleWord value, int drop, Round round) {
  const DoubleWord kept = value >> drop;
  const DoubleWord rest = value << (128 - drop);
  if (round == Round::nearest) return kept + ((rest | (kept & 1)) > DoubleWord{1} << 127 ? 1 : 0);
  return kept + (round == Round::up && rest != 0 ? 1 : 0);
}

/// The same value without the zero bits at its end.
Endpoint trimmed(Endpoint x);
double to_double(const Endpoint& x, Round round);
/// These throw InputError for an infinity or a result past max_exact_bits.
Integer to_integer(const Endpoint& x, Round round);
Rational to_rational(const Endpoint& x);

/// The sign of |a| - |b|, and of a - b.
int compare_magnitudes(const Endpoint& a, const Endpoint& b);
inline int compare(const Endpoint& a, const Endpoint& b) {
  if (sign(a) != sign(b)) return sign(a) < sign(b) ? -1 : 1;
  return sign(a) * compare_magnitudes(a, b);
}

inline const Endpoint& smaller(const Endpoint& a, const Endpoint& b) { return compare(a, b) <= 0 ? a : b; }
inline const Endpoint& larger(const Endpoint& a, const Endpoint& b) { return compare(a, b) >= 0 ? a : b; }

}  // namespace squasher::detail
