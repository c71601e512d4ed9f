#pragma once

#include "prover/symbolic/prover.hpp"

namespace squasher::prover {

/// The rules, on one goal whose claim g is in normal form. Each returns null unless it leads to a proof.
class Attempt {
 public:
  Attempt(Prover& prover, const Goal& goal, const Normal& normal, int allowance)
      : prover_(prover),
        atoms_(prover.atoms()),
        goal_(goal),
        region_(goal.region),
        normal_(normal),
        g_(normal.sum),
        allowance_(allowance) {}

  // algebra_rules.cpp
  Proof by_inspection();
  Proof by_cases_of_abs();
  Proof by_common_factors();
  Proof by_the_discriminant();
  Proof by_isolating();
  Proof by_a_dominant_term();
  Proof by_logarithms();
  Proof by_exponentials();
  Proof by_squares();
  Proof by_stirling();

  // calculus_rules.cpp
  Proof by_monotonicity();
  Proof by_concavity();
  Proof by_splitting_at_contacts();
  Proof by_inversion();
  Proof by_one_period();
  Proof by_halving();

 private:
  /// Where a variable starts: at an end of its range, or at a bound that a condition gives it.
  struct Anchor {
    End end;
    /// 1 if the variable lies above it.
    int direction;
    bool is_condition = false;
  };

  [[nodiscard]] static Goal goal_on(const Region& region, const Formula& value, bool strict = false);
  [[nodiscard]] Goal goal_for(const Formula& value) const { return goal_on(region_, value, goal_.claim.strict); }
  [[nodiscard]] Step step(Rule rule, std::vector<Formula> terms = {}, std::size_t variable = 0) const {
    return {.rule = rule, .goal = goal_, .terms = std::move(terms), .variable = variable, .facts = normal_.facts};
  }
  /// Completes the step if all premises are proved. Each is first shown to be defined, and put in normal form.
  Proof conclude(Step step, const std::vector<Goal>& premises, int cost);
  /// The sign of a formula that is defined on the region, or 0. Its proof joins the step's facts.
  int sign_of(const Formula& value, bool strict, Step& step);
  [[nodiscard]] std::vector<std::size_t> variables() const;
  [[nodiscard]] bool is_constrained(std::size_t v) const;

  [[nodiscard]] Region without_conditions_on(std::size_t v) const;
  std::vector<Anchor> bounds_from_conditions(std::size_t v);
  Proof from_anchor(std::size_t v, const Anchor& anchor, const std::vector<Anchor>& bounds);
  std::optional<Formula> value_at_end(Step& step, const Region& region, const Anchor& anchor);
  std::vector<Formula> critical_points(std::size_t v);
  Proof split_at(std::size_t v, const Formula& place, bool is_contact);

  Prover& prover_;
  Atoms& atoms_;
  const Goal& goal_;
  const Region& region_;
  const Normal& normal_;
  const Sum& g_;
  int allowance_;
};

}  // namespace squasher::prover
