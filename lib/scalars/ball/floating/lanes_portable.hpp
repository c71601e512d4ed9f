#pragma once

// One lane, in plain C++. The other lanes offer the same names.

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "scalars/ball/floating/constants.hpp"

#define SQUASHER_BEGIN_LANES
#define SQUASHER_END_LANES

namespace squasher::floating {
namespace {

using Int = std::int64_t;
using Unsigned = std::uint64_t;
using Float = double;
constexpr std::size_t lane_count = 1;
/// The bytes from one word of a number to the next.
#if defined(SQUASHER_LANES_PORTABLE)
constexpr std::ptrdiff_t word_stride = 64;
#else
constexpr std::ptrdiff_t word_stride = 8;
#endif

inline bool any(bool condition) { return condition; }
/// For 0 <= a, b < 2^63 - 2^53.
inline Int smaller_count(Int a, Int b) { return a < b ? a : b; }
inline Int larger_count(Int a, Int b) { return a > b ? a : b; }
/// a * b + c with one rounding.
inline Float fused(Float a, Float b, Float c) { return std::fma(a, b, c); }
/// a * b + c with one rounding or two, whichever is faster.
inline Float mul_add(Float a, Float b, Float c) { return a * b + c; }

/// Limbs in the form that `Diagonal` takes.
using Factor = Unsigned;
template <int Size>
struct Factors {
  explicit Factors(const Int* from) : limbs(from) {}
  Factor operator[](int i) const { return static_cast<Factor>(limbs[i]); }
  const Int* limbs;
};

/// A sum of `count` products of limbs, as high() * 2^52 + low(), with 0 <= low() < count * 2^52.
struct Diagonal {
  static constexpr int at_once = 1;
  __uint128_t sum;

  static Diagonal expecting(int /*count*/) { return {0}; }
  void add(Factor a, Factor b) { sum += static_cast<__uint128_t>(a) * b; }
  [[nodiscard]] Int high() const { return static_cast<Int>(sum >> limbs::limb_bits); }
  [[nodiscard]] Int low() const { return static_cast<Int>(sum) & limbs::limb_mask; }
};

/// What has to hold while `Diagonal` is in use.
struct LimbEnvironment {};

/// Words `offset` and `offset + 1` of a table, for each lane's own offset.
inline void gather_pair(const std::int64_t* table, const std::int64_t* offsets, Int& first, Int& second) {
  first = table[offsets[0]];
  second = table[offsets[0] + 1];
}

}  // namespace
}  // namespace squasher::floating
