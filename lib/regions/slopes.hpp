#pragma once

#include "regions/rounded_graph.hpp"

namespace squasher::regions {

/// Bounds on the derivatives of seed . outputs, for each column of the block `seed`, wherever the nodes lie within
/// `bounds`. At kinks they hold the derivatives on all sides, and so they hold every difference quotient.
///
/// The result has a block for the input and, with `every_node`, for each node that the outputs depend on.
[[nodiscard]] NodeBounds sensitivities(const RoundedGraph& rounded, const NodeBounds& bounds, Box seed,
                                       bool every_node = false);

}  // namespace squasher::regions
