#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "squasher/prover/comparison.hpp"
#include "squasher/search/box.hpp"

namespace squasher {

struct BoxOptions {
  /// The verdict is `undecided` once this many parts have been tried. Memory grows in proportion.
  std::size_t max_parts = 100'000;
  Bits bits{64};
};

struct BoxDecision {
  Verdict verdict = Verdict::undecided;
  /// If refuted, a point of the box at which the inequality is proved false. If undecided, one in an open part.
  std::vector<Rational> point;
  std::size_t parts = 0;
};

using BoxInequality = std::function<Comparison(std::span<const Interval>)>;

/// Decides an inequality at every point of a box by halving the box, widest parts first. Near a point where the sides
/// touch, it ends `undecided` unless the formula's enclosure is exact there.
///
/// It is not proved if a side is undefined at any point of the box, as sqrt(x) is below 0 and 1/x is at 0.
///
///     decide_on_box([](auto x) { return leq(x[0] * (1 - x[0]), Rational(26, 100)); }, {{0, 1}});
[[nodiscard]] BoxDecision decide_on_box(const BoxInequality& inequality, const std::vector<Range>& box,
                                        const BoxOptions& options = {});

}  // namespace squasher
