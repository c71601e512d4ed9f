#pragma once

// The scalar of `enclose` above 1024 bits: a midpoint of any length, and a radius. proofs/rounding/big_ball.md has the
// bounds.

#include "scalars/ball/big/magnitude.hpp"
#include "squasher/core/array_ops.hpp"
#include "squasher/scalars/exact.hpp"

namespace squasher {

/// The numbers mantissa * 2^(64 exponent) +- radius. As with Interval, a result has the larger precision of its
/// operands. One beyond the exponent's range is the whole line or, from a conversion, 0 +- something tiny.
struct BigBall {
  static constexpr std::int64_t max_exponent = std::int64_t{1} << 52;

  Integer mantissa;
  std::int64_t exponent = 0;
  Magnitude radius;
  /// 0 for an exact number that adopts the precision of others.
  int bits = 0;
  bool is_known = true;

  BigBall() = default;
  explicit BigBall(int value) : mantissa(value) {}
  explicit BigBall(const Interval& value);
  BigBall(double value, Bits precision);
  BigBall(const Exact& value, Bits precision);
  BigBall(const Interval& value, Bits precision) : BigBall(value.with_precision(precision)) {}

  [[nodiscard]] Bits precision() const { return Bits{bits}; }
  [[nodiscard]] bool is_finite() const { return is_known; }
  [[nodiscard]] Interval to_interval() const;
  [[nodiscard]] BigBall operator-() const;
};

[[nodiscard]] BigBall operator+(const BigBall& a, const BigBall& b);
[[nodiscard]] inline BigBall operator-(const BigBall& a, const BigBall& b) { return a + -b; }
[[nodiscard]] BigBall operator*(const BigBall& a, const BigBall& b);
[[nodiscard]] BigBall operator/(const BigBall& a, const BigBall& b);
[[nodiscard]] Activated<BigBall> sigmoid_with_slope(const BigBall& z);
[[nodiscard]] Activated<BigBall> relu_with_slope(const BigBall& z);

/// A whole sum rounds once.
template <>
struct ArrayOps<BigBall> {
  static void multiply_add(const MatrixProduct<BigBall>& product);
  static void add_rows(const RowSums<BigBall>& sums);
  static void multiply_each(BigBall* values, const BigBall* factors, std::size_t count);
  static void activate(Activation activation, BigBall* values, BigBall* slopes, std::size_t count);
};

}  // namespace squasher
