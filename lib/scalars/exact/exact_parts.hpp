#pragma once

#include <atomic>

#include "squasher/scalars/exact.hpp"

namespace squasher {

/// fraction * 10^tens * 2^twos. Text gives at most one of the two powers, and no denominator with a power of two.
struct ScaledFraction {
  Rational fraction;
  Integer tens;
  Integer twos;

  /// The same parts, which is more than the same value.
  friend bool operator==(const ScaledFraction&, const ScaledFraction&) = default;
};

struct Exact::General {
  ScaledFraction value;
  mutable std::atomic<std::size_t> owners{1};
};

/// The library's access to the inside of an `Exact`.
struct ExactParts {
  /// Makes a number that is 0 this double.
  static void set_double(Exact& a, double value) { a.fields_.nearest = value; }

  /// Makes a normal double the decimal that it is nearest to, which is no double itself.
  static void set_decimal(Exact& a, std::uint64_t significand, int exponent) {
    a.fields_.significand = significand;
    a.fields_.exponent = exponent;
    a.fields_.form = Exact::Form::decimal;
  }

  static Exact binary(double value) {
    Exact result;
    set_double(result, value);
    return result;
  }

  /// significand * 10^exponent, without the sign.
  struct Decimal {
    std::uint64_t significand;
    int exponent;
  };

  /// Empty unless the number is held as a short decimal, which a double never is.
  static std::optional<Decimal> decimal_of(const Exact& a) {
    if (a.fields_.form != Exact::Form::decimal) return std::nullopt;
    return Decimal{a.fields_.significand, a.fields_.exponent};
  }

  static Exact general(ScaledFraction value);
  static ScaledFraction value_of(const Exact& a);
};

}  // namespace squasher
