#pragma once

// Several vectors that act as one. The sigmoid is one long chain of dependent operations, and a CPU reaches its full
// rate only if it is given a few such chains side by side.

#include "simd/one_lane.hpp"

namespace squasher {

/// All `Lanes` lanes of `Packs` packs that lie `Stride` bytes apart.
template <DoubleLanes Vector, std::size_t Lanes, std::size_t Packs, std::size_t Stride>
struct Interleaved {
  static constexpr std::size_t width = Lanes;
  static constexpr std::size_t registers = Vector::registers;
  static constexpr std::size_t per_pack = Lanes / Vector::width;
  static constexpr std::size_t size = Packs * per_pack;
  Vector vectors[size];

  // Copied vector by vector: g++ keeps a large struct that is copied whole out of the registers.
  Interleaved() = default;
  SQUASHER_RULE Interleaved(const Interleaved& other) { *this = other; }
  SQUASHER_RULE Interleaved& operator=(const Interleaved& other) {  // NOLINT(bugprone-unhandled-self-assignment)
#pragma GCC unroll 16
    for (std::size_t i = 0; i < size; ++i) vectors[i].raw = other.vectors[i].raw;
    return *this;
  }

#define SQUASHER_EACH(expression)                                                                   \
  Interleaved result;                                                                               \
  _Pragma("GCC unroll 16") for (std::size_t i = 0; i < size; ++i) result.vectors[i] = (expression); \
  return result

  SQUASHER_RULE static Interleaved all(double x) { SQUASHER_EACH(Vector::all(x)); }
  SQUASHER_RULE static Interleaved load(const std::byte* from) { SQUASHER_EACH(Vector::load(from + offset(i))); }
  SQUASHER_RULE void store(std::byte* to) const {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < size; ++i) vectors[i].store(to + offset(i));
  }

  using In = const Interleaved&;
  SQUASHER_RULE friend Interleaved operator+(In a, In b) { SQUASHER_EACH(a.vectors[i] + b.vectors[i]); }
  SQUASHER_RULE friend Interleaved operator-(In a, In b) { SQUASHER_EACH(a.vectors[i] - b.vectors[i]); }
  SQUASHER_RULE friend Interleaved operator*(In a, In b) { SQUASHER_EACH(a.vectors[i] * b.vectors[i]); }
  SQUASHER_RULE friend Interleaved operator/(In a, In b) { SQUASHER_EACH(a.vectors[i] / b.vectors[i]); }
  SQUASHER_RULE friend Interleaved fused(In a, In b, In c) {
    SQUASHER_EACH(fused(a.vectors[i], b.vectors[i], c.vectors[i]));
  }
  SQUASHER_RULE friend Interleaved magnitude(In a) { SQUASHER_EACH(magnitude(a.vectors[i])); }
  SQUASHER_RULE friend Interleaved if_less(In a, In b, In yes, In no) {
    SQUASHER_EACH(if_less(a.vectors[i], b.vectors[i], yes.vectors[i], no.vectors[i]));
  }
  SQUASHER_RULE friend Interleaved low_bits_as_exponent(In a) { SQUASHER_EACH(low_bits_as_exponent(a.vectors[i])); }
#undef SQUASHER_EACH

 private:
  static constexpr std::size_t offset(std::size_t i) {
    return i / per_pack * Stride + i % per_pack * Vector::width * 8;
  }
};

}  // namespace squasher
