#pragma once

// Small graphs, and their values in 200 bits as the reference.

#include <string>

#include "regions/bounds.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher::testing {

inline constexpr Bits reference_bits{200};

/// Parameters with which every entry of the table has its kinks and bends near 0.
inline Activate activation_named(std::string_view name) { return {&activation_rule(name), {0.3, 1.25}}; }

/// Decimals, which are no doubles.
inline void draw_weights(Graph& graph, std::uint64_t seed) {
  RandomStream random(seed);
  std::vector<Exact> weights(graph.weight_count());
  for (Exact& weight : weights) weight = Exact(Rational(random.integer(-999, 999), 1000));
  graph.set_weights(weights);
}

/// Dense layers of these widths, with the activation, if one is named, between them.
inline Graph dense_graph(const std::vector<std::size_t>& widths, std::string_view activation, std::uint64_t seed = 1) {
  Graph graph(widths[0]);
  for (std::size_t k = 1; k < widths.size(); ++k) {
    if (k > 1 && !activation.empty()) graph.add(activation_named(activation), {graph.output_node()});
    graph.add(Affine{widths[k - 1], widths[k]}, {graph.output_node()});
  }
  draw_weights(graph, seed);
  return graph;
}

inline Graph with_weights(Graph graph, const std::vector<std::string>& texts) {
  std::vector<Exact> weights;
  weights.reserve(texts.size());
  for (const std::string& text : texts) weights.push_back(Exact::parse(text));
  graph.set_weights(weights);
  return graph;
}

/// Four inputs, two outputs, and every kind of node.
inline Graph mixed_graph(std::uint64_t seed, std::string_view activation = "silu") {
  Graph graph(4);
  const NodeId convolved = graph.add(Affine{1, 2, 1, {{{4, 3, 2, 2, 1, 1}}}}, {0});
  const NodeId activated = graph.add(activation_named(activation), {graph.add(Affine{6, 6}, {convolved})});
  const NodeId product = graph.add(Product{}, {activated, convolved});
  const NodeId largest = graph.add(Maximum{2, {{{3, 2, 2}}}}, {product});
  const NodeId picked = graph.add(Rearrangement{{{0, 3}, {1, 3}, {}, {0, 3}}}, {largest, 0});
  const NodeId sum = graph.add(Sum{}, {picked, graph.add(Product{}, {largest, largest})});
  graph.add(Affine{4, 2}, {graph.add(activation_named("relu"), {sum})});
  draw_weights(graph, seed);
  return graph;
}

inline regions::Box random_box(std::size_t sides, double reach, RandomStream& random) {
  regions::Box box(sides);
  for (regions::Bounds& side : box) {
    const double middle = random.uniform(-1, 1);
    side = {middle - reach, middle + reach};
  }
  return box;
}

/// Most coordinates are at an end.
inline std::vector<double> random_point(const regions::Box& box, RandomStream& random) {
  std::vector<double> point;
  point.reserve(box.size());
  for (const regions::Bounds& side : box) {
    point.push_back(random.chance(0.3) ? random.uniform(side.lower, side.upper)
                                       : (random.chance(0.5) ? side.lower : side.upper));
  }
  return point;
}

inline std::vector<PointValue<Interval>> reference_values(const Graph& graph, const std::vector<double>& point) {
  const std::vector<Interval> weights = graph.weights_as<Interval>(reference_bits);
  Points<Interval> points{weights, true, reference_bits};
  return sweep_forward(graph, points, {convert_all<Interval>(point, reference_bits)});
}

/// Whether the reference, which is far narrower than a double's last place, is not outside.
inline bool holds(regions::Bounds bounds, const Interval& value) { return interval_of(bounds).overlaps(value); }

}  // namespace squasher::testing
