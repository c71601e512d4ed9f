#pragma once

// An interpolation table for any activation, from its entry alone. These are choices; `table_error` is the proof.

#include <span>
#include <vector>

#include "regions/bounds.hpp"
#include "squasher/embedded/program.hpp"

namespace squasher::embedded {

class TableLayout {
 public:
  /// Evenly spaced knots that cover the arguments, as far as the activation is not flat. Up to two kinks get a knot.
  TableLayout(const Activate& activate, std::span<const regions::Bounds> arguments, int word_bits);

  /// Roughly the hull of the activation at the knots.
  [[nodiscard]] regions::Bounds values() const;
  [[nodiscard]] Meaning argument() const { return {start_, ldexp(step_, -position_bits_)}; }
  [[nodiscard]] WordRange limits() const { return {0, (std::int64_t{segments_} << position_bits_) - 1}; }
  /// The activation's node, for words that mean this.
  [[nodiscard]] ProgramNode node(const Meaning& result) const;

 private:
  void place_knots(regions::Bounds z, std::span<const double> kinks, int segments);
  [[nodiscard]] double value_at(double knot) const;
  [[nodiscard]] double approx_error() const;

  Activate activate_;
  int word_bits_;
  Rational start_;
  Rational step_;
  int segments_ = 0;
  int position_bits_ = 0;
};

}  // namespace squasher::embedded
