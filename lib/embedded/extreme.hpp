#pragma once

#include <functional>
#include <optional>

#include "embedded/ascent.hpp"
#include "embedded/splitting.hpp"

namespace squasher::embedded {

/// The greatest value over a box of `sign` times one output's pre-activation.
class ExtremeSearch {
 public:
  /// Climbs to a first peak with about this much work.
  ExtremeSearch(const Chain<Interval>& chain, const Chain<Ball>& balls, std::size_t output, int sign, Box box,
                double work);

  /// The highest point so far.
  [[nodiscard]] const Peak& peak() const { return peak_; }
  [[nodiscard]] double value_at(std::vector<double> point) const { return evaluate(plain_, std::move(point)).front(); }

  /// Completes the job's `assess` and `work_per_box`, runs it, and returns its one proved bound. The peak may rise.
  SplittingResult bound(SplittingJob job);

 private:
  [[nodiscard]] Assessment assess(Box& box, std::size_t serial) const;
  [[nodiscard]] double bound_by_intervals(const Box& box) const;

  const Chain<Interval>& chain_;
  std::size_t output_;
  int sign_;
  Box box_;
  Chain<Ball> balls_;
  Chain<double> plain_;
  Peak peak_;
};

}  // namespace squasher::embedded
