// Erratum N1: (20) has the absolute value outside the maximum, so one of the two outer weights can be very negative.

#include "cnn/images.hpp"
#include "cnn/statements.hpp"

namespace squasher::cnn {
namespace {

/// One black image with the label 0, and w2 = v = 0. w1 is 0 but for the outer weight -T.
Case with_outer_weight(double T) {
  Case given = plain_risk_setting(1, 2, 1, 1, 1, 1).set("images", std::vector{0}).set("labels", std::vector{0});
  const Shape shape = patchwise_shape(given);
  const std::vector<double> zero(shape.weight_count());
  return given.set("w1", aligned_weights(shape, {.outer = -T})).set("w2", zero).set("v", zero);
}

}  // namespace

Claim erratum_n1() {
  return {
      .id = "cnn.N1",
      .title = "Lemma 4 with (20) as printed",
      .statement =
          "Lemma 4 with |max(w1_k, w2_k)| <= gamma for the outer weights. With w2 = 0 and an outer weight -T in "
          "w1, the gradient's difference quotient grows like 0.306 T, so no c10 will do.",
      .coverage = "One network with kappa = K = 1 and L = 2.",
      .erratum = Erratum{ErratumKind::misprint,
                         "Bound both absolute values: max(|w1_k|, |w2_k|) <= gamma. The paper uses it so."},
      .check =
          [](Trial& trial) { check_lemma4(trial, trial.mutated() ? AsPrinted::outer_weights : AsPrinted::neither); },
      .mutants = {Mutant::change("(20) as printed")},
      .examples = {with_outer_weight(1000), with_outer_weight(100'000), with_outer_weight(1)}};
}

}  // namespace squasher::cnn
