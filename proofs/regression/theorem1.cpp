// Each step's inequality is computed from the schedule and the lemmas' constants, and not from the side condition that
// is meant to imply it. So the two check each other.

#include <algorithm>
#include <iterator>

#include "regression/cases.hpp"
#include "regression/statements.hpp"
#include "squasher/evaluate/evaluate.hpp"
#include "squasher/networks/close_pair.hpp"
#include "squasher/networks/least_risk.hpp"
#include "squasher/scalars/convert.hpp"
#include "squasher/theory/fast_forward.hpp"
#include "squasher/theory/regression_conditions.hpp"

namespace squasher::regression {
namespace {

constexpr const char* large_enough = "n >= n0";
constexpr const char* fits = "(10), after t_n steps from planted indicators";
constexpr const char* estimator_fits = "(10), after t_n steps from the random start";
constexpr const char* last_step = "step 6: (10)";
constexpr const char* longer_steps = "steps that are n times as long";
constexpr const char* fewer_steps = "n times fewer steps";
constexpr const char* fewer_subnets = "n times fewer subnets";

struct Schedule {
  Interval n, k_n, lambda_n, t_n, eta_n;

  Schedule(const Exponents& e, const Interval& size)
      : n(size), k_n(pow(n, e.subnets)), lambda_n(pow(n, e.step)), t_n(2 * pow(n, e.steps)), eta_n(pow(n, e.hit)) {}
};

void check_side_conditions(Trial& trial, const Architecture& net, const Integer& n) {
  for (const SideCondition& condition : side_conditions(net)) {
    trial.conclude(condition.id + " for all n from here on", holds_from(condition.inequality, Exact(n)));
  }
}

/// (51) for every subnet within 2 rho of the centre, at u and at every x that is delta_n away in some coordinate.
void step1(Trial& trial, const Architecture& net, const Integer& n) {
  const Bits bits = trial.bits();
  const std::vector<Exact>& u = trial.given().list("u", net.d);
  trial.assume("u in [-1, 1]^d", leq(proofs::sup_norm(u), 1));
  const std::vector<Exact> centre = planted_subnet(net, n, u);
  trial.conclude("step 1: the centre's box lies in the start's range",
                 leq(proofs::sup_norm(centre).to_rational() + net.rho(), pow(n, 4)));

  Network<Interval> box(net.shape(1));
  std::ranges::copy(proofs::widened(centre, Interval(2 * net.rho(), bits), bits), box.weights.begin());
  // sigma(z) >= 1 - e^-n once z >= n. Comparing z keeps the digits that the subnet's value has lost.
  const auto conclude_beyond_n = [&](const Vector& x, int sign) {
    trial.conclude_throughout("step 1: (51)", leq(n, sign * pre_activations(box, 0, x).back()));
  };
  conclude_beyond_n(convert_all<Interval>(u, bits), 1);
  for (std::size_t k = 0; k < net.d; ++k) {
    for (const int side : {-1, 1}) {
      const Rational nearest = u[k].to_rational() + side * separation(n);
      if (abs(nearest) > 1) continue;
      Vector x(net.d, Interval(-1.0, 1.0, bits));
      x[k] = hull(Interval(nearest, bits), Interval(side));
      conclude_beyond_n(x, -1);
    }
  }
}

void steps2to6(Trial& trial, const Architecture& net, const Integer& size) {
  Exponents powers = exponents(net);
  powers.step += trial.mutated(longer_steps) ? 1 : 0;
  powers.steps -= trial.mutated(fewer_steps) ? 1 : 0;
  powers.subnets -= trial.mutated(fewer_subnets) ? 1 : 0;
  const auto [n, k_n, lambda_n, t_n, eta_n] = Schedule(powers, Interval(size, trial.bits()));
  const Interval range = pow(n, 4);
  trial.conclude("step 2: a weight hits its box with chance >= n^-5", leq(Rational(1, size), net.rho()));
  trial.conclude("step 2: a bad start has chance <= 1/n", leq(n * exp(k_n / n * log1p(-eta_n)), 1 / n));

  trial.conclude("step 3: (13)", leq(gradient_lipschitz(net, k_n, 2 * range) * 2 * range, range / lambda_n));
  trial.conclude("step 3: (14)", leq(gradient_lipschitz(net, k_n, 3 * range), 1 / lambda_n));
  // Step 4 is Lemma 1 and F_n(c_0) <= n^4. That bound enters here and below.
  const Interval& first_risk = range;
  trial.conclude("steps 3, 4: (16)", leq(sqrt(2 * t_n * lambda_n * first_risk), range));

  const Interval drift = t_n * lambda_n * saturated_gradient_factor(net, n, 2 * range) * sqrt(first_risk);
  trial.conclude("step 5: an indicator's weights move by <= 1/n", leq(drift, 1 / n));
  trial.conclude("step 5: (55) gives (12)", leq(exp(-n), 2 / square(n)));

  trial.conclude(last_step, leq(exp(t_n * log1p(-lambda_n / (2 * n))) * first_risk, 1 / (n * log(n))));
}

/// The theorem's own t_n steps on the case's data, from the indicators that step 2 promises and from a random start.
void descend_on_data(Trial& trial, const Architecture& net, const Integer& n) {
  const Samples<Exact> samples = read_samples(trial.given());
  trial.assume("there are n samples", verdict_of(n == samples.labels.size()));
  trial.assume("|X_i| <= 1", leq(proofs::sup_norm(samples.inputs), 1));
  trial.assume("|Y_i| <= n^2", leq(proofs::sup_norm(samples.labels), n * n));
  std::vector<RationalPoint> points;
  for (const DistinctInput& point : distinct_inputs(samples).points) {
    const auto input = std::span(samples.inputs).subspan(point.first_sample * net.d, net.d);
    std::ranges::transform(input, std::back_inserter(points.emplace_back()), &Exact::to_rational);
  }
  if (const std::optional<ClosePair> pair = close_pair(points, separation(n))) {
    trial.assume("distinct inputs are delta_n apart", leq(separation(n), pair->distance));
  }

  const std::vector<Exact> zeros(samples.labels.size());
  trial.conclude("step 4: F_n(c_0) <= n^4", leq(proofs::squared_distance(samples.labels, zeros) / n, pow(n, 4)));
  const FastForward end = fast_forward(samples, {.width = net.k0, .depth = net.L});
  const Interval tolerance = 1 / (n * log(Interval(n, trial.bits())));
  trial.conclude(fits, leq(end.excess_risk, tolerance));
  trial.note("excess risk after t_n steps",
             end.verdict == Verdict::proved ? to_short_string(end.excess_risk) : end.reason);

  // The argument for the random start has limits that the theorem has not, so its silence counts neither way.
  if (net.d > FastForwardOptions::max_random_inputs || net.k0 > 16 || points.size() > 500) return;
  const FastForward own =
      fast_forward(samples, {.width = net.k0, .depth = net.L, .start = FastForwardStart::paper, .threads = 1});
  if (own.verdict == Verdict::proved) trial.conclude(estimator_fits, leq(own.excess_risk, tolerance));
}

void check(Trial& trial) {
  const Architecture net = assume_wide_enough(trial);
  if (Integer(net.weights_per_subnet()) * net.d > 2'000'000) throw InputError("step 1 takes d times W up to 2000000");
  const Integer n = assume_n(trial, 2);
  const Integer threshold = n0(net);
  trial.note("n0 for (d, k0, L) = (" + std::to_string(net.d) + ", " + std::to_string(net.k0) + ", " +
                 std::to_string(net.L) + ")",
             threshold.to_string());
  trial.assume(large_enough, leq(threshold, n));

  check_side_conditions(trial, net, n);
  step1(trial, net, n);
  steps2to6(trial, net, n);
  if (trial.given().has("Y")) descend_on_data(trial, net, n);
}

Case at(const Architecture& net, const Integer& n) { return sizes(net).set("n", n).set("u", std::vector(net.d, 1)); }

/// Three inputs, two of them as close as allowed, with labels as large as allowed.
Case with_data(int n) {
  const std::vector<Rational> points{0, separation(n), 1};
  std::vector<Rational> X;
  std::vector<int> Y;
  for (int i = 0; i < n; ++i) {
    X.push_back(points[std::min(i, 2)]);
    Y.push_back(i % 4 == 1 ? -n * n : n * n);
  }
  return at({1, 2, 2}, n).set("X", X).set("Y", Y);
}

Case draw(RandomStream& random) {
  const Architecture net = draw_wide_architecture(random);
  const Integer n = n0(net) + (random.chance(0.5) ? 0 : floor(Rational(random.magnitude(0, 60))));
  return at(net, n).set("u", proofs::draw_bounded(random, net.d, 1));
}

}  // namespace

Claim theorem1() {
  return {
      .id = "regression.theorem1",
      .title = "descent fits the sample",
      .statement =
          "Let k0 >= 2d, L >= 2 and n >= n0, and take Theorem 1's k_n, lambda_n and t_n. Let distinct inputs be "
          "(n+1)^-3 apart in [-1,1]^d, and |Y_i| <= n^2. Then with probability at least 1 - 1/n over the start, the "
          "final empirical risk is within 1/(n log n) of the least possible (10).",
      .scope = Scope::all_n,
      .coverage =
          "For each architecture tried, the side conditions S1-S8 for every n from the case's n on; n0 itself is among "
          "the cases. At that n, the inequalities of the six steps, with step 1 on the whole box of weights for one "
          "sample point u. At "
          "n = 340, descent is enclosed for all t_n steps from planted indicators and from the random start.",
      .assumptions = {"Step 1 uses the slope of E6, step 3 the sup norm of E7, and step 5 the bound of E8."},
      .rests_on = {"regression.lemma1", "regression.lemma3", "regression.lemma4", "regression.lemma6",
                   "regression.lemma7", "regression.lemma8", "regression.remark3"},
      .check = check,
      .own_conclusions = {last_step, fits, estimator_fits},
      .mutants = {Mutant::drop(large_enough), Mutant::change(longer_steps), Mutant::change(fewer_steps),
                  Mutant::change(fewer_subnets)},
      .examples = {with_data(340), at({1, 2, 2}, 339), at({1, 2, 3}, 104), at({2, 4, 2}, 81), at({2, 4, 3}, 107),
                   at({3, 6, 4}, 135), at({5, 10, 3}, 160), at({10, 20, 5}, 320)},
      .draw = draw,
      .random_cases = 20,
  };
}

}  // namespace squasher::regression
