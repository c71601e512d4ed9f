#pragma once

#include <vector>

#include "embedded/proof/affine_forms.hpp"

namespace squasher::embedded {

/// Per output, encloses the sum over an affine node's units of sensitivity * delta, where delta = d + D a for values a
/// in `below`. The caller gives (d, D) as `deviation`, and ranges for the deltas.
///
/// Each sensitivity is split into its midpoint and a spread. The midpoints' part is linear in a, so it is exact. The
/// spreads' part is bilinear; it is bounded term by term, or by Cauchy-Schwarz, as no a suits all rows of D at once.
[[nodiscard]] std::vector<Ball> delta_effect(const Affine& affine, const Ball* deviation,
                                             const std::vector<Ball>& below, const std::vector<Ball>& deltas,
                                             const std::vector<Ball>& sensitivities, bool uses_gram);

/// The multiply-adds that Cauchy-Schwarz takes, or infinity if it cannot help.
[[nodiscard]] double gram_work(const Affine& affine);

}  // namespace squasher::embedded
