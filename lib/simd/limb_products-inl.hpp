// Products of 52-bit limbs. A `Diagonal` sums `count` of them as high() * 2^52 + low(), with 0 <= low() < count * 2^52.
// proofs/rounding/long_ball.md shows that each kind is exact.
#if defined(SQUASHER_SIMD_LIMB_PRODUCTS) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_SIMD_LIMB_PRODUCTS
#undef SQUASHER_SIMD_LIMB_PRODUCTS
#else
#define SQUASHER_SIMD_LIMB_PRODUCTS
#endif

#include "simd/vectors-inl.hpp"

#undef SQUASHER_MAY_HAVE_IFMA
#define SQUASHER_MAY_HAVE_IFMA (SQUASHER_HAS_VECTORS && HWY_ARCH_X86 && HWY_MAX_BYTES == 64)

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {
namespace {

/// Factors that need no conversion.
struct LimbsInPlace {
  const Int* limbs;
};

#if SQUASHER_HAS_VECTORS
/// Rounded down, a b + 2^104 has the product's high half as its fraction, and the remainder plus 2^52 is exact and
/// has the low half. The doubles are summed as integers, starting from minus their exponent fields.
struct FusedDiagonal {
  static constexpr bool rounds_toward_zero = true;
  static constexpr int at_once = 4;
  Int highs;
  Int lows;

  template <int Size>
  struct Factors {
    SQUASHER_RULE explicit Factors(const Int* from) {
      SQUASHER_UNROLL
      for (int i = 0; i < Size; ++i) limbs[i] = from_bits(from[i] | bits_of(Float(0x1p52))) - 0x1p52;
    }
    Float limbs[Size];
  };

  SQUASHER_RULE static FusedDiagonal expecting(int count) {
    return {minus_bits(0x1p104, count), minus_bits(0x1p52, count)};
  }
  SQUASHER_RULE void add(Float a, Float b) {
    const Float upper = fused(a, b, 0x1p104);
    highs += bits_of(upper);
    lows += bits_of(fused(a, b, (0x1p104 + 0x1p52) - upper));
  }
  [[nodiscard]] SQUASHER_RULE Int high() const { return highs; }
  [[nodiscard]] SQUASHER_RULE Int low() const { return lows; }

 private:
  static constexpr std::int64_t minus_bits(double x, int count) {
    return static_cast<std::int64_t>(0 - std::bit_cast<std::uint64_t>(x) * count);
  }
};
using UsualDiagonal = FusedDiagonal;
#else
struct WordDiagonal {
  static constexpr bool rounds_toward_zero = false;
  static constexpr int at_once = 1;
  __uint128_t sum;

  template <int Size>
  using Factors = LimbsInPlace;

  static WordDiagonal expecting(int /*count*/) { return {0}; }
  void add(std::uint64_t a, std::uint64_t b) { sum += static_cast<__uint128_t>(a) * b; }
  [[nodiscard]] Int high() const { return static_cast<Int>(sum >> 52); }
  [[nodiscard]] Int low() const { return static_cast<Int>(sum) & ((Int{1} << 52) - 1); }
};
using UsualDiagonal = WordDiagonal;
#endif

#if SQUASHER_MAY_HAVE_IFMA
/// Only where `has_ifma()`. Highway does not offer these two instructions, nor a target that asks for them.
struct IfmaDiagonal {
  static constexpr bool rounds_toward_zero = false;
  static constexpr int at_once = 4;
  Int highs;
  Int lows;

  template <int Size>
  using Factors = LimbsInPlace;

  SQUASHER_RULE static IfmaDiagonal expecting(int /*count*/) { return {0, 0}; }
  SQUASHER_RULE void add(Int a, Int b) {
    asm("vpmadd52huq %2, %1, %0" : "+v"(highs.raw.raw) : "v"(a.raw.raw), "v"(b.raw.raw));
    asm("vpmadd52luq %2, %1, %0" : "+v"(lows.raw.raw) : "v"(a.raw.raw), "v"(b.raw.raw));
  }
  [[nodiscard]] SQUASHER_RULE Int high() const { return highs; }
  [[nodiscard]] SQUASHER_RULE Int low() const { return lows; }
};
using FastDiagonal = IfmaDiagonal;
inline bool has_ifma() { return __builtin_cpu_supports("avx512ifma") != 0; }
#else
using FastDiagonal = UsualDiagonal;
inline bool has_ifma() { return false; }
#endif

}  // namespace
}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
