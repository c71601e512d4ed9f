#include "squasher/theory/cnn_bounds.hpp"

#include <fmt/core.h>

#include "squasher/theory/cnn_approximation.hpp"
#include "squasher/theory/cnn_smoothness.hpp"

namespace squasher::cnn {
namespace {

constexpr Bits bits = bound_precision;

std::vector<Quantity> schedule_of(const Setting& setting, const RiskBound& risk) {
  const Schedule& schedule = risk.schedule;
  return {{"K_n", setting.subnets ? "subnets, as given" : "subnets: n^(2d+8)", schedule.subnets},
          {"K_needed", "the least number of subnets for S5", risk.subnets_needed},
          {"L_n", "ceil((log n)^(6L+2) K_n^(3/2))", schedule.lipschitz},
          {"lambda_n", "step size: 1/L_n", schedule.step_size},
          {"t_n", "steps: ceil(c5 log(n) L_n)", schedule.steps},
          {"first_layer_range", "layer 1 starts within c3 (log n)^2 n^tau of 0", schedule.first_layer_range},
          {"later_layer_range", "the later layers within c2 (log n)^2", schedule.later_layer_range}};
}

std::vector<Quantity> terms_of(const RiskBound& risk) {
  return {{"excess_risk_bound", "2 sqrt(U)", risk.excess_risk},
          {"l2_bound", "U, for the squared L2 error: the sum of the next six", risk.l2_error},
          {"initialisation", "1/n, or the chance of a bad start if S5 fails", risk.terms.initialisation},
          {"estimation", "4 log N / n", risk.terms.estimation},
          {"approximation", fmt::format("4 E, with {} levels", risk.levels), risk.terms.approximation},
          {"optimisation", "2 n^(-2 c4 c5)", risk.terms.optimisation},
          {"ridge", "2 c4 V / n", risk.terms.ridge},
          {"rounding", "(8 + 4 sqrt(E) + 2/n) / n", risk.terms.rounding},
          {"log_N", "log of the covering number, at Taylor order " + risk.taylor_order.to_string(), risk.log_cover}};
}

std::vector<Quantity> rates_of(const Setting& setting, const Integer& n) {
  const RateExponents exponents = rate_exponents(setting);
  const auto rate = [&](const char* name, const Rational& exponent, const char* meaning) {
    const std::string formula = exponent.to_string().size() <= 20 ? "n^(-" + exponent.to_string() + "): " : "";
    return Quantity{name, formula + meaning, pow(Interval(n, bits), -exponent)};
  };
  return {rate("excess_risk_rate", exponents.excess_risk, "Theorem 1, for the excess risk"),
          rate("l2_rate", exponents.l2_error, "Remark 2, for the squared L2 error"),
          rate("minimax_rate", exponents.minimax, "the best possible for (p,C)-smooth functions of d variables")};
}

std::vector<Quantity> constants_of(const Setting& setting) {
  const ApproximationConstants lemma7 =
      approximation_constants(setting.topology.inputs(), setting.smoothness, Interval(1), 2, bits);
  return {{"c8", "Lemma 3", c8(setting.topology, setting.c4, bits)},
          {"c10", "Lemma 4", c10(setting.topology, setting.c4, bits)},
          {"c19", "Lemma 7, (34), with F0 = 1 and c17 = c18 = 2", lemma7.c19},
          {"c20", "Lemma 7, (35)", lemma7.c20},
          {"c21", "Lemma 7, (36)", lemma7.c21}};
}

ConditionAtN starting_at(const std::optional<Onset>& start, ConditionAtN condition) {
  constexpr int most_digits = 100'000;
  if (!start) return condition;
  condition.from_text = start->to_string(9);
  if (start->exponent < most_digits) {
    condition.from = start->significand * pow(Integer(10), start->exponent.to_int64());
  }
  return condition;
}

}  // namespace

Bounds bounds(const Setting& setting, const Integer& n) {
  Bounds all;
  all.risk = risk_bound(setting, n);
  all.schedule = schedule_of(setting, all.risk);
  all.terms = terms_of(all.risk);
  all.rates = rates_of(setting, n);
  all.constants = constants_of(setting);

  const auto add = [&](Condition condition) {
    all.conditions.push_back(starting_at(all.onsets.emplace_back(onset(setting, condition)),
                                         {.id = std::string(id(condition)),
                                          .statement = std::string(statement(condition)),
                                          .purpose = std::string(purpose(condition)),
                                          .verdict = verdict(all.risk.sides(condition))}));
  };
  for (const Condition condition : bound_conditions) add(condition);
  for (const Condition condition : paper_conditions) add(condition);
  all.below_half =
      starting_at(all.onsets.emplace_back(below_half_onset(setting)), {.id = "below_half",
                                                                       .statement = "S1-S5, and 2 sqrt(U) < 1/2",
                                                                       .purpose = "the bound beats tossing a coin",
                                                                       .verdict = all.risk.below_half()});
  return all;
}

}  // namespace squasher::cnn
