#pragma once

// One step of splitting the inputs: bound the goals over a part of the box, cut off where they cannot reach their
// levels, and choose where to halve the rest. `range` and `check` give these steps to the branch and bound.

#include <deque>

#include "regions/splitting/shrunk_probe.hpp"

namespace squasher::regions {

/// What holds on a box, and so on its parts.
struct Knowledge {
  /// Set once the network is small enough. The rest is for the time before.
  std::optional<ShrunkRegion> shrunk = {};
  NodeBounds nodes = {};
  /// On the whole box, tightening goes in ever longer steps. This is where the next begins, and its work.
  std::optional<std::size_t> untightened = {};
  double work_of_step = 0;
  /// Merging neurons adds up their errors by size, so bounds on the graph itself are slower but have less rounding.
  bool keeps_graph = false;
};

struct Region {
  Box box;
  /// The goals that may still reach their levels here, in rising order.
  std::vector<std::uint32_t> open;
  /// Null at first.
  std::shared_ptr<const Knowledge> knowledge = {};
  std::size_t depth = 0;
  /// Whether the network may shrink here and in the parts.
  bool shrinks = true;

  /// Its share of the heap.
  [[nodiscard]] std::size_t bytes() const;
};

struct Assessment {
  /// The part of the region where an open goal may reach its level. No goal is open if there is none.
  Region rest;
  /// For each goal that is still open, an upper bound where it reaches its level.
  std::vector<double> bounds;
  /// Where the highest bound is attained, and roughly that goal's value there.
  std::vector<double> point;
  std::uint32_t goal = 0;
  double value = -infinity;
  /// The side to halve. Empty if `rest` should be assessed again as it is.
  std::optional<std::size_t> cut;
  /// No splitting will lower the highest bound, as it is off only by rounding.
  bool is_exhausted = false;
  /// The neurons' lines cost that bound more than the units' errors do.
  bool has_slack = true;
  double work = 0;

  /// `rest` or its halves, the more promising one last.
  [[nodiscard]] std::vector<Region> parts() &&;
};

/// For which goals the lines are steered, which costs several sweeps each.
struct Steering {
  bool is_wanted = true;
  /// If set, only for this one, which then also decides the cut.
  std::optional<std::uint32_t> focus = {};
};

class Splitter {
 public:
  Splitter(const RoundedGraph& rounded, const Goals& goals, unsigned threads, const Budget& budget);

  /// `levels` is by goal. Calls with different `worker`s may run at the same time.
  [[nodiscard]] Assessment assess(const Region& region, std::span<const double> levels, unsigned worker,
                                  Steering steering = {});

 private:
  const RoundedGraph& rounded_;
  const Goals& goals_;
  unsigned threads_;
  const Budget& budget_;
  std::deque<ShrunkProbe> probes_;
};

}  // namespace squasher::regions
