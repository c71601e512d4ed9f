#pragma once

// Random numbers for cases, and networks at a trial's precision.

#include <cstddef>
#include <vector>

#include "common/descent.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "squasher/prover/claim.hpp"

namespace squasher::proofs {

/// `count` doubles in [-bound, bound] in one of several styles: uniform, at the ends, of all sizes, or mostly 0.
[[nodiscard]] std::vector<double> draw_bounded(RandomStream& random, std::size_t count, double bound);

/// A point of [-bound, bound]^K at a random distance from `centre`, from 2^-24 bound to bound, and not equal to it.
[[nodiscard]] std::vector<double> draw_neighbour(RandomStream& random, std::vector<double> centre, double bound);

/// Options for `enclose` inside a check: one thread, and the fast `Ball` on the first try.
[[nodiscard]] EncloseOptions at_precision_of(const Trial& trial, bool gradient = false);

/// The empirical risk as a function of the weights. It keeps a copy of `samples`.
[[nodiscard]] Objective risk_objective(const Trial& trial, const Shape& shape, const Samples<Exact>& samples,
                                       const Exact& ridge = Exact(0));

/// Concludes |grad F(a) - grad F(b)| <= lipschitz |a - b| in the Euclidean norm, given both gradients.
void conclude_lipschitz(Trial& trial, std::string_view name, const Vector& gradient_a, const Vector& gradient_b,
                        std::span<const Exact> a, std::span<const Exact> b, const Interval& lipschitz);

}  // namespace squasher::proofs
