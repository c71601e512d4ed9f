#pragma once

// A property of a model, told by where it fails.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "squasher/scalars/exact.hpp"
#include "squasher/search/box.hpp"

namespace squasher {

/// constant + the weighted inputs + the weighted outputs is at least 0, or above 0 if it is strict.
struct LinearInequality {
  struct Term {
    /// From 0. In one list, each occurs at most once.
    std::size_t index = 0;
    Rational weight;
  };
  std::vector<Term> inputs = {};
  std::vector<Term> outputs = {};
  Rational constant = {};
  bool is_strict = false;

  [[nodiscard]] LinearInequality operator!() const;
};

/// The points of a box at which all inequalities of some conjunction hold.
struct UnsafeSet {
  InputBox box;
  std::vector<LinearInequality> inequalities;
  /// Places in `inequalities`.
  std::vector<std::vector<std::uint32_t>> conjunctions;
};

/// It holds if all its unsafe sets are empty.
struct Property {
  /// The most alternatives that a condition may have once it is multiplied out.
  static constexpr std::size_t max_alternatives = 100'000;

  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::vector<UnsafeSet> unsafe = {};

  /// Whether it only asks which of two outputs is larger, so that it means the same before and after a softmax.
  [[nodiscard]] bool only_ranks_outputs() const;
};

/// Inequalities, joined by "and" and "or".
struct LinearCondition {
  enum class Kind { inequality, all, any };

  Kind kind = Kind::all;
  LinearInequality inequality = {};
  std::vector<LinearCondition> parts = {};

  [[nodiscard]] LinearCondition operator!() const;
};

/// The property that no point of the box meets `unsafe`. An inequality in a single input narrows the box, whose ends
/// may be left infinite. Too many alternatives are an InputError.
[[nodiscard]] Property never(const LinearCondition& unsafe, InputBox box, std::size_t outputs);

/// The property that a condition such as "y1 - y2 >= 0.1 or y3 <= x1" holds on the box. Inputs and outputs count
/// from 1. A condition that is malformed or not linear is an InputError.
[[nodiscard]] Property holds_on(std::string_view condition, InputBox box, std::size_t outputs);

}  // namespace squasher
