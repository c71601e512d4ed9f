#include "squasher/learning/start.hpp"

#include <cmath>

#include "squasher/scalars/error.hpp"
#include "squasher/scalars/interval.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher {
namespace {

Interval sample_size(std::size_t n) {
  if (n == 0) throw InputError("the start's range needs a sample size of at least 1");
  return {Rational(n), Bits{128}};
}

}  // namespace

StartRange regression_start_range(std::size_t n) {
  const double range = pow(sample_size(n), Integer(4)).lower_double();
  return {range, range};
}

StartRange cnn_start_range(std::size_t n, std::size_t kappa, const Rational& c2, const Rational& c3) {
  const Interval size = sample_size(n);
  const Interval log_squared = square(log(size));
  const Rational tau(1, Integer(kappa) * kappa + 1);
  return {(c3 * log_squared * pow(size, tau)).lower_double(), (c2 * log_squared).lower_double()};
}

std::vector<double> random_subnet(const Shape& shape, StartRange range, std::uint64_t seed, std::size_t subnet) {
  for (const double half_width : {range.first_layer, range.later_layers}) {
    if (!std::isfinite(half_width) || half_width < 0) {
      throw InputError("the range of the starting weights must be finite and not negative");
    }
  }
  RandomStream random(seed, subnet);
  const std::size_t in_first_layer = shape.layers().front().weight_count();
  std::vector<double> weights(shape.weights_per_subnet());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double half_width = i < in_first_layer ? range.first_layer : range.later_layers;
    weights[i] = random.uniform(-half_width, half_width);
  }
  return weights;
}

}  // namespace squasher
