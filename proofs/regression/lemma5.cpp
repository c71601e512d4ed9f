#include <algorithm>

#include "regression/cases.hpp"
#include "regression/statements.hpp"

namespace squasher::regression {
namespace {

struct Pair {
  Architecture net;
  Network<Exact> c;
  Network<Exact> c_bar;
  std::vector<Exact> x;
};

/// The start of the induction (22), in exact arithmetic.
void check_first_layer(Trial& trial, const Pair& pair, std::size_t k, const Rational& distance) {
  const Rational size = std::max(proofs::sup_norm(pair.x).to_rational(), Rational(1));
  for (std::size_t i = 0; i < pair.net.k0; ++i) {
    Rational change;
    for (std::size_t j = 0; j <= pair.net.d; ++j) {
      const Rational moved = pair.c.weight(k, 0, i, j).to_rational() - pair.c_bar.weight(k, 0, i, j).to_rational();
      change += j == 0 ? moved : moved * pair.x[j - 1].to_rational();
    }
    trial.conclude("the first layer's step of (22)", leq(abs(change), (2 * pair.net.k0 + 1) * size * distance));
  }
}

void check_subnet(Trial& trial, const Pair& pair, std::size_t k, const Interval& B) {
  const Rational distance = proofs::sup_distance(pair.c.subnet(k), pair.c_bar.subnet(k));
  if (distance == 0) return;
  const Interval f = sigmoid(pre_activations_at(trial, pair.c, k, pair.x).back());
  const Interval f_bar = sigmoid(pre_activations_at(trial, pair.c_bar, k, pair.x).back());
  trial.conclude("a)", leq(abs(f - f_bar), subnet_lipschitz(pair.net, B) * distance));
  check_first_layer(trial, pair, k, distance);
}

void check(Trial& trial) {
  const Case& given = trial.given();
  const Architecture net = read_architecture(given);
  const Pair pair{net, read_network(given, "c"), read_network(given, "c_bar"), given.list("x", net.d)};
  trial.assume("2 k0 >= d", leq(net.d, 2 * net.k0));
  const Rational distance = proofs::sup_distance(pair.c.weights, pair.c_bar.weights);
  trial.assume("c_bar is not c", lt(0, distance));

  const std::size_t subnets = pair.c.shape.subnets();
  const Interval B =
      std::max({proofs::sup_norm(pair.c.weights), proofs::sup_norm(pair.x), Exact(1)}).to_interval(trial.bits());
  for (std::size_t k = 0; k < subnets; ++k) check_subnet(trial, pair, k, B);

  const auto f = [&](const Network<Exact>& c) {
    return enclose(c, Samples<Exact>{pair.x}, proofs::at_precision_of(trial)).outputs.front();
  };
  trial.conclude("b)", leq(abs(f(pair.c) - f(pair.c_bar)), network_lipschitz(net, Interval(subnets), B) * distance));
}

Case draw(RandomStream& random) {
  Architecture net = draw_architecture(random);
  net.d = std::min(net.d, 2 * net.k0);
  const std::size_t subnets = 1 + random.index(3);
  const double B = random.chance(0.5) ? 1 : random.magnitude(-4, 40);
  const std::vector<double> c = proofs::draw_bounded(random, net.shape(subnets).weight_count(), B);
  return sizes(net, subnets)
      .set("c", c)
      .set("c_bar", proofs::draw_neighbour(random, c, 2 * B))
      .set("x", proofs::draw_bounded(random, net.d, B));
}

/// One neuron per layer, each where sigma is steepest, and every weight moved the same way.
Case steepest(std::size_t d) {
  std::vector<double> c(d + 1);
  c.insert(c.end(), {-0.5, 1, 0, 1});
  std::vector<double> c_bar = c;
  for (double& weight : c_bar) weight += 0x1p-20;
  return sizes({d, 1, 2}, 1).set("c", c).set("c_bar", c_bar).set("x", std::vector(d, 1));
}

}  // namespace

Claim lemma5() {
  return {
      .id = "regression.lemma5",
      .title = "the network is Lipschitz in its weights",
      .statement =
          "Let 2 k0 >= d and B = max(|c|, |x|, 1), in sup norms. a) A subnet's value at x moves by at most "
          "((2 k0 + 1) B)^L times the largest change of its weights. b) The network's moves by at most (2 k_n + 1) B "
          "times that factor, times |c - c_bar|.",
      .coverage = "Pairs of small networks with weights up to 2^40, at distances down to 2^-24 of their size.",
      .check = check,
      .own_conclusions = {"a)", "b)"},
      .mutants = {Mutant::tighten("a)", {1, 20}), Mutant::tighten("b)", {1, 20}), Mutant::drop("2 k0 >= d")},
      .examples = {steepest(2), steepest(200)},
      .draw = draw,
      .random_cases = 400,
      .nudge = nudging({"c", "c_bar", "x"}),
      .search_steps = 200,
  };
}

}  // namespace squasher::regression
