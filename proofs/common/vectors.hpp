#pragma once

// Norms of vectors, exact or enclosed.

#include <span>
#include <vector>

#include "squasher/scalars/exact.hpp"

namespace squasher::proofs {

using Vector = std::vector<Interval>;

[[nodiscard]] Vector difference(std::span<const Interval> a, std::span<const Interval> b);
[[nodiscard]] Interval squared_norm(std::span<const Interval> a);
[[nodiscard]] Interval norm(std::span<const Interval> a);
[[nodiscard]] Interval sup_norm(std::span<const Interval> a);

[[nodiscard]] Exact sup_norm(std::span<const Exact> a);
[[nodiscard]] Rational sup_distance(std::span<const Exact> a, std::span<const Exact> b);
[[nodiscard]] Rational squared_distance(std::span<const Exact> a, std::span<const Exact> b);

/// Each number +- radius: a box of weights for `enclose`.
[[nodiscard]] Vector widened(std::span<const Exact> centre, const Interval& radius, Bits bits);

}  // namespace squasher::proofs
