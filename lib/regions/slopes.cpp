#include "regions/slopes.hpp"

#include "squasher/networks/linear_maps.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher::regions {
namespace {

/// The backward domain: the chain rule in intervals.
struct Slopes {
  using Adjoint = Box;

  const RoundedGraph& rounded;
  const NodeBounds& bounds;
  std::size_t columns;
  NodeBounds* kept;

  static void add(Box& total, const Box& share) {
    for (std::size_t i = 0; i < total.size(); ++i) total[i] = total[i] + share[i];
  }

  template <class Kind>
  Box pull(const Kind& kind, const BackwardStep& step, const Box& above) const {
    if (kept != nullptr) (*kept)[step.id] = above;
    if constexpr (std::same_as<Kind, Affine>) {
      return transposed(kind, above);
    } else {
      Box below(step.target_size() * columns, Bounds::point(0));
      for_each_edge(kind, step, [&](std::size_t unit, std::size_t source, Bounds slope) {
        for (std::size_t k = 0; k < columns; ++k) {
          below[source * columns + k] = below[source * columns + k] + slope * above[unit * columns + k];
        }
      });
      return below;
    }
  }

 private:
  [[nodiscard]] Box transposed(const Affine& affine, const Box& above) const {
    std::vector<double> middles(above.size());
    std::vector<double> reaches(above.size());
    std::vector<double> sizes(above.size());
    for (std::size_t i = 0; i < above.size(); ++i) {
      middles[i] = above[i].approx_middle();
      sizes[i] = above[i].magnitude();
      reaches[i] = sum_up(reach_from(middles[i], above[i]), product_up(rounded.rounding.relative, sizes[i]));
    }
    middles = apply_transposed(affine, rounded.weights.data(), middles);
    reaches = apply_transposed(affine, rounded.magnitudes.data(), reaches);
    if (!rounded.radii.empty()) sizes = apply_transposed(affine, rounded.radii.data(), sizes);
    Box below(middles.size());
    for (std::size_t j = 0; j < below.size(); ++j) {
      below[j] = around(middles[j], reaches[j] + (rounded.radii.empty() ? 0 : 2 * sizes[j]) + Rounding::underflow);
    }
    return below;
  }

  // These call visit(unit, source, slope) for each unit of the node and each unit of the operand that it depends on.
  static void for_each_edge(const Rearrangement& rearrangement, const BackwardStep& step, const auto& visit) {
    for (std::size_t i = 0; i < step.node.size; ++i) {
      if (rearrangement.sources[i].operand == step.operand) visit(i, rearrangement.sources[i].unit, Bounds::point(1));
    }
  }
  static void for_each_edge(const Sum& /*sum*/, const BackwardStep& step, const auto& visit) {
    for (std::size_t i = 0; i < step.node.size; ++i) visit(i, i, Bounds::point(1));
  }
  void for_each_edge(const Product& /*product*/, const BackwardStep& step, const auto& visit) const {
    for (std::size_t i = 0; i < step.node.size; ++i) visit(i, i, bounds[step.node.operands[1 - step.operand]][i]);
  }
  void for_each_edge(const Activate& /*activate*/, const BackwardStep& step, const auto& visit) const {
    for (std::size_t i = 0; i < step.node.size; ++i) {
      visit(i, i, rounded.curves[step.id]->slopes(bounds[step.target()][i]));
    }
  }
  void for_each_edge(const Maximum& maximum, const BackwardStep& step, const auto& visit) const {
    const Box& values = bounds[step.target()];
    for_each_window(maximum, [&](std::size_t i, std::span<const std::size_t> sources) {
      const std::size_t best = *std::ranges::max_element(sources, {}, [&](std::size_t j) { return values[j].lower; });
      const auto can_win = [&](std::size_t j) { return j == best || values[j].upper > values[best].lower; };
      const Bounds share{std::ranges::count_if(sources, can_win) == 1 ? 1.0 : 0.0, 1};
      for (const std::size_t j : sources) {
        if (can_win(j)) visit(i, j, share);
      }
    });
  }
};

}  // namespace

NodeBounds sensitivities(const RoundedGraph& rounded, const NodeBounds& bounds, Box seed, bool every_node) {
  NodeBounds result(every_node ? bounds.size() : 1);
  Slopes slopes{rounded, bounds, seed.size() / rounded.graph.outputs(), every_node ? &result : nullptr};
  result[0] = sweep_backward(rounded.graph, slopes, rounded.graph.output_node(), std::move(seed));
  return result;
}

}  // namespace squasher::regions
