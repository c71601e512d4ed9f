#pragma once

#include <chrono>
#include <string_view>

namespace squasher::cli {

/// One line on standard error that is redrawn in place and erased at the end. It shows only on a terminal, and only
/// once the job has run for a moment. Use it from one thread at a time.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Whether `show` would draw now. Ask first if the text is costly to make.
  [[nodiscard]] bool is_due() const;
  /// `done`, the finished share of the job from 0 to 1, adds a percentage and the time left.
  void show(std::string_view text, double done = 0);
  /// Call it before printing anything else.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_draw_ = start_;
};

}  // namespace squasher::cli
