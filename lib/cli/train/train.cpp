#include "cli/train/train.hpp"

#include <fmt/core.h>

#include <cmath>
#include <iostream>
#include <optional>

#include "cli/data_options.hpp"
#include "cli/output_places.hpp"
#include "cli/train/record.hpp"
#include "cli/train/report.hpp"
#include "cli/train/watch.hpp"
#include "squasher/io/files.hpp"
#include "squasher/learning/estimators.hpp"
#include "squasher/learning/scaling.hpp"
#include "squasher/learning/train.hpp"
#include "squasher/networks/convert.hpp"

namespace squasher::cli {
namespace {

constexpr std::uint64_t max_steps = 1'000'000'000'000;
constexpr std::string_view fast_forward_hint =
    "'squasher fast-forward' encloses any number of the regression paper's steps, on a planted network";

/// Fails before the run if a result could not be saved, or would replace another of the user's files.
void check_outputs(const Arguments& arguments, const Estimator& estimator) {
  std::vector<std::string_view> others = {"DATA", "--test"};
  if (estimator.kind == NetworkKind::convolutional) others.insert(others.end(), {"--labels", "--test-labels"});
  for (const std::string_view output : {"--output", "--plot"}) {
    if (!arguments.has(output)) continue;
    check_output_place(arguments, arguments.text(output), others);
    for (const std::string_view data : {"DATA", "--test"}) {
      if (!arguments.has(data)) continue;
      check_distinct(arguments.text(output), labels_beside(arguments.text(data)),
                     fmt::format("the labels of {}", data));
    }
    others.push_back(output);
  }
}

std::optional<Samples<Exact>> read_test_samples(const Arguments& arguments, const NetworkFile& file) {
  if (!arguments.has("--test")) return std::nullopt;
  const Shape& shape = file.network.shape;
  DataOptions options = data_options_from(arguments);
  options.limit = DataOptions().limit;
  const bool has_labels_file = shape.kind() == NetworkKind::convolutional && arguments.has("--test-labels");
  options.labels_file = has_labels_file ? arguments.text("--test-labels") : "";
  DataNeeds needs = needs_of(shape);
  needs.labels_required = true;
  needs.columns = file.columns;
  Samples<Exact> samples = read_samples(arguments.text("--test"), options, needs);
  static_cast<void>(shape.inputs(samples.image));  // Throws now, and not after the run, if a window does not fit.
  return samples;
}

TrainingRecord resumed_record(const Arguments& arguments, const Estimator& estimator, const NetworkFile& file) {
  TrainingRecord record = TrainingRecord::from_fields(file.training);
  for (const auto& [name, value] : typed_values(arguments, estimator.start_options)) {
    if (arguments.has(name) && (!record.start.contains(name) || record.start[name] != value)) {
      throw InputError(fmt::format("the saved run did not start with {} {}; leave it out, or --resume", name, value));
    }
  }
  return record;
}

/// Applies --steps, --step and --frozen.
void follow_options(const Arguments& arguments, TrainingRecord& record) {
  if (arguments.has("--steps")) {
    if (arguments.exact("--steps") > Exact(max_steps)) {
      throw InputError(fmt::format("--steps can be at most 1e12; {}", fast_forward_hint));
    }
    record.steps = arguments.count("--steps");
  }
  if (record.state && record.state->steps_done > record.steps) {
    throw InputError(fmt::format("the saved run has taken {} steps, and --steps counts those too; ask for more",
                                 record.state->steps_done));
  }
  if (arguments.has("--step")) {
    const double step = arguments.exact("--step").to_double();
    if (!(step > 0 && std::isfinite(step))) throw InputError("--step must be positive, and in the range of a double");
    if (!record.state) record.state = DescentState<double>{step};
    record.state->step = step;
    record.state->rule = StepRule::constant;
  }
  record.frozen = record.frozen || arguments.has("--frozen");
}

/// Trains, and saves the network and the plot unless the descent diverges.
DescentEnd descend_and_save(const Arguments& arguments, const Samples<double>& samples, NetworkFile& file,
                            TrainingRecord& record) {
  const double label_unit = file.scaling.label.empty() ? 1 : file.scaling.label.front().scale.to_double();
  DescentWatch watch(record.steps, label_unit * label_unit);
  Network<double> network = convert<double>(file.network);
  const TrainResult<double> result =
      train(network, samples,
            {.steps = record.steps,
             .state = record.state,
             .frozen = record.frozen,
             .threads = arguments.threads(),
             .observer = [&](const DescentProgress<double>& progress) { return watch.observe(progress); }});
  record.state = result.state;
  if (result.end == DescentEnd::diverged) return result.end;

  file.network.weights = convert_all<Exact>(network.weights);
  file.training = record.to_fields();
  if (const std::size_t pool = data_options_from(arguments).pool; pool > 1) {
    file.training["pool"] = std::to_string(pool);
    file.training["image"] = image_text({samples.image.rows * pool, samples.image.columns * pool});
  }
  write_network(arguments.text("--output"), file);
  if (arguments.has("--plot")) write_file(arguments.text("--plot"), to_svg(watch.risk_plot()));
  return result.end;
}

}  // namespace

std::vector<Option> train_options(const Estimator& estimator) {
  return std::vector{
             positional("DATA", "The training samples"),
             required("-o,--output", "NETWORK", "Where to save the network"),
             option("--test", "DATA", "Samples to test on, read like DATA but without --limit"),
             option("--steps", "T", "Gradient steps in all", std::to_string(estimator.default_steps)),
             option("--step", "S", "A constant step size (default from the curvature, halved if the risk rises)"),
             flag("--frozen", "Train only the outer weights, which is far faster"),
             flag("--resume", "Go on with the run that is saved in NETWORK"),
             option("--plot", "FILE.svg", "Plot the risk per step"),
             flag("--theorem", "Ask for the schedule of the paper's Theorem 1, to learn how large it is")} +
         estimator.start_options;
}

ExitStatus run_training(const Arguments& arguments, const Estimator& estimator) {
  const std::string& path = arguments.text("--output");
  check_outputs(arguments, estimator);
  const auto [raw, columns] = read_data(arguments.text("DATA"), data_options_from(arguments),
                                        {.labels_required = true, .images = estimator.kind != NetworkKind::parallel});
  if (arguments.has("--theorem")) {
    throw InputError(fmt::format("{}.\nThat schedule is not run: leave out --theorem for practical sizes.\n{}.",
                                 estimator.describe_theorem(arguments, raw), fast_forward_hint));
  }

  const bool resumes = arguments.has("--resume");
  NetworkFile file = resumes ? read_network(path) : estimator.start(arguments, raw);
  if (file.network.shape.kind() != estimator.kind) {
    throw InputError(fmt::format("{} holds another kind of network; leave out --resume", path));
  }
  if (!resumes) file.columns = columns;
  const Samples<double> samples = scale_samples(raw, file.scaling);
  TrainingRecord record = resumes ? resumed_record(arguments, estimator, file)
                                  : TrainingRecord{.steps = estimator.default_steps,
                                                   .data = checksum(samples),
                                                   .start = typed_values(arguments, estimator.start_options)};
  if (record.data != checksum(samples)) {
    throw InputError(fmt::format("{} was trained on other samples; give the same data and options as then", path));
  }
  follow_options(arguments, record);
  const std::optional<Samples<Exact>> test = read_test_samples(arguments, file);

  const DescentEnd end = descend_and_save(arguments, samples, file, record);
  if (end == DescentEnd::diverged) {
    std::cerr << fmt::format("squasher: the descent diverged by step {}, and nothing was written; {}\n",
                             record.state->steps_done,
                             record.state->rule == StepRule::constant ? "lower --step, or leave it out"
                                                                      : "take a narrower range for the start");
  } else if (end == DescentEnd::stopped) {
    std::cerr << fmt::format("squasher: stopped after step {} of {} and saved; add --resume to go on\n",
                             record.state->steps_done, record.steps);
  }
  const Report report = assess(end, file, raw, test, arguments.threads());
  if (arguments.json()) {
    print_json(report, record, file.network.shape);
  } else if (end != DescentEnd::diverged) {
    print_text(report, record, file, path);
  }
  if (end == DescentEnd::diverged) return ExitStatus::not_shown;
  return end == DescentEnd::stopped ? ExitStatus::interrupted : ExitStatus::done;
}

}  // namespace squasher::cli
