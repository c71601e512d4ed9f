#pragma once

#include "embedded/target.hpp"

namespace squasher::embedded {

/// Chooses every format and rounds the weights. These are choices only: what is claimed about the result is proved
/// from the result. With `same_outputs`, the outputs share one format, so that their integers can be compared.
[[nodiscard]] Program design_program(const Target& target, const Variant& variant, bool same_outputs);

}  // namespace squasher::embedded
