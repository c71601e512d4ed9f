#pragma once

#include "prover/statement/plan.hpp"
#include "prover/symbolic/proof.hpp"
#include "squasher/prover/prove.hpp"

namespace squasher::prover {

struct Decision {
  Answer answer;
  /// If it is proved: one for each of the plan's goals, and for each of its obligations.
  std::vector<Proof> proofs = {};
  std::vector<Proof> definedness = {};
};

/// Works in rounds of growing effort. With `for_coq`, it keeps to the steps that can be exported.
[[nodiscard]] Decision decide(const Statement& statement, Budget& budget, unsigned threads, bool for_coq = false);

/// The statement for the integers from `start` on.
[[nodiscard]] Statement from_start(Statement statement, const Integer& start);
[[nodiscard]] Answer decide_for_large(const Statement& statement, Budget& budget, unsigned threads);

[[nodiscard]] Budget budget_for(const ProveOptions& options);

}  // namespace squasher::prover
