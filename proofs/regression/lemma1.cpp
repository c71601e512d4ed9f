#include "common/curvature.hpp"
#include "regression/cases.hpp"
#include "regression/statements.hpp"

namespace squasher::regression {
namespace {

constexpr const char* descent = "|grad F(a1)|^2 / (2 L_n) <= F(a1) - F(a2)";
constexpr const char* lipschitz = "(11), by F's Lipschitz constant";

void check_test_function(Trial& trial, const Interval& L) {
  const proofs::Smooth function = proofs::test_function(trial);
  const Vector a = proofs::widened(trial.given().list("a", function.dimension), Interval(0), trial.bits());
  trial.assume(lipschitz, leq(function.lipschitz, L));
  proofs::conclude_descent(trial, descent, proofs::descend(function.F, a, L, 1), L);
}

void check_risk(Trial& trial, const Interval& L) {
  const Shape shape = read_network(trial.given(), "a").shape;
  const Samples<Exact> samples = read_samples(trial.given());
  const auto path = proofs::descend(proofs::risk_objective(trial, shape, samples), trial.reals("a"), L, 1);
  proofs::assume_lipschitz_on_segment(trial, {shape, samples}, path[0], path[1], L);
  proofs::conclude_descent(trial, descent, path, L);
}

void check(Trial& trial) {
  const Interval L = trial.real("L_n");
  trial.assume("L_n > 0", lt(0, L));
  (trial.given().has("q") ? check_test_function : check_risk)(trial, L);
}

Case draw(RandomStream& random) {
  if (random.chance(0.6)) return proofs::draw_test_function(random);
  const Architecture net = draw_architecture(random);
  const std::size_t subnets = 1 + random.index(2);
  const std::size_t n = 1 + random.index(3);
  return sizes(net, subnets)
      .set("a", proofs::draw_bounded(random, net.shape(subnets).weight_count(), 2))
      .set("X", proofs::draw_bounded(random, n * net.d, 1))
      .set("Y", proofs::draw_neighbour(random, std::vector(n, 0.75), 1))
      .set("L_n", random.magnitude(2, 7));
}

Case parabola(const Rational& L) {
  return {{"q", std::vector{1}}, {"s", std::vector{0}}, {"w", std::vector{0}}, {"a", std::vector{3}}, {"L_n", L}};
}

}  // namespace

Claim lemma1() {
  return {
      .id = "regression.lemma1",
      .title = "one step of descent",
      .statement =
          "Let a2 = a1 - grad F(a1) / L_n. If |grad F(a) - grad F(a1)| <= L_n |a - a1| on the segment from a1 to a2 "
          "(11), then F(a2) <= F(a1) - |grad F(a1)|^2 / (2 L_n).",
      .coverage = "Sums of parabolas and sigmoids in up to 3 variables, and the empirical risks of small networks.",
      .check = check,
      .mutants = {Mutant::tighten(descent, {99, 100}), Mutant::drop(lipschitz)},
      .examples = {parabola(1), parabola({1, 2})},
      .draw = draw,
      .random_cases = 400,
      .nudge = nudging({"a", "L_n"}),
  };
}

}  // namespace squasher::regression
