// An optimiser of one's own, Adam, that keeps its weights and samples in plain arrays.
// The library supplies the gradient, and at the end a guaranteed risk, on those same arrays.

#include <array>
#include <cmath>
#include <iostream>

#include "squasher/evaluate/evaluator.hpp"
#include "squasher/scalars/random.hpp"

int main() {
  using namespace squasher;

  constexpr std::size_t samples = 64;
  std::array<double, samples> x{};
  std::array<double, samples> y{};
  for (std::size_t i = 0; i < samples; ++i) {
    x[i] = 2.0 * static_cast<double>(i) / (samples - 1) - 1;
    y[i] = std::sin(3 * x[i]);
  }

  // Four subnets 1-2-1 with 7 weights each, then the output bias and 4 outer weights.
  const Shape shape = Shape::parallel(/*inputs=*/1, /*width=*/2, /*depth=*/2, /*subnets=*/4);
  using Weights = std::array<double, 33>;
  Weights weights{};
  RandomStream random(/*seed=*/1);
  for (std::size_t i = 0; i < shape.inner_count(); ++i) weights[i] = random.uniform(-2, 2);

  Evaluator<double> evaluator(shape);
  Weights gradient{};
  Weights mean{};
  Weights mean_square{};
  for (int step = 1; step <= 3000; ++step) {
    const double risk = evaluator.risk_and_gradient(weights, x, y, gradient);
    if (step % 500 == 1) std::cout << "step " << step << ": risk " << risk << '\n';
    const double rate = 0.02 * std::sqrt(1 - std::pow(0.999, step)) / (1 - std::pow(0.9, step));
    for (std::size_t i = 0; i < weights.size(); ++i) {
      mean[i] = 0.9 * mean[i] + 0.1 * gradient[i];
      mean_square[i] = 0.999 * mean_square[i] + 0.001 * gradient[i] * gradient[i];
      weights[i] -= rate * mean[i] / (std::sqrt(mean_square[i]) + 1e-8);
    }
  }

  const Ball risk = Evaluator<Ball>(shape).risk(weights, x, y);
  std::cout << "the final risk lies in " << to_string(risk.to_interval(), 15) << '\n';
}
