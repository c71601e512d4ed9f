#pragma once

#include <chrono>
#include <filesystem>
#include <limits>

#include "squasher/io/model_file.hpp"

namespace squasher::cli {

/// NETWORK.checkpoint, where a run keeps its progress in case it is killed. It is a file of its own, so that an earlier
/// NETWORK outlives a run that fails. A NETWORK that is a stream has none.
class Checkpoint {
 public:
  explicit Checkpoint(const std::filesystem::path& network);

  /// Empty if there is none.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool exists() const;

  /// Ask at every step. It is never due while the risk is above an earlier one, as when the descent diverges.
  [[nodiscard]] bool is_due(double risk);
  void save(const NetworkFile& file);
  void remove() const;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds least_pause{1};

  std::filesystem::path path_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_ + least_pause;
  double least_risk_ = std::numeric_limits<double>::infinity();
};

}  // namespace squasher::cli
