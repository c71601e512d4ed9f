#pragma once

// The papers' formulas, transcribed one sample at a time over Interval. They share nothing with the library's passes.

#include "squasher/networks/convert.hpp"

namespace formulas {

using namespace squasher;

inline Interval activation(Activation kind, const Interval& z) {
  if (kind == Activation::sigmoid) return 1 / (1 + exp(-z));
  if (kind == Activation::tanh) return expm1(2 * z) / (exp(2 * z) + 1);
  return kind == Activation::relu ? max(z, 0) : z;
}

inline std::vector<Interval> dense_subnet(const Network<Interval>& network, std::size_t k, std::vector<Interval> x) {
  for (std::size_t r = 0; r < network.shape.layers().size(); ++r) {
    const Layer layer = network.shape.layers()[r];
    std::vector<Interval> next;
    for (std::size_t i = 0; i < layer.neurons; ++i) {
      Interval z = network.weight(k, r, i, 0);
      for (std::size_t j = 0; j < x.size(); ++j) z += network.weight(k, r, i, j + 1) * x[j];
      next.push_back(activation(layer.activation, z));
    }
    x = next;
  }
  return x;
}

// Equations (4)-(6) of the CNN paper. A map is stored pixel by pixel.
inline Interval convolutional_subnet(const Network<Interval>& network, std::size_t k, std::vector<Interval> map,
                                     ImageSize image) {
  for (std::size_t r = 0; r < network.shape.layers().size(); ++r) {
    const std::size_t window = network.shape.windows()[r];
    const std::size_t incoming = map.size() / image.pixels();
    std::vector<Interval> next;
    for (std::size_t pixel = 0; pixel < image.pixels(); ++pixel) {
      for (std::size_t channel = 0; channel < network.shape.layers()[r].neurons; ++channel) {
        Interval z = network.weight(k, r, channel, 0);
        for (std::size_t tap = 0; tap < window * window * incoming; ++tap) {
          const std::size_t i = pixel / image.columns + tap / incoming / window;
          const std::size_t j = pixel % image.columns + tap / incoming % window;
          if (i >= image.rows || j >= image.columns) continue;
          z += network.weight(k, r, channel, tap + 1) * map[(i * image.columns + j) * incoming + tap % incoming];
        }
        next.push_back(activation(Activation::sigmoid, z));
      }
    }
    map = next;
  }
  const std::size_t rows = image.rows - network.shape.windows().back() + 1;
  const std::size_t columns = image.columns - network.shape.windows().back() + 1;
  Interval sum;
  for (std::size_t i = 0; i < rows * columns; ++i) sum += map[i / columns * image.columns + i % columns];
  return sum / (rows * columns);
}

inline Interval risk(const Network<Interval>& network, const Samples<Interval>& samples) {
  const Shape& shape = network.shape;
  const std::size_t width = shape.inputs(samples.image);
  const std::size_t count = samples.inputs.size() / width;
  Interval total;
  for (std::size_t s = 0; s < count; ++s) {
    const std::vector<Interval> x(&samples.inputs[s * width], &samples.inputs[s * width] + width);
    std::vector<Interval> f = {shape.has_output_bias() ? network.output_bias() : Interval()};
    if (shape.kind() == NetworkKind::multilayer) f = dense_subnet(network, 0, x);
    for (std::size_t k = 0; shape.outer_count() > 0 && k < shape.subnets(); ++k) {
      f[0] += network.outer(k) * (shape.windows().empty() ? dense_subnet(network, k, x)[0]
                                                          : convolutional_subnet(network, k, x, samples.image));
    }
    for (std::size_t i = 0; i < f.size(); ++i) total += square(f[i] - samples.labels[s * f.size() + i]) / count;
  }
  for (std::size_t k = 0; !shape.windows().empty() && k < shape.subnets(); ++k) {
    total += network.ridge * square(network.outer(k));
  }
  return total;
}

/// The risk's derivative in one weight, by a central difference with step 2^-90. For moderate weights it is far closer
/// than the 2^-120 that it is widened by.
inline Interval derivative(Network<Interval> network, const Samples<Interval>& samples, std::size_t weight) {
  const Interval step(0x1p-90);
  network.weights[weight] += step;
  const Interval above = formulas::risk(network, samples);
  network.weights[weight] -= 2 * step;
  return (above - formulas::risk(network, samples)) / (2 * step) + Interval(-0x1p-120, 0x1p-120);
}

}  // namespace formulas
