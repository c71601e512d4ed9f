#include "regression/indicators.hpp"

#include <algorithm>

#include "squasher/networks/least_risk.hpp"
#include "squasher/theory/indicator.hpp"

namespace squasher::regression {
namespace {

/// A coordinate of the centre of subnet k's cube, whose side is 1/4. With more axes, each cube is beside the one before
/// along another axis, so that every face matters.
double grid_point(std::size_t k, std::size_t axis = 0, std::size_t d = 1) {
  const std::size_t moves = (k + d - 1 - axis) / d;
  return static_cast<double>(moves) / 4 - 0.875;
}

std::vector<double> grid_indicators(const Shape& shape, double last_slope) {
  std::vector<double> weights;
  for (std::size_t k = 0; k < shape.subnets(); ++k) {
    std::vector<Rational> low;
    std::vector<Rational> high;
    for (std::size_t axis = 0; axis < shape.inputs(); ++axis) {
      low.emplace_back(grid_point(k, axis, shape.inputs()) - 0.125);
      high.emplace_back(grid_point(k, axis, shape.inputs()) + 0.125);
    }
    for (const Rational& weight : box_indicator(shape.layers(), low, high, {64, 16, Rational(last_slope)})) {
      weights.push_back(weight.to_double());
    }
  }
  weights.resize(shape.weight_count());
  return weights;
}

}  // namespace

void assume_indicators(Trial& trial, const Network<Interval>& network, const Samples<Exact>& samples) {
  const Integer n = samples.labels.size();
  trial.assume("n >= 5", leq(5, n));
  const std::vector<DistinctInput> points = distinct_inputs(samples).points;
  const Interval allowed(Rational(2, n * n), trial.bits());
  std::vector<Verdict> has_indicator(points.size(), Verdict::refuted);
  for (std::size_t k = 0; k < network.shape.subnets(); ++k) {
    const Vector f = enclose(network.lone_subnet(k), samples, proofs::at_precision_of(trial)).outputs;
    for (std::size_t i = 0; i < points.size(); ++i) {
      Verdict indicates = at_most(1 - f[points[i].first_sample], allowed);
      for (std::size_t t = 0; t < points.size() && indicates != Verdict::refuted; ++t) {
        if (t != i) indicates = indicates && at_most(f[points[t].first_sample], allowed);
      }
      has_indicator[i] = has_indicator[i] || indicates;
    }
  }
  for (const Verdict found : has_indicator) trial.assume("(12)", found);
}

Interval excess_risk(const Trial& trial, const Network<Interval>& network, const Samples<Exact>& samples) {
  const Vector f = enclose(network, samples, proofs::at_precision_of(trial)).outputs;
  Interval sum(0, trial.bits());
  for (const DistinctInput& point : distinct_inputs(samples).points) {
    sum += point.count * square(f[point.first_sample] - Interval(point.mean_label, trial.bits()));
  }
  return sum / samples.labels.size();
}

Case draw_indicator_network(RandomStream& random) {
  const std::size_t d = random.chance(0.6) ? 1 : 2 + random.index(2);
  const Architecture net{d, 2 * d + random.index(2), 2 + random.index(2)};
  const std::size_t n = 5 + random.index(4);
  const std::size_t points = 1 + random.index(5);
  const Shape shape = net.shape(points + random.index(2));
  // The last pre-activation is about half this slope, and (12) asks for log(n^2 / 2 - 1), at most 3.44.
  std::vector<double> c = grid_indicators(shape, 7.25 + random.magnitude(-4, 5));
  const double scale = random.magnitude(-4, 1);
  for (std::size_t i = 0; i < c.size(); ++i) c[i] += random.uniform(-1, 1) * (i < shape.inner_count() ? 0x1p-6 : scale);
  std::vector<double> X;
  std::vector<double> Y;
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t point = i < points ? i : random.index(points);
    for (std::size_t axis = 0; axis < d; ++axis) X.push_back(grid_point(point, axis, d));
    Y.push_back(random.uniform(-scale, scale));
  }
  return sizes(net, shape.subnets()).set("c", c).set("X", X).set("Y", Y);
}

Case alternating_labels() {
  const Architecture net{1, 2, 2};
  std::vector<double> X;
  std::vector<int> Y;
  for (std::size_t k = 0; k < 6; ++k) {
    X.push_back(grid_point(k));
    Y.push_back(k % 2 == 0 ? 1 : -1);
  }
  return sizes(net, 6).set("c", grid_indicators(net.shape(6), 6)).set("X", X).set("Y", Y);
}

}  // namespace squasher::regression
