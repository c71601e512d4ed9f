#pragma once

// Two files that the build compiles in as text, so that the program says what they say.

#include <string_view>

namespace squasher::proofs {

/// proofs/coq/claims.tsv, which a test keeps equal to what Coq checked.
extern const std::string_view formal_claims;
/// docs/errata.md.
extern const std::string_view errata_page;

}  // namespace squasher::proofs
