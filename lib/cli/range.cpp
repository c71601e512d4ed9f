#include "squasher/embedded/range.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/box_options.hpp"
#include "cli/progress.hpp"

namespace squasher::cli {
namespace {

struct Bounded {
  std::vector<OutputRange> ranges;
  /// Empty unless they were asked for.
  std::vector<Interval> lipschitz;
  bool logits;
};

void write_witnesses(JsonWriter& json, std::string_view name, const std::vector<OutputRange>& ranges,
                     AttainedValue OutputRange::*end) {
  json.key(name).begin_array();
  for (const OutputRange& range : ranges) {
    json.begin_object().field("value", (range.*end).value).field("input", (range.*end).input).end_object();
  }
  json.end_array();
}

void print_json(const Bounded& result) {
  JsonWriter json(std::cout);
  json.begin_object().key("outputs").begin_array();
  for (const OutputRange& range : result.ranges) json.value(range.enclosure);
  json.end_array();
  if (!result.lipschitz.empty()) json.field("lipschitz", result.lipschitz);
  write_witnesses(json, "least", result.ranges, &OutputRange::least);
  write_witnesses(json, "greatest", result.ranges, &OutputRange::greatest);
  json.field("ran_out", std::ranges::any_of(result.ranges, &OutputRange::ran_out));
  json.field("logits", result.logits).end_object();
}

std::string describe(const AttainedValue& witness) {
  return fmt::format("{} at {}", to_short_string(witness.value, 7), point_text(witness.input));
}

void print_text(const Bounded& result) {
  for (std::size_t k = 0; k < result.ranges.size(); ++k) {
    const OutputRange& range = result.ranges[k];
    const DecimalEnds ends = to_decimal(range.enclosure, 7);
    std::cout << fmt::format("{} {} lies in [{}, {}]\n  least found     {}\n  greatest found  {}\n",
                             result.logits ? "logit" : "output", k + 1, ends.lo, ends.hi, describe(range.least),
                             describe(range.greatest));
    if (range.ran_out) {
      const double found = std::max((range.greatest.value - range.least.value).lower_double(), 0.0);
      const double ratio = range.enclosure.width().upper_double() / found;
      std::cout << (std::isfinite(ratio)
                        ? fmt::format("  the work ran out with the interval {:.5g} times as wide as what was found\n",
                                      ratio)
                        : "  the work ran out with the interval far wider than what was found\n");
    }
    if (!result.lipschitz.empty()) std::cout << "  Lipschitz constant in " << to_string(result.lipschitz[k], 5) << '\n';
  }
}

ExitStatus run(const Arguments& arguments) {
  // The two searches share the work.
  const bool wants_slopes = arguments.has("--lipschitz");
  const double share = wants_slopes ? 0.5 : 1;
  RangeOptions options{.effort = share * amount_from(arguments, "--effort"), .threads = arguments.threads()};
  if (arguments.has("--seconds")) options.seconds = share * amount_from(arguments, "--seconds");
  if (arguments.has("--gap")) options.gap = amount_from(arguments, "--gap");
  const Model model = read_model(arguments.text("MODEL"), numbers_from(arguments));
  options.image = image_from(arguments, model);
  const InputBox box = box_from(arguments, model, options.image);

  TerminalWatch watch;
  options.watch = watch.watch();
  const Bounded result{output_ranges(model, box, options),
                       wants_slopes ? lipschitz_constants(model, box, options) : std::vector<Interval>(),
                       model.softmax};
  const bool interrupted = watch.finish();
  (arguments.json() ? print_json : print_text)(result);
  return interrupted ? ExitStatus::interrupted : ExitStatus::done;
}

const Registration registration(
    {.name = "range",
     .summary = "Enclose a model's outputs over a box of inputs",
     .options = box_options() +
                std::vector{
                    option("--seconds", "S", "Work for this long instead; the result then varies from run to run"),
                    option("--gap", "G",
                           "Stop once both ends are this near to values that the model takes, as a share of "
                           "the range (default 1e-4, less with more effort, or 1e-12 with --seconds)"),
                    flag("--lipschitz", "Also enclose each output's largest sum of absolute partial derivatives"),
                    option("--image", "RxC", "Rows and columns of the images, for a network from 'train cnn'")},
     .example =
         "squasher range iris.onnx --box -1:1\nsquasher range pump.onnx --box 49.9:50.1,90000:110000 --effort 10",
     .run = run});

}  // namespace
}  // namespace squasher::cli
