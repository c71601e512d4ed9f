#pragma once

#include <span>

#include "squasher/io/claim_report.hpp"

namespace squasher::cli {

/// A table, then the errata, what the claims assume or cite, and all about any that did not end as expected.
void print_summary(std::span<const CheckedClaim> claims);
/// All about one claim.
void print_details(const CheckedClaim& checked);
/// What a single case gave.
void print_case(const CheckedClaim& checked);

void print_json(std::span<const CheckedClaim> claims, const RunOptions& options);

}  // namespace squasher::cli
