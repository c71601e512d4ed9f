#include "squasher/evaluate/evaluate.hpp"

#include <xmmintrin.h>

#include <cstring>
#include <thread>

#include "evaluate/formulas.hpp"
#include "squasher/evaluate/classifier.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "support/catch.hpp"
#include "support/targets.hpp"
#include "support/workload.hpp"

namespace {

using namespace squasher;

const Bits precise(256);

RiskAndGradient<Ball> in_balls(const Workload& load, unsigned threads = 0) {
  return risk_and_gradient(convert<Ball>(load.network), convert<Ball>(load.samples), threads);
}

void check_close(const Ball& ball, double rounded, const Interval& truth, double width) {
  CAPTURE(ball, rounded, truth);
  CHECK(ball.to_interval().overlaps(truth));
  CHECK(ball.radius() <= width);
  CHECK(std::fabs(rounded - truth.approx_double()) <= width);
}

// Against the transcribed formulas, on every target. `step` thins out the weights that are tried.
void check_against_formulas(const Workload& load, std::size_t step = 1, double width = 1e-12) {
  const Network<Interval> network = convert<Interval>(load.network, precise);
  const Samples<Interval> samples = convert<Interval>(load.samples, precise);
  const Interval true_risk = formulas::risk(network, samples);
  std::vector<std::pair<std::size_t, Interval>> derivatives;
  for (std::size_t back = 0; back < network.weights.size(); back += step) {
    const std::size_t i = network.weights.size() - 1 - back;
    derivatives.emplace_back(i, formulas::derivative(network, samples, i));
  }
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    const RiskAndGradient<Ball> balls = in_balls(load);
    const RiskAndGradient<double> doubles = risk_and_gradient(load.network, load.samples);
    check_close(balls.risk, doubles.risk, true_risk, width);
    for (const auto& [i, truth] : derivatives) check_close(balls.gradient[i], doubles.gradient[i], truth, width);
  }
}

bool same_bits(const std::vector<Ball>& a, const std::vector<Ball>& b) {
  return std::ranges::equal(
      a, b, [](const Ball& x, const Ball& y) { return x.midpoint() == y.midpoint() && x.radius() == y.radius(); });
}

// A user's own scalar: a value and its derivative in one direction.
struct Dual {
  double value = 0;
  double derivative = 0;
  Dual() = default;
  explicit Dual(double v, double d = 0) : value(v), derivative(d) {}
  friend Dual operator+(Dual a, Dual b) { return Dual(a.value + b.value, a.derivative + b.derivative); }
  friend Dual operator-(Dual a) { return Dual(-a.value, -a.derivative); }
  friend Dual operator-(Dual a, Dual b) { return a + -b; }
  friend Dual operator*(Dual a, Dual b) {
    return Dual(a.value * b.value, a.derivative * b.value + a.value * b.derivative);
  }
  friend Dual operator/(Dual a, Dual b) { return a * Dual(1 / b.value, -b.derivative / (b.value * b.value)); }
  friend Dual exp(Dual a) { return Dual(std::exp(a.value), std::exp(a.value) * a.derivative); }
  friend bool operator<(Dual a, Dual b) { return a.value < b.value; }
};

}  // namespace

TEST_CASE("every way of filling the lanes gives the formulas' risk and gradient") {
  const std::size_t subnets = GENERATE(1, 2, 3, 5, 8, 11);
  const std::size_t samples = GENERATE(1, 2, 7, 19);
  CAPTURE(subnets, samples);
  Workload load = random_workload(Shape::parallel(2, 3, 1 + subnets % 3, subnets), samples, 1.5, {}, samples);
  load.network.output_bias() = 0.375;
  check_against_formulas(load, subnets * samples > 20 ? 13 : 1);
}

TEST_CASE("convolutional networks follow the formulas, for any windows and at the border") {
  const Shape shape =
      GENERATE(Shape::convolutional({2, 3, 1}, {2, 3, 2, 1}, 3), Shape::patchwise(2, 2, 2),
               Shape::convolutional({2, 2, 2, 1}, {1, 2, 1, 4, 3}, 1), Shape::convolutional({1}, {4, 1}, 9));
  Workload load = random_workload(shape, 3, 1, {4, 6});
  load.network.ridge = 0.125;
  check_against_formulas(load, 7);
}

TEST_CASE("multilayer networks follow the formulas, with several outputs and every activation") {
  const Shape shape = Shape::multilayer(
      {{3, 5, Activation::tanh}, {5, 4, Activation::relu}, {4, 3, Activation::sigmoid}, {3, 2, Activation::identity}});
  check_against_formulas(random_workload(shape, GENERATE(1, 21), 1));
}

TEST_CASE("a neuron with more inputs than one block of a sum is enclosed") {
  check_against_formulas(random_workload(Shape::parallel(1300, 2, 2, 2), 3, 0.05), 1001);
}

TEST_CASE("jobs of many tiles agree with Interval, and do not depend on the thread count") {
  const auto [subnets, samples] = GENERATE(std::pair(3, 40'000), std::pair(30'000, 3), std::pair(14'001, 300));
  const Workload load = random_workload(Shape::parallel(1, 2, 2, subnets), samples, 1);
  const RiskAndGradient<Ball> alone = in_balls(load, 1);
  const RiskAndGradient<Ball> together = in_balls(load, 2);
  CHECK(same_bits(alone.gradient, together.gradient));
  CHECK(same_bits(alone.outputs, together.outputs));
  CHECK(same_bits({alone.risk}, {together.risk}));

  // The last output, and the last subnet's gradient given the residuals.
  const Network<Interval> network = convert<Interval>(load.network);
  CHECK(alone.outputs.back().to_interval().overlaps(outputs(network, {{Interval(load.samples.inputs.back())}})[0]));
  Network<Interval> last(network.shape.with_subnets(1));
  std::ranges::copy(network.subnet(subnets - 1), last.weights.begin());
  last.outer(0) = network.outer(subnets - 1);
  std::vector<Interval> seeds, gradient(last.weights.size());
  for (int s = 0; s < samples; ++s) {
    seeds.push_back(2 * (alone.outputs[s].to_interval() - Interval(load.samples.labels[s])) / samples);
  }
  Evaluator<Interval>(last.shape).backpropagate(last.weights, load.samples.inputs, seeds, gradient);
  for (std::size_t i = 0; i < last.shape.inner_count(); ++i) {
    const Interval entry = alone.gradient[network.shape.index(subnets - 1, 0, 0, 0) + i].to_interval();
    CHECK(entry.overlaps(gradient[i]));
    CHECK(has_digits(entry, 7));
  }
  CHECK(alone.gradient.back().to_interval().overlaps(gradient.back()));
  CHECK(alone.gradient[network.shape.output_bias_index()].to_interval().overlaps(
      gradient[last.shape.output_bias_index()]));
}

TEST_CASE("a caller's own arrays and own loss work, and a workspace can be reused") {
  const Workload load = random_workload(Shape::parallel(2, 4, 3, 9), 20, 2);
  const RiskAndGradient<Ball> expected = in_balls(load);
  Evaluator<Ball> evaluator(load.network.shape);
  std::vector<Ball> gradient(load.network.weights.size());
  const double other_inputs[] = {0.5, 0.25};
  const double other_labels[] = {1};
  evaluator.risk_and_gradient(load.network.weights, other_inputs, other_labels, gradient);
  evaluator.risk_and_gradient(load.network.weights, load.samples.inputs, load.samples.labels, gradient);
  CHECK(same_bits(gradient, expected.gradient));

  std::vector<Ball> seeds;
  seeds.reserve(20);
  for (std::size_t s = 0; s < 20; ++s) seeds.push_back((expected.outputs[s] - Ball(load.samples.labels[s])) / Ball(10));
  evaluator.backpropagate(load.network.weights, load.samples.inputs, seeds, gradient);
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    check_close(gradient[i], expected.gradient[i].midpoint(), expected.gradient[i].to_interval(), 1e-13);
  }
}

TEST_CASE("a scalar of the caller's own runs through the same pass") {
  const Workload load = random_workload(Shape::parallel(2, 3, 3, 2), 5, 1);
  Network<Dual> network = convert<Dual>(load.network);
  network.weights[4].derivative = 1;
  const Ball expected = in_balls(load).gradient[4];
  check_close(expected, risk(network, convert<Dual>(load.samples)).derivative, expected.to_interval(), 1e-14);
}

TEST_CASE("what Ball cannot represent goes to Interval") {
  Workload load = random_workload(Shape::parallel(2, 2, 2, 20), 11, 1);
  // One subnet overflows on one sample: 1e300 * 1e300.
  load.network.weight(13, 0, 1, 1) = 1e300;
  load.samples.inputs[2 * 4] = 1e300;
  const RiskAndGradient<Ball> balls = in_balls(load);
  const Enclosures truth = enclose(load.network, load.samples, {Accuracy::bits(Bits(2000)), true});
  for (std::size_t i = 0; i < balls.gradient.size(); ++i) {
    check_close(balls.gradient[i], balls.gradient[i].midpoint(), truth.gradient[i], 1e-12);
  }

  // A wide input gets the range from its ends: sigma([-3, 3]).
  Network<Ball> neuron(Shape::parallel(1, 1, 1, 1));
  neuron.weight(0, 0, 0, 1) = neuron.outer(0) = Ball(1);
  for (const std::size_t count : {1, 9}) {
    const Ball range = outputs(neuron, {std::vector<Ball>(count, Ball(0, 3))}).back();
    CHECK(range.to_interval().contains(Interval::parse("[0.0474258732, 0.9525741268]", precise)));
    CHECK(range.radius() < 0.4525741269);
  }
}

TEST_CASE("the caller's rounding mode and flush-to-zero flags neither matter nor change") {
  Workload load = random_workload(Shape::parallel(2, 4, 3, 64), 1000, 200);
  const RiskAndGradient<Ball> expected = in_balls(load);
  for (const unsigned mode : {0x2000U, 0x4000U, 0x6000U, 0x8040U}) {
    const unsigned saved = _mm_getcsr();
    _mm_setcsr(saved | mode);
    const RiskAndGradient<Ball> result = in_balls(load);
    const unsigned after = _mm_getcsr();
    _mm_setcsr(saved);
    CHECK((after & 0xE040U) == mode);
    CHECK(same_bits(result.gradient, expected.gradient));
    CHECK(same_bits({result.risk}, {expected.risk}));
  }
}

TEST_CASE("several callers can evaluate at once") {
  const Workload load = random_workload(Shape::parallel(2, 4, 3, 64), 2000, 2);
  std::vector<RiskAndGradient<Ball>> results(4);
  {
    std::vector<std::jthread> callers;
    callers.reserve(results.size());
    for (auto& result : results) callers.emplace_back([&] { result = in_balls(load); });
  }
  for (const auto& result : results) CHECK(same_bits(result.gradient, in_balls(load, 1).gradient));
}

TEST_CASE("arrays of the wrong size and windows that do not fit are refused") {
  const Network<double> network(Shape::parallel(2, 2, 2, 1));
  CHECK_THROWS_WITH(outputs(network, {{1, 2, 3}}), Catch::Matchers::StartsWith("the network takes 2 inputs"));
  CHECK_THROWS_AS(outputs(network, {}), InputError);
  CHECK_THROWS_WITH(risk(network, {{1, 2}, {1, 2}}), Catch::Matchers::StartsWith("the array of labels has 2"));
  CHECK_THROWS_WITH(outputs(Network<double>(Shape::patchwise(3, 2, 1)), {{0, 0, 0, 0}, {}, {2, 2}}),
                    Catch::Matchers::StartsWith("window M_1 = 3 is larger than the 2x2 image"));
  const std::vector<double> weights(9, NAN), inputs(2);
  std::vector<Ball> values(1);
  CHECK_THROWS_AS(Evaluator<Ball>(Shape::parallel(2, 2, 2, 1)).outputs(weights, inputs, values), InputError);
}

TEST_CASE("the plug-in classifier takes 1/2 as class 1, and does not guess") {
  CHECK(classify(Interval(0.5)) == Verdict::proved);
  CHECK(classify(Interval(0.25, 0.4999)) == Verdict::refuted);
  CHECK(classify(Interval(0.4999, 0.5)) == Verdict::undecided);
}

TEST_CASE("wide layers run on blocked products, and long inputs are converted a tile at a time") {
  const Shape shape = Shape::multilayer({{150, 40, Activation::tanh}, {40, 9, Activation::relu}, {9, 2}});
  REQUIRE(detail::has_wide_layers(shape, sizeof(Ball)));
  const Workload load = random_workload(shape, 700, 0.3);
  const auto truth = risk_and_gradient(convert<LongBall<128>>(load.network), convert<LongBall<128>>(load.samples));
  const auto rounded = risk_and_gradient(load.network, load.samples);
  std::vector<Ball> gradient(shape.weight_count());
  Evaluator<Ball>(shape).risk_and_gradient(load.network.weights, load.samples.inputs, load.samples.labels, gradient);
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    REQUIRE(gradient[i].to_interval().contains(truth.gradient[i].to_interval()));
    REQUIRE(gradient[i].radius() < 1e-11);
    REQUIRE(std::fabs(rounded.gradient[i] - gradient[i].midpoint()) < 1e-15);
  }
}
