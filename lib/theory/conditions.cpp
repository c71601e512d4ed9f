#include "squasher/theory/conditions.hpp"

#include <utility>

namespace squasher {

ConditionAtN condition_at(std::string id, std::string statement, std::string purpose, const InequalityInN& inequality,
                          const Exact& n, const ThresholdOptions& options) {
  ConditionAtN condition{std::move(id), std::move(statement), std::move(purpose)};
  if (const std::optional<Threshold> threshold = least_n(inequality, options)) condition.from = threshold->from;
  // Thresholds speak of integers, so they settle n only if it is one.
  const bool covered = condition.from && n >= Exact(*condition.from) && n.to_rational().is_integer();
  condition.verdict = covered ? Verdict::proved : decide_at(inequality, n, options.precisions).verdict;
  condition.sides = [inequality](const Integer& at, Bits bits) { return sides_at(inequality, Interval(at, bits)); };
  return condition;
}

}  // namespace squasher
