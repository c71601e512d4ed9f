#pragma once

#include <cstddef>

#include "squasher/networks/network.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {

/// d, for regression samples: there is at least one, and each has d >= 1 inputs and one label. Else an InputError.
template <Number T>
[[nodiscard]] std::size_t inputs_per_sample(const Samples<T>& samples) {
  if (samples.labels.empty() || samples.inputs.empty() || samples.inputs.size() % samples.labels.size() != 0) {
    throw InputError("regression needs at least one sample, each with the same number of inputs and one label");
  }
  return samples.inputs.size() / samples.labels.size();
}

}  // namespace squasher
