#pragma once

// The statements of both papers, as claims for `verify` in prover/runner.hpp. Link squasher::proofs.

#include <span>
#include <string>
#include <vector>

#include "squasher/prover/claim.hpp"
#include "squasher/prover/paper.hpp"

namespace squasher {

/// Kohler and Krzyzak, "Over-parametrized deep neural networks do not generalize well", text of 1 December 2019.
[[nodiscard]] std::vector<Claim> regression_claims();

/// Kohler, Krzyzak and Walter, "Analysis of the rate of convergence of an over-parametrized convolutional neural
/// network image classifier learned by gradient descent", text of 21 March 2023.
[[nodiscard]] std::vector<Claim> cnn_claims();

/// Both papers, each with all of its errata.
[[nodiscard]] std::vector<Paper> papers();

/// The claims with these ids, such as "regression.lemma7", or of these papers, "regression" and "cnn". Each comes once,
/// in the order asked for; no name means all. An unknown name is an InputError that lists the known ones.
[[nodiscard]] std::vector<Claim> find_claims(std::span<const std::string> names);

}  // namespace squasher
