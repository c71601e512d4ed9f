#pragma once

// Eight lanes, with the 52-bit multiplier of AVX-512 IFMA. scalars/floating/lanes_portable.hpp explains the names.

#include <hwy/base.h>
#include <immintrin.h>

#include <cstddef>
#include <cstdint>

#define SQUASHER_BEGIN_LANES HWY_PUSH_ATTRIBUTES("avx2,fma,avx512f,avx512vl,avx512dq,avx512bw,avx512ifma")
#define SQUASHER_END_LANES HWY_POP_ATTRIBUTES

SQUASHER_BEGIN_LANES
namespace squasher::floating {
namespace {

using Int [[gnu::vector_size(64)]] = long long;
using Unsigned [[gnu::vector_size(64)]] = unsigned long long;
using Float [[gnu::vector_size(64)]] = double;
constexpr std::size_t lane_count = 8;
constexpr std::ptrdiff_t word_stride = 64;

template <class Mask>
inline bool any(Mask condition) {
  return _mm512_movepi64_mask(__builtin_bit_cast(Int, condition)) != 0;
}
inline Int smaller_count(Int a, Int b) { return a < b ? a : b; }
inline Int larger_count(Int a, Int b) { return a > b ? a : b; }
inline Float fused(Float a, Float b, Float c) { return _mm512_fmadd_pd(a, b, c); }
inline Float mul_add(Float a, Float b, Float c) { return fused(a, b, c); }

using Factor = Int;
template <int Size>
struct Factors {
  explicit Factors(const Int* from) : limbs(from) {}
  Factor operator[](int i) const { return limbs[i]; }
  const Int* limbs;
};

struct Diagonal {
  static constexpr int at_once = 4;
  Int highs;
  Int lows;

  static Diagonal expecting(int /*count*/) { return {Int{}, Int{}}; }
  void add(Factor a, Factor b) {
    highs = _mm512_madd52hi_epu64(highs, a, b);
    lows = _mm512_madd52lo_epu64(lows, a, b);
  }
  [[nodiscard]] Int high() const { return highs; }
  [[nodiscard]] Int low() const { return lows; }
};

struct LimbEnvironment {};

/// Two words for every second lane. Loading pairs and interleaving them beats the gather instruction.
inline Int alternate_pairs(const std::int64_t* table, const std::int64_t* offsets) {
  Int pairs = _mm512_maskz_loadu_epi64(0x03, table + offsets[0]);
  pairs = _mm512_inserti64x2(pairs, _mm_loadu_si128(reinterpret_cast<const __m128i*>(table + offsets[2])), 1);
  pairs = _mm512_inserti64x2(pairs, _mm_loadu_si128(reinterpret_cast<const __m128i*>(table + offsets[4])), 2);
  return _mm512_inserti64x2(pairs, _mm_loadu_si128(reinterpret_cast<const __m128i*>(table + offsets[6])), 3);
}

inline void gather_pair(const std::int64_t* table, const std::int64_t* offsets, Int& first, Int& second) {
  const Int even = alternate_pairs(table, offsets);
  const Int odd = alternate_pairs(table, offsets + 1);
  first = __builtin_shufflevector(even, odd, 0, 8, 2, 10, 4, 12, 6, 14);
  second = __builtin_shufflevector(even, odd, 1, 9, 3, 11, 5, 13, 7, 15);
}

}  // namespace
}  // namespace squasher::floating
SQUASHER_END_LANES
