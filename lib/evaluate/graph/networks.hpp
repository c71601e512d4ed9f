#pragma once

// What the tile kernel does not do for the papers' networks, their graphs do.

#include "squasher/evaluate/enclose.hpp"

namespace squasher::detail {

[[nodiscard]] bool needs_graph(const Problem& problem, const EncloseOptions& options);
[[nodiscard]] Enclosures enclose_through_graph(const Problem& problem, const EncloseOptions& options);

}  // namespace squasher::detail
