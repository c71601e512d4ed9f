#pragma once

// What `train` finds out about the network that it saved, and how it prints that.

#include <optional>

#include "cli/train/record.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/io/samples.hpp"
#include "squasher/learning/estimators.hpp"

namespace squasher::cli {

struct Report {
  DescentEnd end;
  std::optional<Interval> risk = {};
  std::optional<Interval> test_risk = {};
  /// The risks of always predicting the mean of the training labels.
  std::optional<Interval> mean_risk = {};
  std::optional<Interval> test_mean_risk = {};
  std::optional<Mistakes> mistakes = {};
  std::optional<Mistakes> test_mistakes = {};
};

[[nodiscard]] Report assess(DescentEnd end, const NetworkFile& file, const Samples<Exact>& samples,
                            const std::optional<DataFile>& test, unsigned threads);

void print_json(const Report& report, const TrainingRecord& record, const Shape& shape, const DataFile& data,
                const std::optional<DataFile>& test);
void print_text(const Report& report, const TrainingRecord& record, const NetworkFile& file, const std::string& path);

}  // namespace squasher::cli
