#pragma once

#include <optional>
#include <vector>

#include "regions/curve.hpp"

namespace squasher::regions {

/// How much rounding can change a sum of products. proofs/rounding/linear_bounds.md has the proof.
struct Rounding {
  /// While no value exceeds `largest`, all underflows of one bound together stay below `underflow`.
  static constexpr double largest = 0x1p400;
  static constexpr double underflow = 0x1p-600;

  double relative = 0;

  /// For sums in which no term passes more than this many additions, at most 2^32.
  [[nodiscard]] static Rounding of_sums(std::size_t additions) {
    return {static_cast<double>(2 * additions + 32) * 0x1p-52};
  }
  /// `size` is the sum of the terms' absolute values, as computed in double.
  [[nodiscard]] double error(double size) const { return relative * size + underflow; }
};

/// By node and unit.
using NodeBounds = std::vector<Box>;

/// A graph with its weights in double, and what else does not depend on the box. The graph must outlive it.
struct RoundedGraph {
  explicit RoundedGraph(const Graph& source);
  explicit RoundedGraph(const Graph&&) = delete;

  /// The rounded map at the middle of `below`, and how far from that the true one gets.
  struct Image {
    Box values;
    /// Per unit, at least the weights' own error plus the rounding of the unit's terms.
    std::vector<double> errors;
  };
  [[nodiscard]] Image image(const Affine& affine, const Box& below) const;

  const Graph& graph;
  /// A true weight is within its radius of the rounded one. `radii` is empty if they are all 0.
  std::vector<double> weights;
  std::vector<double> magnitudes;
  std::vector<double> radii;
  /// By node.
  std::vector<std::optional<Curve>> curves;
  /// The work of one column from the input to that node, in multiply-adds.
  std::vector<double> work;
  std::size_t widest = 0;
  Rounding rounding;
};

/// The bias that belongs to one unit of an affine node, from an array like the graph's weights.
[[nodiscard]] inline double bias_of(const Affine& affine, const std::vector<double>& weights, std::size_t unit,
                                    std::size_t positions) {
  return weights[affine.first_weight + unit / positions * affine.row_size()];
}

}  // namespace squasher::regions
