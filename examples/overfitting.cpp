// The regression paper's headline: a network that fits its training data perfectly need not learn anything.
// The labels are pure noise, so the best prediction is 0. Name a file to get the picture too.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "squasher/io/files.hpp"
#include "squasher/io/plot.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/networks/least_risk.hpp"
#include "squasher/theory/fast_forward.hpp"

using namespace squasher;

/// The mean of f^2 over the n grid points: those in the sample, and those that it missed.
Interval l2_error(const FastForward& trained, const Samples<Exact>& samples) {
  const std::size_t n = samples.labels.size();
  Interval sum = (n - trained.subnets) * square(trained.elsewhere);
  for (const DistinctInput& point : distinct_inputs(samples).points) sum += square(trained.fitted[point.first_sample]);
  return sum / n;
}

/// The same for the mean label in each of n^(1/3) bins.
double l2_error_of_local_average(const Samples<Exact>& samples) {
  const std::size_t n = samples.labels.size();
  const auto bins = static_cast<std::size_t>(std::lround(std::cbrt(n)));
  std::vector<double> sums(bins);
  std::vector<double> counts(bins);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t bin = (std::lround(samples.inputs[i].to_double() * n) - 1) * bins / n;
    sums[bin] += samples.labels[i].to_double();
    counts[bin] += 1;
  }
  double error = 0;
  for (std::size_t k = 0; k < n; ++k)
    error += std::pow(sums[k * bins / n] / std::max(counts[k * bins / n], 1.0), 2) / n;
  return error;
}

int main(int argc, char** argv) {
  constexpr int draws = 40;
  Plot plot = {
      .title = "A perfect fit to the training data, and nothing learned",
      .subtitle = "Planted network after Theorem 1's t\u2099 steps, on Theorem 2's distribution; means of 40 samples",
      .x = {"sample size n", AxisScale::logarithmic},
      .y = {"mean squared error"},
      .series = {{"network: L2 error", {}, Stroke::solid_with_dots},
                 {"network: excess training risk, about exp(\u22128n)", {}, Stroke::solid_with_dots},
                 {"local average: L2 error", {}, Stroke::solid_with_dots}},
      .y_markers = {{0.2, "Theorem 2: 1/5"}}};

  fmt::print("{:>5}  {:>22}  {:>12}  {:>14}\n", "n", "excess training risk", "L2 error", "local average");
  for (std::size_t n = 10; n <= 1280; n *= 2) {
    Interval excess;
    Interval error;
    double local_error = 0;
    for (int draw = 0; draw < draws; ++draw) {
      RandomStream random(n, draw);
      const Samples<Exact> samples = draw_theorem2_samples(n, 1, random);
      const FastForward trained = fast_forward(samples);
      if (trained.verdict != Verdict::proved) return 1;
      excess += trained.excess_risk / draws;
      error += l2_error(trained, samples) / draws;
      local_error += l2_error_of_local_average(samples) / draws;
    }
    fmt::print("{:>5}  {:>22}  {:>12}  {:>14.4f}\n", n, to_short_string(excess), to_short_string(error), local_error);
    const auto x = static_cast<double>(n);
    plot.series[0].points.push_back({x, error.approx_double()});
    plot.series[1].points.push_back({x, excess.approx_double()});
    plot.series[2].points.push_back({x, local_error});
  }
  if (argc > 1) write_file(argv[1], to_svg(plot));
}
