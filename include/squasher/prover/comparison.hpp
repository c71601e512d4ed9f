#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

/// One side of an inequality: an exact number, or an enclosure. A double must be wrapped, as 0.1 is not 1/10.
class Side {
 public:
  Side(Interval enclosure) : enclosure_(std::move(enclosure)) {}
  Side(Exact number) : exact_(std::move(number)) {}
  template <ExactOperand N>
  Side(const N& number) : exact_(Exact(Rational(number))) {}

  /// Empty for an enclosure.
  [[nodiscard]] const std::optional<Exact>& exact() const { return exact_; }
  [[nodiscard]] Interval to_interval(Bits bits) const { return exact_ ? exact_->to_interval(bits) : enclosure_; }

 private:
  std::optional<Exact> exact_;
  Interval enclosure_;
};

/// left <= right, or left < right, with both sides kept so that a report can say how close they came.
struct Comparison {
  Side left;
  Side right;
  bool strict = false;

  /// Two exact sides are compared exactly, so 1/3 <= 1/3 is proved. `bits` encloses an exact side beside an interval.
  [[nodiscard]] Verdict verdict(Bits bits) const;
};

[[nodiscard]] inline Comparison leq(Side left, Side right) { return {std::move(left), std::move(right), false}; }
[[nodiscard]] inline Comparison lt(Side left, Side right) { return {std::move(left), std::move(right), true}; }

/// The precisions that are tried: `first`, twice that, and so on up to `limit`.
struct Precisions {
  Bits first{64};
  Bits limit{4096};
};

struct PointDecision {
  Verdict verdict = Verdict::undecided;
  Interval left;
  Interval right;
  /// The last precision tried.
  Bits bits;
};

/// Decides an inequality between two numbers, raising the precision until their enclosures part. Equal sides stay
/// `undecided` unless both are computed without rounding.
///
///     decide([](Bits bits) { return lt(pow(Interval::pi(bits), exp(Interval(1, bits))), exp(Interval::pi(bits))); });
[[nodiscard]] PointDecision decide(const std::function<Comparison(Bits)>& inequality, Precisions precisions = {});

}  // namespace squasher
