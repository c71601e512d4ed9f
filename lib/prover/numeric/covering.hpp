#pragma once

// Covers a box with parts on each of which something holds, by the one branch and bound.

#include <functional>
#include <limits>
#include <map>
#include <string>

#include "prover/numeric/goal.hpp"
#include "search/budget.hpp"

namespace squasher::prover {

using Box = std::vector<Interval>;

struct Part {
  /// With exact ends.
  Box sides;
  /// How often each side was cut.
  std::vector<int> cuts;
  /// The halves that lead here, as '0' and '1', if the covering is recorded.
  std::string path = {};
};

/// What examining one part showed.
struct Report {
  bool holds = false;
  /// It held because this condition fails throughout.
  std::optional<std::size_t> outside = {};
  /// It held by the derivative in this variable. If it is open, it was cut here.
  std::optional<std::size_t> axis = {};
  std::optional<Interval> cut = {};
  std::optional<Point> counterexample = {};
  /// How much cutting each side promises: 0 for nothing, and infinity if that is not known.
  std::vector<double> scores = {};
  /// In nanoseconds, roughly, but the same in every run.
  double work = 0;
};

struct CoverLimits {
  double work = Budget::unlimited;
  std::size_t parts = std::numeric_limits<std::size_t>::max();
  unsigned threads = 1;
  bool records = false;
};

struct Covering {
  Verdict verdict = Verdict::undecided;
  Point counterexample = {};
  std::size_t parts = 0;
  /// A sample of the parts that were left open.
  std::vector<Box> open = {};
  /// More work would not help.
  bool is_exhausted = false;
  std::optional<std::size_t> first_axis = {};
  /// By path, if it was recorded.
  std::map<std::string, Report> reports = {};
};

/// It may shrink the part, as long as the rest follows from what is left.
using Examiner = std::function<Report(Part&, unsigned worker)>;

[[nodiscard]] Covering cover(const std::vector<Variable>& variables, const Examiner& examine, const CoverLimits& limits,
                             Budget& budget);

/// A short number inside the side: near its middle, or in the middle of its scales if it spans many.
[[nodiscard]] Interval cut_of(const Interval& side);

/// A point of the box in or next to the part: its centre, or a simple one near that. It keeps 2^-margin away from the
/// ends that are open or not rational.
enum class Choice { simple, centre };
[[nodiscard]] Point point_in(const Box& part, const std::vector<Variable>& variables, Choice choice, int margin = 10);

}  // namespace squasher::prover
