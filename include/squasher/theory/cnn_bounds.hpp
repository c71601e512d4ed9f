#pragma once

// All that Theorem 1 of the CNN paper says at one n, as lists to print.

#include <optional>
#include <vector>

#include "squasher/theory/cnn_thresholds.hpp"
#include "squasher/theory/conditions.hpp"

namespace squasher::cnn {

struct Bounds {
  RiskBound risk;
  std::vector<Quantity> schedule;
  /// The bound, U and the terms of U.
  std::vector<Quantity> terms;
  std::vector<Quantity> rates;
  std::vector<Quantity> constants;
  /// S1-S5, then P1-P4. A threshold of more than 100000 digits is given only as `from_text`.
  std::vector<ConditionAtN> conditions;
  /// That the bound is valid and below 1/2.
  ConditionAtN below_half;
  /// Those of `conditions`, and last that of `below_half`.
  std::vector<std::optional<Onset>> onsets;
};

/// Throws InputError if `validate` does.
[[nodiscard]] Bounds bounds(const Setting& setting, const Integer& n);

}  // namespace squasher::cnn
