#pragma once

// Parts of a problem in one given arithmetic: convert, evaluate, and return intervals. All is in the network's own
// units, so inputs and labels are scaled on the way in, and nothing is scaled on the way out.

#include <span>
#include <vector>

#include "evaluate/arithmetic.hpp"

namespace squasher::detail {

using Indices = std::vector<std::size_t>;

/// 0, 1, ..., count - 1.
[[nodiscard]] Indices all_indices(std::size_t count);

struct Backend {
  const Problem& problem;
  unsigned threads = 0;

  /// Everything at once.
  [[nodiscard]] Enclosures whole(Arithmetic arithmetic, std::size_t samples, bool gradient) const;

  /// These subnets' share of the outputs on these samples, without the output bias.
  [[nodiscard]] std::vector<Interval> outputs(Arithmetic arithmetic, const Indices& subnets,
                                              const Indices& samples) const;

  /// These samples' share of the gradient, in the order of a network of only these subnets. `output_weights` has
  /// entries for all samples.
  [[nodiscard]] std::vector<Interval> gradient(Arithmetic arithmetic, const Indices& subnets, const Indices& samples,
                                               std::span<const Interval> output_weights) const;

  [[nodiscard]] std::vector<Interval> labels(Bits bits) const;
};

[[nodiscard]] Interval interval_at(const NumberSpan& numbers, std::size_t index, Bits bits);

}  // namespace squasher::detail
