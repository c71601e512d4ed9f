// Erratum N3: the proof of Lemma 3 bounds |f_w - f_v| by the larger of two terms that add.

#include <algorithm>

#include "cnn/images.hpp"
#include "cnn/statements.hpp"
#include "common/networks.hpp"

namespace squasher::cnn {
namespace {

Interval first_output(const Trial& trial, const Network<Exact>& network, const Samples<Exact>& images) {
  return enclose(network, images, proofs::at_precision_of(trial)).outputs.front();
}

Interval subnet_output(const Trial& trial, const Network<Exact>& network, std::size_t k, const Samples<Exact>& images) {
  return first_output(trial, network.lone_subnet(k), images);
}

void check(Trial& trial) {
  const RiskSetting setting(trial);
  const Network<Exact> w = setting.network(trial, "w");
  const Network<Exact> v = setting.network(trial, "v");
  const Samples<Exact>& images = setting.samples;
  trial.assume("(17)", leq(largest(w, {Role::outer}), trial.given().number("gamma")));

  Interval worst;
  for (std::size_t k = 0; k < setting.shape.subnets(); ++k) {
    const Interval outer(abs(w.outer(k).to_rational() - v.outer(k).to_rational()), trial.bits());
    const Interval inner =
        setting.range.gamma * abs(subnet_output(trial, w, k, images) - subnet_output(trial, v, k, images));
    worst = max(worst, trial.mutated() ? max(outer, inner) : outer + inner);
  }
  const Interval change = abs(first_output(trial, w, images) - first_output(trial, v, images));
  trial.conclude("|f_w - f_v|", leq(change, setting.range.K * worst));
}

/// 1 * sigma(2.2) - 0.6 * sigma(0) = 0.6002, while neither factor changes by more than 0.4003.
Case counterexample() {
  Case given = plain_risk_setting(1, 2, 1, 1, 3, 1);
  Network<Exact> w(patchwise_shape(given));
  Network<Exact> v = w;
  w.weight(0, 1, 0, 0) = Exact::parse("2.2");
  w.outer(0) = Exact(1);
  v.outer(0) = Exact::parse("0.6");
  // With t_n = 3 L_n the pair meets (19) too.
  return given.set("t_n", 3).set("w", w.weights).set("v", v.weights);
}

Case draw(RandomStream& random) {
  Case given = draw_risk_setting(random);
  for (const char* name : {"w", "v"}) {
    std::vector<double> weights(patchwise_shape(given).weight_count());
    for (double& weight : weights) weight = random.uniform(-1, 1);
    given.set(name, weights);
  }
  return given;
}

}  // namespace

Claim erratum_n3() {
  return {.id = "cnn.N3",
          .title = "a step in the proof of Lemma 3",
          .statement =
              "|f_w(x) - f_v(x)| <= K max_k max(|w_k - v_k|, gamma |g_(w,k)(x) - g_(v,k)(x)|), where g is a subnet's "
              "output. But 1 * 0.9 - 0.6 * 0.5 = 0.6 > 0.4.",
          .coverage = "One network with kappa = K = 1 and L = 2; the repaired step also on random ones.",
          .erratum = Erratum{ErratumKind::slip,
                             "Add the two terms. That costs a factor 2, which c8 absorbs, so the lemma stands."},
          .check = check,
          .mutants = {Mutant::change("the larger term in place of the sum, as printed")},
          .examples = {counterexample()},
          .draw = draw,
          .random_cases = 20};
}

}  // namespace squasher::cnn
