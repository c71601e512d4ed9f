#pragma once

// Gathers affine steps and activations into dense layers.

#include "io/onnx/coefficient.hpp"
#include "io/onnx/tensor.hpp"
#include "squasher/networks/model.hpp"

namespace squasher::onnx_import {

/// scale * (unit number `unit` of a stage) + shift.
struct Term {
  std::size_t unit = 0;
  Coefficient scale = Coefficient(1.0);
  Coefficient shift = {};
};

/// A tensor that depends on the network's input, for one sample.
struct Signal : Tensor<Term> {
  /// The layer that its terms refer to; 0 is the input.
  std::size_t stage = 0;
  /// The tensor is really the softmax of these terms.
  bool softmax = false;
};

class LayerBuilder {
 public:
  /// `number_count`, the numbers in the file, sets how much work the graph may ask for.
  LayerBuilder(std::size_t inputs, std::size_t number_count);

  /// Units `first`, `first` + 1, ... of a stage.
  [[nodiscard]] Signal units(std::size_t stage, const Dims& dims, std::size_t first = 0);
  /// matrix * signal, for a matrix of element_count(dims) rows, stored row by row.
  [[nodiscard]] Signal multiply(std::span<const double> matrix, const Signal& signal, const Dims& dims);
  [[nodiscard]] Signal activate(const Signal& signal, Activation activation);
  /// The network whose outputs are `signal`.
  [[nodiscard]] Model finish(const Signal& signal);

  /// Counts work on so many numbers, and throws InputError once it is out of all proportion to the file.
  void charge(std::size_t numbers);

 private:
  struct Stage {
    std::size_t previous = 0;
    Layer layer;
    /// As in core/dense.hpp: per neuron the bias, then the incoming weights.
    std::vector<Coefficient> weights;
  };

  [[nodiscard]] Stage new_stage(std::size_t previous, std::size_t neurons, Activation activation);
  [[nodiscard]] bool is_affine(std::size_t stage) const;
  void add_term(std::span<Coefficient> row, const Coefficient& factor, const Term& term, const Stage* folded) const;

  std::vector<Stage> stages_;
  std::size_t work_left_;
  /// Products that may still go into merging two matrices. Past that, the first stays a layer without activation.
  std::size_t merging_left_ = std::size_t{1} << 20;
};

}  // namespace squasher::onnx_import
