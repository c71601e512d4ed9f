#pragma once

// The headers of this folder hold the one algorithm of WideBall and LongBall, written on `Int` and `Float`: one
// word from each of `lane_count` numbers. A source file picks the lanes by defining one macro before it includes them:
//
//   SQUASHER_LANES_HEADER     the header of one processor's vectors, for numbers that lie in packs
//   SQUASHER_LANES_PORTABLE   numbers that lie in packs, one at a time
//   none                      single numbers
//
// Everything has internal linkage, so the linker cannot give one processor's code to another.

#include <cstddef>
#include <cstdint>

#ifdef SQUASHER_LANES_HEADER
#include SQUASHER_LANES_HEADER
#else
#include "scalars/ball/floating/lanes_portable.hpp"
#endif

#define SQUASHER_INLINE [[gnu::always_inline]] inline
/// Loops over limbs vanish, so that the limbs can stay in registers.
#define SQUASHER_UNROLL _Pragma("GCC unroll 22")

SQUASHER_BEGIN_LANES
namespace squasher::floating {
namespace {

SQUASHER_INLINE Int all_lanes(std::int64_t value) { return Int{} + value; }
SQUASHER_INLINE Int bits_of(Float value) { return __builtin_bit_cast(Int, value); }
SQUASHER_INLINE Float from_bits(Int bits) { return __builtin_bit_cast(Float, bits); }
constexpr std::int64_t constant_bits(double value) { return __builtin_bit_cast(std::int64_t, value); }
SQUASHER_INLINE Float all_floats(double value) { return from_bits(all_lanes(constant_bits(value))); }

constexpr double two_to_the(int exponent) { return __builtin_bit_cast(double, (std::int64_t{1023} + exponent) << 52); }

template <class V>
SQUASHER_INLINE V smaller(V a, V b) {
  return a < b ? a : b;
}
template <class V>
SQUASHER_INLINE V larger(V a, V b) {
  return a > b ? a : b;
}
SQUASHER_INLINE Float absolute(Float x) { return from_bits(bits_of(x) & ~constant_bits(-0.0)); }

/// x >> count for x >= 0. AVX2 has only this logical shift.
template <class Count>
SQUASHER_INLINE Int shift_down(Int x, Count count) {
  return __builtin_bit_cast(Int, __builtin_bit_cast(Unsigned, x) >> count);
}

/// The e with 2^(e-1) <= x < 2^e, for a positive normal x.
SQUASHER_INLINE Int exponent_of(Float x) { return shift_down(bits_of(x), 52) - 1022; }
/// 2^exponent, which has to be a normal double.
SQUASHER_INLINE Float power_of_two(Int exponent) { return from_bits((exponent + 1023) << 52); }
/// Exact for 0 <= x < 2^52.
SQUASHER_INLINE Float to_float(Int x) { return from_bits(x | constant_bits(0x1p52)) - 0x1p52; }

/// Word `index` of the numbers that begin at `place`.
template <class V>
SQUASHER_INLINE V load_word(const std::byte* place, int index) {
  V word;
  __builtin_memcpy(&word, place + index * word_stride, sizeof word);
  return word;
}
template <class V>
SQUASHER_INLINE void store_word(std::byte* place, int index, V word) {
  __builtin_memcpy(place + index * word_stride, &word, sizeof word);
}

}  // namespace
}  // namespace squasher::floating
SQUASHER_END_LANES
