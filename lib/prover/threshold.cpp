#include "squasher/prover/threshold.hpp"

#include <algorithm>
#include <stdexcept>

#include "prover/domains/growth.hpp"
#include "prover/formula/tape.hpp"
#include "squasher/prover/prove.hpp"

namespace squasher {
namespace {

/// Nothing is proved where a side is undefined.
Verdict holds_on(const InequalityInN& inequality, const Interval& start, const Interval& end) {
  try {
    return inequality(Growth::variable(start, end)).verdict();
  } catch (const std::domain_error&) {
    return Verdict::undecided;
  }
}

Verdict holds_at(const InequalityInN& inequality, const Integer& n, Precisions precisions) {
  try {
    return decide_at(inequality, Exact(n), precisions).verdict;
  } catch (const std::domain_error&) {
    return Verdict::refuted;
  }
}

/// Numbers the candidates, and proves the inequality from a half-line downward.
class ThresholdSearch {
 public:
  ThresholdSearch(const InequalityInN& inequality, const ThresholdOptions& options)
      : inequality_(inequality), options_(options), decades_(options.candidates == Candidates::powers_of_ten) {
    if (options.lowest < 1) throw InputError("the lowest n of a threshold search must be at least 1");
    first_ = decades_ ? 0 : options.lowest;
    while (candidate(first_) < options.lowest) ++first_;
  }

  std::optional<Threshold> run() {
    if (!find_half_line()) return std::nullopt;
    if (frontier_ == first_ || cover(first_, frontier_ - 1)) return Threshold{candidate(first_), true};
    const Verdict before = holds_at(inequality_, candidate(frontier_ - 1), options_.precisions);
    return Threshold{candidate(frontier_), before == Verdict::refuted};
  }

 private:
  [[nodiscard]] Integer candidate(const Integer& index) const {
    return decades_ ? pow(Integer(10), index.to_int64()) : index;
  }

  /// Enough bits to tell neighbouring candidates apart.
  [[nodiscard]] Interval enclosed(const Integer& index) const {
    const Bits bits{options_.precisions.first.value + index.bit_length()};
    return decades_ ? pow(Interval(10, bits), index) : Interval(index, bits);
  }

  /// Squares n until a half-line is proved.
  bool find_half_line() {
    const Integer last = decades_ ? Integer(options_.max_digits)
                                  : pow(Integer(10), std::clamp<std::int64_t>(options_.max_digits, 0, 300));
    frontier_ = first_;
    while (holds_on(inequality_, enclosed(frontier_), Interval::infinity()) != Verdict::proved) {
      if (frontier_ >= last) return false;
      frontier_ = std::min(last, (decades_ ? frontier_ * 2 : frontier_ * frontier_) + 1);
    }
    return true;
  }

  /// One integer, or all reals of one decade in nine stretches.
  [[nodiscard]] bool holds_for(const Integer& index) const {
    if (!decades_) return holds_at(inequality_, index, options_.precisions) == Verdict::proved;
    const Interval unit = enclosed(index);
    for (int digit = 1; digit < 10; ++digit) {
      if (holds_on(inequality_, digit * unit, (digit + 1) * unit) != Verdict::proved) return false;
    }
    return true;
  }

  /// Moves the frontier down over the candidates from `high` to `low`, as far as they are proved. True if all were.
  bool cover(const Integer& low, const Integer& high) {
    if (++stretches_ > max_stretches) return false;
    const bool proved =
        low == high ? holds_for(low)
                    : holds_on(inequality_, enclosed(low), enclosed(decades_ ? high + 1 : high)) == Verdict::proved;
    if (proved) frontier_ = low;
    if (proved || low == high) return proved;
    const Integer middle = !decades_ && high > low * 4 ? floor_root(low * high, 2) : (low + high) / 2;
    return cover(middle + 1, high) && cover(low, middle);
  }

  static constexpr int max_stretches = 20'000;

  const InequalityInN& inequality_;
  const ThresholdOptions& options_;
  bool decades_;
  Integer first_;
  /// Everything from this candidate on is proved.
  Integer frontier_;
  int stretches_ = 0;
};

}  // namespace

Comparison sides_at(const InequalityInN& inequality, const Interval& n) {
  const GrowthComparison sides = inequality(Growth::variable(n, n));
  return leq(sides.left.at_start(), sides.right.at_start());
}

PointDecision decide_at(const InequalityInN& inequality, const Exact& n, Precisions precisions) {
  return decide([&](Bits bits) { return sides_at(inequality, n.to_interval(bits)); }, precisions);
}

Verdict holds_from(const InequalityInN& inequality, const Exact& from, Precisions precisions) {
  const PointDecision start = decide_at(inequality, from, precisions);
  if (start.verdict != Verdict::proved) return start.verdict;
  return holds_on(inequality, from.to_interval(start.bits), Interval::infinity());
}

std::optional<Threshold> least_n(const InequalityInN& inequality, const ThresholdOptions& options) {
  return ThresholdSearch(inequality, options).run();
}

std::optional<Threshold> least_n(const Relation& inequality, const ThresholdOptions& options) {
  if (options.lowest < 1) throw InputError("the lowest n of a threshold search must be at least 1");
  const Statement statement{.variables = {{"n", {Formula(options.lowest)}, {}, true}},
                            .conclusion = Predicate::of(inequality),
                            .for_large = true};
  if (std::max(inequality.left.variable_count(), inequality.right.variable_count()) > 1) {
    throw InputError("an inequality in n has only variable 0");
  }
  if (options.candidates == Candidates::integers) {
    const std::optional<Integer> from = prove(statement).from;
    if (from && *from <= pow(Integer(10), std::clamp<std::int64_t>(options.max_digits, 0, 300)))
      return Threshold{*from, true};
  }
  if (inequality.strict) return {};
  const prover::Tape left(inequality.left);
  const prover::Tape right(inequality.right);
  return least_n([&](const Growth& n) { return leq(prover::evaluate(left, {n}, n), prover::evaluate(right, {n}, n)); },
                 options);
}

}  // namespace squasher
