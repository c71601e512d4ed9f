#pragma once

#include <cstddef>
#include <vector>

#include "squasher/networks/network.hpp"
#include "squasher/scalars/exact.hpp"

namespace squasher {

/// An input, how often it occurs, and the mean of its labels.
struct DistinctInput {
  std::size_t first_sample = 0;
  std::size_t count = 0;
  Rational mean_label;
};

struct DistinctInputs {
  /// In the order in which they first occur.
  std::vector<DistinctInput> points;
  std::vector<std::size_t> point_of_sample;
};

/// Groups samples, each with one label, by exactly equal inputs.
[[nodiscard]] DistinctInputs distinct_inputs(const Samples<Exact>& samples);

/// The least empirical L2 risk of any function: the mean squared deviation of the labels from the mean label at
/// their input. It is 0 unless inputs repeat.
[[nodiscard]] Rational least_risk(const Samples<Exact>& samples);
/// The same, for samples that are already grouped.
[[nodiscard]] Rational least_risk(const Samples<Exact>& samples, const DistinctInputs& distinct);

}  // namespace squasher
