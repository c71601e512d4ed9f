#include "regions/rounded_graph.hpp"

#include "squasher/networks/linear_maps.hpp"

namespace squasher::regions {

RoundedGraph::RoundedGraph(const Graph& source) : graph(source) {
  weights.reserve(graph.weight_count());
  magnitudes.reserve(graph.weight_count());
  std::visit(
      [&](const auto& held) {
        for (const auto& weight : held) {
          const Ball ball(weight);
          if (ball.radius() != 0 && radii.empty()) radii.resize(held.size());
          if (ball.radius() != 0) radii[weights.size()] = ball.radius();
          weights.push_back(ball.midpoint());
          magnitudes.push_back(std::abs(ball.midpoint()));
        }
      },
      graph.weights());

  // A sum has at most one term per unit of the graph, or per tap and channel of one node.
  constexpr double work_per_unit = 24;
  std::size_t units = 0;
  std::size_t terms = 0;
  for (const Node& node : graph.nodes()) {
    double own_work = work_per_unit * static_cast<double>(node.size);
    if (const auto* affine = std::get_if<Affine>(&node.operation)) {
      terms += affine->windows.is_pointwise() ? 0 : std::max(affine->inputs, affine->neurons) * affine->windows.taps();
      own_work += static_cast<double>(node.size * affine->terms());
    }
    const auto* activate = std::get_if<Activate>(&node.operation);
    curves.push_back(activate != nullptr ? std::optional(Curve(*activate)) : std::nullopt);
    work.push_back((work.empty() ? 0 : work.back()) + own_work);
    widest = std::max(widest, node.size);
    units += node.size;
  }
  rounding = Rounding::of_sums(units + terms);
}

RoundedGraph::Image RoundedGraph::image(const Affine& affine, const Box& below) const {
  std::vector<double> middles(below.size());
  std::vector<double> sizes(below.size());
  std::vector<double> reaches_and_sizes(2 * below.size());
  for (std::size_t j = 0; j < below.size(); ++j) {
    middles[j] = below[j].approx_middle();
    reaches_and_sizes[2 * j] = reach_from(middles[j], below[j]);
    reaches_and_sizes[2 * j + 1] = sizes[j] = below[j].magnitude();
  }
  middles = apply(affine, weights.data(), middles);
  reaches_and_sizes = apply(affine, magnitudes.data(), reaches_and_sizes, Bias::left_out);
  const std::vector<double> doubts = radii.empty() ? std::vector<double>() : apply(affine, radii.data(), sizes);

  Image result{Box(middles.size()), std::vector<double>(middles.size())};
  const std::size_t positions = affine.windows.outputs();
  for (std::size_t i = 0; i < middles.size(); ++i) {
    const double size = reaches_and_sizes[2 * i + 1] + bias_of(affine, magnitudes, i, positions);
    result.errors[i] = rounding.error(size) + (doubts.empty() ? 0 : 1.01 * doubts[i]);
    result.values[i] = around(middles[i], reaches_and_sizes[2 * i] + result.errors[i]);
  }
  return result;
}

}  // namespace squasher::regions
