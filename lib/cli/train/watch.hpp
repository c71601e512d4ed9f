#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cli/progress.hpp"
#include "squasher/io/plot.hpp"

namespace squasher::cli {

/// Watches a descent: shows its progress and keeps its risks for a plot. While it lives, Ctrl-C and SIGTERM do not end
/// the program, but stop the descent after the current step.
class DescentWatch {
 public:
  /// Risks are shown times `risk_unit`.
  DescentWatch(std::uint64_t steps, double risk_unit);

  bool observe(std::uint64_t steps_done, double risk);
  [[nodiscard]] Plot risk_plot() const;

 private:
  std::uint64_t steps_;
  double risk_unit_;
  Interruption interruption_;
  /// Starts with the first risk, so that the time left does not count the preparations.
  std::optional<Progress> progress_;
  /// Every early step, and ever fewer of the later ones. The last is always there.
  std::vector<PlotPoint> risks_;
};

}  // namespace squasher::cli
