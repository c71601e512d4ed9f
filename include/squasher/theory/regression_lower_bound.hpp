#pragma once

// The regression paper's Theorem 2 and Corollary 1: an estimate that fits its sample cannot generalise.
//
// X is uniform on n grid points and Y is a random sign. A point that is drawn N > 0 times has a mean label with
// E{mean^2 | N} = 1/N, so the L2 error of a fitting estimate is about E{1/N; N > 0}, of which the proof keeps half.

#include <cstdint>

#include "squasher/prover/threshold.hpp"

namespace squasher::regression {

/// E{1/N; N > 0} for N ~ Binomial(n, p), exactly. Throws InputError unless 1 <= n <= 10000 and 0 <= p <= 1.
[[nodiscard]] Rational exact_inverse_count(std::int64_t n, const Rational& p);
/// The same for p = 1/n and any n >= 1.
[[nodiscard]] Interval inverse_count(const Integer& n, Bits bits);
/// Its terms N = 1 and N = 2: (5/4) (1 - 1/n)^(n-1), which is above 5 / (4e).
[[nodiscard]] Interval two_term_bound(const Integer& n, Bits bits);

/// The three lower bounds for it that end the printed proof. Half of each is below 1/5.
struct PrintedChain {
  Interval first;
  Interval second;
  Interval last;
};

/// For n >= 2.
[[nodiscard]] PrintedChain printed_chain(const Integer& n, Bits bits);

enum class CorollaryArgument {
  /// 1/5 - 1 / log n - 1/(2n) >= 1/6.
  printed,
  /// With 5 / (8e) for 1/5.
  two_term_constant,
  /// With kappa_n = 1 / (n log n) for n kappa_n, which averaging Lemma 9 over the grid gives.
  kappa_without_n,
};

/// What Corollary 1 needs besides n >= n0.
[[nodiscard]] InequalityInN corollary_condition(CorollaryArgument argument);

/// n^(-2p / (2p + d)), the rate of the best estimates for (p,C)-smooth regression functions.
[[nodiscard]] Interval minimax_rate(const Interval& n, const Rational& p, std::size_t d);

}  // namespace squasher::regression
