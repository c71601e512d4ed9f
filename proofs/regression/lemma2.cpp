#include "regression/indicators.hpp"
#include "regression/statements.hpp"
#include "squasher/networks/convert.hpp"

namespace squasher::regression {
namespace {

constexpr const char* gradient_is_long = "excess risk / n <= |grad F_n|^2";

void check(Trial& trial) {
  const Network<Interval> network = convert<Interval>(read_network(trial.given(), "c"), trial.bits());
  const Samples<Exact> samples = read_samples(trial.given());
  const Integer n = samples.labels.size();
  assume_indicators(trial, network, samples);

  const Interval excess = excess_risk(trial, network, samples);
  const Vector gradient = enclose(network, samples, proofs::at_precision_of(trial, true)).gradient;
  trial.conclude(gradient_is_long, leq(excess / n, proofs::squared_norm(gradient)));

  const Rational factor = Rational(2, n) * square(1 - Rational(2, n * n)) - Rational(16, pow(n, 3));
  trial.conclude("the proof's bound, on the outer weights alone",
                 leq(factor * excess, proofs::squared_norm(std::span(gradient).last(network.shape.subnets()))));
}

/// All weights 0: every subnet is 1/2 everywhere, and the gradient vanishes although the labels are not fitted.
Case without_indicators() {
  Case given = alternating_labels();
  return given.set("c", std::vector(given.list("c").size(), 0));
}

}  // namespace

Claim lemma2() {
  return {
      .id = "regression.lemma2",
      .title = "indicators keep the gradient long",
      .statement =
          "Let n >= 5. If for each X_i some subnet is at least 1 - 2/n^2 at X_i and at most 2/n^2 at all other inputs "
          "(12), then |grad F_n(c)|^2 >= (F_n(c) - least risk) / n.",
      .coverage =
          "Networks of up to 6 indicators, weak or saturated, on 5 to 8 samples with up to 3 inputs, some repeated.",
      .check = check,
      .own_conclusions = {gradient_is_long},
      .mutants = {Mutant::tighten(gradient_is_long, {1, 4}), Mutant::drop("(12)")},
      .examples = {alternating_labels(), without_indicators()},
      .draw = draw_indicator_network,
      .random_cases = 200,
      .nudge = nudging({"c", "Y"}),
      .search_steps = 200,
  };
}

}  // namespace squasher::regression
