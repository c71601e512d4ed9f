#pragma once

// The construction behind Lemmas 7 and 8, and its steps (A0)-(A3). The printed bounds are very slack.

#include "squasher/prover/claim.hpp"
#include "squasher/theory/cnn_multiscale.hpp"

namespace squasher::cnn {

/// One or more empirical laws with equally many samples, one law after the other.
struct Laws {
  Samples<Exact> samples;
  /// The points of [0, 1]^d that each sample averages over: its patches, or itself.
  std::vector<Rational> points;
  int count = 1;
};

/// What a lemma calls its three conclusions.
struct EquationNumbers {
  const char* l2_error;
  const char* supremum;
  const char* squares;
};

/// Builds the network for the case's "l", "delta", "n", "s", "c2" and the (p,C)-smooth function
/// f(z) = offset + sum_j heights_j |z - peaks_j|^p. Concludes the lemma and its steps for all inner weights within log
/// n.
void conclude_approximation(Trial& trial, const Shape& shape, const Laws& laws, const EquationNumbers& numbers);

/// Concludes that subnets of `net` are indicators of their cubes, at all points that are delta inside or outside.
void conclude_indicators(Trial& trial, const Multiscale& net);

/// Draws all the numbers named above.
[[nodiscard]] Case draw_approximation(RandomStream& random, std::size_t d, int most_levels);

/// The same for an example: f(z) = offset + 0.999 |z|^p with C = 1, n = 1000 and s = 8.
[[nodiscard]] Case plain_approximation(std::size_t d, int levels, const Rational& delta, const Rational& p, int offset);

[[nodiscard]] std::vector<Mutant> approximation_mutants(const EquationNumbers& numbers);
[[nodiscard]] std::vector<Mutant> indicator_mutants();

}  // namespace squasher::cnn
