// Lemma 2: gradient descent with step 1/L goes down, and does not go far.

#include "cnn/images.hpp"
#include "cnn/statements.hpp"
#include "common/curvature.hpp"

namespace squasher::cnn {
namespace {

using namespace proofs;

/// The risk (8), whose gradient is Lipschitz only on bounded sets. Its constant is for a box around the ball of (16).
Smooth risk_near_start(Trial& trial, const Interval& time) {
  const Case& given = trial.given();
  Risk risk = {patchwise_shape(given), images_of(trial, topology_of(given).kappa), given.number("c4")};
  risk.samples.labels = given.list("labels", risk.samples.inputs.size() / risk.samples.image.pixels());
  trial.assume("c4 >= 0", leq(0, risk.ridge));
  const std::vector<Exact>& start = given.list("a", risk.shape.weight_count());
  const Objective F = risk_objective(trial, risk.shape, risk.samples, risk.ridge);
  const Interval radius = sqrt(8 * time * max(F(trial.reals("a")).value, 1));
  return {F, lipschitz_on_box(risk, widened(start, radius, trial.bits()), trial.bits()), start.size()};
}

void check(Trial& trial) {
  const Interval L = trial.real("L_n");
  const Integer t = trial.given().integer("t");
  const std::size_t steps = trial.given().count("steps", 1, 1000);
  trial.assume("steps <= t", leq(steps, t));
  trial.assume("L > 0", lt(0, L));
  const Smooth function = trial.given().has("q") ? test_function(trial) : risk_near_start(trial, t / L);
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

/// kappa = K = 1 and L = 2 on one image of two pixels. For weights up to 1 the ball of (16) has a radius of at most 1.
Case on_a_risk(const std::vector<double>& a, const std::vector<double>& pixels, int label) {
  return {{"kappa", 1},
          {"L", 2},
          {"K", 1},
          {"rows", 1},
          {"columns", 2},
          {"images", pixels},
          {"labels", std::vector{label}},
          {"c4", Rational(1, 100)},
          {"a", a},
          {"L_n", 128},
          {"t", 4},
          {"steps", 4}};
}

Case draw(RandomStream& random) {
  if (random.chance(0.85)) return with_steps(draw_test_function(random));
  const std::vector<double> a = draw_bounded(random, 8, 1);
  const std::vector<double> pixels = draw_pixels(random, 2);
  return on_a_risk(a, pixels, static_cast<int>(random.index(2)));
}

Case nudge(const Case& given, RandomStream& random) {
  return (given.has("q") ? nudging({"q", "s", "w", "a", "L_n"}) : nudging({"a", "L_n"}))(given, random);
}

}  // namespace

Claim lemma2() {
  const Rational factor(99, 100);
  return {.id = "cnn.lemma2",
          .title = "gradient descent",
          .statement =
              "Under (14) and (15), steps of size 1/L satisfy |a_k - a_0|^2 <= (2k/L) (F(a_0) - F(a_k)), "
              "sum |a_(k+1) - a_k|^2 <= (2/L) (F(a_0) - F(a_s)) and F(a_k) <= F(a_(k-1)) - |grad F(a_(k-1))|^2 / (2L).",
          .coverage =
              "The first 4 steps on non-convex functions whose Lipschitz constant is known and nearly attained, and "
              "on risks of small networks, whose gradients are Lipschitz only on the ball.",
          .check = check,
          .mutants = {Mutant::tighten("distance from the start", factor),
                      Mutant::tighten("sum of squared steps", factor), Mutant::tighten("descent", factor)},
          .examples = {with_steps({{"q", std::vector{1}},
                                   {"s", std::vector{0}},
                                   {"w", std::vector{0}},
                                   {"a", std::vector{1}},
                                   {"L_n", 1 + 0x1p-10}}),
                       on_a_risk({1, -1, 0.5, 1, 0, 1, -1, -0.5}, {0.25, 1}, 1)},
          .draw = draw,
          .random_cases = 150,
          .nudge = nudge,
          .search_steps = 60,
          .precisions = {.limit = Bits{1024}}};
}

}  // namespace squasher::cnn
