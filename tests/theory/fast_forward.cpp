#include "squasher/theory/fast_forward.hpp"

#include "squasher/evaluate/evaluate.hpp"
#include "squasher/learning/gradient_step.hpp"
#include "squasher/networks/convert.hpp"
#include "squasher/networks/least_risk.hpp"
#include "squasher/scalars/random.hpp"
#include "squasher/theory/regression.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

constexpr Bits bits{512};

Samples<Exact> table(const std::vector<const char*>& inputs, const std::vector<const char*>& labels) {
  Samples<Exact> samples;
  for (const char* text : inputs) samples.inputs.push_back(Exact::parse(text));
  for (const char* text : labels) samples.labels.push_back(Exact::parse(text));
  return samples;
}

Samples<Exact> five_samples() { return table({"0", "1/4", "1/4", "1/2", "1"}, {"1", "-1", "1", "-1", "1"}); }

/// The planted network after `steps` steps on all weights, one at a time. Rounding to 512 bits stands in for exactness.
Network<Interval> descend_explicitly(const Samples<Exact>& samples, const regression::Architecture& net, int steps,
                                     const Rational& step) {
  const DistinctInputs distinct = distinct_inputs(samples);
  Network<Exact> planted(net.shape(distinct.points.size()));
  for (std::size_t k = 0; k < distinct.points.size(); ++k) {
    const auto u = std::span(samples.inputs).subspan(distinct.points[k].first_sample * net.d, net.d);
    std::ranges::copy(regression::planted_subnet(net, samples.labels.size(), u), planted.subnet(k).begin());
  }
  Network<Interval> network = convert<Interval>(planted, bits);
  const Samples<Interval> data = convert<Interval>(samples, bits);
  for (int t = 0; t < steps; ++t) {
    gradient_step(network.weights, risk_and_gradient(network, data, 1).gradient, Interval(step, bits));
    for (Interval& weight : network.weights) weight = weight.midpoint();
  }
  return network;
}

void check_against_explicit_descent(const Samples<Exact>& samples, const regression::Architecture& net, int steps,
                                    const Rational& step) {
  const FastForward result = fast_forward(samples, {net.k0, net.L, Integer(steps), step});
  INFO(result.reason);
  REQUIRE(result.verdict == Verdict::proved);
  const Network<Interval> network = descend_explicitly(samples, net, steps, step);
  const RiskAndGradient<Interval> truth = risk_and_gradient(network, convert<Interval>(samples, bits), 1);

  CHECK(result.risk.contains(truth.risk));
  CHECK(result.excess_risk.contains(truth.risk - least_risk(samples)));
  CHECK(result.excess_risk.relative_accuracy_bits() >= 12);
  for (std::size_t i = 0; i < samples.labels.size(); ++i) {
    CHECK(result.fitted[i].contains(truth.outputs[i]));
    CHECK(result.fitted[i].width().upper_double() < 1e-4);
  }
  const Samples<Interval> unseen = {std::vector(net.d, Interval(Rational(-15, 16), bits))};
  CHECK(result.elsewhere.contains(outputs(network, unseen, 1)[0]));
  CHECK(result.elsewhere.width().upper_double() < 1e-3);
}

/// Inputs are multiples of 1/8 from a set of `values` values, so that some repeat.
Samples<Exact> random_samples(RandomStream& random, std::size_t n, std::size_t d, int values) {
  Samples<Exact> samples;
  for (std::size_t i = 0; i < n * d; ++i) samples.inputs.emplace_back(Rational(9 - random.integer(1, values), 8));
  for (std::size_t i = 0; i < n; ++i) samples.labels.emplace_back(Rational(random.integer(-100, 100), 70));
  return samples;
}

void check_excess(const FastForward& result, const char* reference, int least_bits) {
  REQUIRE(result.verdict == Verdict::proved);
  CAPTURE(result.excess_risk);
  CHECK(result.excess_risk.overlaps(Interval::parse(reference, bits)));
  CHECK(result.excess_risk.relative_accuracy_bits() >= least_bits);
}

TEST_CASE("fast-forward gives the reference enclosures, which came from matrix powers", "[fast-forward]") {
  const FastForward a = fast_forward(five_samples());
  CHECK(a.steps == 2 * pow(Integer(5), 97));
  CHECK(a.least_risk == Rational(2, 5));
  check_excess(a, "[2.265788950159054e-18, 2.265788950159062e-18]", 44);

  Samples<Exact> seventy = table({"0", "1/2"}, {"1", "-1"});
  seventy.inputs.resize(70, Exact(1));
  seventy.labels.resize(53, Exact(1));
  seventy.labels.resize(70, Exact(-1));
  check_excess(fast_forward(seventy), "[1.7824694281509648135e-245, 1.7824694281509648137e-245]", 100);

  const FastForward c = fast_forward(five_samples(), {.steps = 400, .step = Rational(1, 8)});
  check_excess(c, "[8.0516142873422971e-19, 8.0516142873422973e-19]", 44);
}

TEST_CASE("fast-forward contains explicit descent on all weights", "[fast-forward]") {
  RandomStream random(GENERATE(range(0, 24)));
  const std::size_t d = random.integer(1, 2);
  const regression::Architecture net{d, 2 * d + random.index(2), 2 + random.index(2)};
  const Samples<Exact> samples = random_samples(random, random.integer(4, 7), d, 4);
  const auto steps = static_cast<int>(random.integer(1, 25));
  check_against_explicit_descent(samples, net, steps, Rational(1, random.integer(4, 30)));
}

TEST_CASE("fast-forward holds up to the labels at which it stops closing", "[fast-forward]") {
  RandomStream random(GENERATE(range(0, 60)));
  const std::size_t d = random.integer(1, 2);
  const regression::Architecture net{d, 2 * d, 2 + random.index(2)};
  Samples<Exact> samples = random_samples(random, random.integer(2, 3), d, 16);
  samples.labels[0] = Exact(Rational(1, 16));
  const auto steps = static_cast<int>(random.integer(1, 60));
  const FastForwardOptions options{net.k0, net.L, Integer(steps), Rational(1, 5)};
  FastForward last;
  Samples<Exact> larger = samples;
  for (FastForward next; (next = fast_forward(larger, options)).verdict == Verdict::proved;) {
    last = next;
    samples = larger;
    larger.labels[0] = Exact(larger.labels[0].to_rational() * 2);
  }
  REQUIRE(last.verdict == Verdict::proved);
  const Network<Interval> network = descend_explicitly(samples, net, steps, *options.step);
  const RiskAndGradient<Interval> truth = risk_and_gradient(network, convert<Interval>(samples, bits), 1);
  CHECK(last.excess_risk.contains(truth.risk - last.least_risk));
  CHECK(last.fitted[0].contains(truth.outputs[0]));
  CHECK(last.elsewhere.contains(outputs(network, {std::vector(d, Interval(Rational(-15, 16), bits))}, 1)[0]));
}

TEST_CASE("fast-forward's reduction for many inputs contains explicit descent", "[fast-forward]") {
  RandomStream random(GENERATE(range(0, 3)));
  Samples<Exact> samples = random_samples(random, 22, 1, 16);
  for (int i = 0; i < 14; ++i) samples.inputs[i] = Exact(Rational(8 - i, 8));
  check_against_explicit_descent(samples, {1, 2, 2}, 12, Rational(1, 3));
}

TEST_CASE("fast-forward takes hundreds of different frequencies", "[fast-forward]") {
  // Point j occurs about j times, some as often as their neighbour, and one of them very often.
  constexpr int points = 240;
  const auto count = [](int j) { return j == 0 ? 5000 : j - (j % 7 == 0 ? 1 : 0); };
  Samples<Exact> samples;
  std::vector<Rational> errors;
  for (int j = 0; j < points; ++j) {
    samples.inputs.insert(samples.inputs.end(), count(j), Exact(Rational(j, points)));
    samples.labels.insert(samples.labels.end(), count(j), Exact(j * j % 5 - 1));
    errors.emplace_back(1 - j * j % 5);
  }
  const std::size_t n = samples.labels.size();
  const Rational step(1, 5);
  const FastForward result = fast_forward(samples, {.steps = 6, .step = step});
  REQUIRE(result.verdict == Verdict::proved);

  // Descent on perfect indicators, which these are to within e^-n.
  for (int t = 0; t < 6; ++t) {
    Rational bias_slope;
    for (int j = 0; j < points; ++j) bias_slope += errors[j] * count(j) * 2 / n;
    for (int j = 0; j < points; ++j) errors[j] -= step * (bias_slope + errors[j] * count(j) * 2 / n);
  }
  Rational risk;
  for (int j = 0, sample = 0; j < points; sample += count(j++)) {
    risk += square(errors[j]) * count(j) / n;
    CHECK(result.fitted[sample].contains(errors[j] + samples.labels[sample].to_rational()));
    CHECK(result.fitted[sample].width().upper_double() < 1e-35);
  }
  CHECK(result.risk.contains(risk));
  CHECK(result.risk.relative_accuracy_bits() >= 120);
}

TEST_CASE("fast-forward stays sound outside the theorem's hypotheses", "[fast-forward]") {
  const std::vector<const char*> labels = {"1", "-1", "1/2", "1", "-1", "0"};
  check_against_explicit_descent(table({"0", "30", "-70", "1", "2", "2"}, labels), {1, 2, 2}, 20, Rational(1, 5));
  check_against_explicit_descent(table({"0", "1/400", "1/2", "1", "1", "1"}, labels), {1, 2, 2}, 20, Rational(1, 5));
}

TEST_CASE("fast-forward closes at n = 340 with 340 distinct inputs", "[fast-forward]") {
  Samples<Exact> samples;
  for (int k = 1; k <= 340; ++k) {
    samples.inputs.emplace_back(Rational(k, 340));
    samples.labels.emplace_back(k % 2 == 0 ? 1 : -1);
  }
  const FastForward result = fast_forward(samples);
  REQUIRE(result.verdict == Verdict::proved);
  CHECK(result.steps.to_string().size() == 246);
  // Labels that sum to 0 shrink by 1 - 2 lambda / n per step.
  CHECK(result.excess_risk.contains(exp(Interval(-8 * 340, bits))));
  CHECK(result.excess_risk.relative_accuracy_bits() >= 100);
  CHECK(result.fitted[0].contains(exp(Interval(-4 * 340, Bits{4000})) - 1));
}

TEST_CASE("fast-forward is exact where nothing moves", "[fast-forward]") {
  CHECK(fast_forward(five_samples(), {.steps = 0}).risk.contains(Rational(1)));
  CHECK(fast_forward(table({"0", "1", "1"}, {"0", "1", "-1"})).excess_risk.is_zero());
}

TEST_CASE("fast-forward says why it is undecided", "[fast-forward]") {
  const auto reason = [](const Samples<Exact>& samples, const FastForwardOptions& options = {}) {
    const FastForward result = fast_forward(samples, options);
    CHECK(result.verdict == Verdict::undecided);
    CHECK_FALSE(result.excess_risk.is_finite());
    return result.reason;
  };
  CHECK(reason(five_samples(), {.step = Rational(1)}).find("too large") != std::string::npos);
  CHECK(reason(table({"0", "1", "1e-9"}, {"1", "1", "-1"})).find("samples 1 and 3") != std::string::npos);
  CHECK(reason(table({"0", "1", "1/2"}, {"1e9", "1", "-1"})).find("drift") != std::string::npos);
  const Samples<Exact> plane = table({"0", "0", "0", "1", "1", "1", "1e-9", "1"}, {"1", "1", "1", "1"});
  CHECK(reason(plane, {.width = 4}).find("samples 2 and 4") != std::string::npos);
}

TEST_CASE("fast-forward refuses what has no meaning", "[fast-forward]") {
  CHECK_THROWS_AS(fast_forward({}), InputError);
  CHECK_THROWS_AS(fast_forward(five_samples(), {.width = 1}), InputError);
  CHECK_THROWS_AS(fast_forward(five_samples(), {.depth = 1}), InputError);
  CHECK_THROWS_AS(fast_forward(five_samples(), {.width = 5000, .depth = 3, .steps = 1}), InputError);
  CHECK_THROWS_AS(fast_forward(five_samples(), {.steps = -1}), InputError);
  CHECK_THROWS_AS(fast_forward(five_samples(), {.step = Rational(0)}), InputError);
}

}  // namespace
}  // namespace squasher
