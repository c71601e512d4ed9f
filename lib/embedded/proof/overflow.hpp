#pragma once

// Exact ranges of a program's integers.

#include <optional>
#include <span>
#include <vector>

#include "squasher/embedded/program.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher::embedded {

/// The range of v before it is clamped. Each of the `channels` is read by equally many weights. It is empty unless the
/// weights fit a word, the bias plus any of the products fits a sum, the sum times the multiplier fits 64 bits, and
/// the shift is narrower than what it shifts.
[[nodiscard]] std::optional<WordRange> row_range(const Variant& variant, const ProgramRow& row,
                                                 std::span<const WordRange> channels);

/// Per incoming channel of an affine node, the words that it reads there, with the padding's.
[[nodiscard]] std::vector<WordRange> channel_ranges(const Affine& affine, const ProgramNode& node,
                                                    std::span<const WordRange> below);

/// The forward domain. It throws UnsoundProgram.
struct WordRanges {
  using Value = std::vector<WordRange>;
  using Step = ForwardStep<Value>;

  const Program& program;

  [[nodiscard]] Value push(const Affine& affine, const Step& step) const;
  [[nodiscard]] Value push(const Activate& activate, const Step& step) const;
  [[nodiscard]] Value push(const Rearrangement& rearrangement, const Step& step) const;
  [[nodiscard]] Value push(const Product& product, const Step& step) const;
  [[nodiscard]] static Value push(const Maximum& maximum, const Step& step);
  [[nodiscard]] static Value push(const Sum& sum, const Step& step);
};

}  // namespace squasher::embedded
