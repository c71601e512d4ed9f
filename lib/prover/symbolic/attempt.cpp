#include "prover/symbolic/attempt.hpp"

#include <algorithm>

#include "prover/formula/calculus.hpp"

namespace squasher::prover {

Goal Attempt::goal_on(const Region& region, const Formula& value, bool strict) { return {{value, strict}, region}; }

Proof Attempt::conclude(Step step, const std::vector<Goal>& premises, int cost) {
  std::vector<std::pair<Goal, const Normal*>> goals;
  for (const Goal& premise : premises) {
    // A part of the region keeps the claim as it is, and with it its normal form as a fallback.
    const bool is_part = step.rule == Rule::split || step.rule == Rule::cases;
    const Normal* form = is_part ? nullptr : prover_.normal(premise.claim.value, premise.region);
    if (prover_.is_out_of_work() || (!is_part && form == nullptr)) return {};
    if (form != nullptr) step.facts.insert(step.facts.end(), form->facts.begin(), form->facts.end());
    goals.emplace_back(Goal{{is_part ? premise.claim.value : form->formula, premise.claim.strict}, premise.region},
                       form);
    if (prover_.examine(goals.back().first).counterexample) return {};
  }
  for (const auto& [goal, form] : goals) {
    if (!step.premises.emplace_back(prover_.prove(goal, allowance_ - cost, form))) return {};
  }
  return std::make_shared<Step>(std::move(step));
}

int Attempt::sign_of(const Formula& value, bool strict, Step& step) {
  for (const int sign : {1, -1}) {
    if (const Proof proof = prover_.show({sign > 0 ? value : -value, strict}, region_)) {
      step.facts.push_back(proof);
      return sign;
    }
  }
  return 0;
}

std::vector<std::size_t> Attempt::variables() const {
  const std::uint64_t used = atoms_.variables_in(g_);
  std::vector<std::size_t> list;
  for (std::size_t v = 0; v < std::min(region_.variables.size(), Statement::max_variables); ++v) {
    if ((used >> v & 1) != 0) list.push_back(v);
  }
  return list;
}

bool Attempt::is_constrained(std::size_t v) const {
  return std::ranges::any_of(region_.conditions, [&](const Positivity& c) { return depends_on(c.value, v); });
}

Proof apply_rules(Prover& prover, const Goal& goal, const Normal* normal, int allowance) {
  if (normal == nullptr) return Attempt(prover, goal, Normal(), allowance).by_halving();
  struct Entry {
    Proof (Attempt::*rule)();
    int least_allowance;
    bool is_in_coq;
  };
  constexpr std::array<Entry, 16> rules{{{&Attempt::by_inspection, 0, true},
                                         {&Attempt::by_cases_of_abs, 0, false},
                                         {&Attempt::by_one_period, 0, false},
                                         {&Attempt::by_logarithms, 1, true},
                                         {&Attempt::by_common_factors, 0, true},
                                         {&Attempt::by_the_discriminant, 0, true},
                                         {&Attempt::by_monotonicity, 0, true},
                                         {&Attempt::by_splitting_at_contacts, 0, true},
                                         {&Attempt::by_isolating, 1, false},
                                         {&Attempt::by_a_dominant_term, 1, true},

                                         {&Attempt::by_exponentials, 1, false},
                                         {&Attempt::by_squares, 1, false},
                                         {&Attempt::by_stirling, 1, false},
                                         {&Attempt::by_concavity, 1, false},
                                         {&Attempt::by_halving, 1, true},
                                         {&Attempt::by_inversion, 1, true}}};
  Attempt attempt(prover, goal, *normal, allowance);
  for (const auto& [rule, least_allowance, is_in_coq] : rules) {
    if (allowance < least_allowance || (prover.for_coq() && !is_in_coq) || prover.is_out_of_work()) continue;
    try {
      if (Proof proof = (attempt.*rule)()) return proof;
    } catch (const NoNormalForm&) {
      continue;
    }
  }
  return {};
}

}  // namespace squasher::prover
