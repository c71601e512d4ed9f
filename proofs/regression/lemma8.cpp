#include <cmath>

#include "regression/cases.hpp"
#include "regression/statements.hpp"

namespace squasher::regression {
namespace {

constexpr const char* barely_moves = "|dF_n/dc| <= 2 sqrt(F_n) k0^L B^(L+1) e^-n";

void check(Trial& trial) {
  const Case& given = trial.given();
  const Architecture net = read_architecture(given);
  const Network<Exact> c = read_network(given, "c");
  const Samples<Exact> samples = read_samples(given);
  const std::size_t k = given.count("k", 1, c.shape.subnets()) - 1;
  const Interval n(samples.labels.size(), trial.bits());

  const Side B = assume_bounded_data(trial, samples);
  trial.assume("|c| <= c3 n^c4", leq(proofs::sup_norm(c.weights), B));
  for (std::size_t t = 0; t < samples.labels.size(); ++t) {
    const Interval z = pre_activations_at(trial, c, k, std::span(samples.inputs).subspan(t * net.d, net.d)).back();
    trial.assume("(47)", leq(sigmoid_slope(z), exp(-n)));
  }

  const Enclosures F = enclose(c, samples, proofs::at_precision_of(trial, true));
  const std::size_t W = c.shape.weights_per_subnet();
  const Interval largest = proofs::sup_norm(std::span(F.gradient).subspan(k * W, W));
  const bool doubles_n = trial.mutated() && samples.labels.size() >= 10;
  const Interval factor = saturated_gradient_factor(net, doubles_n ? 2 * n : n, B.to_interval(trial.bits()));
  trial.conclude(barely_moves, leq(largest, factor * sqrt(max(*F.risk, 0))));
}

/// Saturates subnet k: its last bias is at least n in size, and its last weights have the same sign.
Case draw(RandomStream& random) {
  BoundedDraw drawn = draw_bounded_data(random, /*most_samples=*/random.chance(0.25) ? 64 : 4);
  Network<double> c(drawn.shape, proofs::draw_bounded(random, drawn.shape.weight_count(), drawn.B));
  const std::size_t k = random.index(drawn.shape.subnets());
  const double sign = random.sign();
  c.weight(k, drawn.net.L - 1, 0, 0) = sign * static_cast<double>(drawn.n);
  for (std::size_t j = 1; j <= drawn.net.k0; ++j) {
    double& weight = c.weight(k, drawn.net.L - 1, 0, j);
    weight = sign * std::abs(weight);
  }
  return drawn.given.set("k", k + 1).set("c", c.weights);
}

/// The last pre-activation is n at every input, which is just enough for (47), and the outer weight is n too.
Case saturated(int n) {
  Case given = sizes({1, 1, 2}, 1);
  given.set("c3", 1).set("c4", 1).set("X", std::vector(n, n)).set("Y", std::vector(n, -n));
  return given.set("k", 1).set("c", std::vector<Rational>{0, 0, Rational(n, 2), n, 0, n});
}

/// d = k0 = k_n = 1 and L = 2. The outer weight is c3 n, and all other weights and all data are 0.
Case at_rest(std::size_t n, const Rational& c3) {
  Case given = sizes({1, 1, 2}, 1);
  given.set("c3", c3).set("c4", 1).set("X", std::vector(n, 0)).set("Y", std::vector(n, 0));
  return given.set("k", 1).set("c", std::vector<Rational>{0, 0, 0, 0, 0, c3 * n});
}

}  // namespace

Claim lemma8() {
  return {
      .id = "regression.lemma8",
      .title = "a saturated subnet barely moves",
      .statement =
          "Let c3, c4 >= 1, and let weights and data be at most B = c3 n^c4 in size. If subnet k has f (1 - f) <= e^-n "
          "at every input (47), then each derivative of F_n in its weights is at most 2 sqrt(F_n) k0^L B^(L+1) e^-n.",
      .coverage =
          "Small networks with B from 1 to over 10^6 and one saturated subnet, on up to 64 samples. The sharpest "
          "cases have n = 1, where (47) asks for no saturation.",
      .assumptions = {"c3, c4 >= 1, as in Lemma 6 (E2)."},
      .check = check,
      .mutants = {Mutant::tighten(barely_moves, {2, 3}), Mutant::drop("(47)"),
                  Mutant::change("e^(-2n) for e^-n, from n = 10 on")},
      .examples = {at_rest(1, 1), at_rest(10, 1), saturated(40)},
      .draw = draw,
      .random_cases = 400,
      .nudge = nudging({"c", "X", "Y"}),
      .search_steps = 200,
  };
}

Claim erratum2() {
  return {
      .id = "regression.E2",
      .title = "Lemma 8 for small c3",
      .statement = "Lemma 8 for any c3 and c4. It does not repeat Lemma 6's c3, c4 >= 1, which its proof uses.",
      .coverage = "n = d = k0 = k_n = 1 and c3 = 1/2, where a derivative is 1/16 and the bound 1/(16e).",
      .erratum = Erratum{ErratumKind::wording, "Assume c3, c4 >= 1, as Lemma 6 does."},
      .check = check,
      .mutants = {Mutant::drop("c3, c4 >= 1")},
      .examples = {at_rest(1, {1, 2}), at_rest(1, 1)},
  };
}

}  // namespace squasher::regression
