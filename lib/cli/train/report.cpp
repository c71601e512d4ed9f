#include "cli/train/report.hpp"

#include <fmt/core.h>

#include <iostream>

#include "cli/columns.hpp"
#include "cli/data_options.hpp"
#include "io/text.hpp"
#include "squasher/evaluate/enclose.hpp"

namespace squasher::cli {

void print_json(const Report& report, const TrainingRecord& record, const Shape& shape, const DataFile& data,
                const std::optional<DataFile>& test) {
  JsonWriter json(std::cout);
  json.begin_object().field("end", to_string(report.end)).field("steps", std::to_string(record.state->steps_done));
  json.field("step", record.state->step).field("subnets", shape.subnets()).field("weights", shape.weight_count());
  if (report.risk) json.field("risk", *report.risk);
  if (report.mistakes) json.field("training_error", report.mistakes->rate());
  if (report.test_risk) json.field("test_risk", *report.test_risk);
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
  std::vector<Row> rows = {
      {"network", fmt::format("{} subnets, {} weights, saved in {}", shape.subnets(), shape.weight_count(), path)},
      {"descent", fmt::format("{} steps on {} weights, the last of size {:.3g}{}", record.state->steps_done,
                              record.frozen ? "the outer" : "all", record.state->step,
                              report.end == DescentEnd::converged ? "; further steps change nothing" : "")}};
  if (!file.columns.labels.empty()) rows.push_back({"label", quote(file.columns.labels.front())});
  if (report.risk) rows.push_back({"risk", to_string(*report.risk, 12)});
  if (report.mistakes) rows.push_back({"training error", rate(*report.mistakes)});
  if (report.test_risk) rows.push_back({"test risk", to_string(*report.test_risk, 12)});
  if (report.test_mistakes) rows.push_back({"test error", rate(*report.test_mistakes)});
  print_columns(rows);
}

Report assess(DescentEnd end, const NetworkFile& file, const Samples<Exact>& samples,
              const std::optional<DataFile>& test, unsigned threads) {
  Report report{end};
  if (end == DescentEnd::diverged) return report;
  const bool classifies = file.network.shape.kind() == NetworkKind::convolutional;
  const Enclosures fit = enclose(file.network, samples, {.threads = threads}, file.scaling);
  report.risk = fit.risk;
  if (classifies) report.mistakes = count_mistakes(fit.outputs, samples.labels);
  if (!test || end == DescentEnd::stopped) return report;

  const Enclosures prediction = enclose(file.network, test->samples, {.threads = threads}, file.scaling);
  if (classifies) {
    report.test_mistakes = count_mistakes(prediction.outputs, test->samples.labels);
  } else {
    report.test_risk = prediction.risk;
  }
  return report;
}

}  // namespace squasher::cli
