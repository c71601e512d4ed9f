#pragma once

// The arithmetics that `enclose` chooses from, and its first guess from the size of the weights and inputs.

#include <algorithm>
#include <vector>

#include "squasher/evaluate/enclose.hpp"

namespace squasher::detail {

/// What exponents a scalar holds: a double's, the wide and long balls' own, those of several limbs, or any.
enum class Range { narrow, wide, far, unbounded };

struct Arithmetic {
  static constexpr int ball_bits = 53;
  static constexpr int longest_ball_bits = 1024;

  int bits = ball_bits;
  Range range = Range::narrow;

  /// At 53 bits the far range is SteepBall's, whose pre-activations have more.
  [[nodiscard]] int working_bits() const { return range == Range::far ? std::max(bits, 128) : bits; }

  /// The cheapest one with at least these.
  [[nodiscard]] static Arithmetic with(double bits, Range range);

  friend auto operator<=>(const Arithmetic&, const Arithmetic&) = default;
};

/// The cheapest that does what both do.
[[nodiscard]] inline Arithmetic join(Arithmetic a, Arithmetic b) {
  return {std::max(a.bits, b.bits), std::max(a.range, b.range)};
}

/// A subnet on a sample gets the join of their two arithmetics. This is a guess: results are checked, and rest on none
/// of it.
struct Estimate {
  std::vector<Arithmetic> subnets;
  std::vector<Arithmetic> samples;
  /// The least that can deliver the accuracy at all.
  Arithmetic base;
  /// Beyond this precision, the width of the inputs leaves nothing to gain.
  int useful_bits = Accuracy::max_bits;

  /// An input with fewer accurate bits is a box, whose range balls enclose less well than endpoints do.
  static constexpr int box_bits = 16;
  [[nodiscard]] bool has_boxes() const { return useful_bits < box_bits; }
};

[[nodiscard]] Estimate estimate(const Problem& problem, Accuracy accuracy, std::size_t samples);

/// Only `base` and `useful_bits`. The base takes endpoints for boxes.
[[nodiscard]] Estimate estimate(std::initializer_list<NumberSpan> given, Accuracy accuracy);

[[nodiscard]] inline std::size_t size_of(const NumberSpan& numbers) {
  return std::visit([](const auto& span) { return span.size(); }, numbers);
}

}  // namespace squasher::detail
