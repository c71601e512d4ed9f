#pragma once

#include <algorithm>
#include <concepts>

#include "squasher/prover/comparison.hpp"

namespace squasher {

/// Calls `settled` at each of the precisions until it returns true.
template <std::predicate<Bits> Attempt>
void raise_precision(Precisions precisions, const Attempt& settled) {
  if (precisions.first < Bits{2} || precisions.limit > max_precision) {
    throw InputError("precisions must lie between 2 and " + std::to_string(max_precision.value) + " bits");
  }
  Bits bits = precisions.first;
  while (!settled(bits) && bits < precisions.limit) bits = std::min(Bits{2 * bits.value}, precisions.limit);
}

}  // namespace squasher
