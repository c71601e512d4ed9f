// Checks two statements of a paper of your own: a lemma on cases, and a "for n large enough" for all n.

#include <iostream>
#include <squasher/prover/runner.hpp>
#include <squasher/prover/threshold.hpp>

using namespace squasher;

/// Hoeffding's lemma for a coin: if 0 < p < 1, then log E exp(t (X - p)) <= t^2 / 8.
void hoeffding(Trial& trial) {
  const Interval p = trial.real("p");
  const Interval t = trial.real("t");
  trial.assume("p > 0", lt(0, p));
  trial.assume("p < 1", lt(p, 1));
  trial.conclude("the bound", leq(log1p(p * expm1(t)) - p * t, square(t) / 8));
}

Case draw(RandomStream& random) { return {{"p", random.uniform()}, {"t", random.uniform(-30, 30)}}; }

int main() {
  const Claim lemma{.id = "hoeffding",
                    .check = hoeffding,
                    .mutants = {Mutant::tighten("the bound", Rational(8, 9))},  // t^2 / 9 must fail.
                    .draw = draw,
                    .random_cases = 200,
                    .nudge = nudging({"p", "t"})};
  const ClaimResult result = verify(lemma, {.seed = 1});
  std::cout << "The lemma is " << result.verdict << " on " << result.cases << " cases. Its sides' ratio reached "
            << result.sharpness << ".\n";
  if (const std::optional<Witness>& found = result.mutants.front().counterexample) {
    std::cout << "With t^2 / 9 it fails at " << to_string(found->given) << ".\n";
  }

  const auto union_bound = [](const Growth& n) { return leq(pow(n, 3) * exp(-sqrt(n) / 8), 1 / n); };
  const Threshold threshold = least_n(union_bound).value();
  std::cout << "n^3 exp(-sqrt(n) / 8) <= 1/n holds for all n >= " << threshold.from
            << (threshold.least ? ", and not for the n before.\n" : ".\n");
  return result.as_expected() ? 0 : 1;
}
