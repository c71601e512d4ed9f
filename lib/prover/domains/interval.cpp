// `Interval` as a domain of the evaluator.

#include <array>

#include "prover/formula/tape.hpp"

namespace squasher::prover {
namespace {

/// The derivative of log Gamma of order k + 1, at a point x > 0. A recurrence moves x up. There the asymptotic series
/// errs by less than its next term, and to that term's side.
Interval polygamma_at(std::int64_t k, Interval x) {
  constexpr int shift = 20;
  constexpr std::array<std::pair<int, int>, 8> bernoulli{
      {{1, 6}, {-1, 30}, {1, 42}, {-1, 30}, {5, 66}, {-691, 2730}, {7, 6}, {-3617, 510}}};
  const Integer k_factorial = factorial(k);
  Interval sum;
  for (int step = 0; step < shift; ++step, x += 1) sum += k_factorial * pow(x, Integer(-k - 1));
  sum += k == 0 ? -log(x) : factorial(k - 1) * pow(x, Integer(-k));
  sum += k_factorial * pow(x, Integer(-k - 1)) / 2;
  std::int64_t order = 0;
  for (const auto& [numerator, denominator] : bernoulli) {
    order += 2;
    const Interval term =
        Rational(numerator * factorial(order + k - 1), denominator * factorial(order)) * pow(x, Integer(-order - k));
    sum += order < 2 * std::ssize(bernoulli) ? term : hull(Interval(), term);
  }
  return k % 2 == 1 ? sum : -sum;
}

/// It is monotone for x > 0.
Interval polygamma(std::int64_t k, const Interval& x) {
  if (less(0, x) != Verdict::proved) return 1 / Interval::whole_line(x.precision());
  const Interval at_infinity = k == 0 ? Interval::infinity() : Interval();
  return hull(polygamma_at(k, x.lower()), x.is_finite() ? polygamma_at(k, x.upper()) : at_infinity);
}

Interval power(const Interval& a, std::int64_t numerator, std::int64_t denominator) {
  if (denominator == 1) return numerator == 2 ? square(a) : pow(a, Integer(numerator));
  if (denominator == 2) return numerator == 1 ? sqrt(a) : pow(sqrt(a), Integer(numerator));
  return pow(a, Rational(numerator, denominator));
}

}  // namespace

Interval constant(const Formula& leaf, const Interval& like) {
  if (leaf.number() != nullptr) return {*leaf.number(), like.precision()};
  const Interval* enclosure = std::get_if<Interval>(&leaf.node().constant);
  return enclosure != nullptr ? enclosure->with_precision(like.precision()) : Interval::pi(like.precision());
}

Interval apply(Function function, const Interval& a) {
  switch (function.operation) {
    case Operation::power:
      return power(a, function.numerator, function.denominator);
    case Operation::odd_root:
      return root(a, static_cast<int>(function.numerator));
    case Operation::polygamma:
      return polygamma(function.numerator, a);
    case Operation::abs:
      return abs(a);
    case Operation::exp:
      return exp(a);
    case Operation::expm1:
      return expm1(a);
    case Operation::log:
      return log(a);
    case Operation::log1p:
      return log1p(a);
    case Operation::sin:
      return sin(a);
    case Operation::cos:
      return cos(a);
    case Operation::tan:
      return tan(a);
    case Operation::asin:
      return asin(a);
    case Operation::acos:
      return acos(a);
    case Operation::atan:
      return atan(a);
    case Operation::sinh:
      return sinh(a);
    case Operation::cosh:
      return cosh(a);
    case Operation::tanh:
      return tanh(a);
    case Operation::asinh:
      return asinh(a);
    case Operation::acosh:
      return acosh(a);
    case Operation::atanh:
      return atanh(a);
    case Operation::erf:
      return erf(a);
    case Operation::erfc:
      return erfc(a);
    case Operation::lgamma:
      return lgamma(a);
    case Operation::sigmoid:
      return sigmoid(a);
    default:
      return -a;
  }
}

Interval apply(Operation operation, const Interval& a, const Interval& b) {
  if (operation == Operation::general_power) return pow(a, b);
  if (operation == Operation::atan2) return atan2(a, b);
  return operation == Operation::min ? min(a, b) : max(a, b);
}

}  // namespace squasher::prover
