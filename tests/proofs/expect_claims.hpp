#pragma once

#include <string>

#include "squasher/proofs/claims.hpp"
#include "squasher/prover/runner.hpp"
#include "support/catch.hpp"

[[nodiscard]] inline squasher::Claim claim_named(const std::string& id) {
  return squasher::find_claims({&id, 1}).at(0);
}

/// The claim ends as expected on some case, every mutant is refuted, and its witness gives the same verdict alone.
inline squasher::ClaimResult check_claim(const std::string& id, std::uint64_t seed = 1) {
  using namespace squasher;
  const Claim claim = claim_named(id);
  ClaimResult result = verify(claim, {.seed = seed});
  REQUIRE(result.witness);
  CAPTURE(id, seed, to_string(result.witness->given));
  CHECK(result.verdict == claim.expected());
  CHECK(result.cases > 0);
  CHECK(result.repair_holds);
  CHECK(result.idle_examples.empty());
  CHECK_FALSE(result.mutants.empty());
  for (const MutantResult& mutant : result.mutants) {
    CAPTURE(mutant.description);
    CHECK(mutant.counterexample);
  }
  CHECK(verify_case(claim, result.witness->given).verdict == result.verdict);
  return result;
}
