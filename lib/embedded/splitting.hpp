#pragma once

// Branch and bound: upper bounds on several quantities ("goals") over a box, by halving the worst sub-box first.

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "embedded/bounds.hpp"

namespace squasher::embedded {

struct Assessment {
  /// Per goal, a proved upper bound over the box.
  std::vector<double> bounds;
  /// Per goal, a value below which no splitting will get. It only ends the search, and may be left empty.
  std::vector<double> reached = {};
  /// Where the first goal's was reached, if the caller wants to know.
  std::vector<double> point = {};
  /// Per side, how much halving it promises.
  std::vector<double> merits = {};
  /// How many times `work_per_box` it took.
  double passes = 1;
};

struct Progress {
  double bound = infinity;
  double reached = -infinity;
  /// The bound when there were at most a quarter as many boxes; infinite early on.
  double earlier_bound = infinity;
  /// The share of the job's work that is spent.
  double spent = 0;
};

struct SplittingJob {
  /// It may shrink the box to a part that holds every goal's maximum. `serial` counts the boxes from 0.
  std::function<Assessment(Box& box, std::size_t serial)> assess;
  std::function<bool(std::size_t goal, const Progress&)> is_settled;
  /// In multiply-adds, so that results repeat.
  double work_per_box = 1;
  double work = 0;
  std::optional<double> seconds = {};
  unsigned threads = 0;
};

struct SplittingResult {
  std::vector<double> bounds;
  /// The `point` with the greatest `reached`.
  std::vector<double> point;
  double work = 0;
};

/// The result does not depend on the thread count.
[[nodiscard]] SplittingResult split_and_bound(Box box, const SplittingJob& job);

}  // namespace squasher::embedded
