#include "squasher/theory/fast_forward.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <iostream>

#include "cli/columns.hpp"
#include "cli/command.hpp"
#include "cli/data_options.hpp"
#include "io/text.hpp"
#include "squasher/io/json_writer.hpp"
#include "squasher/theory/regression.hpp"

namespace squasher::cli {
namespace {

constexpr std::size_t most_fitted_shown = 10;

std::string_view scope(const FastForwardOptions& options) {
  return options.start == FastForwardStart::planted
             ? "This holds for the planted network in exact arithmetic. It says nothing about Theorem 1's random start."
             : "This holds in exact arithmetic for all random starts but a share of at most the failure probability.";
}

void print_json(const FastForward& result, const FastForwardOptions& options, const Reading& reading,
                const std::optional<Reading>& points) {
  const bool planted = options.start == FastForwardStart::planted;
  JsonWriter json(std::cout);
  json.begin_object().field("verdict", result.verdict).field("steps", result.steps).field("step", result.step);
  if (planted) {
    json.field("subnets", result.subnets);
  } else {
    json.field("subnets", result.random_subnets);
  }
  json.field("least_risk", Interval(result.least_risk, Bits{128}));
  write_reading(json, "read", reading);
  if (points) write_reading(json, "at_read", *points);
  if (result.verdict != Verdict::proved) {
    json.field("reason", result.reason).end_object();
    return;
  }
  json.field("scope", scope(options)).field("excess_risk", result.excess_risk).field("risk", result.risk);
  json.key("constants").begin_object();
  json.key("g").value(result.constants.slope, 6).key("mu").value(result.constants.least_eigenvalue, 6);
  json.key("Delta").value(result.constants.drift, 6).key("gamma").value(result.constants.disturbance, 6);
  json.end_object();
  if (planted) {
    json.field("elsewhere", result.elsewhere);
  } else {
    json.field("failure_probability", result.failure_probability).field("predictions", result.predictions);
  }
  json.field("fitted", result.fitted).end_object();
}

/// With the paper's start the exponent itself has a hundred digits or more, so it is shown as a power.
std::string risk_text(const Interval& risk) {
  if (risk.approx_log2() > -1e15 || risk.is_zero()) return to_string(risk, 12);
  return fmt::format("at most exp({})", to_decimal(log(risk.upper()), 3).hi);
}

void print_text(const FastForward& result, const FastForwardOptions& options, std::size_t n) {
  const bool planted = options.start == FastForwardStart::planted;
  const auto shown = [](const Rational& number) { return to_short_string(Interval(number, Bits{64}), 9); };
  const std::string samples = counted(n, "sample");
  std::vector<Row> rows = {
      {"network", planted ? fmt::format("{}, one per distinct input among {}",
                                        counted(result.subnets, "indicator subnet"), samples)
                          : fmt::format("{} random subnets, for {}", shown(result.random_subnets), samples)},
      {"descent", fmt::format("{} steps of size {} on all weights", shown(result.steps), shown(result.step))},
      {"verdict", to_string(result.verdict)}};
  if (result.verdict != Verdict::proved) {
    rows.push_back({"reason", result.reason});
    return print_columns(rows);
  }
  if (!planted) rows.push_back({"failure probability", "at most " + to_decimal(result.failure_probability, 3).hi});
  rows.push_back({"excess risk", risk_text(result.excess_risk)});
  rows.push_back({"risk", risk_text(result.risk)});
  rows.push_back({"least risk", shown(result.least_risk)});
  for (std::size_t i = 0; i < std::min(n, most_fitted_shown); ++i) {
    rows.push_back({fmt::format("fitted {}", i + 1), to_string(result.fitted[i], 12)});
  }
  if (n > most_fitted_shown)
    rows.push_back({"", fmt::format("and {} more, which --json lists", n - most_fitted_shown)});
  if (planted) rows.push_back({"elsewhere", to_string(result.elsewhere, 12)});
  for (std::size_t i = 0; i < result.predictions.size(); ++i) {
    rows.push_back({fmt::format("prediction {}", i + 1), to_string(result.predictions[i], 6)});
  }
  print_columns(rows);
  std::cout << '\n' << scope(options) << '\n';
}

/// The numbers between the commas. Empty for any other text, which names a file.
std::vector<Exact> typed_points(const std::string& text) {
  std::vector<Exact> numbers;
  std::vector<std::string> parts;
  boost::split(parts, text, [](char c) { return c == ','; });
  for (const std::string& part : parts) {
    const std::optional<Exact> number = Exact::try_parse(part);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

ExitStatus run(const Arguments& arguments) {
  FastForwardOptions options{.depth = arguments.count("--L", 0, regression::Architecture::max_size),
                             .start = static_cast<FastForwardStart>(arguments.choice("--start", {"planted", "paper"})),
                             .threads = arguments.threads()};
  if (arguments.has("--steps")) options.steps = arguments.integer("--steps");
  if (arguments.has("--step")) options.step = arguments.rational("--step");
  if (arguments.has("--at") && options.start != FastForwardStart::paper) throw InputError("--at needs --start paper");
  const DataFile data = read_and_tell(arguments.text("DATA"), data_options_from(arguments), {.labels_required = true});
  options.width = arguments.has("--k0") ? arguments.count("--k0", 0, regression::Architecture::max_size)
                                        : 2 * inputs_per_sample(data.samples);
  std::optional<Reading> points_reading;
  if (arguments.has("--at")) options.points = typed_points(arguments.text("--at"));
  if (arguments.has("--at") && options.points.empty()) {
    DataFile points = read_and_tell(arguments.text("--at"), {.numbers = numbers_from(arguments)},
                                    {.inputs = inputs_per_sample(data.samples), .columns = data.reading.names()});
    options.points = std::move(points.samples.inputs);
    points_reading = std::move(points.reading);
  }

  const FastForward result = fast_forward(data.samples, options);
  if (arguments.json()) {
    print_json(result, options, data.reading, points_reading);
  } else {
    print_text(result, options, data.samples.labels.size());
  }
  return result.verdict == Verdict::proved ? ExitStatus::done : ExitStatus::not_shown;
}

const Registration registration(
    {.name = "fast-forward",
     .summary = "Enclose the outcome of Theorem 1's gradient descent without taking its steps",
     .options =
         std::vector{positional("DATA", "CSV file of samples"),
                     option("--start", "planted|paper", "One indicator per input, or k_n random subnets", "planted"),
                     option("--at", "POINTS", "Where to predict, with the paper's start: a CSV file, or 0.1,0.2"),
                     option("--k0", "K", "Neurons per hidden layer (default twice the inputs, the least)"),
                     option("--L", "L", "Layers per subnet", "2"),
                     option("--steps", "T", "Number of steps, of any size (default the theorem's t_n)"),
                     option("--step", "S", "Step size (default the theorem's lambda_n)")} +
         table_options(),
     .example = "squasher fast-forward data.csv --start paper --at 0.1,0.2\nsquasher fast-forward data.csv --steps 400 "
                "--step 1/8",
     .run = run});

}  // namespace
}  // namespace squasher::cli
