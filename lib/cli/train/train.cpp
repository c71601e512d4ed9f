#include "cli/train/train.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <optional>

#include "cli/data_options.hpp"
#include "cli/output_places.hpp"
#include "cli/train/checkpoint.hpp"
#include "cli/train/record.hpp"
#include "cli/train/report.hpp"
#include "cli/train/tiny_steps.hpp"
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
    "'squasher fast-forward --start paper' encloses the outcome of the regression paper's schedule";

/// Fails before the run if a result could not be saved, or would replace another of the user's files.
void check_outputs(const Arguments& arguments, const Checkpoint& checkpoint) {
  check_ending(arguments, "--plot", "SVG", {".svg"});
  std::vector<std::string_view> others = {"DATA", "--test", "--labels", "--test-labels"};
  const auto check = [&](const std::filesystem::path& output) {
    check_output_place(arguments, output, others);
    for (const std::string_view data : {"DATA", "--test"}) {
      if (!arguments.has(data)) continue;
      check_distinct(output, labels_beside(arguments.text(data)), fmt::format("the labels of {}", data));
    }
  };
  if (arguments.has("--plot")) check(arguments.text("--plot"));
  others.emplace_back("--plot");
  check(arguments.text("--output"));
  if (!checkpoint.path().empty()) check(checkpoint.path());
}

std::optional<DataFile> read_test_data(const Arguments& arguments, DataOptions options, const NetworkFile& file) {
  if (!arguments.has("--test")) return std::nullopt;
  const Shape& shape = file.network.shape;
  options.limit = DataOptions().limit;
  options.labels_file = arguments.has("--test-labels") ? arguments.text("--test-labels") : "";
  DataNeeds needs = needs_of(shape);
  needs.labels_required = true;
  needs.columns = file.columns;
  DataFile test = read_and_tell(arguments.text("--test"), options, needs);
  static_cast<void>(shape.inputs(test.samples.image));  // Throws now, and not after the run, if a window does not fit.
  return test;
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
    const Exact step = arguments.exact("--step");
    if (step < Exact::parse("1e-100000") || step > Exact(1e308))
      throw InputError("--step must be from 1e-100000 to 1e308");
    if (!record.state) record.state = DescentState<Exact>{step};
    record.state->step = step;
    record.state->rule = StepRule::constant;
  }
  record.frozen = record.frozen || arguments.has("--frozen");
}

/// Trains in the scalar T, and saves the network and the plot unless the descent diverges.
template <RoundedReal T>
DescentEnd descend_and_save(TrainResult<T> (*train_in)(Network<T>&, const Samples<double>&, const TrainOptions<T>&),
                            const Arguments& arguments, const Samples<double>& samples, NetworkFile& file,
                            TrainingRecord& record, Checkpoint& checkpoint) {
  const auto update_state = [&](const DescentState<T>& state) {
    const bool keeps_typed_step = record.state && state.rule == StepRule::constant;
    const Exact step = keeps_typed_step ? record.state->step : convert<Exact>(state.step);
    record.state = {step, state.rule, state.steps_done};
  };
  // A frozen descent shows only the outer weights, which are the last.
  const auto update_file = [&](std::span<const T> weights, const DescentState<T>& state) {
    std::ranges::copy(convert_all<Exact>(weights), std::span(file.network.weights).last(weights.size()).begin());
    update_state(state);
    record.state->first_risk = convert<Exact>(*state.first_risk);
    file.training = record.to_fields();
  };
  const double label_unit = file.scaling.label.empty() ? 1 : file.scaling.label.front().scale.to_double();
  DescentWatch watch(record.steps, label_unit * label_unit);
  const auto observe = [&](const DescentProgress<T>& progress) {
    const auto risk = static_cast<double>(progress.risk);
    if (checkpoint.is_due(risk)) {
      update_file(progress.weights, progress.state);
      checkpoint.save(file);
    }
    return watch.observe(progress.state.steps_done, risk);
  };
  TrainOptions<T> options = {
      .steps = record.steps, .frozen = record.frozen, .threads = arguments.threads(), .observer = observe};
  if (const auto& state = record.state) {
    options.state = {convert<T>(state->step), state->rule, state->steps_done};
    if (state->first_risk) options.state->first_risk = convert<T>(*state->first_risk);
  }
  Network<T> network = convert<T>(file.network);
  const TrainResult<T> result = train_in(network, samples, options);
  update_state(result.state);
  if (result.end == DescentEnd::diverged) return result.end;

  update_file(network.weights, result.state);
  write_network(arguments.text("--output"), file);
  checkpoint.remove();
  if (arguments.has("--plot")) write_file(arguments.text("--plot"), to_svg(watch.risk_plot()));
  return result.end;
}

/// The run that --resume goes on with: the checkpoint if there is one, since every run that saves removes it.
NetworkFile read_saved_run(const std::string& path, const Checkpoint& checkpoint, const Estimator& estimator) {
  const bool was_cut_off = checkpoint.exists();
  NetworkFile file = read_network(was_cut_off ? checkpoint.path().string() : path);
  if (file.network.shape.kind() != estimator.kind) {
    throw InputError(fmt::format("{} holds another kind of network; leave out --resume", path));
  }
  if (was_cut_off) std::cerr << fmt::format("squasher: going on from {}\n", checkpoint.path().string());
  return file;
}

}  // namespace

std::vector<Option> train_options(const Estimator& estimator) {
  return std::vector{
             positional("DATA", "The training samples"),
             required("-o,--output", "NETWORK", "Where to save the network"),
             option("--test", "DATA", "Samples to test on, read like DATA but without --limit"),
             option("--test-labels", "FILE", "As --labels, for the test samples"),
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
  Checkpoint checkpoint(path);
  check_outputs(arguments, checkpoint);
  const bool resumes = arguments.has("--resume");
  std::optional<NetworkFile> saved;
  if (resumes) saved = read_saved_run(path, checkpoint, estimator);
  const DataOptions options = resumes ? data_options_from(arguments, saved->training) : data_options_from(arguments);
  const DataFile data = read_and_tell(arguments.text("DATA"), options,
                                      {.labels_required = true, .images = estimator.kind != NetworkKind::parallel});
  const Samples<Exact>& raw = data.samples;
  if (arguments.has("--theorem")) {
    throw InputError(fmt::format("{}.\nThat schedule is not run: leave out --theorem for practical sizes.\n{}.",
                                 estimator.describe_theorem(arguments, raw), fast_forward_hint));
  }

  NetworkFile file = resumes ? std::move(*saved) : estimator.start(arguments, raw);
  if (!resumes) file.columns = data.reading.names();
  const Samples<double> samples = scale_samples(raw, file.scaling);
  TrainingRecord record = resumes ? resumed_record(arguments, estimator, file)
                                  : TrainingRecord{.steps = estimator.default_steps,
                                                   .data = checksum(samples),
                                                   .start = typed_values(arguments, estimator.start_options)};
  if (record.data != checksum(samples)) {
    throw InputError(fmt::format("{} was trained on other samples; give the same data and options as then", path));
  }
  follow_options(arguments, record);
  record.note_data_options(options, raw.image);
  const std::optional<DataFile> test = read_test_data(arguments, options, file);

  // Above the threshold, a step times a gradient of usual size is still a normal double.
  const bool is_tiny = record.state && record.state->step < Exact(1e-290);
  const DescentEnd end = is_tiny ? descend_and_save(train_with_tiny_steps, arguments, samples, file, record, checkpoint)
                                 : descend_and_save(train<double>, arguments, samples, file, record, checkpoint);
  if (end == DescentEnd::diverged) {
    std::cerr << fmt::format("squasher: the descent diverged by step {}, and {} was not written; {}\n",
                             record.state->steps_done, path,
                             record.state->rule == StepRule::constant ? "lower --step, or leave it out"
                                                                      : "take a narrower range for the start");
  } else if (end == DescentEnd::stopped) {
    std::cerr << fmt::format("squasher: stopped after step {} of {} and saved; add --resume to go on\n",
                             record.state->steps_done, record.steps);
  }
  const Report report = assess(end, file, raw, test, arguments.threads());
  if (arguments.json()) {
    print_json(report, record, file.network.shape, data, test);
  } else if (end != DescentEnd::diverged) {
    print_text(report, record, file, path);
  }
  if (end == DescentEnd::diverged) return ExitStatus::not_shown;
  return end == DescentEnd::stopped ? ExitStatus::interrupted : ExitStatus::done;
}

}  // namespace squasher::cli
