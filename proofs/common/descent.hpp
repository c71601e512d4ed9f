#pragma once

// Gradient descent in intervals, and what both papers conclude about it from a Lipschitz gradient.

#include <cstddef>
#include <functional>

#include "common/vectors.hpp"
#include "squasher/prover/claim.hpp"

namespace squasher::proofs {

struct Slope {
  Interval value;
  Vector gradient;
};

using Objective = std::function<Slope(const Vector& a)>;

struct Iterate {
  Vector a;
  Slope slope;
};

/// a_0, ..., a_steps with a_(t+1) = a_t - grad F(a_t) / L.
[[nodiscard]] std::vector<Iterate> descend(const Objective& F, Vector start, const Interval& L, std::size_t steps);

/// Concludes |grad F(a_t)|^2 / (2L) <= F(a_t) - F(a_(t+1)) for every step.
void conclude_descent(Trial& trial, std::string_view name, std::span<const Iterate> path, const Interval& L);

/// Concludes |a_t - a_0|^2 <= (2t / L) (F(a_0) - F(a_t)) for every t >= 1.
void conclude_short_path(Trial& trial, std::string_view name, std::span<const Iterate> path, const Interval& L);

/// A function, with a Lipschitz constant of its gradient on the set that matters.
struct Smooth {
  Objective F;
  Interval lipschitz;
  std::size_t dimension = 0;
};

/// F(a) = sum_i (q_i a_i^2 / 2 + s_i sigma(a_i) + max(0, -s_i)) + sigma(w . a), from the case's lists "q" (>= 0), "s"
/// and "w". It is positive and not convex. Its constant holds on all of R^K and is nearly attained:
/// max_i (q_i + |s_i| s2) + |w|^2 s2 with s2 = sup |sigma''| = 1 / (6 sqrt 3).
[[nodiscard]] Smooth test_function(Trial& trial);

/// "q", "s", "w", a start "a" and an "L_n" that is a little above the Lipschitz constant, at a random scale.
[[nodiscard]] Case draw_test_function(RandomStream& random);

}  // namespace squasher::proofs
