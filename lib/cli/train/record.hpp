#pragma once

// What a network file remembers of its training, so that `train --resume` goes on with the same bits.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "squasher/io/samples.hpp"
#include "squasher/learning/descent.hpp"
#include "squasher/networks/network.hpp"

namespace squasher::cli {

struct TrainingRecord {
  using Fields = std::map<std::string, std::string>;

  /// The number of steps that was asked for.
  std::uint64_t steps = 0;
  bool frozen = false;
  std::optional<DescentState<Exact>> state = {};
  /// A checksum of the samples.
  std::string data = {};
  /// The options that made the start, as typed: "--seed" and "7".
  Fields start = {};
  /// How the samples were read, as far as `eval` must read others alike: "classes", "pool" and "image".
  Fields reading = {};

  void note_data_options(const DataOptions& options, ImageSize pooled);

  /// Throws InputError if a field is missing or damaged.
  [[nodiscard]] static TrainingRecord from_fields(const Fields& fields);
  /// Needs `state`.
  [[nodiscard]] Fields to_fields() const;
};

[[nodiscard]] std::string checksum(const Samples<double>& samples);

/// The values of those `options` that were given or have a fallback.
[[nodiscard]] TrainingRecord::Fields typed_values(const Arguments& arguments, const std::vector<Option>& options);

}  // namespace squasher::cli
