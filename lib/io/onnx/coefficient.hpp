#pragma once

#include <memory>

#include "squasher/scalars/exact.hpp"

namespace squasher::onnx_import {

/// A weight while affine steps are folded into it. It is exact, unless a square root made it irrational or it has
/// grown to thousands of bits; then it is a narrow enclosure.
class Coefficient {
 public:
  static constexpr Bits enclosure_precision{512};

  Coefficient() = default;
  explicit Coefficient(double value) : exact_(value) {}

  [[nodiscard]] bool is_exact() const { return enclosure_ == nullptr; }
  [[nodiscard]] bool is(double value) const { return is_exact() && exact_.is_double() && exact_.to_double() == value; }
  [[nodiscard]] const Exact& exact() const { return exact_; }
  [[nodiscard]] Interval enclosure() const;

  /// The same number as an enclosure. 0 and 1 cost nothing, and stay exact.
  [[nodiscard]] Coefficient enclosed() const {
    return !is_exact() || is(0) || is(1) ? *this : Coefficient(enclosure());
  }

  /// An InputError for 0.
  [[nodiscard]] Coefficient reciprocal() const;
  /// An InputError unless it is positive.
  [[nodiscard]] Coefficient square_root() const;

  friend Coefficient operator+(const Coefficient& a, const Coefficient& b);
  friend Coefficient operator*(const Coefficient& a, const Coefficient& b);

 private:
  explicit Coefficient(const Rational& value);
  explicit Coefficient(const Interval& value) : enclosure_(std::make_shared<const Interval>(value)) {}

  Exact exact_;
  std::shared_ptr<const Interval> enclosure_;
};

}  // namespace squasher::onnx_import
