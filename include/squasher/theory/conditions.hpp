#pragma once

// What a theorem says at one n: its quantities, and the conditions behind its "for n sufficiently large".

#include <optional>
#include <string>
#include <vector>

#include "squasher/prover/threshold.hpp"

namespace squasher {

struct Quantity {
  /// Its key in JSON, such as "k_n".
  std::string id;
  /// Its formula or meaning, in a few words.
  std::string meaning;
  Interval value;
};

struct ConditionAtN {
  /// Such as "S4".
  std::string id;
  /// The inequality, as text.
  std::string statement;
  /// What the proof needs it for.
  std::string purpose;
  Verdict verdict = Verdict::undecided;
  /// It is proved for every n from here on. Empty if no such n was found.
  std::optional<Integer> from = {};
  /// Both sides at any n, for a plot. May be empty.
  std::function<Comparison(const Integer& n, Bits)> sides = {};
  /// `from` in short, as in "1.5e2672", if there is such a form. It stands alone if no `Integer` can hold the number.
  std::string from_text = {};
};

/// Decides `inequality` at n, and finds the n from which it holds.
[[nodiscard]] ConditionAtN condition_at(std::string id, std::string statement, std::string purpose,
                                        const InequalityInN& inequality, const Exact& n,
                                        const ThresholdOptions& options = {});

}  // namespace squasher
