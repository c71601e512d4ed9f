#pragma once

// Which values the words are made for. A plan only steers: whatever it is, the proof covers the program that it gives.

#include <array>
#include <vector>

#include "embedded/proof/target.hpp"

namespace squasher::embedded {

/// All are by node and unit.
struct Plan {
  NodeBounds ranges;
  /// Where the errors of the rounded weights should cancel.
  std::vector<std::vector<double>> centres;
  /// Blocks of values at random inputs, at which they should nearly cancel too. It may be empty.
  std::vector<std::vector<double>> samples = {};
};

/// The proved ranges and their middles. Nothing saturates, and the bound is least.
[[nodiscard]] Plan proved_plan(const Target& target);

/// The same ranges, centred on typical values, with samples. That suits coarse weights.
[[nodiscard]] Plan typical_plan(const Target& target);

/// Narrows those to somewhat more than an ascent on each layer attains. That suits deep networks, whose proved ranges
/// are far wider than anything that they take. The first plan has ample headroom, and the second little.
[[nodiscard]] std::array<Plan, 2> attained_plans(const Target& target, const std::stop_token& stop);

/// An attained plan, adapted to weights of 8 bits.
[[nodiscard]] Plan evened_for_bytes(const Target& target, Plan plan);

}  // namespace squasher::embedded
