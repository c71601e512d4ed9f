#pragma once

// Value, risk and gradient in one call, in the network's own scalar. `threads` = 0 means all.
// For many calls or your own arrays use Evaluator; to have the scalar chosen for you, enclose.

#include <algorithm>
#include <vector>

#include "squasher/evaluate/evaluator.hpp"
#include "squasher/networks/network.hpp"

namespace squasher {

template <FieldScalar T>
struct RiskAndGradient {
  T risk = T(0);
  /// In the order of the weights.
  std::vector<T> gradient;
  std::vector<T> outputs;
};

template <FieldScalar T>
[[nodiscard]] Evaluator<T> evaluator_for(const Network<T>& network, const Samples<T>& samples, unsigned threads = 0) {
  return Evaluator<T>(network.shape, {samples.image, network.ridge, threads});
}

template <Number W, Number X>
[[nodiscard]] std::size_t sample_count(const Network<W>& network, const Samples<X>& samples) {
  return checked_sample_count(network.shape, samples.image, network.weights.size(), samples.inputs.size());
}

/// f(x) for each sample. Labels are ignored.
template <FieldScalar T>
[[nodiscard]] std::vector<T> outputs(const Network<T>& network, const Samples<T>& samples, unsigned threads = 0) {
  std::vector<T> values(sample_count(network, samples) * network.shape.outputs(), T(0));
  evaluator_for(network, samples, threads).outputs(network.weights, samples.inputs, values);
  return values;
}

/// The empirical L2 risk F_n, with the ridge term if the network is convolutional.
template <FieldScalar T>
[[nodiscard]] T risk(const Network<T>& network, const Samples<T>& samples, unsigned threads = 0) {
  return evaluator_for(network, samples, threads).risk(network.weights, samples.inputs, samples.labels);
}

template <FieldScalar T>
[[nodiscard]] RiskAndGradient<T> risk_and_gradient(const Network<T>& network, const Samples<T>& samples,
                                                   unsigned threads = 0) {
  RiskAndGradient<T> result = {T(0), std::vector<T>(network.weights.size(), T(0)),
                               std::vector<T>(sample_count(network, samples) * network.shape.outputs(), T(0))};
  result.risk =
      evaluator_for(network, samples, threads)
          .risk_and_gradient(network.weights, samples.inputs, samples.labels, result.gradient, result.outputs);
  return result;
}

/// Each subnet's output before its outer weight, at [sample * subnets + subnet].
template <FieldScalar T>
[[nodiscard]] std::vector<T> subnet_outputs(const Network<T>& network, const Samples<T>& samples,
                                            unsigned threads = 0) {
  if (network.shape.kind() == NetworkKind::multilayer) return outputs(network, samples, threads);
  const std::size_t subnets = network.shape.subnets();
  std::vector<T> column(sample_count(network, samples), T(0));
  std::vector<T> table(column.size() * subnets, T(0));
  Network<T> alone = network.lone_subnet(0);
  Evaluator<T> evaluator = evaluator_for(alone, samples, threads);
  for (std::size_t subnet = 0; subnet < subnets; ++subnet) {
    std::ranges::copy(network.subnet(subnet), alone.weights.begin());
    evaluator.outputs(alone.weights, samples.inputs, column);
    for (std::size_t sample = 0; sample < column.size(); ++sample) table[sample * subnets + subnet] = column[sample];
  }
  return table;
}

/// The arguments of all of one subnet's activations at x, layer by layer. The last one tells a saturated output from 1,
/// which the output itself cannot. For the CNN topology (13), x is a patch.
template <Scalar T>
[[nodiscard]] std::vector<T> pre_activations(const Network<T>& network, std::size_t subnet,
                                             std::type_identity_t<std::span<const T>> x) {
  check_size("weights", network.weights.size(), network.shape.weight_count());
  const T* weights = &network.weight(subnet, 0, 0, 0);
  std::vector<T> all;
  std::vector<T> inputs(x.begin(), x.end());
  for (const Layer& layer : network.shape.layers()) {
    check_size("a layer's inputs", inputs.size(), layer.inputs);
    std::vector<T> z(layer.neurons, T(0));
    pre_activate(layer, weights, inputs.data(), 1, z.data());
    all.insert(all.end(), z.begin(), z.end());
    activate<T>(layer, 1, z.data(), nullptr);
    inputs = std::move(z);
    weights += layer.weight_count();
  }
  return all;
}

}  // namespace squasher
