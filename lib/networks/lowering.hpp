#pragma once

#include <vector>

#include "squasher/networks/graph.hpp"
#include "squasher/networks/shape.hpp"

namespace squasher::detail {

/// For each weight of a convolutional network, its place among the weights of the network's graph.
[[nodiscard]] std::vector<std::size_t> places_in_graph(const Shape& shape, const Graph& graph);

}  // namespace squasher::detail
