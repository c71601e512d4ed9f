#pragma once

// From one neuron's real weights to integers. These are choices, made in plain doubles.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "squasher/embedded/program.hpp"

namespace squasher::embedded {

/// A real pre-activation in terms of the words that it reads: constant + sum of terms[j] * word j.
struct RealRow {
  double constant = 0;
  std::vector<double> terms;
  std::span<const WordRange> ranges;
  /// The middle of what each word takes in the real network.
  std::span<const double> middles;
};

class RowRounding {
 public:
  RowRounding(const Variant& variant, Activation activation, RealRow real)
      : variant_(variant), activation_(activation), real_(std::move(real)) {}

  /// The row with the largest shift that cannot overflow. Where the sum is coarser than `meaning`, that gives way.
  [[nodiscard]] ProgramRow shifted(Meaning meaning) const;

  /// The same row with a multiplier, or empty if none fits. A multiplier lets the weights fill their type, and of
  /// `candidates` multipliers one will put them all unusually near to integers.
  [[nodiscard]] std::optional<ProgramRow> multiplied(const ProgramRow& shifted, std::size_t candidates) const;

 private:
  [[nodiscard]] Meaning argument(const Meaning& word) const;
  /// Empty if it can overflow.
  [[nodiscard]] std::optional<ProgramRow> rounded(const Meaning& word, std::int32_t multiplier, int shift) const;
  [[nodiscard]] double rounding_error(const Meaning& word, std::int32_t multiplier) const;

  Variant variant_;
  Activation activation_;
  RealRow real_;
};

}  // namespace squasher::embedded
