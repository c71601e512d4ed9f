#pragma once

// Looking for high values of goals, in plain floating point. It proves nothing.

#include <span>

#include "regions/rounded_graph.hpp"
#include "regions/rows.hpp"
#include "search/budget.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher::regions {

struct Peak {
  std::uint32_t goal = 0;
  std::vector<double> point = {};
  double value = -infinity;
};

class Climber {
 public:
  /// The box is finite.
  Climber(const RoundedGraph& rounded, const Goals& goals, const Box& box, const Budget& budget)
      : rounded_(rounded), goals_(goals), box_(box), budget_(budget) {}

  /// For each of the goals `wanted`, the best of `count` random points, many of which lie on faces of the box.
  [[nodiscard]] std::vector<Peak> sample(std::span<const std::uint32_t> wanted, std::size_t count,
                                         RandomStream& random);
  /// Takes steps uphill from each peak, and leaves it at the best point met. The first step is `stride` times the box.
  void climb(std::span<Peak> peaks, int steps, double stride = 0.25);
  /// Sets each peak's value.
  void evaluate(std::span<Peak> peaks) { climb(peaks, 0); }

  /// In multiply-adds, so far.
  [[nodiscard]] double work() const { return work_; }

 private:
  void climb_together(std::span<Peak> peaks, int steps, double stride);
  /// The least row of a goal, for one column.
  [[nodiscard]] std::pair<double, const Row*> lowest(std::uint32_t goal, const std::vector<double>& inputs,
                                                     const std::vector<double>& outputs, std::size_t column) const;
  [[nodiscard]] std::size_t batch() const;
  void count_sweep(std::size_t columns);

  const RoundedGraph& rounded_;
  const Goals& goals_;
  const Box& box_;
  const Budget& budget_;
  double work_ = 0;
};

}  // namespace squasher::regions
