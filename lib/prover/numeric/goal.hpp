#pragma once

#include <vector>

#include "squasher/prover/statement.hpp"

namespace squasher::prover {

using Point = std::vector<Rational>;

/// value >= 0, or value > 0.
struct Positivity {
  Formula value;
  bool strict = false;

  [[nodiscard]] static Positivity of(const Relation& relation) {
    return {relation.right - relation.left, relation.strict};
  }
  [[nodiscard]] Positivity negated() const { return {-value, !strict}; }

  /// Whether all of these values meet it. Marks are ignored: an enclosure holds the values wherever there are any.
  template <class Enclosure>
  [[nodiscard]] bool is_met_by(const Enclosure& values) const {
    return values.lower_double() >= 0 && !(strict && values.contains_zero());
  }
  template <class Enclosure>
  [[nodiscard]] bool is_missed_by(const Enclosure& values) const {
    return values.upper_double() <= 0 && (strict || !values.contains_zero());
  }
};

/// The points of a box at which each condition is defined and holds. An integer's ends are whole and closed.
struct Region {
  std::vector<Variable> variables;
  std::vector<Positivity> conditions = {};

  /// A bound on one variable moves that variable's end instead, where it can.
  [[nodiscard]] Region with(const Positivity& condition) const;
};

/// The claim holds throughout the region. Whoever poses a goal must show that the claim is defined there.
struct Goal {
  Positivity claim;
  Region region;
};

/// Whether the variable's range is one point.
[[nodiscard]] bool is_fixed(const Variable& variable);
/// The range's closure, rounded outward, with exact ends.
[[nodiscard]] Interval enclosure_of(const Variable& variable);
[[nodiscard]] std::vector<Interval> enclosure_of(const std::vector<Variable>& variables);
/// Whether x is proved to lie in the range.
[[nodiscard]] bool contains(const Variable& variable, const Rational& x);
/// The fraction with the least denominator in [low, high], and among integers the nearest to 0.
[[nodiscard]] Rational simplest_between(const Rational& low, const Rational& high);

}  // namespace squasher::prover
