#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "squasher/prover/comparison.hpp"
#include "squasher/prover/formula.hpp"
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

/// Decides an inequality at every point of a box. It is not proved if a side is undefined at any of them, as sqrt(x) is
/// below 0 and 1/x is at 0.
///
/// A function of intervals can only be evaluated on halves of the box, and halves of those. Near a point where the
/// sides touch, that ends `undecided` unless its enclosure is exact there.
[[nodiscard]] BoxDecision decide_on_box(const BoxInequality& inequality, const std::vector<Range>& box,
                                        const BoxOptions& options = {});

/// A formula gets the whole strength of `prove`. `max_parts` scales its effort, and it chooses its own precision.
[[nodiscard]] BoxDecision decide_on_box(const Relation& inequality, const std::vector<Range>& box,
                                        const BoxOptions& options = {});

/// So does a generic function, which is called once, on formulas.
///
///     decide_on_box([](auto x) { return leq(x[0] * (1 - x[0]), Rational(1, 4)); }, {{0, 1}});
template <RelationOf<std::span<const Formula>> Function>
[[nodiscard]] BoxDecision decide_on_box(const Function& inequality, const std::vector<Range>& box,
                                        const BoxOptions& options = {}) {
  std::vector<Formula> x;
  x.reserve(box.size());
  for (std::size_t i = 0; i < box.size(); ++i) x.push_back(Formula::variable(i));
  return decide_on_box(inequality(std::span<const Formula>(x)), box, options);
}

}  // namespace squasher
