#pragma once

#include <span>
#include <string>

#include "squasher/prover/runner.hpp"

namespace squasher {

struct CheckedClaim {
  Claim claim;
  ClaimResult result;
};

/// What a proved claim of this scope shows, in a sentence.
[[nodiscard]] const char* meaning_of(Scope scope);

/// "0.68", "1.6e-05", or "-" if no conclusion had a ratio. A ratio that is not 1 never prints as "1".
[[nodiscard]] std::string sharpness_text(double sharpness);

/// "2 of 2 refuted", or for an erratum whether its repair holds.
[[nodiscard]] std::string mutants_text(const CheckedClaim& checked);

/// The hypothesis that failed, or else the conclusions that were not proved, each with its sides.
[[nodiscard]] std::string failure_text(const Outcome& outcome);

/// One HTML page that needs no other file and has no script: a table of the claims, and for each its statement,
/// verdict, scope, sharpness, mutants, counterexample and figures. `origin` says how they were run.
[[nodiscard]] std::string to_html(std::span<const CheckedClaim> claims, const std::string& origin);

}  // namespace squasher
