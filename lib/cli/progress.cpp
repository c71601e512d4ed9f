#include "cli/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>
#include <string>

namespace squasher::cli {
namespace {

constexpr std::chrono::milliseconds redraw_interval{200};
constexpr std::string_view erase_line = "\r\x1b[K";

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

/// A line that wraps cannot be redrawn.
std::size_t usable_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1U : 79U;
}

std::atomic<std::stop_source*> interruptible = nullptr;

/// No callback is registered with the source, so the request is one lock-free store.
void request_stop(int /*signal*/) {
  if (std::stop_source* source = interruptible) source->request_stop();
}

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

bool Progress::is_due() const { return on_terminal_ && Clock::now() - last_draw_ >= redraw_interval; }

void Progress::show(std::string_view text, double done) {
  if (!is_due()) return;
  last_draw_ = Clock::now();
  std::string line(text);
  if (done > 0 && done <= 1) {
    const double elapsed = std::chrono::duration<double>(last_draw_ - start_).count();
    line += fmt::format("  {:.0f}%, {} left", 100 * done, duration_text(elapsed * (1 - done) / done));
  }
  std::cerr << std::string(erase_line) + line.substr(0, usable_columns());
  drawn_ = true;
}

void Progress::clear() {
  if (drawn_) std::cerr << erase_line;
  drawn_ = false;
}

Interruption::Interruption() {
  interruptible = &source_;
  on_interrupt_ = std::signal(SIGINT, request_stop);
  on_terminate_ = std::signal(SIGTERM, request_stop);
  on_hangup_ = std::signal(SIGHUP, SIG_IGN);
  if (on_hangup_ != SIG_IGN) std::signal(SIGHUP, request_stop);  // Under nohup the work goes on.
}

Interruption::~Interruption() {
  std::signal(SIGINT, on_interrupt_);
  std::signal(SIGTERM, on_terminate_);
  std::signal(SIGHUP, on_hangup_);
  interruptible = nullptr;
}

Watch TerminalWatch::watch() {
  return {interruption_.token(), [this](std::string_view status, double spent) { progress_.show(status, spent); }};
}

bool TerminalWatch::finish() {
  progress_.clear();
  if (interruption_.happened()) std::cerr << "squasher: interrupted; this is what was shown so far\n";
  return interruption_.happened();
}

}  // namespace squasher::cli
