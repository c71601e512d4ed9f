#pragma once

// The one table of derivatives, for every domain, and what it gives on formulas.

#include <cstdint>

#include "prover/formula/tape.hpp"

namespace squasher::prover {

/// numerator / denominator in the domain of `like`.
template <class T>
[[nodiscard]] T ratio(std::int64_t numerator, std::int64_t denominator, const T& like) {
  return constant(Formula(Rational(numerator, denominator)), like);
}

/// f'(u), where value() gives f(u).
template <class T, std::invocable Value>
[[nodiscard]] T slope(Function f, const T& u, const Value& value) {
  const auto number = [&](std::int64_t top, std::int64_t bottom = 1) { return ratio(top, bottom, u); };
  const auto power = [](const T& x, std::int64_t top, std::int64_t bottom = 1) {
    return top == bottom ? x : apply(Function{Operation::power, top, bottom}, x);
  };
  const auto of = [](Operation operation, const T& x) { return apply(Function{operation}, x); };
  switch (f.operation) {
    case Operation::power:
      if (f.numerator == 0) return number(0);
      return number(f.numerator, f.denominator) * power(u, f.numerator - f.denominator, f.denominator);
    case Operation::odd_root:
      return number(1, f.numerator) * power(value(), 1 - f.numerator);
    case Operation::polygamma:
      return apply(Function{Operation::polygamma, f.numerator + 1}, u);
    case Operation::abs:
      return u / value();
    case Operation::exp:
      return value();
    case Operation::expm1:
      return of(Operation::exp, u);
    case Operation::log:
      return number(1) / u;
    case Operation::log1p:
      return number(1) / (number(1) + u);
    case Operation::sin:
      return of(Operation::cos, u);
    case Operation::cos:
      return -of(Operation::sin, u);
    case Operation::tan:
      return power(of(Operation::cos, u), -2);
    case Operation::asin:
      return power(number(1) - power(u, 2), -1, 2);
    case Operation::acos:
      return -power(number(1) - power(u, 2), -1, 2);
    case Operation::atan:
      return number(1) / (number(1) + power(u, 2));
    case Operation::sinh:
      return of(Operation::cosh, u);
    case Operation::cosh:
      return of(Operation::sinh, u);
    case Operation::tanh:
      return power(of(Operation::cosh, u), -2);
    case Operation::asinh:
      return power(power(u, 2) + number(1), -1, 2);
    case Operation::acosh:
      return power(power(u, 2) - number(1), -1, 2);
    case Operation::atanh:
      return number(1) / (number(1) - power(u, 2));
    case Operation::erf:
    case Operation::erfc:
      return number(f.operation == Operation::erf ? 2 : -2) * power(constant(Formula::pi(), u), -1, 2) *
             of(Operation::exp, -power(u, 2));
    case Operation::lgamma:
      return of(Operation::polygamma, u);
    case Operation::sigmoid:
      return number(1, 4) * power(of(Operation::cosh, number(1, 2) * u), -2);
    default:
      return number(-1);
  }
}

/// The partial derivative by the chain rule, with nothing cancelled. Where both the formula and this are defined,
/// around a point, the formula is differentiable there. Empty for min, max, atan2 and a varying exponent.
[[nodiscard]] std::optional<Formula> derivative(const Formula& formula, std::size_t variable);

[[nodiscard]] Formula substitute(const Formula& formula, std::size_t variable, const Formula& value);
[[nodiscard]] Formula at_point(const Formula& formula, std::span<const Rational> point);
[[nodiscard]] bool depends_on(const Formula& formula, std::size_t variable);

}  // namespace squasher::prover
