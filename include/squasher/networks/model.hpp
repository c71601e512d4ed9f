#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "squasher/networks/graph.hpp"
#include "squasher/networks/network.hpp"
#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

/// raw = offset + scale * scaled, with scale > 0.
struct AffineScale {
  Exact offset = Exact(0);
  Exact scale = Exact(1);
};

/// How a parallel network's inputs and output relate to the raw data. An empty list means no scaling.
struct Scaling {
  /// One per input: the network sees (raw - offset) / scale.
  std::vector<AffineScale> inputs;
  /// At most one: the prediction is offset + scale * f, and the risk is in raw units.
  std::vector<AffineScale> label;
};

/// What a model file holds: one of the papers' networks, or the graph of an ONNX file.
struct Model {
  std::variant<Network<Exact>, Network<Interval>, Graph> network;
  /// Not for a graph.
  Scaling scaling = {};
  /// The file applies softmax to the outputs. `network` stops before it, at the logits.
  bool softmax = false;
  /// The file picks the class with the largest output. `network` stops before that, at the scores.
  bool arg_max = false;

  [[nodiscard]] bool is_graph() const { return std::holds_alternative<Graph>(network); }
  /// An InputError for a graph.
  [[nodiscard]] const Shape& shape() const;
  /// Whether it is a network of the CNN paper, which takes images of any size.
  [[nodiscard]] bool takes_images() const { return !is_graph() && shape().kind() == NetworkKind::convolutional; }
  /// Numbers per sample.
  [[nodiscard]] std::size_t inputs(ImageSize image = {}) const;
  [[nodiscard]] std::size_t outputs() const;
};

/// The model's function of the raw data, scaling included. The CNN paper's networks need the size of their images.
[[nodiscard]] Graph graph_of(const Model& model, ImageSize image = {});

/// The same function as a multilayer network, if the graph is a chain of dense layers with sigmoid, tanh or ReLU.
[[nodiscard]] std::optional<Model> perceptron_of(const Graph& graph);

}  // namespace squasher
