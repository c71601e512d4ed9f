// Lemma 4: a Lipschitz constant of the gradient of the risk, as printed and in its sharp form (G4).

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cnn/images.hpp"
#include "cnn/statements.hpp"
#include "common/networks.hpp"
#include "squasher/evaluate/evaluator.hpp"

namespace squasher::cnn {
namespace {

using namespace proofs;

/// The largest of max(|w1|, |w2|) over the weights of one role or, as printed, of |max(w1, w2)|.
Exact largest_of_pair(Network<Exact> w1, const Network<Exact>& w2, Role role, bool as_printed) {
  if (!as_printed) return std::max(largest(w1, {role}), largest(w2, {role}));
  for (std::size_t i = 0; i < w1.weights.size(); ++i) w1.weights[i] = std::max(w1.weights[i], w2.weights[i]);
  return largest(w1, {role});
}

Case with_pair(Case given, const std::vector<double>& w1, const std::vector<double>& step) {
  std::vector<double> w2 = w1;
  for (std::size_t i = 0; i < w2.size(); ++i) w2[i] += step[i];
  return given.set("w1", w1).set("w2", w2).set("v", anchor_for(given, w2));
}

/// A short step from w along which the gradient changes fastest, by power iteration in double.
std::vector<double> steepest_step(const Case& given, const std::vector<double>& w, RandomStream& random) {
  constexpr double length = 0x1p-12;  // Less than `kept_inside` leaves free.
  const ImageSize size{given.count("rows", 1, 64), given.count("columns", 1, 64)};
  const std::vector<double> images = doubles_of(given, "images");
  const std::vector<double> labels = doubles_of(given, "labels");
  Evaluator<double> evaluator(patchwise_shape(given), {size, given.number("c4").to_double(), 1});
  std::vector<double> base(w.size());
  evaluator.risk_and_gradient(w, images, labels, base);

  std::vector<double> step(w.size());
  std::vector<double> moved(w.size());
  std::vector<double> change(w.size());
  for (double& entry : step) entry = random.uniform(-length, length);
  for (int round = 0; round < 5; ++round) {
    std::ranges::transform(w, step, moved.begin(), std::plus());
    evaluator.risk_and_gradient(moved, images, labels, change);
    std::ranges::transform(change, base, change.begin(), std::minus());
    const double norm = std::sqrt(std::inner_product(change.begin(), change.end(), change.begin(), 0.0));
    if (!std::isnormal(norm)) break;
    std::ranges::transform(change, step.begin(), [&](double entry) { return entry / norm * length; });
  }
  return step;
}

Case draw(RandomStream& random) {
  const Case setting = draw_risk_setting(random);
  const Shape shape = patchwise_shape(setting);
  const std::vector<double> w1 = draw_weights(random, shape, limits_of(setting), 1);
  Case near = with_pair(setting, w1, steepest_step(setting, w1, random));
  if (random.chance(0.7)) return near;
  // A pair that is far apart.
  return near.set("w1", draw_weights(random, shape, limits_of(setting), 1));
}

Case nudge(const Case& given, RandomStream& random) {
  const std::vector<double> w1 =
      kept_inside(doubles_of(nudging({"w1"})(given, random), "w1"), patchwise_shape(given), limits_of(given));
  return with_pair(given, w1, steepest_step(given, w1, random));
}

Case example(const Case& setting, const PerRole& values, const PerRole& step) {
  const Shape shape = patchwise_shape(setting);
  return with_pair(setting, aligned_weights(shape, values), aligned_weights(shape, step));
}

}  // namespace

void check_lemma4(Trial& trial, AsPrinted reading) {
  const RiskSetting setting(trial);
  const auto& [K, gamma, B] = setting.range;
  const Network<Exact> w1 = setting.network(trial, "w1");
  const Network<Exact> w2 = setting.network(trial, "w2");
  const Network<Exact> v = setting.network(trial, "v");
  trial.assume("(20)", leq(largest_of_pair(w1, w2, Role::outer, reading == AsPrinted::outer_weights),
                           trial.given().number("gamma")));
  trial.assume("(21)", leq(largest_of_pair(w1, w2, Role::later_filter, reading == AsPrinted::filters),
                           trial.given().number("B")));
  const Interval budget = setting.time * max(setting.at(trial, "v").value, 1);
  trial.assume("(22)", leq(squared_distance(w2.weights, v.weights), 8 * budget));

  const Rational c4 = setting.c4.to_rational();
  const Interval constant = c10(setting.topology, c4, trial.bits());
  const Vector gradient1 = setting.at(trial, "w1").gradient;
  const Vector gradient2 = setting.at(trial, "w2").gradient;
  trial.note("c10", constant);
  conclude_lipschitz(trial, "with c10", gradient1, gradient2, w1.weights, w2.weights,
                     constant * square(gamma) * pow(B, 3 * setting.topology.depth - 1) * K * sqrt(K) * sqrt(budget));
  // The sharper steps are not the paper's, so they have no part in an erratum.
  if (reading != AsPrinted::neither) return;
  conclude_lipschitz(trial, "(G4)", gradient1, gradient2, w1.weights, w2.weights,
                     risk_bounds(setting.topology, setting.range, c4, trial.bits()).lipschitz);
  if (std::ranges::equal(w1.subnet(0), w2.subnet(0))) return;
  conclude_lipschitz(trial, "H", setting.subnet_gradient(trial, w1), setting.subnet_gradient(trial, w2), w1.subnet(0),
                     w2.subnet(0), subnet_bounds(setting.topology, B, trial.bits()).hessian);
}

Claim lemma4() {
  constexpr double step = 0x1p-12;
  return {
      .id = "cnn.lemma4",
      .title = "Lipschitz gradient",
      .statement =
          "Under (20)-(22), |grad F_n(w1) - grad F_n(w2)| <= c10 max(sqrt(F_n(v)), 1) gamma^2 B^(3L-1) K^(3/2) "
          "sqrt(t_n / L_n) |w1 - w2|. Sharper: the constant is at most (G4), and that of one subnet at most H.",
      .coverage =
          "Networks with kappa <= 2, L <= 4 and K <= 4 on small images, with gamma and B up to 256; pairs far "
          "apart, and pairs along the largest curvature.",
      .assumptions = {"(20) and (21) bound both absolute values (N1, N2).", "The activation is the logistic function."},
      .check = [](Trial& trial) { check_lemma4(trial, AsPrinted::neither); },
      .own_conclusions = {"with c10"},
      .mutants = {Mutant::tighten("with c10", Rational(19, 20)), Mutant::tighten("(G4)", Rational(19, 20)),
                  Mutant::tighten("H", Rational(3, 4))},
      .examples = {example(plain_risk_setting(1, 2, 1, 1, 1, 100), {.later_bias = 1, .outer = -1}, {.outer = step}),
                   example(plain_risk_setting(2, 2, 4, 4, 64, 0.01),
                           {.later_bias = 1.3125, .later_filter = 64, .outer = -4},
                           {.first_bias = step, .first_filter = step})},
      .draw = draw,
      .random_cases = 200,
      .nudge = nudge,
      .search_steps = 120};
}

}  // namespace squasher::cnn
