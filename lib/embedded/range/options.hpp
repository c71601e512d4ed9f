#pragma once

#include "search/budget.hpp"
#include "squasher/embedded/range.hpp"

namespace squasher::embedded {

inline constexpr double default_gap = 1e-4;

/// Options that make no sense are an InputError.
[[nodiscard]] inline Budget budget_of(const RangeOptions& options) {
  constexpr double multiply_adds_per_effort = 2e10;
  if (!(options.effort > 0)) throw InputError("the effort must be above 0");
  if (!(options.seconds.value_or(0) >= 0 && options.gap.value_or(0) >= 0)) {
    throw InputError("the seconds and the gap must not be negative");
  }
  const double work = options.seconds ? Budget::unlimited : multiply_adds_per_effort * options.effort;
  return Budget(work, options.seconds, options.watch);
}

}  // namespace squasher::embedded
