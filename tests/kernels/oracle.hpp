#pragma once

// Arb as the judge of single operations on balls.

#include <cstdint>
#include <span>
#include <string>

#include "kernels/batch.hpp"
#include "scalars/ball/floating/formats.hpp"
#include "squasher/scalars/ball.hpp"
#include "support/arb.hpp"

namespace squasher::testing {

/// An `Arb` that Arb's own functions take directly, since each call here names its precision.
struct RawArb : Arb {
  operator arb_ptr() { return get(); }
  operator arb_srcptr() const { return get(); }
  arb_ptr operator->() { return get(); }
  arb_srcptr operator->() const { return get(); }
};

/// One of our balls, read from its words without rounding. An arb_t's own radius has only 30 bits.
struct ExactBall {
  RawArb midpoint;
  RawArb radius;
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
  RawArb truth;
  /// Arb's radius on the same balls at the same precision, plus one rounding of the terms: Arb can be exact.
  RawArb usual_radius;
};

/// Fills the value and, for an activation, the slope. `side` is -1, 0 or 1, and picks the point: the corner that
/// pushes the result down, the midpoints, or the corner that pushes it up.
void expect(const Operands& operands, int side, int precision, std::span<Expected, 2> results);

/// How far the truth is from the midpoint, in radii. More than 1 only if the ball certainly misses.
[[nodiscard]] double distance_in_radii(const ExactBall& ball, const RawArb& truth);
/// radius / (usual + floor), roughly.
[[nodiscard]] double width_ratio(const ExactBall& ball, const RawArb& usual, double floor);

}  // namespace squasher::testing
