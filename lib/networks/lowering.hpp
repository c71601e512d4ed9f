#pragma once

#include <optional>
#include <vector>

#include "squasher/networks/graph.hpp"
#include "squasher/networks/shape.hpp"

namespace squasher::detail {

/// The multilayer shape that lowers to this graph, if there is one. Their weights are in the same order.
[[nodiscard]] std::optional<Shape> dense_shape(const Graph& graph);

/// For each weight of a convolutional network, its place among the weights of the network's graph.
[[nodiscard]] std::vector<std::size_t> places_in_graph(const Shape& shape, const Graph& graph);

}  // namespace squasher::detail
