#pragma once

// Decides a goal by enclosures alone.

#include "prover/numeric/covering.hpp"

namespace squasher::prover {

struct SearchOptions {
  CoverLimits limits = {};
  /// Adds Taylor forms, and a local search for a counterexample.
  bool thorough = false;
  /// If thorough, also looks for a counterexample very near the ends of the box.
  bool tries_ends = false;
};

/// With `limits.records` it uses only what Coq's `interval` repeats. A counterexample is proved to lie in the region.
[[nodiscard]] Covering search(const Goal& goal, const SearchOptions& options, Budget& budget);

/// A counterexample with shorter coordinates, if there is one nearby.
[[nodiscard]] Point simplified(const Goal& goal, Point counterexample);

/// Encloses a formula at a point, with enough bits for the point's digits. Empty unless it is shown to be defined.
[[nodiscard]] std::optional<Interval> value_at(const Formula& formula, const Point& point, int extra_bits = 128);

}  // namespace squasher::prover
