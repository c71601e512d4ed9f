#pragma once

// What the searches bound: linear functions of a graph's outputs and inputs.

#include <cstdint>
#include <span>
#include <vector>

#include "regions/bounds.hpp"

namespace squasher::regions {

/// Each number is the double nearest to the true one.
struct Row {
  struct Term {
    std::uint32_t unit;
    double weight;
  };
  std::vector<Term> outputs = {};
  std::vector<Term> inputs = {};
  double constant = 0;

  /// For one column of two blocks. It bounds nothing.
  [[nodiscard]] double approximate(const double* x, const double* y, std::size_t columns = 1) const {
    double sum = constant;
    for (const Term& term : outputs) sum += term.weight * y[term.unit * columns];
    for (const Term& term : inputs) sum += term.weight * x[term.unit * columns];
    return sum;
  }
  /// The sum of the terms' absolute values, rounded.
  [[nodiscard]] double size(const Box& x, const Box& y) const {
    double sum = std::abs(constant);
    for (const Term& term : outputs) sum += std::abs(term.weight) * y[term.unit].magnitude();
    for (const Term& term : inputs) sum += std::abs(term.weight) * x[term.unit].magnitude();
    return sum;
  }
};

/// Places in a list of rows.
using RowList = std::vector<std::uint32_t>;

/// A goal's value at a point is the least of its rows. A range wants the maximum of each goal, and a counterexample
/// is a point where some goal is at least 0.
struct Goals {
  std::vector<Row> rows;
  /// None is empty.
  std::vector<RowList> goals;
};

/// The rows of some goals, in rising order.
[[nodiscard]] inline RowList rows_of(const Goals& goals, std::span<const std::uint32_t> open) {
  if (open.size() == 1 && std::ranges::is_sorted(goals.goals[open[0]])) return goals.goals[open[0]];
  RowList rows;
  for (const std::uint32_t goal : open) rows.insert(rows.end(), goals.goals[goal].begin(), goals.goals[goal].end());
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

}  // namespace squasher::regions
