#pragma once

// What has to be shown for a statement.

#include "prover/numeric/goal.hpp"

namespace squasher::prover {

/// One step of a formula is defined on a region if any of the alternatives holds there. The last one is also necessary.
struct Obligation {
  Formula step;
  Region region;
  std::vector<Positivity> alternatives;
};

struct Plan {
  /// An integer's ends are whole and closed.
  std::vector<Variable> variables;
  /// Inner steps come first, so each may rely on those before it. The goals rely on all.
  std::vector<Obligation> obligations;
  std::vector<Goal> goals;
};

/// With `as_reals`, the plan lets integers take all values between their ends.
[[nodiscard]] Plan plan_for(const Statement& statement, bool as_reals = false);

[[nodiscard]] std::vector<Relation> relations_in(const Predicate& predicate);

}  // namespace squasher::prover
