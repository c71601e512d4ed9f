#pragma once

#include <memory>
#include <variant>

#include "squasher/scalars/exact.hpp"

namespace squasher::onnx_import {

/// A number while constants are folded. It is exact, unless it is irrational or has grown to thousands of bits; then
/// it is a narrow enclosure. Its arithmetic needs the standard floating-point environment.
class Coefficient {
 public:
  static constexpr Bits enclosure_precision{512};

  Coefficient() = default;
  /// An infinity can be held, as the end of a clip, but not computed with.
  Coefficient(double value) : value_(value) {}
  explicit Coefficient(Rational value);
  explicit Coefficient(Interval value);

  [[nodiscard]] bool is_double() const { return long_ == nullptr; }
  [[nodiscard]] bool is_exact() const { return is_double() || std::holds_alternative<Rational>(*long_); }
  [[nodiscard]] bool is(double value) const { return is_double() && value_ == value; }
  /// Whether the two are known to be equal.
  [[nodiscard]] bool is(const Coefficient& other) const;
  [[nodiscard]] bool is_positive() const;

  /// An InputError unless it is a double.
  [[nodiscard]] double to_double() const;
  [[nodiscard]] Exact exact() const { return is_double() ? Exact(value_) : Exact(std::get<Rational>(*long_)); }
  [[nodiscard]] Interval enclosure() const;
  /// The same number as an enclosure, unless it is a double.
  [[nodiscard]] Coefficient enclosed() const { return is_double() ? *this : Coefficient(enclosure()); }

  /// An InputError for 0.
  [[nodiscard]] Coefficient reciprocal() const;

  friend Coefficient operator+(const Coefficient& a, const Coefficient& b);
  friend Coefficient operator*(const Coefficient& a, const Coefficient& b);
  friend Coefficient operator-(const Coefficient& a, const Coefficient& b) { return a + b * -1.0; }
  friend Coefficient operator/(const Coefficient& a, const Coefficient& b) { return a * b.reciprocal(); }

 private:
  using Long = std::variant<Rational, Interval>;

  [[nodiscard]] Rational rational() const { return is_double() ? Rational(value_) : std::get<Rational>(*long_); }

  double value_ = 0;
  std::shared_ptr<const Long> long_;
};

/// x -> scale x + shift.
struct Line {
  Coefficient scale = 1.0;
  Coefficient shift = {};

  [[nodiscard]] bool is_identity() const { return scale.is(1) && shift.is(0); }
  [[nodiscard]] Coefficient operator()(const Coefficient& x) const { return scale * x + shift; }
  /// x -> this(inner(x)).
  [[nodiscard]] Line after(const Line& inner) const { return {scale * inner.scale, (*this)(inner.shift)}; }
};

}  // namespace squasher::onnx_import
