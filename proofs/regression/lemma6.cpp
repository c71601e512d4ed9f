#include <algorithm>

#include "regression/cases.hpp"
#include "regression/statements.hpp"
#include "squasher/evaluate/evaluator.hpp"
#include "squasher/scalars/convert.hpp"

namespace squasher::regression {
namespace {

struct Setting {
  Architecture net;
  Network<Exact> c1;
  Network<Exact> c2;
  Samples<Exact> samples;
  Interval B;
};

Setting assume_setting(Trial& trial) {
  const Case& given = trial.given();
  Setting setting{
      read_architecture(given), read_network(given, "c1"), read_network(given, "c2"), read_samples(given), {}};
  const Side B = assume_bounded_data(trial, setting.samples);
  trial.assume("|c1| <= c3 n^c4", leq(proofs::sup_norm(setting.c1.weights), B));
  trial.assume("|c2| <= c3 n^c4", leq(proofs::sup_norm(setting.c2.weights), B));
  setting.B = B.to_interval(trial.bits());
  return setting;
}

/// f(x) and its derivatives in the weights.
proofs::Slope network_at(const Trial& trial, const Network<Exact>& c, std::span<const Exact> x) {
  const Vector weights = convert_all<Interval>(c.weights, trial.bits());
  const Vector input = convert_all<Interval>(x, trial.bits());
  proofs::Slope f{{}, Vector(weights.size())};
  Evaluator<Interval> evaluator(c.shape, {.threads = 1});
  evaluator.outputs(weights, input, {&f.value, 1});
  evaluator.backpropagate(weights, input, Vector{Interval(1)}, f.gradient);
  return f;
}

/// The proof's bounds at each sample. G makes up for Lemma 5's hypothesis d <= 2 k0, which Lemma 6 does not have.
void check_displays(Trial& trial, const Setting& setting) {
  const auto& [net, c1, c2, samples, B] = setting;
  const Rational G = trial.mutated() ? 1 : std::max(Rational(1), Rational(net.d + 1, 2 * net.k0 + 1));
  const Rational distance = proofs::sup_distance(c1.weights, c2.weights);
  const Interval subnets(c1.shape.subnets());
  for (std::size_t l = 0; l < samples.labels.size(); ++l) {
    const auto x = std::span(samples.inputs).subspan(l * net.d, net.d);
    const proofs::Slope f1 = network_at(trial, c1, x);
    trial.conclude("(25)", leq(proofs::sup_norm(f1.gradient), derivative_bound(net, B)));
    trial.conclude("(30)", leq(abs(f1.value - samples.labels[l].to_interval(trial.bits())), (subnets + 2) * B));
    if (distance == 0) continue;
    const proofs::Slope f2 = network_at(trial, c2, x);
    const Interval change = proofs::sup_norm(proofs::difference(f1.gradient, f2.gradient));
    trial.conclude("(26)", leq(change / distance, G * derivative_lipschitz(net, B)));
    trial.conclude("(29)", leq(abs(f1.value - f2.value) / distance, G * network_lipschitz(net, subnets, B)));
  }
  const Integer M = std::max({net.k0, net.L, net.d});
  trial.conclude("L_n absorbs G", leq((net.weights_per_subnet() + 2) * square(G), Rational(9, 4) * pow(M, 3)));
}

void check(Trial& trial) {
  const Setting setting = assume_setting(trial);
  const auto& [net, c1, c2, samples, B] = setting;
  const Interval L_n = gradient_lipschitz(net, Interval(c1.shape.subnets()), B);
  const Vector gradient1 = enclose(c1, samples, proofs::at_precision_of(trial, true)).gradient;
  const Vector gradient2 = enclose(c2, samples, proofs::at_precision_of(trial, true)).gradient;
  trial.conclude("(23)", leq(proofs::sup_norm(gradient1), L_n * B));
  proofs::conclude_lipschitz(trial, "(24)", gradient1, gradient2, c1.weights, c2.weights, L_n);
  check_displays(trial, setting);
}

Case draw(RandomStream& random) {
  BoundedDraw drawn = draw_bounded_data(random);
  const std::vector<double> c1 = proofs::draw_bounded(random, drawn.shape.weight_count(), drawn.B);
  return drawn.given.set("c1", c1).set("c2", proofs::draw_neighbour(random, c1, drawn.B));
}

/// n = k0 = k_n = B = 1 and L = 2, with every input 1.
Case smallest(const std::vector<double>& c1, const std::vector<double>& c2, int label) {
  const std::size_t d = c1.size() - 5;
  Case given = sizes({d, 1, 2}, 1);
  return given.set("c3", 1)
      .set("c4", 1)
      .set("X", std::vector(d, 1))
      .set("Y", std::vector{label})
      .set("c1", c1)
      .set("c2", c2);
}

/// The last neuron is f_1 - 1/2, and the whole first layer moves from 0 to 2^-20.
Case many_inputs(std::size_t d) {
  std::vector<double> c1(d + 1, 0);
  std::vector<double> c2(d + 1, 0x1p-20);
  for (std::vector<double>* c : {&c1, &c2}) c->insert(c->end(), {-0.5, 1, 0, 1});
  return smallest(c1, c2, 0);
}

}  // namespace

Claim lemma6() {
  return {
      .id = "regression.lemma6",
      .title = "the risk's gradient is bounded and Lipschitz",
      .statement =
          "Let c3, c4 >= 1, and let weights and data be at most B = c3 n^c4 in size. With L_n = 45 L 3^L "
          "max(k0, L, d)^(3/2) k0^(2L) k_n^(3/2) B^(4L+1), the gradient of F_n is at most L_n B in the sup norm (23) "
          "and is L_n-Lipschitz (24).",
      .coverage =
          "Pairs of small networks with B from 1 to 10^6. L_n is very slack, so the proof's (25), (26), (29) and (30) "
          "are checked too, with the factor G of E5.",
      .rests_on = {"regression.lemma5"},
      .check = check,
      .own_conclusions = {"(23)", "(24)"},
      .mutants = {Mutant::tighten("(23)", {1, 500}), Mutant::tighten("(24)", {1, 1000}),
                  Mutant::tighten("(25)", {99, 100}), Mutant::tighten("(30)", {9, 10})},
      .examples = {smallest({1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 0.875, 0.875}, -1)},
      .draw = draw,
      .random_cases = 400,
      .nudge = nudging({"c1", "c2", "X", "Y"}),
      .search_steps = 200,
  };
}

Claim erratum5() {
  return {
      .id = "regression.E5",
      .title = "Lemma 6, (26) and (29) for large d",
      .statement =
          "Displays (26) and (29) of the proof hold for every d. They use Lemma 5, which needs d <= 2 k0. The lemma "
          "itself stands, and Theorem 1 has k0 >= 2d.",
      .coverage = "d = 2000 and k0 = 1, with the whole first layer moved from 0 to 2^-20.",
      .erratum = Erratum{ErratumKind::gap,
                         "Multiply both by G = max(1, (d + 1) / (2 k0 + 1)). L_n is unchanged, since (W + 2) G^2 <= "
                         "(9/4) max(k0, L, d)^3."},
      .check = [](Trial& trial) { check_displays(trial, assume_setting(trial)); },
      .mutants = {Mutant::change("(26) and (29) without G")},
      .examples = {many_inputs(2000)},
  };
}

}  // namespace squasher::regression
