#pragma once

#include <functional>

#include "prover/numeric/goal.hpp"
#include "prover/symbolic/sum.hpp"

namespace squasher::prover {

/// Whether this was proved throughout the region.
using SignOracle = std::function<bool(const Positivity&)>;

/// The sum that equals the formula on a region. It also proves that each of the formula's steps is defined there, and
/// throws NoNormalForm otherwise.
[[nodiscard]] Sum normal_form(const Formula& formula, const std::vector<Variable>& variables, Atoms& atoms,
                              const SignOracle& oracle);

}  // namespace squasher::prover
