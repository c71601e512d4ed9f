#pragma once

#include <chrono>
#include <stop_token>
#include <string_view>

#include "squasher/search/watch.hpp"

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

/// While it lives, Ctrl-C, SIGTERM and SIGHUP do not end the program, but request a stop. Only one may live at a time.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }
  [[nodiscard]] bool happened() const { return source_.stop_requested(); }

 private:
  using Handler = void (*)(int);

  std::stop_source source_;
  Handler on_interrupt_;
  Handler on_terminate_;
  Handler on_hangup_;
};

/// Both, for a long call of the library: pass it `watch()`, then call `finish()` and print what it returned.
class TerminalWatch {
 public:
  [[nodiscard]] Watch watch();
  /// Erases the progress. If the call was interrupted, says so on standard error and returns true.
  bool finish();

 private:
  Progress progress_;
  Interruption interruption_;
};

}  // namespace squasher::cli
