#pragma once

// What is left of a graph on a small box: only the neurons whose activation is not linear there. Each one's argument
// is a linear function of the inputs and of earlier neurons, and so is each row. As the box shrinks, so does this.

#include <memory>
#include <optional>
#include <span>

#include "regions/relaxed_graph.hpp"
#include "regions/rows.hpp"

namespace squasher::regions {

/// Units are numbered: 0 is the constant 1, then come the inputs, the neurons layer by layer, and the rows.
struct ShrunkNetwork {
  /// Kernels may read this many numbers past the end of a layer's weights.
  static constexpr std::size_t overread = 8;

  struct Layer {
    /// Null for the rows, which are the last layer.
    const Curve* curve;
    std::size_t first;
    std::size_t count;
    /// The weights of units 1 to `first_source` - 1 are 0.
    std::size_t first_source;
    /// weights[start + source * count + k] leads from unit `source` to unit first + k.
    std::size_t start;
  };

  /// Which of the graph's inputs are left, and which rows, in rising order.
  std::vector<std::uint32_t> inputs;
  RowList rows;
  std::vector<Layer> layers;
  std::vector<double> weights;
  /// By unit: how far its true argument may be from its weighted sum, plus room for the rounding of any use of that.
  std::vector<double> errors;
  Rounding rounding;

  [[nodiscard]] std::size_t first_neuron() const { return 1 + inputs.size(); }
  [[nodiscard]] std::size_t first_row() const { return layers.back().first; }
  [[nodiscard]] std::size_t units() const { return first_row() + rows.size(); }
  [[nodiscard]] std::size_t unit_of_row(std::uint32_t row) const {
    return first_row() + static_cast<std::size_t>(std::ranges::lower_bound(rows, row) - rows.begin());
  }
};

/// A shrunk network with, by unit up to its rows, bounds on the arguments. They hold on the box that it was made for.
struct ShrunkRegion {
  std::shared_ptr<const ShrunkNetwork> network;
  Box arguments;
  /// The multiply-adds that making it took.
  double work = 0;
};

/// Keeps the rows `wanted`, in rising order. Empty if the result would be too large or hold huge numbers, or if a
/// product or a maximum is not linear on the box.
[[nodiscard]] std::optional<ShrunkRegion> shrink(const RelaxedGraph& relaxed, std::span<const Row> rows,
                                                 const RowList& wanted);

/// Leaves out the other rows, the inputs that are fixed, and the neurons whose relaxation, given by unit, is a line.
[[nodiscard]] ShrunkRegion shrink(ShrunkRegion region, std::span<const Relaxation> relaxations, const RowList& wanted);

}  // namespace squasher::regions
