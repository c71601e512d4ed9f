#pragma once

// Seeded networks and samples for tests and benchmarks.

#include <cmath>
#include <cstdint>
#include <random>

#include "squasher/networks/network.hpp"

struct Workload {
  squasher::Network<double> network;
  squasher::Samples<double> samples;
};

/// Weights uniform in [-bound, bound], except an output bias of 0. Inputs and labels are uniform in [-1, 1]; for a
/// convolutional network, pixels are k/255 and labels 0 or 1.
inline Workload random_workload(const squasher::Shape& shape, std::size_t samples, double bound,
                                squasher::ImageSize image = {}, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  const auto uniform = [&] { return std::ldexp(static_cast<double>(random() >> 11U), -52) - 1; };
  const bool images = shape.kind() == squasher::NetworkKind::convolutional;
  Workload load = {squasher::Network<double>(shape), {{}, {}, image}};
  for (double& weight : load.network.weights) weight = bound * uniform();
  if (shape.has_output_bias()) load.network.output_bias() = 0;
  load.samples.inputs.resize(samples * shape.inputs(image));
  load.samples.labels.resize(samples * shape.outputs());
  for (double& x : load.samples.inputs) x = images ? static_cast<double>(random() % 256) / 255 : uniform();
  for (double& y : load.samples.labels) y = images ? static_cast<double>(random() % 2) : uniform();
  return load;
}
