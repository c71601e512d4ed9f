#include "squasher/embedded/range.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/box_options.hpp"

namespace squasher::cli {
namespace {

void write_witnesses(JsonWriter& json, std::string_view name, const std::vector<OutputRange>& ranges,
                     AttainedValue OutputRange::*end) {
  json.key(name).begin_array();
  for (const OutputRange& range : ranges) {
    json.begin_object().field("value", (range.*end).value).field("input", (range.*end).input).end_object();
  }
  json.end_array();
}

void print_json(const Model& model, const std::vector<OutputRange>& ranges) {
  JsonWriter json(std::cout);
  json.begin_object().key("outputs").begin_array();
  for (const OutputRange& range : ranges) json.value(range.enclosure);
  json.end_array();
  write_witnesses(json, "least", ranges, &OutputRange::least);
  write_witnesses(json, "greatest", ranges, &OutputRange::greatest);
  json.field("logits", model.softmax).end_object();
}

std::string describe(const AttainedValue& witness) {
  std::string point;
  for (const Exact& x : witness.input) point += (point.empty() ? "" : ", ") + x.to_string();
  return fmt::format("{} at ({})", to_short_string(witness.value, 7), point);
}

void print_text(const Model& model, const std::vector<OutputRange>& ranges) {
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    const DecimalEnds ends = to_decimal(ranges[k].enclosure, 7);
    std::cout << fmt::format("{} {} lies in [{}, {}]\n  least found     {}\n  greatest found  {}\n",
                             model.softmax ? "logit" : "output", k + 1, ends.lo, ends.hi, describe(ranges[k].least),
                             describe(ranges[k].greatest));
  }
}

ExitStatus run(const Arguments& arguments) {
  RangeOptions options{.effort = amount_from(arguments, "--effort"), .threads = arguments.threads()};
  if (arguments.has("--seconds")) options.seconds = amount_from(arguments, "--seconds");
  if (arguments.has("--gap")) options.gap = amount_from(arguments, "--gap");
  const Model model = model_from(arguments);
  const std::vector<OutputRange> ranges = output_ranges(model, box_from(arguments, model), options);
  (arguments.json() ? print_json : print_text)(model, ranges);
  return ExitStatus::done;
}

const Registration registration(
    {.name = "range",
     .summary = "Enclose a model's outputs over a box of inputs",
     .options = box_options() +
                std::vector{
                    option("--seconds", "S", "Work for this long instead; the result then varies from run to run"),
                    option("--gap", "G",
                           "Stop once both ends are this near to values that the model takes, as a share of "
                           "the range (default 1e-4 / effort, or 1e-12 with --seconds)")},
     .example =
         "squasher range iris.onnx --box -1:1\nsquasher range pump.onnx --box 49.9:50.1,90000:110000 --effort 10",
     .run = run});

}  // namespace
}  // namespace squasher::cli
