#pragma once

// What `train regression` and `train cnn` share: everything but the start.

#include <cstdint>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "squasher/io/model_file.hpp"

namespace squasher::cli {

struct Estimator {
  NetworkKind kind;
  std::uint64_t default_steps;
  /// The options that shape the start. A resumed run cannot change them.
  std::vector<Option> start_options;
  /// The starting network for raw samples, with their scaling.
  NetworkFile (*start)(const Arguments&, const Samples<Exact>&);
  /// Says how large the schedule of the paper's Theorem 1 is for these samples.
  std::string (*describe_theorem)(const Arguments&, const Samples<Exact>&);
};

/// All of the command's options but those for reading the data.
[[nodiscard]] std::vector<Option> train_options(const Estimator& estimator);

ExitStatus run_training(const Arguments& arguments, const Estimator& estimator);

}  // namespace squasher::cli
