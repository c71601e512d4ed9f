// The CNN estimator's excess risk against n, on an average-pooling model whose Bayes risk is known.
// These are measurements at a practical size, which the theorem does not cover. Name a file to get the picture too.

#include <fmt/core.h>

#include <cmath>

#include "squasher/io/files.hpp"
#include "squasher/io/plot.hpp"
#include "squasher/learning/estimators.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/learning/train.hpp"

int main(int argc, char** argv) {
  using namespace squasher;

  constexpr int draws = 8;
  const PoolingDistribution distribution = contrast_distribution();
  RandomStream random(/*seed=*/1);
  const LabelledImages test = draw_images(distribution, 2000, random);
  fmt::print("Bayes risk {:.3f}\n{:>5}  {}\n", test.approx_bayes_risk(), "n", "excess risk");

  Series measured = {"measured, mean of 8 runs", {}, Stroke::solid_with_dots};
  Series rate = {"slope of Theorem 1's rate, n^(\u22121/10)", {}, Stroke::dashed};
  for (std::size_t n = 25; n <= 1600; n *= 2) {
    double excess = 0;
    for (std::uint64_t seed = 0; seed < draws; ++seed) {
      const Samples<double> samples = draw_images(distribution, n, random).samples;
      Network<double> network = cnn_start(samples, {.kappa = distribution.kappa, .seed = seed});
      train(network, samples, {.steps = CnnSettings::default_steps, .frozen = true});
      excess += (test.approx_risk_of(outputs(network, test.samples)) - test.approx_bayes_risk()) / draws;
    }
    fmt::print("{:>5}  {:.4f}\n", n, excess);
    const auto x = static_cast<double>(n);
    measured.points.push_back({x, excess});
    rate.points.push_back({x, measured.points[0].y * std::pow(x / measured.points[0].x, -0.1)});
  }

  if (argc > 1) {
    write_file(argv[1], to_svg({.title = "Excess risk of the CNN classifier",
                                .subtitle = "6\u00d76 images, \u03ba = 2, 64 subnets with frozen inner weights",
                                .x = {"sample size n", AxisScale::logarithmic},
                                .y = {"error minus Bayes risk", AxisScale::logarithmic},
                                .series = {measured, rate}}));
  }
}
