#include <fmt/core.h>

#include "cli/data_options.hpp"
#include "cli/train/train.hpp"
#include "squasher/learning/estimators.hpp"
#include "squasher/networks/convert.hpp"
#include "squasher/theory/cnn_schedule.hpp"

namespace squasher::cli {
namespace {

CnnSettings settings_from(const Arguments& arguments) {
  CnnSettings settings{.subnets = arguments.count("--subnets", 1, max_trained_weights),
                       .depth = arguments.count("--L", 2, cnn::Topology::max_depth),
                       .c2 = arguments.rational("--c2"),
                       .c3 = arguments.rational("--c3"),
                       .c4 = arguments.rational("--c4"),
                       .seed = arguments.count("--seed")};
  if (arguments.has("--kappa")) settings.kappa = arguments.count("--kappa", 1, cnn::Topology::max_kappa);
  return settings;
}

NetworkFile start(const Arguments& arguments, const Samples<Exact>& raw) {
  const CnnSettings settings = settings_from(arguments);
  NetworkFile file{convert<Exact>(cnn_start(convert<double>(raw), settings))};
  file.network.ridge = Exact(settings.c4);
  return file;
}

std::string describe_theorem(const Arguments& arguments, const Samples<Exact>& raw) {
  const CnnSettings settings = settings_from(arguments);
  const cnn::Topology topology{static_cast<int>(settings.kappa_for(raw.image)), static_cast<int>(settings.depth)};
  const cnn::Schedule schedule = cnn::schedule({.topology = topology}, raw.labels.size());
  return fmt::format(
      "for n = {}, kappa = {} and L = {}, with the constants of 'squasher bounds cnn', Theorem 1 takes {} subnets and "
      "{} steps of size {}",
      raw.labels.size(), topology.kappa, topology.depth, to_short_string(schedule.subnets, 3),
      to_short_string(schedule.steps, 3), to_short_string(schedule.step_size, 3));
}

const CnnSettings defaults;

const Estimator estimator = {
    .kind = NetworkKind::convolutional,
    .default_steps = CnnSettings::default_steps,
    .start_options = {option("--subnets", "K", "Number of subnets", std::to_string(defaults.subnets)),
                      option("--kappa", "K", "Side of a patch (default 3, or the image's shorter side)"),
                      option("--L,--depth", "L", "Layers per subnet", std::to_string(defaults.depth)),
                      option("--c2", "C", "Factor of the start's range in later layers", defaults.c2.to_string()),
                      option("--c3", "C", "Factor of the start's range in the first layer", defaults.c3.to_string()),
                      option("--c4,--ridge", "C", "Ridge constant on the outer weights", defaults.c4.to_string()),
                      option("--seed", "S", "Seed of the random start", std::to_string(defaults.seed))},
    .start = start,
    .describe_theorem = describe_theorem};

const Registration registration(
    {.name = "train cnn",
     .summary = "Fit the CNN paper's classifier to images of two classes",
     .options = train_options(estimator) + image_options(),
     .example = "squasher train cnn images.csv --image 6x6 -o network.json\n"
                "squasher train cnn train-images-idx3-ubyte.gz --test t10k-images-idx3-ubyte.gz \\\n"
                "    --classes 1,8 --limit 500 --pool 4 -o network.json",
     .run = [](const Arguments& arguments) { return run_training(arguments, estimator); }});

}  // namespace
}  // namespace squasher::cli
