#pragma once

// Proofs and points in words.

#include "prover/symbolic/proof.hpp"
#include "squasher/prover/prove.hpp"

namespace squasher::prover {

/// "x = 0.5, y = 1/3".
[[nodiscard]] std::string describe(const Point& point, std::span<const std::string> names);

/// A line for each main step, indented under the step that needs it.
[[nodiscard]] std::vector<std::string> summarise(const std::vector<Proof>& proofs,
                                                 const std::vector<Variable>& variables);

/// Adds both sides at the answer's point, with enough digits to tell them apart.
void show_sides(const Relation& relation, std::span<const std::string> names, Answer& answer);

}  // namespace squasher::prover
