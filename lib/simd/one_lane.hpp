#pragma once

// The arithmetic rules are templates over a vector of doubles. This is the vector with one lane, which serves the
// public scalars and CPUs without SIMD; vectors-inl.hpp has its twin.

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

/// Marks a rule. It has to be inlined to take on its caller's instruction set.
#define SQUASHER_RULE [[gnu::always_inline]] inline

#if defined(__SANITIZE_THREAD__)
#define SQUASHER_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define SQUASHER_THREAD_SANITIZER
#endif
#endif

/// Compiles a function a second time for CPUs with a multiply-add instruction, which saves a call to std::fma.
/// The loader chooses between the two before ThreadSanitizer has started, which would crash.
#if defined(__x86_64__) && !defined(__FMA__) && !defined(SQUASHER_THREAD_SANITIZER)
#define SQUASHER_WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define SQUASHER_WITH_FMA
#endif

namespace squasher {

struct OneLane {
  static constexpr std::size_t width = 1;
  static constexpr std::size_t registers = 16;
  double raw;

  OneLane() = default;
  SQUASHER_RULE OneLane(double x) : raw(x) {}
  SQUASHER_RULE static OneLane all(double x) { return {x}; }
  SQUASHER_RULE static OneLane load(const void* from) {
    OneLane lane;
    std::memcpy(&lane.raw, from, sizeof(double));
    return lane;
  }
  SQUASHER_RULE void store(void* to) const { std::memcpy(to, &raw, sizeof(double)); }
};

SQUASHER_RULE OneLane operator+(OneLane a, OneLane b) { return {a.raw + b.raw}; }
SQUASHER_RULE OneLane operator-(OneLane a, OneLane b) { return {a.raw - b.raw}; }
SQUASHER_RULE OneLane operator*(OneLane a, OneLane b) { return {a.raw * b.raw}; }
SQUASHER_RULE OneLane operator/(OneLane a, OneLane b) { return {a.raw / b.raw}; }
/// a b + c, rounded once.
SQUASHER_RULE OneLane fused(OneLane a, OneLane b, OneLane c) { return {std::fma(a.raw, b.raw, c.raw)}; }
/// The same with one rounding or two, whichever is faster.
SQUASHER_RULE OneLane mul_add(OneLane a, OneLane b, OneLane c) { return a * b + c; }
SQUASHER_RULE OneLane square_root(OneLane a) { return {std::sqrt(a.raw)}; }
SQUASHER_RULE OneLane magnitude(OneLane a) { return {std::fabs(a.raw)}; }
/// Either one, if one is NaN.
SQUASHER_RULE OneLane larger(OneLane a, OneLane b) { return a.raw < b.raw ? b : a; }
SQUASHER_RULE OneLane smaller(OneLane a, OneLane b) { return a.raw < b.raw ? a : b; }
SQUASHER_RULE bool operator<(OneLane a, OneLane b) { return a.raw < b.raw; }
SQUASHER_RULE bool operator>(OneLane a, OneLane b) { return b < a; }
/// a < b ? yes : no, so `no` if either is NaN.
SQUASHER_RULE OneLane if_less(OneLane a, OneLane b, OneLane yes, OneLane no) { return a.raw < b.raw ? yes : no; }
/// The double whose sign and exponent field are the low 12 bits of `a`.
SQUASHER_RULE OneLane low_bits_as_exponent(OneLane a) {
  return {std::bit_cast<double>(std::bit_cast<std::uint64_t>(a.raw) << 52U)};
}

/// Reads `width` pairs of doubles.
SQUASHER_RULE void load_pairs(const void* from, OneLane& first, OneLane& second) {
  first = OneLane::load(from);
  second = OneLane::load(static_cast<const std::byte*>(from) + sizeof(double));
}
SQUASHER_RULE void store_pairs(OneLane first, OneLane second, void* to) {
  first.store(to);
  second.store(static_cast<std::byte*>(to) + sizeof(double));
}

/// A vector of doubles with the operations of OneLane.
template <class Vector>
concept DoubleLanes = requires(Vector a) {
  fused(a, a, a);
  Vector::all(0.0);
};

/// Where the words of a scalar lie: word w of lane l at (w * Lanes + l) * 8 bytes. A vector holds one part of them.
template <class Vector, std::size_t Lanes>
struct WordAccess {
  static constexpr std::size_t parts = Lanes / Vector::width;

  SQUASHER_RULE static Vector load(const void* scalar, std::size_t word, std::size_t part) {
    return Vector::load(static_cast<const std::byte*>(scalar) + (word * Lanes + part * Vector::width) * 8);
  }
  SQUASHER_RULE static void store(Vector value, void* scalar, std::size_t word, std::size_t part) {
    value.store(static_cast<std::byte*>(scalar) + (word * Lanes + part * Vector::width) * 8);
  }
};

}  // namespace squasher
