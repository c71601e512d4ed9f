#pragma once

#include <vector>

#include "embedded/bounds.hpp"
#include "embedded/chain.hpp"

namespace squasher::embedded {

/// Per output, encloses the sum over a layer's neurons of sensitivity * delta, where delta = d + D a for values a in
/// `below`. The caller gives (d, D) as `deviation`, and ranges for the deltas.
///
/// Each sensitivity is split into its midpoint and a spread. The midpoints' part is linear in a, so it is exact. The
/// spreads' part is bilinear; it is bounded term by term, or by Cauchy-Schwarz, as no a suits all rows of D at once.
[[nodiscard]] std::vector<Ball> delta_effect(const ChainLayer<Ball>& deviation, const std::vector<Ball>& below,
                                             const std::vector<Ball>& deltas, const std::vector<Ball>& sensitivities);

/// In multiply-adds.
[[nodiscard]] double delta_effect_work(const ChainLayer<Ball>& deviation, std::size_t outputs);

}  // namespace squasher::embedded
