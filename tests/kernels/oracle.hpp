#pragma once

// Arb as the judge of single operations on balls.

#include <cstdint>
#include <span>
#include <string>

#include "kernels/batch.hpp"
#include "scalars/floating/formats.hpp"
#include "squasher/scalars/ball.hpp"

// FLINT's macros break other headers, so it comes last.
#include <arb.h>

namespace squasher::testing {

/// Owns an arb_t.
class Arb {
 public:
  Arb() { arb_init(value_); }
  Arb(const Arb& other) : Arb() { arb_set(value_, other.value_); }
  Arb& operator=(Arb other) {
    arb_swap(value_, other.value_);
    return *this;
  }
  ~Arb() { arb_clear(value_); }

  operator arb_ptr() { return value_; }
  operator arb_srcptr() const { return value_; }
  arb_ptr operator->() { return value_; }
  arb_srcptr operator->() const { return value_; }

 private:
  arb_t value_;
};

/// One of our balls, read from its words without rounding. An arb_t's own radius has only 30 bits.
struct ExactBall {
  Arb midpoint;
  Arb radius;
  bool finite = true;

  void read(const Ball& x) { set(x.is_finite(), x.midpoint(), x.radius(), 0); }

  template <int Precision>
  void read(const FloatingBall<Precision>& x) {
    const auto words = std::bit_cast<floating::Format<Precision>>(x);
    if (x.is_zero() || !x.is_finite()) return set(x.is_finite(), 0, 0, 0);
    if constexpr (Precision == 53) {
      set(true, words.midpoint, words.header.radius, words.header.exponent());
    } else {
      set_limbs(words.digits, words.is_negative(), words.header.radius, words.header.exponent());
    }
  }

  [[nodiscard]] std::string to_string() const;

 private:
  void set(bool is_finite, double middle, double spread, std::int64_t exponent);
  void set_limbs(std::span<const std::int64_t> limbs, bool negative, double spread, std::int64_t exponent);
};

/// One lane of a batch. `start` is null if there is none.
struct Operands {
  Operation operation;
  const ExactBall* start;
  std::span<const ExactBall> left;
  std::span<const ExactBall> right;
};

/// What a result has to hold, and how wide it may be.
struct Expected {
  /// The operation at one point of its operands, far more precise than the result.
  Arb truth;
  /// Arb's radius on the same balls at the same precision, plus one rounding of the terms: Arb can be exact.
  Arb usual_radius;
};

/// Fills the value and, for an activation, the slope. `side` is -1, 0 or 1, and picks the point: the corner that
/// pushes the result down, the midpoints, or the corner that pushes it up.
void expect(const Operands& operands, int side, int precision, std::span<Expected, 2> results);

/// How far the truth is from the midpoint, in radii. More than 1 only if the ball certainly misses.
[[nodiscard]] double distance_in_radii(const ExactBall& ball, const Arb& truth);
/// radius / (usual + floor), roughly.
[[nodiscard]] double width_ratio(const ExactBall& ball, const Arb& usual, double floor);

}  // namespace squasher::testing
