#pragma once

#include <memory>

#include "prover/numeric/covering.hpp"

namespace squasher::prover {

/// Why a goal g >= 0 holds. `v` is the step's variable, and `terms` are its formulas.
enum class Rule {
  /// Enclosures on the parts of a covering.
  enclosures,
  /// It is linear, or a condition, and follows in exact arithmetic.
  exact,
  /// The premise is g in another form.
  rewrite,
  /// The premises share out the region, at v = terms[0].
  split,
  /// The premises add terms[0] >= 0 and its opposite.
  cases,
  /// g is terms[0], which is positive, times the premise.
  product,
  /// g rises as v moves away from terms[0]. The premises are its value there and its derivative.
  monotone,
  /// The premises are g at both ends of v, and minus its second derivative.
  concave,
  /// g = A t^2 + B t + C with terms t, A, B, C. The premises are 4 A C - B^2, A and C.
  quadratic,
  /// g = terms[0] - terms[1], and the premise compares their logarithms.
  logarithms,
  exponentials,
  squares,
  /// The premises have the two bounds of Stirling's series for terms[0].
  stirling,
  /// The premise has 1 / v for v.
  inversion,
  /// The premise has v in [0, 2 pi].
  period,
};

struct Step;
using Proof = std::shared_ptr<const Step>;

struct Step {
  Rule rule;
  Goal goal;
  std::vector<Formula> terms = {};
  std::size_t variable = 0;
  /// For `monotone`: 1 if v is above terms[0], and -1 if it is below.
  int direction = 1;
  /// The value at terms[0] is a limit. Without terms it is the limit at infinity.
  bool is_limit = false;
  std::vector<Proof> premises = {};
  /// Signs that the step's algebra relies on.
  std::vector<Proof> facts = {};
  std::size_t parts = 0;
  std::map<std::string, Report> reports = {};
};

}  // namespace squasher::prover
