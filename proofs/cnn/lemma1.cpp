// Lemma 1: the plug-in classifier's excess risk is at most twice the L1 error, and so twice the L2 error.

#include <algorithm>

#include "cnn/statements.hpp"
#include "common/networks.hpp"

namespace squasher::cnn {
namespace {

/// X takes finitely many values, with chances in the ratio of "mass". Everything is exact.
void check(Trial& trial) {
  const std::vector<Exact>& mass = trial.given().list("mass");
  const std::vector<Exact>& posterior = trial.given().list("eta", mass.size());
  const std::vector<Exact>& estimate = trial.given().list("eta_n", mass.size());
  Rational total;
  Rational excess;
  Rational l1;
  Rational l2_squared;
  for (std::size_t i = 0; i < mass.size(); ++i) {
    const Rational weight = mass[i].to_rational();
    const Rational eta = posterior[i].to_rational();
    const Rational eta_n = estimate[i].to_rational();
    trial.assume("no mass is negative", leq(0, weight));
    trial.assume("eta lies in [0, 1]", verdict_of(0 <= eta && eta <= 1));
    const Rational wrong = eta_n >= Rational(1, 2) ? 1 - eta : eta;
    total += weight;
    excess += weight * (wrong - std::min(eta, 1 - eta));
    l1 += weight * abs(eta_n - eta);
    l2_squared += weight * square(eta_n - eta);
  }
  trial.assume("some mass is positive", lt(0, total));
  trial.conclude("excess risk <= 2 L1", leq(excess / total, 2 * l1 / total));
  trial.conclude("L1^2 <= L2^2", leq(square(l1 / total), l2_squared / total));
}

Case draw(RandomStream& random) {
  const std::size_t count = 1 + random.index(8);
  std::vector<double> mass;
  std::vector<double> eta;
  std::vector<double> estimate = proofs::draw_bounded(random, count, random.magnitude(-20, 3));
  for (double& value : estimate) {
    mass.push_back(random.magnitude(-12, 0));
    eta.push_back(random.uniform());
    value += random.chance(0.5) ? eta.back() : 0.5;
  }
  return {{"mass", mass}, {"eta", eta}, {"eta_n", estimate}};
}

}  // namespace

Claim lemma1() {
  return {
      .id = "cnn.lemma1",
      .title = "plug-in classifier",
      .statement = "P{f_n(X) != Y} - P{f*(X) != Y} <= 2 int |eta_n - eta| dP_X <= 2 sqrt(int |eta_n - eta|^2 dP_X).",
      .coverage = "Laws of X with up to 8 values, in exact arithmetic, also where both bounds are equalities.",
      .check = check,
      .mutants = {Mutant::tighten("excess risk <= 2 L1", Rational(999, 1000)),
                  Mutant::tighten("L1^2 <= L2^2", Rational(999, 1000))},
      .examples = {{{"mass", std::vector{1, 2}}, {"eta", std::vector{0.25, 0.25}}, {"eta_n", std::vector{0.5, 0.5}}}},
      .draw = draw,
      .random_cases = 200,
      .nudge = nudging({"mass", "eta", "eta_n"})};
}

}  // namespace squasher::cnn
