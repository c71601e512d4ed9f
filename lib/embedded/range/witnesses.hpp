#pragma once

#include "regions/climb.hpp"
#include "squasher/embedded/range.hpp"

namespace squasher::embedded {

/// Moves each peak to a point of the exact box with as few digits as lose at most `losses[k]` of its value, and
/// encloses there the output of its goal's row.
[[nodiscard]] std::vector<AttainedValue> witnesses(const regions::RoundedGraph& rounded, const regions::Goals& goals,
                                                   const InputBox& box, const std::vector<regions::Peak>& peaks,
                                                   const std::vector<double>& losses, unsigned threads);

}  // namespace squasher::embedded
