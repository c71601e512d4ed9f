#pragma once

#include <array>
#include <atomic>

#include "squasher/scalars/exact.hpp"

namespace squasher {

/// fraction * 10^tens * 2^twos. Text gives at most one of the two powers, and no denominator with a power of two.
struct ScaledFraction {
  Rational fraction;
  Integer tens;
  Integer twos;
};

struct Exact::General {
  ScaledFraction value;
  mutable std::atomic<std::size_t> owners{1};
};

/// All the powers of five that fit 64 bits.
inline constexpr auto powers_of_five = [] {
  std::array<std::uint64_t, 28> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 5 * powers[i - 1];
  return powers;
}();

/// The library's access to the inside of an `Exact`.
struct ExactParts {
  /// The number is `nearest` itself.
  static Exact binary(double nearest) {
    Exact result;
    result.fields_.nearest = nearest;
    return result;
  }

  /// The number is no double, and `nearest` is normal.
  static Exact decimal(double nearest, std::uint64_t significand, int exponent) {
    Exact result = binary(nearest);
    result.fields_.significand = significand;
    result.fields_.exponent = exponent;
    result.fields_.form = Exact::Form::decimal;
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
