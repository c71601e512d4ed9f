#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "squasher/core/scalar.hpp"

namespace squasher::prover {

/// A truncated power series: a scalar for networks, and a domain for formulas. A constant has one coefficient, and all
/// other series of a computation have the same number.
template <Ring T>
struct Series {
  std::vector<T> coefficients{T()};

  Series() = default;
  explicit Series(int value) : coefficients{T(value)} {}
  explicit Series(std::vector<T> values) : coefficients(std::move(values)) {}

  [[nodiscard]] std::size_t size() const { return coefficients.size(); }
  [[nodiscard]] const T& operator[](std::size_t j) const { return coefficients[j]; }

  friend Series operator-(Series a) {
    for (T& c : a.coefficients) c = -c;
    return a;
  }

  friend Series operator+(Series a, const Series& b) {
    a.coefficients.resize(std::max(a.size(), b.size()));
    for (std::size_t j = 0; j < b.size(); ++j) a.coefficients[j] = a[j] + b[j];
    return a;
  }

  friend Series operator-(const Series& a, const Series& b) { return a + -b; }

  friend Series operator*(const Series& a, const Series& b) {
    std::vector<T> product(std::max(a.size(), b.size()));
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = 0; j < b.size() && i + j < product.size(); ++j)
        product[i + j] = product[i + j] + a[i] * b[j];
    }
    return Series(std::move(product));
  }

  friend Series operator/(Series a, const Series& b) {
    std::vector<T>& q = a.coefficients;
    q.resize(std::max(a.size(), b.size()));
    for (std::size_t k = 0; k < q.size(); ++k) {
      for (std::size_t j = 1; j <= k && j < b.size(); ++j) q[k] = q[k] - b[j] * q[k - j];
      q[k] = q[k] / b[0];
    }
    return a;
  }
};

/// sigma(z) and its slope, from those at z[0]: y' = s z' with s = y (1 - y) gives each coefficient from earlier ones.
template <Ring T>
[[nodiscard]] Activated<Series<T>> continue_sigmoid(const Series<T>& z, const Activated<T>& start) {
  const T one_minus_twice = T(1) - T(2) * start.value;
  std::vector<T> y{start.value};
  std::vector<T> s{start.slope};
  for (std::size_t k = 1; k < z.size(); ++k) {
    T sum(0);
    for (std::size_t j = 1; j <= k; ++j) sum = sum + T(static_cast<int>(j)) * z[j] * s[k - j];
    y.push_back(sum / T(static_cast<int>(k)));
    s.push_back(one_minus_twice * y[k]);
    for (std::size_t j = 1; j < k; ++j) s[k] = s[k] - y[j] * y[k - j];
  }
  return {Series<T>(std::move(y)), Series<T>(std::move(s))};
}

template <FieldScalar T>
[[nodiscard]] Activated<Series<T>> sigmoid_with_slope(const Series<T>& z) {
  return continue_sigmoid(z, sigmoid_with_slope(z[0]));
}

/// Valid away from the kink.
template <Scalar T>
[[nodiscard]] Activated<Series<T>> relu_with_slope(const Series<T>& z) {
  const Series<T> slope(std::vector<T>{relu_with_slope(z[0]).slope});
  return {slope * z, slope};
}

}  // namespace squasher::prover
