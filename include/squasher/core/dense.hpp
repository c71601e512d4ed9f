#pragma once

// The forward and backward pass through dense layers. Every network of the library runs on this code.
//
// Weights: layer by layer, neuron by neuron, the bias and then the incoming weights.
// A block of `count` samples: all samples of unit 0, then all samples of unit 1, and so on.

#include <cstddef>
#include <span>

#include "squasher/core/array_ops.hpp"

namespace squasher {

struct Layer {
  std::size_t inputs = 0;
  std::size_t neurons = 0;
  Activation activation = Activation::sigmoid;
  /// The inputs are of like size, as pixels are. See MatrixProduct::right_alike.
  bool inputs_alike = false;

  [[nodiscard]] constexpr std::size_t row_size() const { return inputs + 1; }
  [[nodiscard]] constexpr std::size_t weight_count() const { return neurons * row_size(); }
  friend constexpr bool operator==(const Layer&, const Layer&) = default;
};

[[nodiscard]] constexpr std::size_t weight_count(std::span<const Layer> layers) {
  std::size_t count = 0;
  for (const Layer& layer : layers) count += layer.weight_count();
  return count;
}

[[nodiscard]] constexpr std::size_t neuron_count(std::span<const Layer> layers) {
  std::size_t count = 0;
  for (const Layer& layer : layers) count += layer.neurons;
  return count;
}

/// z = bias + weights * inputs, for a block.
template <ArrayScalar T, class Ops = ArrayOps<T>>
constexpr void pre_activate(const Layer& layer, const T* weights, const T* inputs, std::size_t count, T* z) {
  Ops::multiply_add({.out = {z, count, 1},
                     .start = {weights, layer.row_size(), 0},
                     .left = {weights + 1, layer.row_size(), 1},
                     .right = {inputs, count, 1},
                     .rows = layer.neurons,
                     .columns = count,
                     .terms = layer.inputs,
                     .right_alike = layer.inputs_alike});
}

/// Turns a layer's pre-activations into its values, in place. `slopes` may be null.
template <ArrayScalar T, class Ops = ArrayOps<T>>
constexpr void activate(const Layer& layer, std::size_t count, T* values, T* slopes) {
  if (layer.activation == Activation::identity) return;
  Ops::activate(layer.activation, values, slopes, layer.neurons * count);
}

/// Writes every neuron's value, and its slope unless `slopes` is empty; each needs neuron_count(layers) * count
/// elements. Returns the last layer's values.
template <ArrayScalar T, class Ops = ArrayOps<T>>
constexpr std::span<T> forward(std::span<const Layer> layers, std::span<const T> weights, std::span<const T> inputs,
                               std::span<T> values, std::span<T> slopes = {}) {
  const std::size_t count = inputs.size() / layers.front().inputs;
  const T* layer_weights = weights.data();
  const T* layer_inputs = inputs.data();
  std::size_t at = 0;
  for (const Layer& layer : layers) {
    pre_activate<T, Ops>(layer, layer_weights, layer_inputs, count, &values[at]);
    activate<T, Ops>(layer, count, &values[at], slopes.empty() ? nullptr : &slopes[at]);
    layer_weights += layer.weight_count();
    layer_inputs = &values[at];
    at += layer.neurons * count;
  }
  return values.subspan(at - layers.back().neurons * count, layers.back().neurons * count);
}

/// One layer of the chain rule. `deltas` holds the loss's derivatives in the layer's values, and is left holding
/// those in its pre-activations. Adds to the layer's `gradient`, and writes the derivatives in its inputs unless
/// `input_deltas` is null.
template <ArrayScalar T, class Ops = ArrayOps<T>>
constexpr void backward_layer(const Layer& layer, const T* weights, const T* inputs, const T* slopes, std::size_t count,
                              T* deltas, T* gradient, T* input_deltas) {
  const std::size_t row = layer.row_size();
  if (layer.activation != Activation::identity) Ops::multiply_each(deltas, slopes, layer.neurons * count);
  Ops::add_rows(
      {.totals = gradient, .total_step = row, .values = {deltas, count, 1}, .rows = layer.neurons, .terms = count});
  Ops::multiply_add({.out = {gradient + 1, row, 1},
                     .start = {gradient + 1, row, 1},
                     .left = {deltas, count, 1},
                     .right = {inputs, 1, count},
                     .rows = layer.neurons,
                     .columns = layer.inputs,
                     .terms = count,
                     .right_alike = layer.inputs_alike});
  if (input_deltas == nullptr) return;
  Ops::multiply_add({.out = {input_deltas, count, 1},
                     .start = {},
                     .left = {weights + 1, 1, row},
                     .right = {deltas, count, 1},
                     .rows = layer.inputs,
                     .columns = count,
                     .terms = layer.neurons});
}

/// Adds the block's share to `gradient`, given `values` and `slopes` from `forward`. `deltas` is laid out like
/// `values`; the caller fills its last layer with the loss's derivatives in the outputs. Those in the inputs are
/// written too, unless `input_deltas` is null.
template <ArrayScalar T, class Ops = ArrayOps<T>>
constexpr void backward(std::span<const Layer> layers, std::span<const T> weights, std::span<const T> inputs,
                        std::span<const T> values, std::span<const T> slopes, std::span<T> deltas,
                        std::span<T> gradient, T* input_deltas = nullptr) {
  const std::size_t count = inputs.size() / layers.front().inputs;
  std::size_t at = neuron_count(layers) * count;
  std::size_t weight = weight_count(layers);
  for (std::size_t index = layers.size(); index-- > 0;) {
    const Layer& layer = layers[index];
    at -= layer.neurons * count;
    weight -= layer.weight_count();
    const bool first = index == 0;
    const std::size_t below = first ? 0 : at - layer.inputs * count;
    backward_layer<T, Ops>(layer, &weights[weight], first ? inputs.data() : &values[below], &slopes[at], count,
                           &deltas[at], &gradient[weight], first ? input_deltas : &deltas[below]);
  }
}

}  // namespace squasher
