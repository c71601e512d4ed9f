#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "squasher/prover/comparison.hpp"
#include "squasher/prover/formula.hpp"
#include "squasher/prover/growth.hpp"

namespace squasher {

/// An inequality in n. It is proved through its sides' ratio, so keep both positive: 24 n^2 <= n^4 + 8, not 0 <= n^4 -
/// 24 n^2 + 8.
///
///     [](const Growth& n) { return leq(pow(n, 5) * log(n), exp(n)); }
using InequalityInN = std::function<GrowthComparison(const Growth& n)>;

/// Both sides at one n > 0.
[[nodiscard]] Comparison sides_at(const InequalityInN& inequality, const Interval& n);

/// Decides it at one n > 0.
[[nodiscard]] PointDecision decide_at(const InequalityInN& inequality, const Exact& n, Precisions precisions = {});

/// `proved` if it holds for every real n >= from, because its sides' ratio is at most 1 at `from` and provably does not
/// rise afterwards. `refuted` if it fails at `from`.
[[nodiscard]] Verdict holds_from(const InequalityInN& inequality, const Exact& from, Precisions precisions = {});

enum class Candidates {
  integers,
  /// For thresholds with thousands of digits. The inequality is then proved for all real n from the threshold on.
  powers_of_ten,
};

struct ThresholdOptions {
  Candidates candidates = Candidates::integers;
  /// The least candidate is the first one that is at least this.
  std::int64_t lowest = 1;
  /// The search gives up above 10^max_digits. With `Candidates::integers` it gives up above 10^300 at the latest.
  std::int64_t max_digits = 1'000'000;
  Precisions precisions = {};
};

struct Threshold {
  /// The inequality is proved for every integer n >= from.
  Integer from;
  /// Whether no smaller candidate will do: it is refuted at the one before, or there is none.
  bool least = false;
};

/// The least candidate from which the inequality holds for ever. A half-line is proved as by `holds_from`, and what
/// lies below it stretch by stretch, so the sides need not be monotone there. Empty if no half-line was proved.
[[nodiscard]] std::optional<Threshold> least_n(const InequalityInN& inequality, const ThresholdOptions& options = {});

/// A formula in variable 0 gets the whole strength of `prove`, so its sides may have any sign.
[[nodiscard]] std::optional<Threshold> least_n(const Relation& inequality, const ThresholdOptions& options = {});

/// So does a generic function, which is called once, on a formula.
template <RelationOf<Formula> Function>
[[nodiscard]] std::optional<Threshold> least_n(const Function& inequality, const ThresholdOptions& options = {}) {
  const Formula n = Formula::variable(0);
  return least_n(inequality(n), options);
}

}  // namespace squasher
