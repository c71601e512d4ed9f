// The regression paper's headline: Theorem 1's estimator fits its sample as well as any function can, and learns
// nothing. The labels are pure noise, so the best prediction is 0. Name a folder to get the two pictures too.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "squasher/io/files.hpp"
#include "squasher/io/plot.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/theory/fast_forward.hpp"

using namespace squasher;

/// The trained network at 1/count, 2/count, ..., 1. It throws if nothing is proved.
std::vector<Interval> predict_on_grid(const Samples<Exact>& samples, std::size_t count) {
  FastForwardOptions options = {.start = FastForwardStart::paper};
  for (std::size_t i = 1; i <= count; ++i) options.points.emplace_back(Rational(i, count));
  FastForward trained = fast_forward(samples, options);
  if (trained.verdict != Verdict::proved) throw std::runtime_error(trained.reason);
  return std::move(trained.predictions);
}

/// X is uniform on n grid points, so the L2 error is the mean of f^2 over them.
Interval l2_error(const Samples<Exact>& samples) {
  Interval sum;
  for (const Interval& prediction : predict_on_grid(samples, samples.labels.size())) sum += square(prediction);
  return sum / samples.labels.size();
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

Plot one_sample() {
  constexpr std::size_t n = 60;
  RandomStream random(/*seed=*/1);
  const Samples<Exact> samples = draw_theorem2_samples(n, 1, random);
  Plot plot = {.title = "Theorem 1's estimator follows the noise",
               .x = {"input"},
               .y = {"label and prediction"},
               .series = {{"certified prediction"},
                          {"samples", {}, Stroke::dots},
                          {"best prediction", {{0, 0}, {1, 0}}, Stroke::dashed}}};
  const std::vector<Interval> curve = predict_on_grid(samples, 5 * n);
  Interval widest;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    plot.series[0].points.push_back({(i + 1.0) / curve.size(), curve[i].approx_double()});
    widest = max(widest, curve[i].radius());
  }
  plot.subtitle = fmt::format("{} samples of Theorem 2's law; each prediction is certified to \u00b1{}", n,
                              to_decimal(widest, 1).hi);
  for (std::size_t i = 0; i < n; ++i) {
    plot.series[1].points.push_back({samples.inputs[i].to_double(), samples.labels[i].to_double()});
  }
  return plot;
}

Plot error_against_n(int draws) {
  Plot plot = {.title = "Its error does not fall with more data",
               .subtitle = fmt::format("Means over {} samples of Theorem 2's law", draws),
               .x = {"sample size n", AxisScale::logarithmic},
               .y = {"L2 error"},
               .series = {{"Theorem 1's estimator, certified", {}, Stroke::solid_with_dots},
                          {"a local average", {}, Stroke::solid_with_dots}},
               .y_markers = {{0.2, "Theorem 2's lower bound tends to 1/5"}}};
  fmt::print("{:>5}  {:>20}  {:>14}\n", "n", "L2 error", "local average");
  for (std::size_t n = 40; n <= 1280; n *= 2) {
    Interval error;
    double local_error = 0;
    for (int draw = 0; draw < draws; ++draw) {
      RandomStream random(n, draw);
      const Samples<Exact> samples = draw_theorem2_samples(n, 1, random);
      error += l2_error(samples) / draws;
      local_error += l2_error_of_local_average(samples) / draws;
    }
    fmt::print("{:>5}  {:>20}  {:>14.4f}\n", n, to_string(error, 4), local_error);
    plot.series[0].points.push_back({static_cast<double>(n), error.approx_double()});
    plot.series[1].points.push_back({static_cast<double>(n), local_error});
  }
  return plot;
}

int main(int argc, char** argv) {
  const bool draws_pictures = argc > 1;
  const Plot errors = error_against_n(draws_pictures ? 20 : 1);
  if (!draws_pictures) return 0;
  write_file(std::filesystem::path(argv[1]) / "overfitting-error.svg", to_svg(errors));
  write_file(std::filesystem::path(argv[1]) / "overfitting-curve.svg", to_svg(one_sample()));
}
