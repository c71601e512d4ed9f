#include "evaluate/arithmetic.hpp"

#include <cmath>
#include <numeric>

#include "scalars/float_environment.hpp"

namespace squasher::detail {
namespace {

/// What rounding and mild cancellation usually cost.
constexpr double guard_bits = 5;
/// log2 of the pre-activations beyond which tails leave a double's range, and beyond which the exp of the wide and
/// the long balls gives up.
constexpr double narrow_limit = 10;
constexpr double wide_limit = 39;
constexpr double long_limit = 46;

double size_of(double x) { return std::fabs(x); }
double size_of(const Exact& x) { return std::fabs(x.to_double()); }
double size_of(const Interval& x) { return std::exp2(x.approx_log2()); }

double log_size_of(double x) { return std::log2(std::fabs(x)); }
double log_size_of(const Exact& x) { return x.to_interval(default_precision).approx_log2(); }
double log_size_of(const Interval& x) { return x.is_finite() ? x.approx_log2() : 0; }

// log2 of the 1-norm, or 0 if that is more. The logarithm is rough, and quick.
template <EnclosableNumber T>
double log_norm(std::span<const T> numbers) {
  double norm = 1;
  for (const T& x : numbers) norm += size_of(x);
  if (norm < 0x1p1000) return static_cast<double>(std::bit_cast<std::int64_t>(norm)) * 0x1p-52 - 1023;
  double largest = 0;
  for (const T& x : numbers) largest = std::max(largest, log_size_of(x));
  return std::min(largest, 1e9);
}

// The relative accuracy of the widest of the numbers.
int accuracy_of(const NumberSpan& numbers, std::size_t first, std::size_t count) {
  int bits = Accuracy::max_bits;
  if (const auto* intervals = std::get_if<std::span<const Interval>>(&numbers)) {
    for (const Interval& x : intervals->subspan(first, count)) bits = std::min(bits, x.relative_accuracy_bits());
  }
  return bits;
}

// log2 of a bound on the subnet's pre-activations, for inputs of size 2^log_input.
template <EnclosableNumber T>
double log_pre_activations(const Shape& shape, std::span<const T> weights, double log_input) {
  double largest = 0;
  for (const Layer& layer : shape.layers()) {
    double log_z = 0;
    for (std::size_t neuron = 0; neuron < layer.neurons; ++neuron) {
      log_z = std::max(log_z, log_norm(weights.subspan(neuron * layer.row_size(), layer.row_size())) + log_input);
    }
    weights = weights.subspan(layer.weight_count());
    // Only a squashing function turns the size of its argument into a loss of accuracy.
    const bool squashes = layer.activation == Activation::sigmoid || layer.activation == Activation::tanh;
    if (squashes) largest = std::max(largest, log_z);
    log_input = squashes ? 0 : log_z;
  }
  return largest;
}

// A tail exp(-|z|) is as accurate relatively as z is absolutely.
Arithmetic arithmetic_for(double log_z, int input_bits, Accuracy accuracy) {
  const double bits = accuracy.wanted_bits() + (accuracy.is_fixed() ? 0 : guard_bits + log_z);
  if (input_bits < Estimate::box_bits || log_z > (bits > Arithmetic::ball_bits ? long_limit : wide_limit)) {
    return Arithmetic::with(bits, Range::unbounded);
  }
  return Arithmetic::with(bits, log_z > narrow_limit ? Range::wide : Range::narrow);
}

}  // namespace

Arithmetic Arithmetic::with(double bits, Range range) {
  if (bits <= ball_bits) return {ball_bits, range};
  int enough = 128;
  while (enough < bits && enough < Accuracy::max_bits) enough *= 2;
  return {enough, enough > longest_ball_bits ? Range::unbounded : std::max(range, Range::wide)};
}

Estimate estimate(std::initializer_list<NumberSpan> given, Accuracy accuracy) {
  int bits = Accuracy::max_bits;
  for (const NumberSpan& numbers : given) bits = std::min(bits, accuracy_of(numbers, 0, detail::size_of(numbers)));
  return {.subnets = {}, .samples = {}, .base = arithmetic_for(0, bits, accuracy), .useful_bits = bits};
}

Estimate estimate(const Problem& problem, Accuracy accuracy, std::size_t samples) {
  const StandardFloatEnvironment environment;
  const Shape& shape = problem.shape;
  const std::size_t width = shape.inputs(problem.image);
  const std::size_t weights = shape.weights_per_subnet();

  // Scaled inputs are near 1, whatever the raw ones are.
  std::vector<double> log_inputs(samples, 0);
  if (problem.scaling.inputs.empty()) {
    const double log_width = std::log2(static_cast<double>(width));
    std::visit(
        [&](const auto& inputs) {
          for (std::size_t sample = 0; sample < samples; ++sample) {
            log_inputs[sample] = std::max(0.0, log_norm(inputs.subspan(sample * width, width)) - log_width);
          }
        },
        problem.inputs);
  }
  // Subnets are judged on the median sample, and samples on the median subnet, so one outlier affects only itself.
  const auto median = [](std::vector<double> values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
  };
  const double usual_input = median(log_inputs);
  std::vector<double> log_z(shape.subnets());
  std::visit(
      [&](const auto& all) {
        for (std::size_t subnet = 0; subnet < log_z.size(); ++subnet) {
          log_z[subnet] = log_pre_activations(shape, all.subspan(subnet * weights, weights), usual_input);
        }
      },
      problem.weights);
  const double usual_z = median(log_z);

  Estimate result = {.subnets = {}, .samples = {}, .base = arithmetic_for(0, Accuracy::max_bits, accuracy)};
  for (std::size_t subnet = 0; subnet < log_z.size(); ++subnet) {
    result.subnets.push_back(
        arithmetic_for(log_z[subnet], accuracy_of(problem.weights, subnet * weights, weights), accuracy));
  }
  result.samples.reserve(samples);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const double excess = log_inputs[sample] - usual_input;
    result.samples.push_back(arithmetic_for(excess > 4 ? usual_z + excess : 0,
                                            accuracy_of(problem.inputs, sample * width, width), accuracy));
  }
  result.useful_bits = estimate({problem.weights, problem.inputs, problem.labels}, accuracy).useful_bits;
  return result;
}

}  // namespace squasher::detail
