#include "common/curvature.hpp"
#include "regression/indicators.hpp"
#include "regression/statements.hpp"

namespace squasher::regression {
namespace {

// Stated for the fall of the excess risk. The printed sides are close whenever the steps are short.
constexpr const char* falls = "the promised fall of the excess risk <= its fall";

void check(Trial& trial) {
  const Shape shape = read_network(trial.given(), "c").shape;
  const Samples<Exact> samples = read_samples(trial.given());
  const std::size_t steps = trial.given().count("t_n", 1, 1000);
  const Interval L = trial.real("L_n");
  trial.assume("L_n > 0", lt(0, L));

  const auto path = proofs::descend(proofs::risk_objective(trial, shape, samples), trial.reals("c"), L, steps);
  for (std::size_t t = 0; t < steps; ++t) {
    assume_indicators(trial, {shape, path[t].a}, samples);
    proofs::assume_lipschitz_on_segment(trial, {shape, samples}, path[t], path[t + 1], L);
  }

  const Interval first = excess_risk(trial, {shape, path.front().a}, samples);
  const Interval last = excess_risk(trial, {shape, path.back().a}, samples);
  const Interval rate = 1 - 1 / (2 * samples.labels.size() * L);
  trial.conclude(falls, leq((1 - pow(rate, steps)) * first, first - last));
}

Case draw(RandomStream& random) {
  Case given = draw_indicator_network(random);
  return given.set("L_n", random.magnitude(2, 6)).set("t_n", 1 + random.index(4));
}

}  // namespace

Claim lemma3() {
  return {
      .id = "regression.lemma3",
      .title = "the excess risk falls geometrically",
      .statement =
          "Let n >= 5, and take t_n steps of size 1/L_n. If (11) holds along each step and (12) at each iterate, then "
          "F_n - least risk shrinks by a factor of (1 - 1/(2 n L_n))^t_n at least.",
      .coverage =
          "Descent on all weights of indicator networks with up to 3 inputs, in intervals, with (11) and (12) proved "
          "at each step.",
      .rests_on = {"regression.lemma1", "regression.lemma2"},
      .check = check,
      .mutants = {Mutant::tighten(falls, {1, 7})},
      .examples = {alternating_labels().set("L_n", 4).set("t_n", 12)},
      .draw = draw,
      .random_cases = 60,
      .nudge = nudging({"Y", "L_n"}),
      .search_steps = 20,
  };
}

}  // namespace squasher::regression
