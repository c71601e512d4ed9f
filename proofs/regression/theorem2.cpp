#include "regression/cases.hpp"
#include "regression/statements.hpp"
#include "squasher/prover/box.hpp"
#include "squasher/prover/threshold.hpp"
#include "squasher/theory/regression_lower_bound.hpp"

namespace squasher::regression {
namespace {

constexpr const char* above_a_fifth = "1/5 <= E{1/N; N > 0} / 2";
constexpr const char* own_law = "the law is the one built for this n";

/// E{mean^2} for the mean of N random signs.
Rational mean_square_of_signs(std::int64_t N) {
  Rational sum;
  for (std::int64_t plus = 0; plus <= N; ++plus) sum += binomial(N, plus) * square(Rational(2 * plus - N, N));
  return ldexp(sum, -N);
}

/// Half the two-term bound is above 1/5 for all n from `from` on. With t = 1/(n - 1) that is a box, and
/// (1 - 1/n)^(n-1) = exp(-log(1 + t) / t), where the quotient is 1 / (1 + s) for some s between 0 and t.
Verdict two_terms_suffice(const Integer& from) {
  const auto inequality = [](std::span<const Interval> t) {
    return leq(Rational(1, 5), Rational(5, 8) * exp(-1 / (1 + hull(Interval(0), t[0]))));
  };
  return decide_on_box(inequality, {{0, Rational(1, from - 1)}}).verdict;
}

void check(Trial& trial) {
  const Integer n = assume_n(trial, 10);
  const Side expectation =
      n <= 1000 ? Side(exact_inverse_count(n.to_int64(), {1, n})) : Side(inverse_count(n, trial.bits()));
  const Interval half = expectation.to_interval(trial.bits()) / 2;
  trial.note("E{1/N; N > 0} / 2 at n = " + to_short_string(Interval(n)), half);

  for (int N = 1; N <= 10; ++N) {
    trial.conclude("E{mean label^2 | N} = 1/N", verdict_of(mean_square_of_signs(N) == Rational(1, N)));
  }
  trial.conclude("the grid is delta_n-separated for all n from here on",
                 holds_from([](const Growth& size) { return leq(pow(size + 1, -3), 1 / size); }, Exact(n)));
  trial.conclude(above_a_fifth, leq(Rational(1, 5), half));
  trial.conclude("the terms N = 1, 2 <= E{1/N; N > 0}", leq(two_term_bound(n, trial.bits()), expectation));
  trial.conclude("half those terms >= 1/5 for all n from here on", two_terms_suffice(n));
}

/// The estimate is the mean label at sample points and 0 elsewhere. It fits exactly, so kappa_n = n^-2 will do.
void check_one_law(Trial& trial) {
  const std::size_t n = trial.given().count("n", 10, 1000);
  const std::size_t points = trial.given().count("grid_points", 1, 1000);
  trial.assume(own_law, verdict_of(points == n));
  trial.conclude("1/5 - n kappa_n <= the L2 error",
                 leq(Rational(1, 5) - Rational(1, n), exact_inverse_count(n, {1, points})));
}

void check_last_lines(Trial& trial) {
  const Integer n = assume_n(trial, 10);
  const PrintedChain chain = printed_chain(n, trial.bits());
  const Interval bound = trial.mutated() ? chain.last : two_term_bound(n, trial.bits());
  trial.conclude("1/5 <= half the bound on E{1/N; N > 0}", leq(Rational(1, 5), bound / 2));
  trial.note("half the chain's first and best bound", chain.first / 2);
}

Case at(const Integer& n) { return {{"n", n}}; }

}  // namespace

Claim theorem2() {
  return {
      .id = "regression.theorem2",
      .title = "fitting the sample costs 1/5",
      .statement =
          "Let an estimate come within kappa_n of the least empirical risk whenever its random start lies in C_n and "
          "distinct inputs are delta_n <= (n+1)^-3 apart. For "
          "each n >= 10 there is a law with regression function 0 under which its expected L2 error is at least "
          "1/5 - n kappa_n - P(not C_n) / 2.",
      .scope = Scope::all_n,
      .coverage =
          "The constant 1/5, to which Lemma 9 reduces the theorem: for every n >= 10 by the first two terms of the "
          "binomial expectation, and at each n tried by all of it, exactly up to n = 1000.",
      .assumptions = {"The law may depend on n (E3).", "The last lines of the proof are those of E4."},
      .rests_on = {"regression.lemma9"},
      .check = check,
      .own_conclusions = {above_a_fifth},
      .mutants = {Mutant::tighten(above_a_fifth, {4, 5})},
      .examples = {at(10), at(100), at(1000), at(Integer::parse("1e100"))},
      .draw = [](RandomStream& random) { return at(10 + floor(Rational(random.magnitude(0, 40)))); },
  };
}

Claim erratum3() {
  return {
      .id = "regression.E3",
      .title = "Theorem 2, one law for all n",
      .statement =
          "One law serves all n >= 10, as the order of the words suggests. The proof's law depends on n. Take the "
          "estimate that is the mean label at each sample point and 0 elsewhere: under any fixed law with regression "
          "function 0, its error tends to 0 by dominated convergence.",
      .coverage =
          "That estimate at n = 100, under the law that the proof builds for n = 10. This shows that the proof's law "
          "does not serve a later n. That no other law does is the argument above, which no case can show.",
      .erratum = Erratum{ErratumKind::wording, "For each n >= 10 there is a law. Corollary 1 needs no more."},
      .check = check_one_law,
      .mutants = {Mutant::drop(own_law)},
      .examples = {at(100).set("grid_points", 10), at(100).set("grid_points", 100)},
  };
}

Claim erratum4() {
  return {
      .id = "regression.E4",
      .title = "Theorem 2, a lost factor 1/2",
      .statement =
          "The chain that ends the proof gives the constant 1/5. It bounds E{1/N; N > 0} by 0.2068, but the error is "
          "only shown to be half of that expectation.",
      .coverage = "n = 10, 100 and 1000.",
      .erratum = Erratum{ErratumKind::gap,
                         "Keep the terms N = 1 and N = 2, which give 5/(4e). Half of that is 0.2299, so the theorem "
                         "stands."},
      .check = check_last_lines,
      .mutants = {Mutant::change("the chain with 1/(i+1) for 1/i")},
      .examples = {at(10), at(100), at(1000)},
  };
}

}  // namespace squasher::regression
