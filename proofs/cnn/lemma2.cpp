// Lemma 2: gradient descent with step 1/L goes down, and does not go far.

#include "cnn/statements.hpp"
#include "common/descent.hpp"

namespace squasher::cnn {
namespace {

using namespace proofs;

void check(Trial& trial) {
  const TestFunction function(trial);
  const Interval L = trial.real("L_n");
  const Integer t = trial.given().integer("t");
  const std::size_t steps = trial.given().count("steps", 1, 1000);
  trial.assume("steps <= t", leq(steps, t));
  trial.assume("L > 0", lt(0, L));
  trial.assume("(15)", leq(function.lipschitz, L));
  static_cast<void>(trial.given().list("a", function.dimension));
  const std::vector<Iterate> path = descend(function.F, trial.reals("a"), L, steps);
  const Slope& start = path.front().slope;
  // On the ball of (14), the gradient exceeds that at the centre by at most its Lipschitz constant times the radius.
  const Interval radius = sqrt(2 * t * max(start.value, 1) / L);
  trial.assume("(14)", leq(norm(start.gradient) + function.lipschitz * radius, L * radius));

  conclude_short_path(trial, "distance from the start", path, L);
  Interval squared_steps;
  for (std::size_t s = 1; s < path.size(); ++s) {
    squared_steps += squared_norm(difference(path[s].a, path[s - 1].a));
    // At a critical point F stays, which a difference of enclosures cannot show.
    const Interval fall = squared_norm(start.gradient).is_zero() ? Interval(0) : start.value - path[s].slope.value;
    trial.conclude("sum of squared steps", leq(squared_steps, 2 / L * fall));
  }
  conclude_descent(trial, "descent", path, L);
}

/// (14) asks for a large t if L is near the Lipschitz constant. The conclusions are checked on the first steps.
Case with_steps(Case given) { return given.set("t", Exact::parse("1e30")).set("steps", 4); }

}  // namespace

Claim lemma2() {
  const Rational factor(99, 100);
  return {
      .id = "cnn.lemma2",
      .title = "gradient descent",
      .statement =
          "Under (14) and (15), steps of size 1/L satisfy |a_k - a_0|^2 <= (2k/L) (F(a_0) - F(a_k)), "
          "sum |a_(k+1) - a_k|^2 <= (2/L) (F(a_0) - F(a_s)) and F(a_k) <= F(a_(k-1)) - |grad F(a_(k-1))|^2 / (2L).",
      .coverage = "The first 4 steps on non-convex functions whose Lipschitz constant is known and nearly attained.",
      .check = check,
      .mutants = {Mutant::tighten("distance from the start", factor), Mutant::tighten("sum of squared steps", factor),
                  Mutant::tighten("descent", factor)},
      .examples = {with_steps({{"q", std::vector{1}},
                               {"s", std::vector{0}},
                               {"w", std::vector{0}},
                               {"a", std::vector{1}},
                               {"L_n", 1 + 0x1p-10}})},
      .draw = [](RandomStream& random) { return with_steps(draw_test_function(random)); },
      .random_cases = 150,
      .nudge = nudging({"q", "s", "w", "a", "L_n"}),
      .search_steps = 60,
      .precisions = {.limit = Bits{1024}}};
}

}  // namespace squasher::cnn
