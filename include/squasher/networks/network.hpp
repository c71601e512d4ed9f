#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include "squasher/networks/shape.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {

/// What weights and samples are stored as: any scalar, or a type that only holds numbers, such as `Exact`.
template <class T>
concept Number = std::copyable<T> && std::constructible_from<T, int>;

/// A shape and its weights, in the shape's flat order. A gradient has the same order.
template <Number T>
struct Network {
  Shape shape;
  std::vector<T> weights;
  /// c4 of the CNN paper's risk (8), which adds c4 times the sum of the squared outer weights. Other kinds ignore it.
  T ridge = T(0);

  /// All weights zero.
  explicit Network(Shape topology) : shape(std::move(topology)), weights(shape.weight_count(), T(0)) {}
  Network(Shape topology, std::vector<T> values, T c4 = T(0))
      : shape(std::move(topology)), weights(std::move(values)), ridge(std::move(c4)) {}

  /// Input 0 is the bias.
  T& weight(std::size_t subnet, std::size_t layer, std::size_t neuron, std::size_t input) {
    return weights[shape.index(subnet, layer, neuron, input)];
  }
  const T& weight(std::size_t subnet, std::size_t layer, std::size_t neuron, std::size_t input) const {
    return weights[shape.index(subnet, layer, neuron, input)];
  }
  T& outer(std::size_t subnet) { return weights[shape.outer_index(subnet)]; }
  const T& outer(std::size_t subnet) const { return weights[shape.outer_index(subnet)]; }
  T& output_bias() { return weights[shape.output_bias_index()]; }
  const T& output_bias() const { return weights[shape.output_bias_index()]; }

  std::span<T> subnet(std::size_t index) {
    return std::span(weights).subspan(index * shape.weights_per_subnet(), shape.weights_per_subnet());
  }
  std::span<const T> subnet(std::size_t index) const {
    return std::span(weights).subspan(index * shape.weights_per_subnet(), shape.weights_per_subnet());
  }

  /// The network whose output is that of this one subnet: its outer weights are 1, with no bias or ridge term.
  [[nodiscard]] Network lone_subnet(std::size_t index) const {
    Network alone(shape.with_subnets(1));
    std::ranges::copy(subnet(index), alone.weights.begin());
    if (shape.outer_count() > 0) std::ranges::fill(std::span(alone.weights).last(shape.outer_per_subnet()), T(1));
    return alone;
  }
};

/// Samples, one after the other. There are as many labels per sample as the network has outputs, or none at all.
template <Number T>
struct Samples {
  std::vector<T> inputs;
  std::vector<T> labels = {};
  /// For convolutional networks only.
  ImageSize image = {};
};

/// d, for regression samples: there is at least one, and each has d >= 1 inputs and one label. Else an InputError.
template <Number T>
[[nodiscard]] std::size_t inputs_per_sample(const Samples<T>& samples) {
  if (samples.labels.empty() || samples.inputs.empty() || samples.inputs.size() % samples.labels.size() != 0) {
    throw InputError("regression needs at least one sample, each with the same number of inputs and one label");
  }
  return samples.inputs.size() / samples.labels.size();
}

}  // namespace squasher
