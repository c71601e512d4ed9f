#include "regression/cases.hpp"
#include "regression/statements.hpp"
#include "squasher/networks/least_risk.hpp"

namespace squasher::regression {
namespace {

constexpr const char* near_the_mean = "(f(x_i) - mean label)^2 <= n kappa_n";

Rational excess_risk_of(const std::vector<Exact>& f, const Samples<Exact>& samples) {
  return proofs::squared_distance(f, samples.labels) / f.size() - least_risk(samples);
}

/// "f" holds the function's value at each sample.
void check(Trial& trial) {
  const Samples<Exact> samples = read_samples(trial.given());
  const std::size_t n = samples.labels.size();
  const std::vector<Exact>& f = trial.given().list("f", n);
  const Rational kappa = trial.given().rational("kappa_n");
  const DistinctInputs inputs = distinct_inputs(samples);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t first = inputs.points[inputs.point_of_sample[i]].first_sample;
    trial.assume("f has one value per input", verdict_of(f[i] == f[first]));
  }
  trial.assume("kappa_n > 0", lt(0, kappa));
  trial.assume("(56)", leq(excess_risk_of(f, samples), kappa));

  Rational sum;
  for (const DistinctInput& point : inputs.points) {
    const Rational deviation = square(f[point.first_sample].to_rational() - point.mean_label);
    trial.conclude(near_the_mean, leq(deviation, n * kappa));
    sum += deviation;
  }
  trial.conclude("even their sum over the distinct inputs <= n kappa_n", leq(sum, n * kappa));
}

/// kappa_n is the excess risk itself, so (56) is an equality.
Case draw(RandomStream& random) {
  const std::size_t n = 1 + random.index(12);
  const double scale = random.magnitude(-100, 100);
  std::vector<double> values(1 + random.index(n));
  for (double& value : values) value = random.uniform(-scale, scale);
  Samples<Exact> samples;
  std::vector<Exact> f;
  for (const double label : proofs::draw_bounded(random, n, scale)) {
    const std::size_t point = random.index(values.size());
    samples.inputs.emplace_back(point);
    samples.labels.emplace_back(label);
    f.emplace_back(values[point]);
  }
  return {{"d", 1}, {"X", samples.inputs}, {"Y", samples.labels}, {"f", f}, {"kappa_n", excess_risk_of(f, samples)}};
}

/// All of the excess risk, 1/3, sits at one input.
Case one_miss(const Rational& kappa) {
  return {{"d", 1},
          {"X", std::vector{0, 1, 1}},
          {"Y", std::vector{0, 1, -1}},
          {"f", std::vector{1, 0, 0}},
          {"kappa_n", kappa}};
}

}  // namespace

Claim lemma9() {
  return {
      .id = "regression.lemma9",
      .title = "a good fit is near the mean labels",
      .statement =
          "If the empirical risk of f is within kappa_n of the least possible (56), then at each input f is within "
          "sqrt(n kappa_n) of the mean label there.",
      .coverage = "Up to 12 samples with repeated inputs and labels from 2^-100 to 2^100, in exact arithmetic.",
      .check = check,
      .own_conclusions = {near_the_mean},
      .mutants = {Mutant::tighten(near_the_mean, {99, 100}), Mutant::drop("(56)")},
      .examples = {one_miss({1, 3}), one_miss({1, 4})},
      .draw = draw,
      .random_cases = 200,
  };
}

}  // namespace squasher::regression
