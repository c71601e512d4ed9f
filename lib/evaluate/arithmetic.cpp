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
/// A far ball takes pre-activations with this share of its bits.
constexpr double far_share = 0.8;
/// What SteepBall delivers at best, and the pre-activations that it takes.
constexpr double steep_bits = 42;
constexpr double steep_limit = 128 * far_share;
/// log2 of the factors that could bring up what a Ball loses below 2^-1000.
constexpr double huge_factor = 200;

/// A sample whose inputs are 2^this times the usual ones is judged by itself.
constexpr double outlier_excess = 4;

double size_of(double x) { return std::fabs(x); }
double size_of(const Exact& x) { return std::fabs(x.to_double()); }
double size_of(const Interval& x) { return std::exp2(x.approx_log2()); }

double log_size_of(double x) { return std::log2(std::fabs(x)); }
double log_size_of(const Exact& x) {
  return std::isnormal(x.to_double()) ? log_size_of(x.to_double()) : x.to_interval(default_precision).approx_log2();
}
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

// log2 of the size of each input, on some of the samples that are no outliers.
class InputSizes {
 public:
  InputSizes(const Problem& problem, const std::vector<double>& log_inputs, double usual)
      : problem_(problem), log_inputs_(log_inputs), usual_(usual) {}

  [[nodiscard]] double usual() const { return usual_; }

  /// log2 of the largest term of a neuron of the first layer, and a bit for their sum.
  template <EnclosableNumber T>
  double log_terms(std::span<const T> row) {
    if (sizes_.empty()) measure();
    double largest = log_size_of(row[0]);
    for (std::size_t i = 1; i < row.size(); ++i) largest = std::max(largest, log_size_of(row[i]) + sizes_[i - 1]);
    return largest + 1;
  }

 private:
  void measure() {
    const std::size_t width = problem_.shape.inputs(problem_.image);
    sizes_.assign(width, problem_.scaling.inputs.empty() ? -HUGE_VAL : 0);
    const auto take = [&](const auto& inputs) {
      for (std::size_t sample = 0; sample < log_inputs_.size(); sample += 1 + log_inputs_.size() / 64) {
        for (std::size_t i = 0; i < width && log_inputs_[sample] <= usual_ + outlier_excess; ++i) {
          sizes_[i] = std::max(sizes_[i], log_size_of(inputs[sample * width + i]));
        }
      }
    };
    if (problem_.scaling.inputs.empty()) std::visit(take, problem_.inputs);
    // A filter meets every pixel.
    if (problem_.shape.kind() == NetworkKind::convolutional) std::ranges::fill(sizes_, std::ranges::max(sizes_));
  }

  const Problem& problem_;
  const std::vector<double>& log_inputs_;
  double usual_;
  std::vector<double> sizes_;
};

struct SubnetSize {
  /// log2 of a bound on the pre-activations, and of the largest weights.
  double log_z = 0;
  double log_weights = 0;
};

template <EnclosableNumber T>
SubnetSize subnet_size(const Shape& shape, std::span<const T> weights, InputSizes& inputs) {
  SubnetSize size;
  double log_input = inputs.usual();
  for (const Layer& layer : shape.layers()) {
    double log_z = 0;
    for (std::size_t neuron = 0; neuron < layer.neurons; ++neuron) {
      const std::span<const T> row = weights.subspan(neuron * layer.row_size(), layer.row_size());
      const double log_weights = log_norm(row);
      size.log_weights = std::max(size.log_weights, log_weights);
      double bound = log_weights + log_input;
      // The large weights may be those of small inputs.
      if (bound > narrow_limit && &layer == shape.layers().data()) bound = std::min(bound, inputs.log_terms(row));
      log_z = std::max(log_z, bound);
    }
    weights = weights.subspan(layer.weight_count());
    // Only a squashing function turns the size of its argument into a loss of accuracy.
    const bool squashes = layer.activation == Activation::sigmoid || layer.activation == Activation::tanh;
    if (squashes) size.log_z = std::max(size.log_z, log_z);
    log_input = squashes ? 0 : log_z;
  }
  return size;
}

// A tail exp(-|z|) is as accurate relatively as z is absolutely.
Arithmetic arithmetic_for(const SubnetSize& size, int input_bits, Accuracy accuracy) {
  const double log_z = size.log_z;
  const double bits = accuracy.wanted_bits() + (accuracy.is_fixed() ? 0 : guard_bits + log_z);
  if (input_bits < Estimate::box_bits) return Arithmetic::with(bits, Range::unbounded);
  const bool is_short = bits <= Arithmetic::ball_bits;
  if (log_z <= steep_limit && (accuracy.is_fixed() ? is_short && log_z > wide_limit
                                                   : !is_short && accuracy.wanted_bits() + guard_bits <= steep_bits)) {
    return {Arithmetic::ball_bits, Range::far};
  }
  if (log_z > (is_short ? wide_limit : long_limit))
    return Arithmetic::with(std::max(bits, log_z / far_share), Range::far);
  return Arithmetic::with(bits, log_z > narrow_limit || size.log_weights > huge_factor ? Range::wide : Range::narrow);
}

}  // namespace

Arithmetic Arithmetic::with(double bits, Range range) {
  if (bits <= ball_bits) return {ball_bits, range};
  if (bits > longest_ball_bits) {
    // In steps, so that like subnets still get the same arithmetic.
    const double rounded = std::min(std::ceil(bits / 128) * 128, double{Accuracy::max_bits});
    return {static_cast<int>(rounded), range == Range::far ? Range::unbounded : std::max(range, Range::wide)};
  }
  int enough = 128;
  while (enough < bits) enough *= 2;
  return {enough, std::max(range, Range::wide)};
}

Estimate estimate(std::initializer_list<NumberSpan> given, Accuracy accuracy) {
  int bits = Accuracy::max_bits;
  for (const NumberSpan& numbers : given) bits = std::min(bits, accuracy_of(numbers, 0, detail::size_of(numbers)));
  return {.subnets = {}, .samples = {}, .base = arithmetic_for({}, bits, accuracy), .useful_bits = bits};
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
  InputSizes input_sizes(problem, log_inputs, usual_input);
  Estimate result = {.subnets = {}, .samples = {}, .base = arithmetic_for({}, Accuracy::max_bits, accuracy)};
  std::vector<double> log_z(shape.subnets());
  for (std::size_t subnet = 0; subnet < log_z.size(); ++subnet) {
    const SubnetSize size = std::visit(
        [&](const auto& all) { return subnet_size(shape, all.subspan(subnet * weights, weights), input_sizes); },
        problem.weights);
    log_z[subnet] = size.log_z;
    result.subnets.push_back(arithmetic_for(size, accuracy_of(problem.weights, subnet * weights, weights), accuracy));
  }
  const double usual_z = median(std::move(log_z));
  result.samples.reserve(samples);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const double excess = log_inputs[sample] - usual_input;
    result.samples.push_back(arithmetic_for({excess > outlier_excess ? usual_z + excess : 0},
                                            accuracy_of(problem.inputs, sample * width, width), accuracy));
  }
  result.useful_bits = estimate({problem.weights, problem.inputs, problem.labels}, accuracy).useful_bits;
  return result;
}

}  // namespace squasher::detail
