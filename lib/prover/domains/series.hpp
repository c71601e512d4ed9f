#pragma once

// Power series as a domain of the evaluator. A kink or a jump in reach is a std::domain_error.

#include <stdexcept>

#include "prover/formula/calculus.hpp"
#include "squasher/prover/detail/series.hpp"

namespace squasher::prover {

template <class T>
[[nodiscard]] Series<T> constant(const Formula& leaf, const Series<T>& like) {
  return Series<T>(std::vector{constant(leaf, like[0])});
}

template <class T>
[[nodiscard]] Series<T> apply(Function f, const Series<T>& u) {
  const T start = apply(f, u[0]);
  if (u.size() == 1) return Series<T>(std::vector{start});
  if (f.operation == Operation::sigmoid)
    return continue_sigmoid(u, {start, slope(f, u[0], [&] { return start; })}).value;
  if (f.operation == Operation::abs) {
    if (u[0].contains_zero()) throw std::domain_error("a kink has no Taylor series");
    return u[0].upper_double() > 0 ? u : -u;
  }
  // y' = f'(u) u', where f'(u) needs one coefficient less.
  const Series<T> shorter(std::vector<T>(u.coefficients.begin(), u.coefficients.end() - 1));
  const Series<T> s = slope(f, shorter, [&] { return apply(f, shorter); });
  std::vector<T> y{start};
  for (std::size_t k = 1; k < u.size(); ++k) {
    T sum(0);
    for (std::size_t j = 0; j < std::min(k, s.size()); ++j) sum = sum + T(static_cast<int>(k - j)) * u[k - j] * s[j];
    y.push_back(sum / T(static_cast<int>(k)));
  }
  return Series<T>(std::move(y));
}

template <class T>
[[nodiscard]] Series<T> apply(Operation operation, const Series<T>& a, const Series<T>& b) {
  if (a.size() == 1 && b.size() == 1) return Series<T>(std::vector{apply(operation, a[0], b[0])});
  if (operation == Operation::general_power) return apply({Operation::exp}, b * apply({Operation::log}, a));
  const T gap = b[0] - a[0];
  if (operation == Operation::atan2 || gap.contains_zero() || !gap.is_defined_everywhere()) {
    throw std::domain_error("a kink has no Taylor series");
  }
  return (gap.upper_double() > 0) == (operation == Operation::min) ? a : b;
}

}  // namespace squasher::prover
