#pragma once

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

/// A network as a file holds it. Weights are intervals only if they are irrational, as after batch normalisation.
struct Model {
  std::variant<Network<Exact>, Network<Interval>> network;
  Scaling scaling = {};
  /// The file applies softmax to the outputs. `network` stops before it, at the logits.
  bool softmax = false;

  [[nodiscard]] const Shape& shape() const {
    return std::visit([](const auto& held) -> const Shape& { return held.shape; }, network);
  }
};

/// The model's function of the raw data, scaling included. The CNN paper's networks need the size of their images.
[[nodiscard]] Graph graph_of(const Model& model, ImageSize image = {});

}  // namespace squasher
