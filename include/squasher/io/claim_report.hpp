#pragma once

#include <span>
#include <string>

#include "squasher/prover/paper.hpp"
#include "squasher/prover/runner.hpp"

namespace squasher {

struct CheckedClaim {
  Claim claim;
  ClaimResult result;
};

/// What the check showed: "holds on 446 cases", "conditions hold from n0", "refuted: gap". It is never "proved".
[[nodiscard]] std::string finding_text(const CheckedClaim& checked);

/// "holds", "fails" or "undecided", for what was tried on cases.
[[nodiscard]] const char* finding_text(Verdict verdict);

/// What is known for all inputs: "proved in Coq", "in Coq, from cited results", "only sampled", or "" for an erratum.
[[nodiscard]] const char* formal_text(const Claim& claim);

/// What a check of this scope shows, in a sentence.
[[nodiscard]] const char* meaning_of(Scope scope);

/// "0.68", "1.6e-05", or "-" if no conclusion had a ratio. A ratio that is not 1 never prints as "1".
[[nodiscard]] std::string sharpness_text(double sharpness);

/// "2 of 2 refuted", or for an erratum whether its repair holds.
[[nodiscard]] std::string mutants_text(const CheckedClaim& checked);

/// The hypothesis that failed, or else the conclusions that were not proved, each with its sides.
[[nodiscard]] std::string failure_text(const Outcome& outcome);

/// One HTML page that needs no other file and has no script: a table of the claims, and for each its statement,
/// verdict, scope, sharpness, mutants, counterexample and figures. `origin` says how they were run. Each of `papers`
/// that has a claim is named, with all its errata and a drawing of which result rests on which.
[[nodiscard]] std::string to_html(std::span<const CheckedClaim> claims, const std::string& origin,
                                  std::span<const Paper> papers = {});

}  // namespace squasher
