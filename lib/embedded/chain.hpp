#pragma once

// Every model that `range` and `quantize` take, as one sequence of layers with its scaling folded in.

#include <cstddef>
#include <span>
#include <vector>

#include "squasher/networks/model.hpp"
#include "squasher/scalars/convert.hpp"

namespace squasher::embedded {

/// `groups` dense layers of one shape side by side, each on its own stretch of the values below: the subnets of a
/// parallel network. Weights and blocks are laid out as in core/dense.hpp.
template <class T>
struct ChainLayer {
  Layer shape;
  std::size_t groups = 1;
  std::vector<T> weights;

  [[nodiscard]] std::size_t inputs() const { return groups * shape.inputs; }
  [[nodiscard]] std::size_t neurons() const { return groups * shape.neurons; }
  [[nodiscard]] std::size_t first_input(std::size_t neuron) const { return neuron / shape.neurons * shape.inputs; }
  /// The bias, then the incoming weights.
  [[nodiscard]] const T* row(std::size_t neuron) const { return &weights[neuron * shape.row_size()]; }
  [[nodiscard]] T* row(std::size_t neuron) { return &weights[neuron * shape.row_size()]; }
};

template <class T>
using Chain = std::vector<ChainLayer<T>>;

/// raw input = offset + unit * the chain's input.
struct InputMap {
  Rational offset;
  Rational unit;
};

/// The model's number of inputs. A convolutional model is an InputError.
[[nodiscard]] std::size_t chain_inputs(const Model& model);

/// Offsets are folded into the first biases at a high precision, so that a narrow box far from 0 loses nothing.
[[nodiscard]] Chain<Interval> make_chain(const Model& model, std::span<const InputMap> maps);

template <class To, class From>
[[nodiscard]] Chain<To> convert_chain(const Chain<From>& chain) {
  Chain<To> converted;
  for (const auto& layer : chain) converted.push_back({layer.shape, layer.groups, convert_all<To>(layer.weights)});
  return converted;
}

template <class T>
[[nodiscard]] std::size_t weight_count(const Chain<T>& chain) {
  std::size_t count = 0;
  for (const auto& layer : chain) count += layer.weights.size();
  return count;
}

/// bias + weights * below.
template <ArrayScalar T>
[[nodiscard]] std::vector<T> pre_activate(const ChainLayer<T>& layer, const std::vector<T>& below) {
  std::vector<T> z(layer.neurons());
  for (std::size_t first = 0; first < z.size(); first += layer.shape.neurons) {
    squasher::pre_activate(layer.shape, layer.row(first), &below[layer.first_input(first)], 1, &z[first]);
  }
  return z;
}

/// The transposed weights times `above`, which has `columns` numbers per neuron.
template <ArrayScalar T>
[[nodiscard]] std::vector<T> pull_back(const ChainLayer<T>& layer, const std::vector<T>& above, std::size_t columns) {
  std::vector<T> below(layer.inputs() * columns);
  for (std::size_t first = 0; first < layer.neurons(); first += layer.shape.neurons) {
    ArrayOps<T>::multiply_add({.out = {&below[layer.first_input(first) * columns], columns, 1},
                               .start = {},
                               .left = {layer.row(first) + 1, 1, layer.shape.row_size()},
                               .right = {&above[first * columns], columns, 1},
                               .rows = layer.shape.inputs,
                               .columns = columns,
                               .terms = layer.shape.neurons});
  }
  return below;
}

/// The outputs at `values`. If `slopes` is given, it receives the activations' slopes, layer by layer.
template <ArrayScalar T>
[[nodiscard]] std::vector<T> evaluate(const Chain<T>& chain, std::vector<T> values,
                                      std::vector<std::vector<T>>* slopes = nullptr) {
  for (const auto& layer : chain) {
    values = pre_activate(layer, values);
    T* layer_slopes = slopes != nullptr ? slopes->emplace_back(values.size(), T(1)).data() : nullptr;
    squasher::activate(layer.shape, layer.groups, values.data(), layer_slopes);
  }
  return values;
}

}  // namespace squasher::embedded
