#pragma once

#include <optional>
#include <vector>

#include "embedded/target.hpp"

namespace squasher::embedded {

/// Per output, upper bounds on |program - target|.
struct ErrorBounds {
  std::vector<double> on_grid;
  /// With the rounding of real inputs.
  std::vector<double> anywhere;
};

/// Splits the grid until the bounds stop improving or `work` is spent. Given `wanted`, it works only on the bounds
/// `anywhere` that are above that, and does not give up on slow progress.
[[nodiscard]] ErrorBounds bound_errors(const Target& target, const Program& program, double work, unsigned threads,
                                       std::optional<double> wanted = {});

}  // namespace squasher::embedded
