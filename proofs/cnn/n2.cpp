// Erratum N2: (21) has the absolute value outside the maximum, so one of the two filters can be very negative.

#include "cnn/images.hpp"
#include "cnn/statements.hpp"

namespace squasher::cnn {
namespace {

/// One black image with the label 0, and w2 = v = 0. In layers 2 and 3, w1 has the filters -T and the biases T, which
/// keep every pre-activation at 0. Its outer weight is -1.
Case with_filters(double T) {
  Case given = plain_risk_setting(1, 3, 1, 1, 1, 1).set("images", std::vector{0}).set("labels", std::vector{0});
  const PerRole values{.later_bias = T, .later_filter = -T, .outer = -1};
  std::vector<double> w1;
  for (const Role role : roles_of(patchwise_shape(given))) w1.push_back(values[role]);
  const std::vector<double> zero(w1.size());
  return given.set("w1", w1).set("w2", zero).set("v", zero);
}

}  // namespace

Claim erratum_n2() {
  return {.id = "cnn.N2",
          .title = "Lemma 4 with (21) as printed",
          .statement =
              "Lemma 4 with |max(w1, w2)| <= B for the filters of layers 2 to L. With w2 = 0 and filters -T in w1, the "
              "gradient's difference quotient grows like 0.0147 T, so no c10 will do.",
          .coverage = "One network with kappa = K = 1 and L = 3.",
          .erratum =
              Erratum{ErratumKind::misprint, "Bound both absolute values: max(|w1|, |w2|) <= B. The paper uses it so."},
          .check = [](Trial& trial) { check_lemma4(trial, trial.mutated() ? AsPrinted::filters : AsPrinted::neither); },
          .mutants = {Mutant::change("(21) as printed")},
          .examples = {with_filters(1000), with_filters(100'000), with_filters(1)}};
}

}  // namespace squasher::cnn
