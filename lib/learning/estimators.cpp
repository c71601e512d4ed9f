#include "squasher/learning/estimators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "squasher/evaluate/classifier.hpp"
#include "squasher/networks/average_pooling.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {
namespace {

Network<double> checked_start(const Shape& shape, StartRange range, std::uint64_t seed) {
  if (shape.weight_count() > max_trained_weights) {
    throw InputError(fmt::format("the network would have {} weights, and training takes at most {}; make it smaller",
                                 shape.weight_count(), max_trained_weights));
  }
  return random_start(shape, range, seed);
}

std::vector<double> mean_squares(const Samples<double>& samples) {
  const std::size_t n = samples.labels.size();
  std::vector<double> means(inputs_per_sample(samples));
  for (std::size_t i = 0; i < samples.inputs.size(); ++i) {
    means[i % means.size()] += samples.inputs[i] * samples.inputs[i] / static_cast<double>(n);
  }
  return means;
}

/// Dividing by the length of a typical input keeps the first pre-activations near 1. Steeper neurons pay where the
/// samples lie densely, n^(1/d) to an axis. A neuron of the next layer sums `width` values.
StartRange bending_range(std::span<const double> squares, std::size_t n, std::size_t width) {
  const double length = std::sqrt(std::max(std::accumulate(squares.begin(), squares.end(), 0.0), 0.1));
  const auto varying = std::count_if(squares.begin(), squares.end(), [](double square) { return square > 0; });
  const double steepness =
      1.3 + 0.4 * static_cast<double>(std::bit_width(n)) / std::max(static_cast<double>(varying), 1.0);
  return {steepness / length, 6 / std::sqrt(static_cast<double>(width))};
}

}  // namespace

Network<double> regression_start(const Samples<double>& samples, const RegressionSettings& settings) {
  const std::vector<double> squares = mean_squares(samples);
  const Shape shape = Shape::parallel(squares.size(), settings.width, settings.depth, settings.subnets);
  Network<double> network = checked_start(
      shape, settings.range.value_or(bending_range(squares, samples.labels.size(), settings.width)), settings.seed);
  for (std::size_t input = 0; input < squares.size(); ++input) {
    if (squares[input] != 0) continue;
    for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
      for (std::size_t neuron = 0; neuron < shape.layers().front().neurons; ++neuron) {
        network.weight(subnet, 0, neuron, input + 1) = 0;
      }
    }
  }
  return network;
}

std::size_t CnnSettings::kappa_for(ImageSize image) const {
  const std::size_t side = kappa.value_or(std::min({std::size_t{3}, image.rows, image.columns}));
  static_cast<void>(patch_count(image, side));
  return side;
}

Network<double> cnn_start(const Samples<double>& samples, const CnnSettings& settings) {
  const std::size_t kappa = settings.kappa_for(samples.image);
  const Rational most = 1'000'000'000'000;
  if (std::min(settings.c2, settings.c3).sign() <= 0 || std::max(settings.c2, settings.c3) > most) {
    throw InputError("c2 and c3 must be positive and at most 1e12");
  }
  if (settings.c4.sign() < 0 || settings.c4 > most) throw InputError("c4 must lie between 0 and 1e12");

  const std::size_t n = std::max<std::size_t>(samples.labels.size(), 3);
  Network<double> network = checked_start(Shape::patchwise(kappa, settings.depth, settings.subnets),
                                          cnn_start_range(n, kappa, settings.c2, settings.c3), settings.seed);
  network.ridge = settings.c4.to_double();
  return network;
}

Mistakes count_mistakes(std::span<const Interval> outputs, std::span<const Exact> labels) {
  if (outputs.empty() || outputs.size() != labels.size()) throw InputError("an error rate needs one label per output");
  Mistakes mistakes{.samples = outputs.size()};
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Verdict is_one = classify(outputs[i]);
    if (is_one == Verdict::undecided) {
      ++mistakes.undecided;
    } else if (labels[i] != Exact(is_one == Verdict::proved ? 1 : 0)) {
      ++mistakes.wrong;
    }
  }
  return mistakes;
}

}  // namespace squasher
