#include "squasher/theory/fast_forward.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "cli/columns.hpp"
#include "cli/command.hpp"
#include "cli/data_options.hpp"
#include "io/text.hpp"
#include "squasher/io/json_writer.hpp"
#include "squasher/theory/regression.hpp"

namespace squasher::cli {
namespace {

constexpr std::string_view scope =
    "This holds for the planted network in exact arithmetic. It says nothing about Theorem 1's random start.";
constexpr std::size_t most_fitted_shown = 10;

void print_json(const FastForward& result, const Reading& reading) {
  JsonWriter json(std::cout);
  json.begin_object().field("verdict", result.verdict).field("steps", result.steps).field("step", result.step);
  json.field("subnets", result.subnets).field("least_risk", Interval(result.least_risk, Bits{128}));
  if (result.verdict == Verdict::proved) {
    json.field("scope", scope).field("excess_risk", result.excess_risk).field("risk", result.risk);
    json.key("constants").begin_object();
    json.key("g").value(result.constants.slope, 6).key("mu").value(result.constants.least_eigenvalue, 6);
    json.key("Delta").value(result.constants.drift, 6).key("gamma").value(result.constants.disturbance, 6);
    json.end_object().field("elsewhere", result.elsewhere).field("fitted", result.fitted);
  } else {
    json.field("reason", result.reason);
  }
  write_reading(json, "read", reading);
  json.end_object();
}

void print_text(const FastForward& result, std::size_t n) {
  const auto shown = [](const Rational& number) { return to_short_string(Interval(number, Bits{64}), 9); };
  std::vector<Row> rows = {
      {"network", fmt::format("{}, one per distinct input among {}", counted(result.subnets, "indicator subnet"),
                              counted(n, "sample"))},
      {"descent", fmt::format("{} steps of size {} on all weights", shown(result.steps), shown(result.step))},
      {"verdict", to_string(result.verdict)}};
  if (result.verdict != Verdict::proved) {
    rows.push_back({"reason", result.reason});
    return print_columns(rows);
  }
  rows.push_back({"excess risk", to_string(result.excess_risk, 12)});
  rows.push_back({"risk", to_string(result.risk, 12)});
  rows.push_back({"least risk", shown(result.least_risk)});
  for (std::size_t i = 0; i < std::min(n, most_fitted_shown); ++i) {
    rows.push_back({fmt::format("fitted {}", i + 1), to_string(result.fitted[i], 12)});
  }
  if (n > most_fitted_shown)
    rows.push_back({"", fmt::format("and {} more, which --json lists", n - most_fitted_shown)});
  rows.push_back({"elsewhere", to_string(result.elsewhere, 12)});
  print_columns(rows);
  std::cout << '\n' << scope << '\n';
}

ExitStatus run(const Arguments& arguments) {
  FastForwardOptions options{.depth = arguments.count("--L", 0, regression::Architecture::max_size)};
  if (arguments.has("--steps")) options.steps = arguments.integer("--steps");
  if (arguments.has("--step")) options.step = arguments.rational("--step");
  const auto [samples, reading] =
      read_and_tell(arguments.text("DATA"), data_options_from(arguments), {.labels_required = true});
  const std::size_t n = samples.labels.size();
  options.width = arguments.has("--k0") ? arguments.count("--k0", 0, regression::Architecture::max_size)
                                        : 2 * inputs_per_sample(samples);

  const FastForward result = fast_forward(samples, options);
  if (arguments.json()) {
    print_json(result, reading);
  } else {
    print_text(result, n);
  }
  return result.verdict == Verdict::proved ? ExitStatus::done : ExitStatus::not_shown;
}

const Registration registration(
    {.name = "fast-forward",
     .summary = "Enclose the outcome of Theorem 1's gradient descent on a planted network",
     .options = std::vector{positional("DATA", "CSV file of samples"),
                            option("--k0", "K", "Neurons per hidden layer (default twice the inputs, the least)"),
                            option("--L", "L", "Layers per subnet", "2"),
                            option("--steps", "T", "Number of steps, of any size (default the theorem's t_n)"),
                            option("--step", "S", "Step size (default the theorem's lambda_n)")} +
                table_options(),
     .example = "squasher fast-forward data.csv --k0 2 --L 2\nsquasher fast-forward data.csv --steps 400 --step 1/8",
     .run = run});

}  // namespace
}  // namespace squasher::cli
