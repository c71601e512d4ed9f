#pragma once

// Seeded models and boxes of every kind that `range` and `quantize` take, awkward ones included.

#include <array>
#include <cmath>

#include "embedded/model_list.hpp"
#include "squasher/embedded/box.hpp"
#include "squasher/networks/model.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher::testing {

/// A multilayer network with the given weights, in the order of core/dense.hpp.
inline Model multilayer(std::vector<Layer> layers, const std::vector<const char*>& weights) {
  Network<Exact> network(Shape::multilayer(std::move(layers)));
  for (std::size_t i = 0; i < network.weights.size(); ++i) network.weights[i] = Exact::parse(weights.at(i));
  return {std::move(network)};
}

inline Shape random_shape(RandomStream& random) {
  constexpr std::array activations = {Activation::sigmoid, Activation::tanh, Activation::relu, Activation::identity};
  std::size_t width = 1 + random.index(6);
  if (random.chance(0.25)) return Shape::parallel(width, 1 + random.index(6), 1 + random.index(3), 1 + random.index(5));
  std::vector<Layer> layers(1 + random.index(4));
  for (Layer& layer : layers) {
    const bool is_last = &layer == &layers.back();
    const Activation activation =
        is_last && random.chance(0.5) ? Activation::identity : activations.at(random.index(4));
    layer = {width, 1 + random.index(is_last ? 3 : random.chance(0.1) ? 70 : 11), activation};
    width = layer.neurons;
  }
  return Shape::multilayer(std::move(layers));
}

inline Range random_range(RandomStream& random) {
  constexpr std::array<std::array<const char*, 2>, 10> ranges = {{{"-1", "1"},
                                                                  {"0", "1"},
                                                                  {"49.9", "50.1"},
                                                                  {"90000", "110000"},
                                                                  {"-3e-7", "1e-7"},
                                                                  {"-1/3", "2/7"},
                                                                  {"-40", "-39"},
                                                                  {"0", "32767"},
                                                                  {"0.1", "0.1"},
                                                                  {"0", "0"}}};
  const auto& ends = ranges.at(random.index(ranges.size()));
  return {Rational::parse(ends[0]), Rational::parse(ends[1])};
}

/// Mostly of size 1; in one layer out of four, some neurons are huge, tiny, dead or without weights.
inline void fill_layer(const Layer& layer, Exact* weights, RandomStream& random) {
  const bool is_awkward = random.chance(0.25);
  for (std::size_t i = 0; i < layer.neurons; ++i, weights += layer.row_size()) {
    constexpr std::array sizes = {1.0, 1.0, 1e-9, 30.0, 1e5, 1e12, 0.0};
    const double size = sizes.at(is_awkward ? random.index(sizes.size()) : 0);
    for (std::size_t j = 0; j <= layer.inputs; ++j) {
      weights[j] = Exact(size * random.uniform(-3, 3) / std::sqrt(static_cast<double>(layer.inputs)));
    }
    if (is_awkward && random.chance(0.3)) weights[0] = Exact(random.sign() * 1000);
  }
}

inline BoxedModel random_model(std::uint64_t seed) {
  RandomStream random(seed);
  Network<Exact> network(random_shape(random));
  const Shape& shape = network.shape;
  for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
    for (std::size_t layer = 0; layer < shape.layers().size(); ++layer) {
      fill_layer(shape.layers()[layer], &network.weight(subnet, layer, 0, 0), random);
    }
  }
  for (std::size_t i = shape.inner_count(); i < shape.weight_count(); ++i)
    network.weights[i] = Exact(random.uniform(-2, 2));

  // The inputs are brought to size 1 by a scaling, or by the first layer.
  const bool is_parallel = shape.kind() == NetworkKind::parallel;
  Scaling scaling;
  InputBox box;
  for (std::size_t j = 0; j < shape.inputs(); ++j) {
    const Range& range = box.emplace_back(random_range(random));
    const Rational centre = (*range.low + *range.high) / 2;
    const Rational reach = *range.low == *range.high ? Rational(1) : *range.high - centre;
    if (is_parallel) scaling.inputs.push_back({Exact(centre), Exact(reach)});
    for (std::size_t i = 0; i < shape.layers().front().neurons && !is_parallel; ++i) {
      const double weight = network.weight(0, 0, i, 1 + j).to_double() / reach.to_double();
      network.weight(0, 0, i, 1 + j) = Exact(weight);
      network.weight(0, 0, i, 0) = Exact(network.weight(0, 0, i, 0).to_double() - weight * centre.to_double());
    }
  }
  if (is_parallel && random.chance(0.5)) scaling.label.push_back({Exact::parse("273.15"), Exact::parse("0.3")});
  const bool softmax = shape.outputs() > 1 && random.chance(0.5);
  return {{std::move(network), std::move(scaling), softmax}, std::move(box)};
}

}  // namespace squasher::testing
