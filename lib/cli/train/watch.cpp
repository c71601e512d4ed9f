#include "cli/train/watch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace squasher::cli {

DescentWatch::DescentWatch(std::uint64_t steps, double risk_unit) : steps_(steps), risk_unit_(risk_unit) {}

bool DescentWatch::observe(std::uint64_t steps_done, double risk) {
  const PlotPoint now = {static_cast<double>(steps_done), risk * risk_unit_};
  if (risks_.size() >= 2 && risks_.back().x - risks_[risks_.size() - 2].x < now.x / 5000) risks_.pop_back();
  risks_.push_back(now);

  if (!progress_) progress_.emplace();
  if (progress_->is_due()) {
    const double first = risks_.front().x;
    progress_->show(fmt::format("step {} of {}, risk {:.6g}", steps_done, steps_, now.y),
                    (now.x - first) / std::max(static_cast<double>(steps_) - first, 1.0));
  }
  return !interruption_.happened();
}

Plot DescentWatch::risk_plot() const {
  const bool positive = std::all_of(risks_.begin(), risks_.end(), [](PlotPoint point) { return point.y > 0; });
  return {.title = "Training risk per step",
          .subtitle = fmt::format("From {:.6g} at step {:.0f} to {:.6g} at step {:.0f}, in double precision",
                                  risks_.front().y, risks_.front().x, risks_.back().y, risks_.back().x),
          .x = {"gradient step"},
          .y = {"empirical risk", positive ? AxisScale::logarithmic : AxisScale::linear},
          .series = {{.points = risks_, .stroke = risks_.size() < 30 ? Stroke::solid_with_dots : Stroke::solid}}};
}

}  // namespace squasher::cli
