#pragma once

#include <optional>
#include <span>
#include <string>

#include "squasher/io/plot.hpp"
#include "squasher/theory/conditions.hpp"

namespace squasher {

/// Each condition's margin, log10 of its right side over its left, against n. A condition holds where its curve is at
/// or above 0. The plot reaches past the last `from`, marks `n0`, and marks `n` unless it is far beyond.
/// Conditions without `sides` are left out.
[[nodiscard]] Plot condition_plot(std::string title, std::span<const ConditionAtN> conditions, const Integer& n,
                                  const std::optional<Integer>& n0);

}  // namespace squasher
