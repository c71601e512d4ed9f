#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <optional>
#include <string>

#include "squasher/search/watch.hpp"

namespace squasher {

/// What one whole run may spend. Work is counted in multiply-adds, or in any unit that does not vary between runs.
class Budget {
 public:
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  /// The clock starts here. The run ends with whichever limit comes first.
  explicit Budget(double work = unlimited, std::optional<double> seconds = {}, Watch watch = {});

  /// For a side job on any thread: it ends when this one is cut short, but has its own work and reports nothing.
  [[nodiscard]] Budget with_work(double work) const;

  /// Whether the time is up or the caller asked to stop. Any thread may ask, also in the middle of a long step.
  [[nodiscard]] bool is_cut_short() const;
  /// That, or the work is spent.
  [[nodiscard]] bool is_over() const { return spent_ >= work_ || is_cut_short(); }
  [[nodiscard]] double work_spent() const { return spent_; }
  /// From 0 to 1, by the nearer limit.
  [[nodiscard]] double share_spent() const;

  /// These two are for the calling thread alone.
  void spend(double work) { spent_ += work; }
  /// Calls `status` and passes its text to the watch, if a report is due.
  void report(const std::function<std::string()>& status);

 private:
  [[nodiscard]] double elapsed() const;

  double work_;
  double seconds_;
  Watch watch_;
  double spent_ = 0;
  double last_report_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace squasher
