#pragma once

// From one row's real weights to integers. These are choices, made in plain doubles.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "squasher/embedded/program.hpp"

namespace squasher::embedded {

/// v in terms of the words that it reads: (constant + sum of terms[j] * word j) / unit.
struct RealRow {
  double constant = 0;
  std::vector<double> terms;
  double unit = 1;
  /// Per channel, each of which has equally many terms: its range, and the word at which the row should be exact.
  std::span<const WordRange> ranges;
  std::span<const double> centres;
};

/// The step of which all these weights are multiples by at most 255, as those of a file with 8-bit weights are.
[[nodiscard]] std::optional<double> common_step(std::span<const double> weights);

class RowRounding {
 public:
  RowRounding(const Variant& variant, std::int64_t largest_weight, RealRow real)
      : variant_(variant), largest_weight_(static_cast<double>(largest_weight)), real_(std::move(real)) {}

  /// The row with the largest shift that cannot overflow.
  [[nodiscard]] ProgramRow shifted() const;

  /// That row with a multiplier and this shift, or empty if none fits. A multiplier lets the weights fill their type,
  /// and of `candidates` multipliers one will put them all unusually near to integers.
  [[nodiscard]] std::optional<ProgramRow> multiplied(const ProgramRow& shifted, int shift,
                                                     std::size_t candidates) const;

  /// The row whose weights are the terms' multiples of their `common_step`.
  [[nodiscard]] std::optional<ProgramRow> kept_exactly(int shift) const;

  /// Rounds some weights the other way, so that their errors cancel on typical words. `samples` has equally many for
  /// each term, less its centre.
  [[nodiscard]] ProgramRow shaped(const ProgramRow& row, std::span<const double> samples) const;

 private:
  /// Empty if it can overflow.
  [[nodiscard]] std::optional<ProgramRow> rounded(std::int32_t multiplier, int shift, double largest_weight) const;
  [[nodiscard]] double rounding_error(std::int32_t multiplier, int shift, std::span<const double> spreads) const;
  [[nodiscard]] std::size_t taps() const { return real_.terms.size() / real_.ranges.size(); }

  Variant variant_;
  double largest_weight_;
  RealRow real_;
};

}  // namespace squasher::embedded
