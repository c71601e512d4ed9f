#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>

#include "squasher/core/array_ops.hpp"
#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

/// The numbers (midpoint +- radius) * 2^exponent, where the midpoint has at least `Precision` bits and the exponent
/// may reach 2^57 in size. Users name it `WideBall` (wide_ball.hpp) or `LongBall<Precision>` (long_ball.hpp).
///
/// Every result encloses the true one, whatever the caller's rounding mode or compiler flags. An argument beyond the
/// fast rules goes through `Interval`. What is too small for the exponent becomes 0 +- 2^-2^57, and what is too
/// large the whole line.
template <int Precision>
class FloatingBall {
  static_assert(Precision == 53 || Precision == 128 || Precision == 256 || Precision == 512 || Precision == 1024,
                "LongBall has 128, 256, 512 or 1024 bits. Interval has any precision.");

 public:
  /// The bits that the midpoint really has: a double, or whole limbs of 52 bits.
  static constexpr int midpoint_bits = Precision == 53 ? 53 : (Precision + 51) / 52 * 52;

  /// Exactly 0.
  FloatingBall() = default;
  template <std::integral I>
  explicit FloatingBall(I value) : FloatingBall(Exact(value)) {}
  /// The double's binary value. NaN and the infinities are InputErrors.
  explicit FloatingBall(double value);
  explicit FloatingBall(const Exact& value);
  explicit FloatingBall(const Interval& value);

  /// Rounded outward to `Precision` bits.
  [[nodiscard]] Interval to_interval() const;
  /// False for the whole line.
  [[nodiscard]] bool is_finite() const;
  /// Whether it is exactly 0.
  [[nodiscard]] bool is_zero() const { return words_[0] == 0; }

  [[nodiscard]] FloatingBall operator-() const;
  [[nodiscard]] FloatingBall operator+(const FloatingBall& other) const;
  [[nodiscard]] FloatingBall operator-(const FloatingBall& other) const { return *this + -other; }
  [[nodiscard]] FloatingBall operator*(const FloatingBall& other) const;
  /// A divisor that holds 0 gives the whole line, and one that is exactly 0 throws std::domain_error.
  [[nodiscard]] FloatingBall operator/(const FloatingBall& other) const;
  FloatingBall& operator+=(const FloatingBall& other) { return *this = *this + other; }
  FloatingBall& operator-=(const FloatingBall& other) { return *this = *this - other; }
  FloatingBall& operator*=(const FloatingBall& other) { return *this = *this * other; }
  FloatingBall& operator/=(const FloatingBall& other) { return *this = *this / other; }

  /// Value and slope are accurate relative to themselves, in both tails.
  friend Activated<FloatingBall> sigmoid_with_slope(const FloatingBall& z) { return z.activated(Activation::sigmoid); }
  friend Activated<FloatingBall> tanh_with_slope(const FloatingBall& z) { return z.activated(Activation::tanh); }
  friend Activated<FloatingBall> relu_with_slope(const FloatingBall& z) { return z.activated(Activation::relu); }

  friend Verdict at_most(const FloatingBall& a, const FloatingBall& b) {
    return at_most(a.to_interval(), b.to_interval());
  }
  friend Verdict less(const FloatingBall& a, const FloatingBall& b) { return less(a.to_interval(), b.to_interval()); }
  // Overlapping enclosures are neither in order nor out of it. The compiler's message quotes these lines.
  bool operator<=>(const FloatingBall&) const = delete;  // Write less(a, b) == Verdict::proved, or at_most.
  bool operator==(const FloatingBall&) const = delete;   // Write a.to_interval().overlaps(b.to_interval()).

  /// "[lo, hi]", rounded outward to the stream's precision.
  friend std::ostream& operator<<(std::ostream& stream, const FloatingBall& a) { return stream << a.to_interval(); }

 private:
  [[nodiscard]] Activated<FloatingBall> activated(Activation activation) const;

  /// The exponent, the radius, and then a double or a sign and limbs. All-zero words are the number 0.
  std::uint64_t words_[Precision == 53 ? 3 : 3 + midpoint_bits / 52] = {};
};

/// A whole sum rounds once. Unlike the operators, these do not hand over to `Interval`: a result beyond the fast
/// rules is the whole line, and so is everything that they compute from it.
template <int Precision>
struct ArrayOps<FloatingBall<Precision>> {
  using T = FloatingBall<Precision>;
  static void multiply_add(const MatrixProduct<T>& product);
  static void add_rows(const RowSums<T>& sums);
  static void multiply_each(T* values, const T* factors, std::size_t count);
  static void activate(Activation activation, T* values, T* slopes, std::size_t count);
};

}  // namespace squasher

template <int Precision>
struct std::numeric_limits<squasher::FloatingBall<Precision>>
    : squasher::detail::UnboundedLimits<squasher::FloatingBall<Precision>, false> {
  static constexpr int digits = Precision;
  static constexpr int digits10 = (Precision - 1) * 301 / 1000;
  static squasher::FloatingBall<Precision> epsilon() {
    return squasher::FloatingBall<Precision>(ldexp(squasher::Interval(1), 1 - Precision));
  }
};
