#pragma once

// From a program's integers to what its certificate says.

#include "embedded/proof/target.hpp"

namespace squasher::embedded {

/// Sets the bounds, the alarms and, if there is one, the class margin. With `aims_at_tolerance` it works harder on a
/// bound that is above its tolerance.
void prove_bounds(const Target& target, Quantized& quantized, const QuantizeOptions& options, bool aims_at_tolerance);

}  // namespace squasher::embedded
