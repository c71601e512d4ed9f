#include "cnn/taylor.hpp"

#include <algorithm>

namespace squasher::cnn {
namespace {

using proofs::Vector;

/// A constant has one coefficient. All other series of a computation have the same number.
struct Series {
  Vector coefficients{Interval()};

  Series() = default;
  explicit Series(int value) : coefficients{Interval(value)} {}
  explicit Series(Vector values) : coefficients(std::move(values)) {}

  [[nodiscard]] std::size_t size() const { return coefficients.size(); }
  [[nodiscard]] const Interval& operator[](std::size_t j) const { return coefficients[j]; }
};

Series operator+(const Series& a, const Series& b) {
  Vector sum = a.coefficients;
  sum.resize(std::max(a.size(), b.size()));
  for (std::size_t j = 0; j < b.size(); ++j) sum[j] += b[j];
  return Series(std::move(sum));
}

Series operator*(const Series& a, const Series& b) {
  Vector product(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size() && i + j < product.size(); ++j) product[i + j] += a[i] * b[j];
  }
  return Series(std::move(product));
}

Series operator-(const Series& a) { return Series(-1) * a; }
Series operator-(const Series& a, const Series& b) { return a + -b; }

/// y = sigma(z) solves y' = s z' with s = y (1 - y), which gives each coefficient from the earlier ones.
Activated<Series> sigmoid_with_slope(const Series& z) {
  const Activated<Interval> start = sigmoid_with_slope(z[0]);
  const Interval one_minus_twice = 1 - 2 * start.value;
  Vector y{start.value};
  Vector s{start.slope};
  for (std::size_t k = 1; k < z.size(); ++k) {
    Interval sum;
    for (std::size_t j = 1; j <= k; ++j) sum += j * z[j] * s[k - j];
    y.push_back(sum / k);
    s.push_back(one_minus_twice * y[k]);
    for (std::size_t j = 1; j < k; ++j) s[k] -= y[j] * y[k - j];
  }
  return {Series(std::move(y)), Series(std::move(s))};
}

/// Valid away from the kink. `Scalar` asks for it; the paper's networks have none.
Activated<Series> relu_with_slope(const Series& z) {
  const Series slope(Vector{relu_with_slope(z[0]).slope});
  return {slope * z, slope};
}

}  // namespace

Vector taylor_coefficients(std::span<const Layer> layers, std::span<const Exact> weights, const Vector& centre,
                           const Vector& direction, std::size_t order, Bits bits) {
  std::vector<Series> constants;
  for (const Exact& weight : weights) constants.emplace_back(Vector{weight.to_interval(bits)});
  std::vector<Series> line;
  for (std::size_t i = 0; i < centre.size(); ++i) {
    line.emplace_back(Vector{centre[i], direction[i]}).coefficients.resize(order + 1);
  }
  std::vector<Series> values(neuron_count(layers));
  return forward<Series>(layers, constants, line, values).front().coefficients;
}

}  // namespace squasher::cnn
