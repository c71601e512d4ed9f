#include "prover/domains/fast_interval.hpp"

#include "prover/formula/tape.hpp"

namespace squasher::prover {
namespace {

FastInterval absolute(const FastInterval& a) {
  return {std::max({a.lower_double(), -a.upper_double(), 0.0}), std::max(-a.lower_double(), a.upper_double()),
          a.is_defined_everywhere()};
}

/// For a >= 0 and n >= 1, where a product of intervals overestimates nothing.
FastInterval power_of_size(const FastInterval& a, std::int64_t n) {
  if (n == 1) return a;
  const FastInterval half = power_of_size(a, n / 2);
  return n % 2 == 0 ? half * half : half * half * a;
}

FastInterval whole_power(const FastInterval& a, std::int64_t n) {
  if (n < 0) return FastInterval(1) / whole_power(a, -n);
  if (n % 2 == 0 || a.lower_double() >= 0) return power_of_size(absolute(a), n);
  if (a.upper_double() <= 0) return -power_of_size(-a, n);
  return hull(-power_of_size({0, -a.lower_double()}, n),
              power_of_size({0, a.upper_double(), a.is_defined_everywhere()}, n));
}

template <class What, std::same_as<FastInterval>... Operands>
FastInterval through_interval(What what, const Operands&... operands) {
  try {
    const Interval y = apply(what, Interval(operands.lower_double(), operands.upper_double())...);
    return {y.lower_double(), y.upper_double(), y.is_defined_everywhere() && (operands.is_defined_everywhere() && ...)};
  } catch (const std::domain_error&) {
    return {-FastInterval::infinity, FastInterval::infinity, false};
  }
}

}  // namespace

FastInterval constant(const Formula& leaf, const FastInterval& /*like*/) {
  return FastInterval(constant(leaf, Interval(0, default_precision)));
}

FastInterval apply(Function function, const FastInterval& a) {
  if (function.operation == Operation::abs) return absolute(a);
  const bool whole = function.operation == Operation::power && function.denominator == 1 && function.numerator != 0;
  return whole ? whole_power(a, function.numerator) : through_interval(function, a);
}

FastInterval apply(Operation operation, const FastInterval& a, const FastInterval& b) {
  return through_interval(operation, a, b);
}

}  // namespace squasher::prover
