#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/data_options.hpp"
#include "cli/train/train.hpp"
#include "squasher/learning/estimators.hpp"
#include "squasher/learning/scaling.hpp"
#include "squasher/networks/convert.hpp"
#include "squasher/theory/regression.hpp"

namespace squasher::cli {
namespace {

constexpr std::size_t max_size = regression::Architecture::max_size;

StartRange start_range(const Arguments& arguments, std::size_t n) {
  if (arguments.text("--start") == "paper") return regression_start_range(n);
  const std::optional<Exact> range = Exact::try_parse(arguments.text("--start"));
  if (!range || range->sign() <= 0 || range->to_double() > 1e100) {
    throw InputError(
        fmt::format("--start is '{}'; give a positive number up to 1e100, or paper", arguments.text("--start")));
  }
  return {range->to_double(), range->to_double()};
}

NetworkFile start(const Arguments& arguments, const Samples<Exact>& raw) {
  RegressionSettings settings{.subnets = arguments.count("--subnets", 1, max_trained_weights),
                              .width = arguments.count("--k0", 1, max_size),
                              .depth = arguments.count("--L", 2, max_size),
                              .seed = arguments.count("--seed")};
  if (arguments.has("--start")) settings.range = start_range(arguments, raw.labels.size());
  const Scaling scaling = arguments.has("--raw") ? Scaling() : fit_scaling(raw);
  const auto is_huge = [](const Exact& number) { return std::abs(number.to_double()) > 1e100; };
  if (arguments.has("--raw") &&
      (std::ranges::any_of(raw.inputs, is_huge) || std::ranges::any_of(raw.labels, is_huge))) {
    throw InputError("--raw takes numbers up to 1e100 in size; leave it out to have the data scaled");
  }
  return {convert<Exact>(regression_start(scale_samples(raw, scaling), settings)), scaling};
}

std::string describe_theorem(const Arguments& arguments, const Samples<Exact>& raw) {
  const std::size_t n = raw.labels.size();
  const std::size_t d = inputs_per_sample(raw);
  const regression::Architecture net{d, arguments.has("--k0") ? arguments.count("--k0", 1, max_size) : 2 * d,
                                     arguments.count("--L", 2, max_size)};
  net.require_valid();
  const regression::Exponents exponents = regression::exponents(net);
  const auto power = [&](int factor, std::int64_t exponent) {
    return to_short_string(factor * pow(Interval(n, Bits{128}), Integer(exponent)), 3);
  };
  return fmt::format("for n = {}, d = {}, k0 = {} and L = {}, Theorem 1 takes {} subnets and {} steps of size {}", n, d,
                     net.k0, net.L, power(1, exponents.subnets), power(2, exponents.steps), power(1, exponents.step));
}

const RegressionSettings defaults;

const Estimator estimator = {
    .kind = NetworkKind::parallel,
    .default_steps = RegressionSettings::default_steps,
    .start_options = {option("--subnets", "K", "Number of subnets", std::to_string(defaults.subnets)),
                      option("--k0,--width", "K", "Neurons per hidden layer", std::to_string(defaults.width)),
                      option("--L,--depth", "L", "Layers per subnet", std::to_string(defaults.depth)),
                      option("--start", "R|paper",
                             "Start within R of 0, or the paper's n^4 (default to suit the data)"),
                      flag("--raw", "Take the data as given, without scaling it"),
                      option("--seed", "S", "Seed of the random start", std::to_string(defaults.seed))},
    .start = start,
    .describe_theorem = describe_theorem};

const Registration registration({.name = "train regression",
                                 .summary = "Fit the regression paper's network to a table",
                                 .options = train_options(estimator) + table_options(),
                                 .example = "squasher train regression train.csv --test test.csv -o network.json",
                                 .run = [](const Arguments& arguments) { return run_training(arguments, estimator); }});

}  // namespace
}  // namespace squasher::cli
