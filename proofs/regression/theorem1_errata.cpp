#include "regression/cases.hpp"
#include "regression/statements.hpp"
#include "squasher/learning/start.hpp"
#include "squasher/theory/regression_conditions.hpp"

namespace squasher::regression {
namespace {

Case at(int n) { return sizes({1, 2, 2}).set("n", n); }

void check_slope(Trial& trial) {
  const Architecture net = assume_wide_enough(trial);
  const Integer n = assume_n(trial, 1);
  const Interval l = ell(net.d, trial.bits());
  const Interval needed = 2 * l / (separation(n) / 4);
  if (trial.mutated()) return trial.conclude("(38) and (41)", leq(needed, 4 * l / separation(n)));
  const Rational planted = -planted_subnet(net, n, std::vector<Exact>(net.d))[1].to_rational();
  trial.conclude("(38) and (41)", leq(needed, planted - 2 * net.rho()));
}

/// The share of the cube [-1, 1]^W that the unit ball takes.
Interval share_of_ball(std::int64_t W, Bits bits) {
  if (W > 1'000'000) throw InputError("a subnet may have up to 1000000 weights here");
  Interval share(1, bits);
  const Interval pi = Interval::pi(bits);
  for (std::int64_t dimension = W; dimension >= 2; dimension -= 2) share *= pi / (2 * dimension);
  return share;
}

void check_norm(Trial& trial) {
  const Architecture net = assume_wide_enough(trial);
  const Integer size = assume_n(trial, 2);
  const Interval n(size, trial.bits());
  const Interval weights = net.weights_per_subnet() * pow(n, exponents(net).subnets);
  trial.note("the start's root mean square norm, over n^4", sqrt(weights / 3));
  if (trial.mutated()) {
    return trial.conclude("1 - 1/n <= the chance that even one subnet meets (15)",
                          leq(1 - 1 / n, share_of_ball(net.weights_per_subnet(), trial.bits())));
  }
  const StartRange range = regression_start_range(trial.given().count("n", 2, 1'000'000'000));
  const Network<Exact> start = random_start<Exact>(net.shape(1 + 1000 / net.weights_per_subnet()), range, /*seed=*/1);
  const Interval largest = proofs::sup_norm(start.weights).to_interval(trial.bits());
  trial.conclude("drawn subnets meet (15) in the sup norm", leq(largest, pow(n, 4)));
  // F(a_0) <= n^4.
  const Interval path = sqrt(2 * pow(n, exponents(net).steps + exponents(net).step) * 2 * pow(n, 4));
  trial.conclude("the repaired bound on an iterate gives (52)", leq(largest + path, 2 * pow(n, 4)));
}

/// Lemma 8 must be called with a bound on the weights that (52) gives. The printed display has n^4.
void check_weight_bound(Trial& trial) {
  const Architecture net = assume_wide_enough(trial);
  const Integer size = assume_n(trial, 2);
  const int c3 = trial.mutated() ? 1 : 2;
  trial.assume("step 5's inequality", decide_at(drift_is_small(net, c3), Exact(size)).verdict);
  trial.conclude("the bound of (52) <= the bound given to Lemma 8", leq(2 * pow(size, 4), c3 * pow(size, 4)));
  const Interval n(size, trial.bits());
  trial.conclude("Lemma 8's bound <= 1/(2 n^3)",
                 leq(saturated_gradient_factor(net, n, c3 * pow(n, 4)) * square(n), 1 / (2 * pow(n, 3))));
}

}  // namespace

Claim erratum6() {
  return {
      .id = "regression.E6",
      .title = "Theorem 1, the slope in step 1",
      .statement =
          "A first-layer slope of 4 log(8d-1) / delta_n satisfies (38) and (41). Lemma 7 is applied with delta = "
          "delta_n / 4, and so needs twice that. A direct estimate gives (51) for the printed slope all the same.",
      .coverage = "d = 1 and n = 340.",
      .erratum = Erratum{ErratumKind::gap, "Take the slope 8 log(8d-1) / delta_n + 2 rho."},
      .check = check_slope,
      .mutants = {Mutant::change("the slope 4 log(8d-1) / delta_n")},
      .examples = {at(340)},
  };
}

Claim erratum7() {
  return {
      .id = "regression.E7",
      .title = "Theorem 1, the norm in step 3",
      .statement =
          "The random start satisfies (15). That is a Euclidean bound, and the start is bounded only coordinate by "
          "coordinate.",
      .coverage =
          "(d, k0, L) = (1, 2, 2) and n = 340. The chance for all k_n subnets is at most this to the power k_n.",
      .erratum = Erratum{ErratumKind::gap,
                         "State (15) in the sup norm, and bound an iterate by |a_0| + sqrt(2 t F(a_0) / L_n)."},
      .check = check_norm,
      .mutants = {Mutant::change("(15) in the Euclidean norm")},
      .examples = {at(340)},
  };
}

Claim erratum8() {
  return {
      .id = "regression.E8",
      .title = "Theorem 1, a citation of Lemma 8 in step 5",
      .statement =
          "Step 5 cites Lemma 8 with n^4 as the bound on the weights, where (52) gives 2 n^4. That is a slip in the "
          "citation: the step claims its conclusion only for n sufficiently large, and that is true.",
      .coverage = "(d, k0, L) = (1, 2, 2) and n = 77 to 80. The threshold of the step moves from 77 to 80.",
      .erratum = Erratum{ErratumKind::slip, "Apply Lemma 8 with c3 = 2, which is condition S6."},
      .check = check_weight_bound,
      .mutants = {Mutant::change("Lemma 8 with c3 = 1")},
      .examples = {at(77), at(78), at(79), at(80)},
  };
}

}  // namespace squasher::regression
