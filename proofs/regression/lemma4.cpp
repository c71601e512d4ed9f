#include <algorithm>
#include <cmath>

#include "common/curvature.hpp"
#include "regression/cases.hpp"
#include "regression/statements.hpp"

namespace squasher::regression {
namespace {

constexpr const char* short_path = "|a_t - a_0|^2 <= (2t / L_n) (F(a_0) - F(a_t))";

constexpr const char* stays = "|a_t| <= 2 c3 n^c4";

Vector cube(std::size_t dimension, const Interval& radius) { return {dimension, hull(-radius, radius)}; }

/// A test function, or a network's risk, whose gradient is Lipschitz only on bounded sets.
proofs::Smooth function_on_cube(Trial& trial, const Interval& radius) {
  if (trial.given().has("q")) return proofs::test_function(trial);
  const proofs::Risk risk = {read_network(trial.given(), "a").shape, read_samples(trial.given())};
  const std::size_t dimension = risk.shape.weight_count();
  return {proofs::risk_objective(trial, risk.shape, risk.samples),
          proofs::lipschitz_on_box(risk, cube(dimension, radius), trial.bits()), dimension};
}

void check(Trial& trial) {
  const std::size_t steps = trial.given().count("t_n", 1, 10'000);
  const Side bound = read_bound(trial, assume_n(trial, 1));
  const Interval B = bound.to_interval(trial.bits());
  const Interval L = trial.real("L_n");
  trial.assume("L_n > 0", lt(0, L));

  const proofs::Smooth function = function_on_cube(trial, 3 * B);
  const std::vector<Exact>& start = trial.given().list("a", function.dimension);
  trial.assume("(13), by an enclosure on the cube",
               leq(proofs::sup_norm(function.F(cube(function.dimension, 2 * B)).gradient).upper(), L * B));
  trial.assume("(14), by F's Lipschitz constant", leq(function.lipschitz, L));
  trial.assume("(15)", leq(proofs::sup_norm(start), bound));
  const auto path = proofs::descend(function.F, trial.reals("a"), L, steps);
  trial.assume("(16)", leq(2 * steps / L * path.front().slope.value, square(B)));

  for (const proofs::Iterate& iterate : path) trial.conclude(stays, leq(proofs::sup_norm(iterate.a), 2 * B));
  proofs::conclude_short_path(trial, short_path, path, L);
}

/// One neuron per layer, and B = 1. With labels in [-1, 1] the risk is at most 9, and so 4 steps meet (16).
Case on_a_risk(const std::vector<double>& a, const std::vector<double>& X, const std::vector<double>& Y) {
  Case given = sizes({1, 1, 2}, 1);
  given.set("a", a).set("X", X).set("Y", Y).set("n", 1).set("c3", 1).set("c4", 1).set("t_n", 4);
  const proofs::Risk risk = {read_network(given, "a").shape, read_samples(given)};
  const Interval lipschitz = proofs::lipschitz_on_box(risk, cube(a.size(), Interval(3)), Bits{64});
  return given.set("L_n", std::max(1.01 * lipschitz.upper_double(), 72.0));
}

/// Chooses L_n and c3 just large enough for (13), (15) and (16).
Case draw(RandomStream& random) {
  if (random.chance(0.15)) {
    const std::vector<double> a = proofs::draw_bounded(random, 6, 1);
    const std::vector<double> X = proofs::draw_bounded(random, 2, 1);
    return on_a_risk(a, X, {random.uniform(-1, 1), random.uniform(-1, 1)});
  }
  Case given = proofs::draw_test_function(random);
  const auto largest = [&](const char* name) { return proofs::sup_norm(given.list(name)).to_double(); };
  const double L = std::max(given.number("L_n").to_double(), 2.5 * largest("q"));
  const auto steps = static_cast<double>(1 + random.index(6));
  const double a = largest("a");
  const double F = static_cast<double>(given.list("a").size()) * (largest("q") * a * a / 2 + largest("s")) + 1;
  const double B = std::max({a, std::sqrt(2 * steps * F / L), 1.25 * (largest("s") + largest("w")) / L});
  return given.set("L_n", L).set("t_n", steps).set("n", 1).set("c3", B * (1 + 0x1p-20)).set("c4", 1);
}

/// F = 100 sigma + 1/2, which descent leaves toward minus infinity.
Case sigmoid_alone(double start, int steps) {
  return {{"q", std::vector{0}},
          {"s", std::vector{100}},
          {"w", std::vector{0}},
          {"a", std::vector{start}},
          {"L_n", 10},
          {"t_n", steps},
          {"n", 1},
          {"c3", Rational(13, 5)},
          {"c4", 1}};
}

}  // namespace

Claim lemma4() {
  return {
      .id = "regression.lemma4",
      .title = "descent stays bounded",
      .statement =
          "Let F >= 0 and B = c3 n^c4. Let the gradient be at most L_n B on the cube of radius 2B (13) and "
          "L_n-Lipschitz on that of radius 3B (14). If |a_0| <= B (15) and 2 t_n F(a_0) / L_n <= B^2 (16), then t_n "
          "steps of size 1/L_n stay in the cube of radius 2B.",
      .coverage =
          "Sums of parabolas and sigmoids in up to 3 variables, and risks of small networks, whose gradients are "
          "Lipschitz "
          "only on the cube. Some iterates pass B. (15) is taken in the sup norm, which asks less than "
          "the printed Euclidean norm and is what Theorem 1 needs (E7).",
      .rests_on = {"regression.lemma1"},
      .check = check,
      .own_conclusions = {stays},
      .mutants = {Mutant::tighten(short_path, {4, 5}), Mutant::drop("(16)"), Mutant::tighten(stays, {3, 4})},
      .examples = {sigmoid_alone(-1.25, 1), sigmoid_alone(-2.59375, 4), sigmoid_alone(-1.25, 40),
                   on_a_risk({1, 1, 1, 1, 1, -1}, {0.5}, {1})},
      .draw = draw,
      .random_cases = 200,
      .nudge = nudging({"a", "L_n", "c3"}),
      .search_steps = 200,
  };
}

}  // namespace squasher::regression
