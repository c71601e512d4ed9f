#include "squasher/learning/train.hpp"

#include <cmath>

#include "squasher/learning/estimators.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/learning/scaling.hpp"
#include "squasher/networks/convert.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

double parabola(std::span<const double> w, std::span<double> gradient) {
  gradient[0] = 2 * (w[0] - 1);
  return (w[0] - 1) * (w[0] - 1);
}

Samples<double> wave(std::size_t n) {
  Samples<double> samples;
  for (std::size_t i = 0; i < n; ++i) {
    samples.inputs.push_back(2.0 * static_cast<double>(i) / static_cast<double>(n - 1) - 1);
    samples.labels.push_back(std::sin(3 * samples.inputs.back()));
  }
  return samples;
}

Samples<double> images(std::size_t n) {
  RandomStream random(1);
  return draw_images(contrast_distribution({4, 5}), n, random).samples;
}

TEST_CASE("descent tells how it ended", "[descent]") {
  std::vector<double> w = {0};
  DescentState<double> state{0.25};
  SECTION("finished") {
    CHECK(descend(parabola, w, state, 3).end == DescentEnd::finished);
    CHECK(w[0] == 0.875);
  }
  SECTION("stopped") {
    const auto stop_at_two = [](const DescentProgress<double>& now) { return now.state.steps_done < 2; };
    const DescentResult<double> result = descend(parabola, w, state, 9, stop_at_two);
    CHECK((result.end == DescentEnd::stopped && w[0] == 0.75 && result.risk == 0.0625));
  }
  SECTION("converged, after halving a step that was too long") {
    state.step = 4;
    w[0] = 3;
    const auto steep = [](std::span<const double> x, std::span<double> g) {
      const double risk = parabola(x, g);
      g[0] *= 1.5;
      return 1.5 * risk;
    };
    CHECK(descend(steep, w, state, 1000).end == DescentEnd::converged);
    CHECK((state.step == 0.5 && std::abs(w[0] - 1) < 1e-15));
  }
  SECTION("diverged") {
    state = {GENERATE(1.01, 30.0, 1e308), StepRule::constant};
    CHECK(descend(parabola, w, state, GENERATE(1, 100)).end == DescentEnd::diverged);
  }
  SECTION("diverged, on a gradient that is not a number") {
    const auto broken = [](std::span<const double> x, std::span<double> g) { return g[0] = NAN, 1 + x[0]; };
    CHECK(descend(broken, w, state, 5).end == DescentEnd::diverged);
  }
}

TEST_CASE("the measured curvature is the Hessian's largest eigenvalue", "[train]") {
  // Subnets of zeros give 1/2 everywhere, so the Hessian is 2 v v^T with v = (1, 1/2, ..., 1/2).
  Network<double> network(Shape::parallel(1, 2, 2, 8));
  const bool frozen = GENERATE(false, true);
  const double step = train(network, wave(9), {.steps = 0, .frozen = frozen}).state.step;
  CHECK(std::abs(step - 1.5 / 6) < 1e-12);
}

TEST_CASE("an interrupted descent goes on with the same bits, on any number of threads", "[train]") {
  const bool frozen = GENERATE(false, true);
  const Samples<double> samples = GENERATE(wave(300), images(40));
  const Network<double> start = samples.image.rows > 0 ? cnn_start(samples, {.subnets = 8}) : regression_start(samples);
  Network<double> whole = start;
  train(whole, samples, {.steps = 40, .frozen = frozen, .threads = 1});

  Network<double> broken = start;
  const auto stop = [](const DescentProgress<double>& now) { return now.state.steps_done < 17; };
  const TrainResult<double> first = train(broken, samples, {.steps = 40, .frozen = frozen, .observer = stop});
  CHECK(first.end == DescentEnd::stopped);
  CHECK(broken.weights != whole.weights);
  train(broken, samples, {.steps = 40, .state = first.state, .frozen = frozen, .threads = 2});
  CHECK(broken.weights == whole.weights);
}

TEST_CASE("frozen training is descent on the same risk, in the outer weights alone", "[train]") {
  const Samples<double> samples = GENERATE(wave(30), images(30));
  Network<double> network = samples.image.rows > 0 ? cnn_start(samples, {.subnets = 8}) : regression_start(samples);
  Network<double> expected = network;
  const std::size_t outer = network.shape.outer_count();
  for (int step = 0; step < 5; ++step) {
    const std::vector<double> gradient = risk_and_gradient(expected, samples).gradient;
    gradient_step(std::span(expected.weights).last(outer), std::span(gradient).last(outer), 0.01);
  }
  const TrainResult<double> result = train(network, samples, {.steps = 5, .state = {{0.01}}, .frozen = true});
  for (std::size_t i = 0; i < network.weights.size(); ++i)
    REQUIRE(std::abs(network.weights[i] - expected.weights[i]) < 1e-15);
  CHECK(std::abs(result.risk - risk(expected, samples)) < 1e-14);
}

TEMPLATE_TEST_CASE("training in an enclosure holds the exact descent", "[train]", Ball, Interval) {
  const Samples<double> samples = wave(6);
  const Shape shape = Shape::parallel(1, 2, 2, 3);
  Network<Interval> exact = convert<Interval>(random_start(shape, {}, 4), Bits{300});
  for (int step = 0; step < 8; ++step) {
    const auto gradient = risk_and_gradient(exact, convert<Interval>(samples, Bits{300})).gradient;
    gradient_step(exact.weights, gradient, Interval(0.1875));
  }
  Network<TestType> network = random_start<TestType>(shape, {}, 4);
  CHECK(train(network, convert<TestType>(samples), {.steps = 8}).end == DescentEnd::finished);
  for (std::size_t i = 0; i < exact.weights.size(); ++i) {
    const auto weight = convert<Interval>(network.weights[i]);
    CHECK(weight.contains(exact.weights[i]));
    CHECK(weight.width().upper_double() < 1e-11);
  }
}

TEST_CASE("the default regression learns a curve, and its risk never rises", "[train]") {
  const Samples<double> samples = wave(50);
  Network<double> network = regression_start(samples);
  std::vector<double> risks;
  const auto keep = [&](const DescentProgress<double>& now) { return risks.push_back(now.risk), true; };
  train(network, samples, {.steps = RegressionSettings::default_steps, .observer = keep});
  CHECK(std::is_sorted(risks.rbegin(), risks.rend()));
  CHECK(risk(network, wave(333)) < 0.005);
}

TEST_CASE("the default classifier comes within 0.02 of the Bayes risk", "[train]") {
  RandomStream random(3);
  const Samples<double> samples = draw_images(contrast_distribution(), 500, random).samples;
  const LabelledImages test = draw_images(contrast_distribution(), 1000, random);
  Network<double> network = cnn_start(samples);
  train(network, samples, {.steps = CnnSettings::default_steps, .frozen = true});
  CHECK(test.approx_risk_of(outputs(network, test.samples)) - test.approx_bayes_risk() < 0.02);
}

TEST_CASE("scaling keeps the digits that tell samples apart", "[scaling]") {
  Samples<Exact> raw;
  for (const char* text : {"1700000000000000001", "1e400", "1e30", "1700000000000000002", "5e400", "1e30",
                           "1700000000000000005", "2e400", "1e30"}) {
    raw.inputs.push_back(Exact::parse(text));
  }
  for (const char* text : {"1e-400", "1e-400", "4e-400"}) raw.labels.push_back(Exact::parse(text));
  const Samples<double> scaled = scale_samples(raw, fit_scaling(raw));
  CHECK(scaled.inputs == std::vector<double>{-1, -1, 0, -0.5, 1, 0, 1, -0.5, 0});
  CHECK(std::abs(scaled.labels[0] + std::sqrt(0.5)) < 1e-8);
  CHECK(std::abs(scaled.labels[2] - std::sqrt(2)) < 1e-8);
}

TEST_CASE("an output that may lie on either side of 1/2 counts as a mistake", "[train]") {
  const std::vector<Interval> outputs = {Interval(0.5), Interval(0.4, 0.6), Interval(0.1), Interval(0.9)};
  const Mistakes mistakes = count_mistakes(outputs, std::vector{Exact(1), Exact(1), Exact(0), Exact(0)});
  CHECK((mistakes.wrong == 1 && mistakes.undecided == 1 && mistakes.rate() == 0.5));
}

}  // namespace
}  // namespace squasher
