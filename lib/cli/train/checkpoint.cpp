#include "cli/train/checkpoint.hpp"

#include <algorithm>

#include "squasher/io/files.hpp"

namespace squasher::cli {

Checkpoint::Checkpoint(const std::filesystem::path& network) {
  if (network.has_filename() && !is_stream(network)) path_ = output_place(network) += ".checkpoint";
}

bool Checkpoint::exists() const {
  std::error_code error;
  return std::filesystem::exists(path_, error);
}

bool Checkpoint::is_due(double risk) {
  least_risk_ = std::min(least_risk_, risk);
  return !path_.empty() && risk == least_risk_ && Clock::now() >= due_;
}

void Checkpoint::save(const NetworkFile& file) {
  const Clock::time_point before = Clock::now();
  write_network(path_, file);
  const Clock::time_point now = Clock::now();
  // A kill loses a twentieth of the run, and at most a minute, unless saving would take over 2% of the time.
  const auto pause = std::clamp<Clock::duration>((now - start_) / 20, least_pause, std::chrono::minutes(1));
  due_ = now + std::max(pause, 50 * (now - before));
}

void Checkpoint::remove() const {
  std::error_code absent;
  std::filesystem::remove(path_, absent);
}

}  // namespace squasher::cli
