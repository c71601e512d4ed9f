#pragma once

// Four lanes, with limb products made of two fused multiply-adds. scalars/floating/lanes_portable.hpp explains the
// names.

#include <hwy/base.h>
#include <immintrin.h>

#include <cstddef>
#include <cstdint>

#define SQUASHER_BEGIN_LANES HWY_PUSH_ATTRIBUTES("avx2,fma")
#define SQUASHER_END_LANES HWY_POP_ATTRIBUTES

SQUASHER_BEGIN_LANES
namespace squasher::floating {
namespace {

using Int [[gnu::vector_size(32)]] = long long;
using Unsigned [[gnu::vector_size(32)]] = unsigned long long;
using Float [[gnu::vector_size(32)]] = double;
constexpr std::size_t lane_count = 4;
constexpr std::ptrdiff_t word_stride = 64;

template <class Mask>
inline bool any(Mask condition) {
  return _mm256_movemask_pd(__builtin_bit_cast(Float, condition)) != 0;
}
// AVX2 has no minimum of integers, but such integers are ordered like the doubles with their bits.
inline Int smaller_count(Int a, Int b) {
  return _mm256_castpd_si256(_mm256_min_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b)));
}
inline Int larger_count(Int a, Int b) {
  return _mm256_castpd_si256(_mm256_max_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b)));
}
inline Float fused(Float a, Float b, Float c) { return _mm256_fmadd_pd(a, b, c); }
inline Float mul_add(Float a, Float b, Float c) { return fused(a, b, c); }

constexpr auto bits_of_2_52 = __builtin_bit_cast(std::uint64_t, 0x1p52);
constexpr auto bits_of_2_104 = __builtin_bit_cast(std::uint64_t, 0x1p104);

using Factor = Float;
template <int Size>
struct Factors {
  [[gnu::always_inline]] explicit Factors(const Int* from) {
#pragma GCC unroll 22
    for (int i = 0; i < Size; ++i) {
      limbs[i] = __builtin_bit_cast(Float, __builtin_bit_cast(Unsigned, from[i]) | bits_of_2_52) - 0x1p52;
    }
  }
  Factor operator[](int i) const { return limbs[i]; }
  Factor limbs[Size];
};

/// Rounded down, a b + 2^104 has the product's high half as its fraction, and the remainder plus 2^52 is exact and
/// has the low half. The doubles are summed as integers, starting from minus their exponent fields.
struct Diagonal {
  static constexpr int at_once = 4;
  Unsigned highs;
  Unsigned lows;

  static Diagonal expecting(int count) {
    return {Unsigned{} - bits_of_2_104 * count, Unsigned{} - bits_of_2_52 * count};
  }
  void add(Factor a, Factor b) {
    const Float upper = fused(a, b, _mm256_set1_pd(0x1p104));
    highs += __builtin_bit_cast(Unsigned, upper);
    lows += __builtin_bit_cast(Unsigned, fused(a, b, (0x1p104 + 0x1p52) - upper));
  }
  [[nodiscard]] Int high() const { return __builtin_bit_cast(Int, highs); }
  [[nodiscard]] Int low() const { return __builtin_bit_cast(Int, lows); }
};

/// Rounds toward zero while it lives, which is down for the products above. LongBall's bounds hold in every mode.
class LimbEnvironment {
 public:
  LimbEnvironment() : saved_(_mm_getcsr()) { _mm_setcsr(saved_ | _MM_ROUND_TOWARD_ZERO); }
  LimbEnvironment(const LimbEnvironment&) = delete;
  LimbEnvironment& operator=(const LimbEnvironment&) = delete;
  ~LimbEnvironment() { _mm_setcsr(saved_); }

 private:
  unsigned saved_;
};

inline Int alternate_pairs(const std::int64_t* table, const std::int64_t* offsets) {
  return _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(table + offsets[2]),
                             reinterpret_cast<const __m128i*>(table + offsets[0]));
}

inline void gather_pair(const std::int64_t* table, const std::int64_t* offsets, Int& first, Int& second) {
  const Int even = alternate_pairs(table, offsets);
  const Int odd = alternate_pairs(table, offsets + 1);
  first = _mm256_unpacklo_epi64(even, odd);
  second = _mm256_unpackhi_epi64(even, odd);
}

}  // namespace
}  // namespace squasher::floating
SQUASHER_END_LANES
