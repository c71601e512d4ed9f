#pragma once

#include <span>
#include <string>

#include "squasher/io/claim_report.hpp"

namespace squasher {

/// The class in the page's style sheet.
[[nodiscard]] inline const char* style_of(FormalStatus status) {
  return status == FormalStatus::proved ? "proved" : status == FormalStatus::conditional ? "cited" : "sampled";
}

/// An <svg> of the claims that are no errata, with an arrow from each to those that rest on it.
[[nodiscard]] std::string dependency_graph(std::span<const CheckedClaim* const> claims);

}  // namespace squasher
