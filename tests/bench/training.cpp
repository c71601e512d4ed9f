// The cost of a training step beside that of the gradient alone, and its growth with the number of samples.
// One thread, CPU time, the best of several rounds.

#include <fmt/core.h>

#include <algorithm>

#include "squasher/learning/estimators.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/learning/train.hpp"
#include "support/cpu_time.hpp"

namespace {

using namespace squasher;

struct Costs {
  double gradient = 1e9;
  double step = 1e9;
};

Costs measure(const Network<double>& start, const Samples<double>& samples, std::uint64_t steps) {
  Costs best;
  for (int round = 0; round < 5; ++round) {
    Network<double> network = start;
    double begin = 0;
    const auto start_clock = [&](const DescentProgress<double>& now) {
      if (now.state.steps_done == 0) begin = cpu_seconds();
      return true;
    };
    train(network, samples, {.steps = steps, .threads = 1, .observer = start_clock});
    best.step = std::min(best.step, (cpu_seconds() - begin) / static_cast<double>(steps));

    Evaluator<double> evaluator = evaluator_for(network, samples, 1);
    std::vector<double> gradient(network.weights.size());
    for (std::uint64_t call = 0; call <= steps; ++call) {
      if (call == 1) begin = cpu_seconds();
      evaluator.risk_and_gradient(network.weights, samples.inputs, samples.labels, gradient);
    }
    best.gradient = std::min(best.gradient, (cpu_seconds() - begin) / static_cast<double>(steps));
  }
  return best;
}

Costs measure_regression(std::size_t n) {
  RandomStream random(1);
  Samples<double> samples;
  for (std::size_t i = 0; i < 10 * n; ++i) samples.inputs.push_back(random.uniform(-1, 1));
  for (std::size_t i = 0; i < n; ++i) samples.labels.push_back(samples.inputs[10 * i] + random.uniform(-1, 1));
  return measure(regression_start(samples), samples, 200'000 / n);
}

Costs measure_cnn(std::size_t n) {
  RandomStream random(1);
  const Samples<double> samples = draw_images(contrast_distribution({7, 7}), n, random).samples;
  return measure(cnn_start(samples), samples, 5000 / n);
}

void compare(const char* name, std::size_t n, Costs (*measure_at)(std::size_t)) {
  const Costs small = measure_at(n);
  const Costs large = measure_at(10 * n);
  for (const auto& [count, costs] : {std::pair(n, small), std::pair(10 * n, large)}) {
    fmt::print("{:<22} n = {:<5} gradient {:8.3f} ms  step {:8.3f} ms  ratio {:.2f}\n", name, count,
               1e3 * costs.gradient, 1e3 * costs.step, costs.step / costs.gradient);
  }
  fmt::print("{:<22} ten times the data: {:.1f} times as long\n", name, large.step / small.step);
}

}  // namespace

int main() {
  compare("regression, 10 inputs", 400, measure_regression);
  compare("cnn, 7x7 images", 500, measure_cnn);
}
