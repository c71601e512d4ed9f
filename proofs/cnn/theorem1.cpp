// Theorem 1: the excess risk is at most c6 n^(-1/(2d + 2) + epsilon). No program can run the estimator, so this checks
// the explicit bound 2 sqrt(U): its conditions, its size, its rate, and the two exponential moments in its proof.

#include "cnn/statements.hpp"
#include "cnn/weights.hpp"
#include "squasher/theory/cnn_thresholds.hpp"

namespace squasher::cnn {
namespace {

Setting setting_of(const Case& given) {
  return {topology_of(given),   given.rational("c2"), given.rational("c3"),
          given.rational("c4"), given.rational("c5"), {given.rational("p"), given.rational("C")}};
}

/// At one image with P(Y = 1) = eta and the estimate f in [0, 1], let Delta = f - eta and xi = Y - eta. The excess
/// loss is Z = Delta^2 - 2 Delta xi.
void conclude_moments(Trial& trial) {
  const Rational eta = trial.given().rational("eta");
  const Rational f = trial.given().rational("f");
  trial.assume("eta and f lie in [0, 1]", verdict_of(0 <= eta && eta <= 1 && 0 <= f && f <= 1));
  const Rational delta = f - eta;
  // E exp(a + b xi) - 1.
  const auto moment = [&](const Rational& a, const Rational& b) {
    return eta * expm1(Interval(a + b * (1 - eta), trial.bits())) +
           (1 - eta) * expm1(Interval(a - b * eta, trial.bits()));
  };
  trial.conclude("E exp(-2Z/3) <= 1 - Delta^2/3",
                 leq(square(delta) / 3, -moment(-2 * square(delta) / 3, 4 * delta / 3)));
  trial.conclude("E exp(2Z - 4 Delta^2) <= 1", leq(log1p(moment(0, -4 * delta)), 2 * square(delta)));
}

/// (log n)^(((2L + 1) d + 1) / 2) n^(-1/(2d + 2)).
Interval rate(const Trial& trial, const Setting& setting, const Interval& log_n) {
  const Topology& topology = setting.topology;
  return pow(log_n, Rational((2 * topology.depth + 1) * topology.inputs() + 1, 2)) *
         exp(-rate_exponents(setting).excess_risk * (trial.mutated() ? Rational(21, 20) : 1) * log_n);
}

void check(Trial& trial) {
  const Case& given = trial.given();
  const Setting setting = setting_of(given);
  trial.assume("c5 >= 1/(2 c4)", leq(1, 2 * setting.c4 * setting.c5));
  trial.assume("1/2 <= p <= 1", verdict_of(Rational(1, 2) <= setting.smoothness.p && setting.smoothness.p <= 1));
  validate(setting);
  trial.assume("n0 >= 2", leq(2, given.number("n0")));
  trial.assume("n >= n0", leq(given.number("n0"), given.number("n")));
  const Interval log_n0 = log(trial.real("n0"));
  trial.assume("(T4) passes at n0", passes(below_half_test(setting, log_n0)));

  trial.conclude("valid and below 1/2 for all n >= n0", stays_below_half(setting, log_n0));
  // The bound with its floors and ceilings, at one such n.
  const RiskBound bound = risk_bound(setting, given.integer("n"), trial.bits());
  for (const Condition condition : bound_conditions) {
    trial.conclude(id(condition), leq(bound.sides(condition).left, bound.sides(condition).right));
  }
  trial.conclude("bound < 1/2", lt(bound.excess_risk, Rational(1, 2)));
  const Interval c6 = smooth_excess_risk(setting, log_n0) / rate(trial, setting, log_n0);
  trial.conclude("rate", leq(bound.excess_risk, c6 * rate(trial, setting, log(trial.real("n")))));
  conclude_moments(trial);
  trial.note("bound at n", bound.excess_risk);
  trial.note("c6, for the rate with (log n)^(((2L+1)d+1)/2) in place of n^epsilon", c6);
}

Case with_defaults(int kappa, int depth, const char* n0) {
  return {{"kappa", kappa},
          {"L", depth},
          {"c2", 1},
          {"c3", 1},
          {"c4", 1},
          {"c5", Rational(1, 2)},
          {"p", Rational(1, 2)},
          {"C", 1},
          {"n0", Exact::parse(n0)},
          {"n", Exact::parse(n0)},
          {"eta", Rational(1, 2)},
          {"f", Rational(9, 16)}};
}

Case draw(RandomStream& random) {
  const int kappa = static_cast<int>(random.integer(1, 3));
  Case drawn = with_defaults(kappa, static_cast<int>(random.integer(2, 4)), "2");
  for (const char* name : {"c2", "c3", "c4", "C"}) drawn.set(name, random.magnitude(-6, 6));
  drawn.set("c5", random.integer(1, 8) / (2 * drawn.rational("c4")));
  drawn.set("p", Rational(random.integer(4, 8), 8));
  for (const char* name : {"eta", "f"}) drawn.set(name, random.uniform());

  const Exact n0 = Exact::parse(below_half_onset(setting_of(drawn)).value().to_string(12));
  // n is at a jump of l, where (S4) and (S5) are at their worst: one of the next, or one near n0^2 or n0^4.
  const std::size_t doublings = random.index(3);
  const std::int64_t period = kappa * kappa + 1;
  const std::int64_t levels =
      (n0.to_interval(default_precision).binary_exponent() << doublings) / period + random.integer(1, 3);
  return drawn.set("n0", n0).set("n", Exact::parse("0x1p" + std::to_string(levels * period)));
}

}  // namespace

Claim theorem1() {
  return {
      .id = "cnn.theorem1",
      .title = "rate of the classifier",
      .statement =
          "With K_n = n^(2d+8), from n0 on (S1)-(S5) hold, and the bound 2 sqrt(U) on the excess risk is below 1/2 and "
          "falls like n^(-1/(2d+2)) times a power of log n. Nothing depends on the size of the image.",
      .scope = Scope::all_n,
      .coverage =
          "For each setting, the conditions and the bound 1/2 for every n >= n0; the rate and the exponential moments "
          "at single points, the rate up to n = 10^1000 and beyond with c6 fixed at n0. The estimator is not run.",
      .assumptions = {"The proof is repaired as in N4-N12."},
      .cited = {"Hoeffding's lemma, for the exponential moments beyond the points checked."},
      .rests_on = {"cnn.lemma1", "cnn.lemma2", "cnn.lemma3", "cnn.lemma4", "cnn.lemma5", "cnn.lemma7", "cnn.lemma9"},
      .check = check,
      .own_conclusions = {"rate"},
      .mutants = {Mutant::drop("(T4) passes at n0"), Mutant::tighten("bound < 1/2", Rational(1, 2)),
                  Mutant::tighten("rate", Rational(9, 10)), Mutant::change("a rate whose exponent is 5% better"),
                  Mutant::tighten("E exp(2Z - 4 Delta^2) <= 1", Rational(9, 10))},
      // In the last, n0 is too small.
      .examples = {with_defaults(1, 2, "1e27"), with_defaults(1, 3, "1e36"), with_defaults(2, 2, "1e341"),
                   with_defaults(2, 3, "1e485"), with_defaults(3, 2, "1e1860"), with_defaults(3, 3, "1e2673"),
                   with_defaults(1, 2, "1e27").set("n", Exact::parse("1e1000")), with_defaults(1, 2, "1e26")},
      .draw = draw,
      .random_cases = 16,
      .precisions = {.first = Bits{128}, .limit = Bits{512}}};
}

}  // namespace squasher::cnn
