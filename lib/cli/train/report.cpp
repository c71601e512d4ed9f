#include "cli/train/report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "cli/columns.hpp"
#include "cli/data_options.hpp"
#include "io/text.hpp"
#include "squasher/evaluate/enclose.hpp"

namespace squasher::cli {
namespace {

constexpr Bits bits{128};

Interval mean_of(std::span<const Exact> labels) {
  Interval sum;
  for (const Exact& label : labels) sum += label.to_interval(bits);
  return sum / labels.size();
}

Interval risk_of_constant(const Interval& prediction, std::span<const Exact> labels) {
  Interval sum;
  for (const Exact& label : labels) sum += square(label.to_interval(bits) - prediction);
  return sum / labels.size();
}

}  // namespace

void print_json(const Report& report, const TrainingRecord& record, const Shape& shape, const DataFile& data,
                const std::optional<DataFile>& test) {
  JsonWriter json(std::cout);
  json.begin_object().field("end", to_string(report.end)).field("steps", std::to_string(record.state->steps_done));
  // Readers of JSON would take a number below the range of double for 0.
  if (std::isnormal(record.state->step.to_double())) {
    json.field("step", record.state->step.to_double());
  } else {
    json.field("step", record.state->step);
  }
  json.field("subnets", shape.subnets()).field("weights", shape.weight_count());
  if (report.risk) json.field("risk", *report.risk).field("mean_risk", *report.mean_risk);
  if (report.mistakes) json.field("training_error", report.mistakes->rate());
  if (report.test_risk) json.field("test_risk", *report.test_risk).field("test_mean_risk", *report.test_mean_risk);
  if (report.test_mistakes) {
    json.field("test_error", report.test_mistakes->rate()).field("test_undecided", report.test_mistakes->undecided);
  }
  write_reading(json, "read", data.reading);
  if (test) write_reading(json, "test_read", test->reading);
  json.end_object();
}

void print_text(const Report& report, const TrainingRecord& record, const NetworkFile& file, const std::string& path) {
  const Shape& shape = file.network.shape;
  const auto rate = [](const Mistakes& mistakes) {
    return fmt::format("{:.2f}% ({} of {}{})", 100 * mistakes.rate(), mistakes.wrong + mistakes.undecided,
                       mistakes.samples,
                       mistakes.undecided > 0 ? fmt::format(", counting {} undecided", mistakes.undecided) : "");
  };
  const auto beside_mean = [](const Interval& risk, const Interval& mean_risk) {
    return fmt::format("{}; predicting the mean gives {}", to_string(risk, 12), to_short_string(mean_risk, 6));
  };
  std::vector<Row> rows = {
      {"network", fmt::format("{} subnets, {} weights, saved in {}", shape.subnets(), shape.weight_count(), path)},
      {"descent",
       fmt::format("{} steps on {} weights, the last of size {}{}", record.state->steps_done,
                   record.frozen ? "the outer" : "all", to_short_string(record.state->step.to_interval(bits), 3),
                   report.end == DescentEnd::converged ? "; further steps change nothing" : "")}};
  if (!file.columns.labels.empty()) rows.push_back({"label", quote(file.columns.labels.front())});
  if (report.risk) rows.push_back({"risk", beside_mean(*report.risk, *report.mean_risk)});
  if (report.mistakes) rows.push_back({"training error", rate(*report.mistakes)});
  if (report.test_risk) rows.push_back({"test risk", beside_mean(*report.test_risk, *report.test_mean_risk)});
  if (report.test_mistakes) rows.push_back({"test error", rate(*report.test_mistakes)});
  print_columns(rows);
}

Report assess(DescentEnd end, const NetworkFile& file, const Samples<Exact>& samples,
              const std::optional<DataFile>& test, unsigned threads) {
  Report report{end};
  if (end == DescentEnd::diverged) return report;
  const bool classifies = file.network.shape.kind() == NetworkKind::convolutional;
  const Enclosures fit = enclose(file.network, samples, {.threads = threads}, file.scaling);
  const Interval mean = mean_of(samples.labels);
  report.risk = fit.risk;
  report.mean_risk = risk_of_constant(mean, samples.labels);
  if (classifies) report.mistakes = count_mistakes(fit.outputs, samples.labels);
  if (!test || end == DescentEnd::stopped) return report;

  const Enclosures prediction = enclose(file.network, test->samples, {.threads = threads}, file.scaling);
  if (classifies) {
    report.test_mistakes = count_mistakes(prediction.outputs, test->samples.labels);
  } else {
    report.test_risk = prediction.risk;
    report.test_mean_risk = risk_of_constant(mean, test->samples.labels);
  }
  return report;
}

}  // namespace squasher::cli
