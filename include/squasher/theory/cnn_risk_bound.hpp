#pragma once

// Theorem 1 of the CNN paper at one n: its side conditions, and an explicit bound on the excess risk.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "squasher/theory/cnn_schedule.hpp"

namespace squasher::cnn {

/// S1-S5 are what the explicit bound needs. P1-P4 are what the paper's own proof needs of n.
enum class Condition { S1, S2, S3, S4, S5, P1, P2, P3, P4 };

inline constexpr std::array bound_conditions{Condition::S1, Condition::S2, Condition::S3, Condition::S4, Condition::S5};
inline constexpr std::array paper_conditions{Condition::P1, Condition::P2, Condition::P3, Condition::P4};

[[nodiscard]] std::string_view id(Condition condition);
/// The inequality, as text.
[[nodiscard]] std::string_view statement(Condition condition);
/// What the condition is for, in a few words.
[[nodiscard]] std::string_view purpose(Condition condition);

/// left <= right.
template <class T>
struct Inequality {
  T left;
  T right;
};

using Sides = Inequality<Interval>;

[[nodiscard]] inline Verdict verdict(const Sides& sides) { return at_most(sides.left, sides.right); }

/// The terms of U, which bounds the expected squared L2 error of the truncated estimate.
template <class T>
struct RiskTerms {
  T initialisation;  ///< 1 / n or, if (S5) fails, the bound on the chance of a bad start
  T estimation;      ///< 4 log N / n
  T approximation;   ///< 4 E
  T optimisation;    ///< 2 n^(-2 c4 c5)
  T ridge;           ///< 2 c4 V / n
  T rounding;        ///< (8 + 4 sqrt(E) + 2 / n) / n

  [[nodiscard]] T sum() const { return initialisation + estimation + approximation + optimisation + ridge + rounding; }
};

struct RiskBound {
  Schedule schedule;
  std::int64_t levels = 0;  ///< l = max(1, floor(tau log2 n))
  Integer taylor_order;     ///< k
  Interval log_cover;       ///< log N
  Interval log_failure;     ///< bounds the log of the chance of a bad start; it says nothing if positive
  Interval subnets_needed;  ///< the least K that meets (S5)
  RiskTerms<Interval> terms;
  Interval l2_error;     ///< U
  Interval excess_risk;  ///< 2 sqrt(U)
  /// In the order of `Condition`.
  std::vector<Sides> conditions;

  [[nodiscard]] const Sides& sides(Condition condition) const {
    return conditions.at(static_cast<std::size_t>(condition));
  }
  /// Whether (S1)-(S5) hold. Unless they do, `l2_error` and `excess_risk` are only the values of formulas.
  [[nodiscard]] Verdict valid() const;
  /// Whether the bound is valid and below 1/2, which tossing a coin achieves.
  [[nodiscard]] Verdict below_half() const { return valid() && less(excess_risk, Rational(1, 2)); }
};

/// Throws InputError if `validate` does.
[[nodiscard]] RiskBound risk_bound(const Setting& setting, const Integer& n, Bits bits = bound_precision);

}  // namespace squasher::cnn
