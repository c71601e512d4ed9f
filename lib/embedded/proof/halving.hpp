#pragma once

// Upper bounds on several quantities ("goals") over a box, by halving sides until that stops paying.

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "regions/bounds.hpp"
#include "search/budget.hpp"

namespace squasher::embedded {

using regions::Bounds, regions::Box, regions::infinity;

struct Assessment {
  /// Per goal, a proved upper bound over the box.
  std::vector<double> bounds = {};
  /// Per goal, a value below which no halving will get. It only ends the search, and may be left empty.
  std::vector<double> reached = {};
  /// Per side, how much halving it promises.
  std::vector<double> merits = {};
  /// In multiply-adds, so that results repeat.
  double work = 1;
};

struct Progress {
  double bound = infinity;
  double reached = -infinity;
  /// The bound when there were at most a quarter as many boxes; infinite early on.
  double earlier_bound = infinity;
  /// The share of the job's work that is spent.
  double spent = 0;
};

struct HalvingJob {
  /// `serial` counts the boxes from 0.
  std::function<Assessment(const Box& box, std::size_t serial)> assess;
  std::function<bool(std::size_t goal, const Progress&)> is_settled;
  double work = 0;
  unsigned threads = 0;
  Watch watch = {};
  std::string_view status = {};
};

/// The result does not depend on the thread count.
[[nodiscard]] std::vector<double> halve_and_bound(const Box& box, const HalvingJob& job);

}  // namespace squasher::embedded
