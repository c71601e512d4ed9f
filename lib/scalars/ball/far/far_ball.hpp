#pragma once

// The scalars of `enclose` for steep networks, whose tails exp(-|z|) leave an exponent of one word. Only their array
// operations are fast; the operators go through Interval.

#include <array>

#include "scalars/ball/floating/constants.hpp"
#include "squasher/scalars/floating_ball.hpp"

namespace squasher {

/// A FloatingBall whose exponent has several limbs. Its own exponent word is the first of them.
template <int Precision>
struct FarBall {
  using Base = FloatingBall<Precision>;
  /// A tail needs its argument's integer limbs and one more, so no longer exponent would be of use.
  static constexpr int exponent_limbs = Precision == 53 ? 2 : Base::midpoint_bits / floating::limbs::limb_bits - 1;

  Base base;
  std::array<std::int64_t, exponent_limbs - 1> later_limbs = {};

  FarBall() = default;
  explicit FarBall(int value) : FarBall(static_cast<double>(value)) {}
  explicit FarBall(double value) : FarBall(Base(value)) {}
  explicit FarBall(const Exact& value);
  explicit FarBall(const Interval& value);
  explicit FarBall(const Base& value);

  [[nodiscard]] Interval to_interval(Bits bits = Bits{Precision}) const;
  [[nodiscard]] bool is_finite() const { return base.is_finite(); }
  [[nodiscard]] FarBall operator-() const {
    FarBall negated = *this;
    negated.base = -base;
    return negated;
  }
};

/// One number twice. A tail is as accurate relatively as its argument is absolutely, so pre-activations need many
/// bits; but for a few digits, nothing else does. Each half holds the number, or is the whole line.
struct SteepBall {
  FarBall<53> coarse;
  /// Only what may feed a sigmoid has it.
  FloatingBall<128> fine;

  SteepBall() = default;
  template <class Number>
  requires std::constructible_from < FarBall<53>,
  const Number& > &&std::constructible_from<FloatingBall<128>, const Number&> explicit SteepBall(const Number& value)
      : coarse(value),
  fine(value) {}

  [[nodiscard]] Interval to_interval() const { return coarse.to_interval(); }
  [[nodiscard]] bool is_finite() const { return coarse.is_finite(); }
  [[nodiscard]] SteepBall operator-() const {
    SteepBall negated;
    negated.coarse = -coarse;
    negated.fine = -fine;
    return negated;
  }
};

template <class T>
inline constexpr bool is_far = std::same_as<T, SteepBall>;
template <int Precision>
inline constexpr bool is_far<FarBall<Precision>> = true;

template <class T>
concept FarScalar = is_far<T>;

/// With all the bits that it has.
template <int Precision>
[[nodiscard]] Interval ends_of(const FarBall<Precision>& x) {
  return x.to_interval(Bits{FloatingBall<Precision>::midpoint_bits});
}
[[nodiscard]] Interval ends_of(const SteepBall& x);

template <FarScalar T>
[[nodiscard]] T operator+(const T& a, const T& b) {
  return T(ends_of(a) + ends_of(b));
}
template <FarScalar T>
[[nodiscard]] T operator-(const T& a, const T& b) {
  return a + -b;
}
template <FarScalar T>
[[nodiscard]] T operator*(const T& a, const T& b) {
  return T(ends_of(a) * ends_of(b));
}
template <FarScalar T>
[[nodiscard]] T operator/(const T& a, const T& b) {
  return T(ends_of(a) / ends_of(b));
}

template <FarScalar T>
[[nodiscard]] Activated<T> sigmoid_with_slope(const T& z) {
  const Activated<Interval> result = sigmoid_with_slope(ends_of(z));
  return {T(result.value), T(result.slope)};
}
template <FarScalar T>
[[nodiscard]] Activated<T> relu_with_slope(const T& z) {
  const Activated<Interval> result = relu_with_slope(ends_of(z));
  return {T(result.value), T(result.slope)};
}

/// As for FloatingBall, a result beyond the fast rules is the whole line.
template <class T>
struct FarOps {
  static void multiply_add(const MatrixProduct<T>& product);
  static void add_rows(const RowSums<T>& sums);
  static void multiply_each(T* values, const T* factors, std::size_t count);
  static void activate(Activation activation, T* values, T* slopes, std::size_t count);
};

template <int Precision>
struct ArrayOps<FarBall<Precision>> : FarOps<FarBall<Precision>> {};
template <>
struct ArrayOps<SteepBall> : FarOps<SteepBall> {};

}  // namespace squasher
