#include <algorithm>

#include "regression/cases.hpp"
#include "regression/statements.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/theory/regression_conditions.hpp"
#include "squasher/theory/regression_lower_bound.hpp"

namespace squasher::regression {
namespace {

constexpr const char* large_enough = "n is past the threshold of 1/log n + 1/(2n) <= 1/30";
constexpr const char* above_a_sixth = "1/6 <= 1/5 - n kappa_n - 1/(2n)";

Integer threshold(CorollaryArgument argument) {
  return least_n(corollary_condition(argument), {.lowest = 2}).value().from;
}

const Integer& printed_threshold() {
  static const Integer from = threshold(CorollaryArgument::printed);
  return from;
}

void check(Trial& trial) {
  const Architecture net = assume_wide_enough(trial);
  const Integer size = assume_n(trial, 10);
  const Exact& c1 = trial.given().number("c1");
  trial.assume("c1 >= 1", leq(1, c1));
  trial.assume("n >= n0", leq(n0(net), size));
  trial.assume(large_enough, leq(printed_threshold(), size));
  trial.note("least n for the printed argument", printed_threshold().to_string());
  trial.note("with 5/(8e) for 1/5", threshold(CorollaryArgument::two_term_constant).to_string());
  trial.note("with kappa_n for n kappa_n", threshold(CorollaryArgument::kappa_without_n).to_string());

  // Theorem 2's law, as the library draws it on a coarser grid.
  RandomStream random(/*seed=*/1);
  const Samples<Exact> law = draw_theorem2_samples(100, std::min<std::size_t>(net.d, 10), random);
  trial.conclude("drawn labels have Y^2 <= c1", leq(square(proofs::sup_norm(law.labels).to_rational()), c1));
  const auto [least, greatest] = std::ranges::minmax(law.inputs);
  trial.conclude("drawn inputs lie in [0, 1]^d", verdict_of(least.sign() >= 0 && greatest <= Exact(1)));

  const Interval n(size, trial.bits());
  const Interval kappa = 1 / (n * log(n));
  trial.conclude(above_a_sixth, leq(Rational(1, 6), Rational(1, 5) - n * kappa - 1 / (2 * n)));
  trial.conclude("the same for all n from here on",
                 holds_from(corollary_condition(CorollaryArgument::printed), Exact(size)));
}

Case at(const Architecture& net, const Integer& n, const Rational& c1) { return sizes(net).set("n", n).set("c1", c1); }

Case draw(RandomStream& random) {
  const Architecture net = draw_wide_architecture(random);
  const Integer n = printed_threshold() + floor(Rational(random.magnitude(0, 80)));
  return at(net, n, Rational(random.magnitude(0, 4)));
}

}  // namespace

Claim corollary1() {
  const Integer& from = printed_threshold();
  return {
      .id = "regression.corollary1",
      .title = "the estimate does not generalise",
      .statement =
          "For n large enough, the largest expected L2 error of Theorem 1's estimate, over all laws with X in [0,1]^d, "
          "E{Y^2 | X} <= c1 and a (p,C)-smooth regression function, is at least 1/6.",
      .scope = Scope::all_n,
      .coverage = "The step from Theorems 1 and 2 to 1/6, for every n from " + from.to_string() + " on.",
      .assumptions = {"E9: c1 >= 1. The law has Y^2 = 1, so it is outside the class for a smaller c1. Whether the "
                      "corollary holds there is not settled.",
                      "E10: Theorem 1's good starts depend on the sample, while Theorem 2 wants one fixed set C_n and "
                      "has no bound on the data. So step 2 is run for the n grid points, with the same failure bound, "
                      "and Theorem 2's hypothesis is assumed only on that grid with labels +-1."},
      .rests_on = {"regression.theorem1", "regression.theorem2"},
      .check = check,
      .own_conclusions = {above_a_sixth},
      .mutants = {Mutant::drop(large_enough), Mutant::drop("c1 >= 1")},
      .examples = {at({1, 2, 2}, from, 1), at({1, 2, 2}, from - 1, 1), at({1, 2, 2}, from, {1, 2})},
      .draw = draw,
      .random_cases = 4,
  };
}

}  // namespace squasher::regression
