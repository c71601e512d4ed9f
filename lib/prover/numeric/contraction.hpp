#pragma once

#include "prover/domains/fast_interval.hpp"
#include "prover/formula/tape.hpp"

namespace squasher::prover {

/// Shrinks the box of the evaluator's last call, keeping every point at which the formula has a value in `target`.
/// False if there is none. Each step's values are narrowed by what its users allow.
[[nodiscard]] bool contract(const Evaluator<FastInterval>& evaluator, FastInterval target,
                            std::vector<FastInterval>& box, std::vector<FastInterval>& scratch);

}  // namespace squasher::prover
