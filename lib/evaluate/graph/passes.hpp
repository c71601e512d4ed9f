#pragma once

// A graph on samples in one given arithmetic, block by block on all threads. The blocks depend on the sizes alone,
// and sums are taken in their order, so results do not depend on the thread count.

#include "evaluate/backend.hpp"
#include "evaluate/graph/loss.hpp"

namespace squasher::detail {

struct GraphPasses {
  const GraphProblem& problem;
  unsigned threads = 0;

  /// The outputs of these samples. With a loss, also its mean over them, and that mean's gradient if wanted.
  [[nodiscard]] Enclosures values(Arithmetic arithmetic, const Indices& samples, const SampleLoss* loss = nullptr,
                                  bool gradient = false) const;

  /// By sample, output and input.
  [[nodiscard]] std::vector<Interval> jacobians(Arithmetic arithmetic, const Indices& samples) const;
};

}  // namespace squasher::detail
