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

/// Short loops of a known length vanish, so that their arrays can stay in registers.
#define SQUASHER_UNROLL _Pragma("GCC unroll 22")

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
SQUASHER_RULE double sum_of_lanes(OneLane a) { return a.raw; }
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

// One lane of integers is a std::int64_t, and its mask a bool.
SQUASHER_RULE bool any(bool condition) { return condition; }
SQUASHER_RULE OneLane choose(bool condition, OneLane yes, OneLane no) { return condition ? yes.raw : no.raw; }
SQUASHER_RULE std::int64_t choose(bool condition, std::int64_t yes, std::int64_t no) { return condition ? yes : no; }
SQUASHER_RULE std::int64_t smaller(std::int64_t a, std::int64_t b) { return a < b ? a : b; }
SQUASHER_RULE std::int64_t larger(std::int64_t a, std::int64_t b) { return a > b ? a : b; }
/// The same for 0 <= a, b < 2^63 - 2^53, which is faster on some vectors.
SQUASHER_RULE std::int64_t smaller_count(std::int64_t a, std::int64_t b) { return smaller(a, b); }
SQUASHER_RULE std::int64_t larger_count(std::int64_t a, std::int64_t b) { return larger(a, b); }
/// x >> count, filled with zeros, for a count from 0 to 63.
SQUASHER_RULE std::int64_t shift_down(std::int64_t x, std::int64_t count) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(x) >> count);
}
/// -1 if x is negative, and else 0.
SQUASHER_RULE std::int64_t sign_word(std::int64_t x) { return x >> 63; }
SQUASHER_RULE std::int64_t bits_of(OneLane x) { return std::bit_cast<std::int64_t>(x.raw); }
SQUASHER_RULE OneLane from_bits(std::int64_t bits) { return std::bit_cast<double>(bits); }
SQUASHER_RULE std::int64_t load_integers(const void* from) {
  std::int64_t x = 0;
  std::memcpy(&x, from, sizeof x);
  return x;
}
SQUASHER_RULE void store_integers(std::int64_t x, void* to) { std::memcpy(to, &x, sizeof x); }
/// Words `offset` and `offset + 1` of a table, for each lane's own offset.
SQUASHER_RULE void gather_pair(const std::int64_t* table, const std::int64_t* offsets, std::int64_t& first,
                               std::int64_t& second) {
  first = table[offsets[0]];
  second = table[offsets[0] + 1];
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
