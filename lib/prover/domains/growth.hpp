#pragma once

// `Growth` as a domain of the evaluator. What it cannot follow is a std::domain_error.

#include "prover/formula/node.hpp"
#include "squasher/prover/growth.hpp"

namespace squasher {

[[nodiscard]] Growth constant(const Formula& leaf, const Growth& like);
[[nodiscard]] Growth apply(prover::Function function, const Growth& f);
[[nodiscard]] Growth apply(prover::Operation operation, const Growth& f, const Growth& g);

}  // namespace squasher
