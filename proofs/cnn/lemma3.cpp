// Lemma 3: a bound on the gradient of the risk, as printed and in its sharp form (G3).

#include "cnn/images.hpp"
#include "cnn/statements.hpp"

namespace squasher::cnn {
namespace {

using namespace proofs;

void check(Trial& trial) {
  const RiskSetting setting(trial);
  const auto& [K, gamma, B] = setting.range;
  const Network<Exact> w = setting.network(trial, "w");
  const Network<Exact> v = setting.network(trial, "v");
  trial.assume("(17)", leq(largest(w, {Role::outer}), trial.given().number("gamma")));
  trial.assume("(18)", leq(largest(w, {Role::later_bias, Role::later_filter}), trial.given().number("B")));
  const Interval budget = setting.time * max(setting.at(trial, "v").value, 1);
  trial.assume("(19)", leq(square(sup_distance(w.weights, v.weights)), 2 * budget));

  const Rational c4 = setting.c4.to_rational();
  const Interval constant = c8(setting.topology, c4, trial.bits());
  const Interval size = norm(setting.at(trial, "w").gradient);
  trial.note("c8", constant);
  trial.conclude("with c8",
                 leq(size, constant * K * sqrt(K) * pow(B, 2 * setting.topology.depth) * square(gamma) * sqrt(budget)));
  trial.conclude("(G3)", leq(size, risk_bounds(setting.topology, setting.range, c4, trial.bits()).gradient));
  trial.conclude(
      "G", leq(norm(setting.subnet_gradient(trial, w)), subnet_bounds(setting.topology, B, trial.bits()).gradient));
}

Case with_weights(Case given, const std::vector<double>& w) { return given.set("w", w).set("v", anchor_for(given, w)); }

Case example(const Case& setting, const PerRole& values) {
  return with_weights(setting, aligned_weights(patchwise_shape(setting), values));
}

Case draw(RandomStream& random) {
  const Case setting = draw_risk_setting(random);
  return with_weights(setting, draw_weights(random, patchwise_shape(setting), limits_of(setting), 1));
}

Case nudge(const Case& given, RandomStream& random) {
  const Case moved = nudging({"w"})(given, random);
  return with_weights(moved, kept_inside(doubles_of(moved, "w"), patchwise_shape(moved), limits_of(moved)));
}

}  // namespace

Claim lemma3() {
  return {.id = "cnn.lemma3",
          .title = "size of the gradient",
          .statement =
              "Under (17)-(19), |grad F_n(w)| <= c8 K^(3/2) B^(2L) gamma^2 sqrt(t_n / L_n max(F_n(v), 1)). "
              "Sharper: it is at most (G3), and one subnet's gradient is at most G.",
          .coverage = "Networks with kappa <= 2, L <= 4 and K <= 4 on small images, with gamma and B up to 256.",
          .assumptions = {"The activation is the logistic function."},
          .check = check,
          .own_conclusions = {"with c8"},
          .mutants = {Mutant::tighten("with c8", Rational(99, 100)), Mutant::tighten("(G3)", Rational(99, 100)),
                      Mutant::tighten("G", Rational(99, 100)), Mutant::drop("(17)"), Mutant::drop("(18)")},
          .examples = {example(plain_risk_setting(1, 2, 1, 1, 1, 100), {.later_bias = 1, .outer = -1}),
                       example(plain_risk_setting(2, 3, 4, 4, 8, 0.01), {.later_filter = 8, .outer = -4}),
                       // These two are outside (17) and (18).
                       example(plain_risk_setting(1, 2, 4, 1, 1, 1), {.outer = -100}),
                       example(plain_risk_setting(1, 2, 1, 1, 1, 1), {.later_filter = 100, .outer = -1})},
          .draw = draw,
          .random_cases = 300,
          .nudge = nudge,
          .search_steps = 200};
}

}  // namespace squasher::cnn
