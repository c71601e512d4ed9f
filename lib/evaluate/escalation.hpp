#pragma once

// When a result falls short, and which arithmetic to try next.

#include <optional>

#include "evaluate/arithmetic.hpp"

namespace squasher::detail {

class Escalation {
 public:
  /// Results that are still to be scaled need a spare digit.
  Escalation(Accuracy accuracy, int useful_bits, bool scaled)
      : accuracy_(accuracy), digits_(accuracy.wanted_digits() + (scaled ? 1 : 0)), useful_bits_(useful_bits) {}

  /// The next arithmetic for a value that `used` gave; `used` itself if the value is good or nothing is left to try.
  [[nodiscard]] Arithmetic after(const Interval& value, Arithmetic used) const {
    if (is_good(value)) return used;
    if (used.range != Range::unbounded && left_range(value, used.range)) {
      return {used.bits, static_cast<Range>(static_cast<int>(used.range) + 1)};
    }
    if (accuracy_.is_fixed() || used.bits >= useful_bits_ + 32) return used;
    return Arithmetic::with(2.0 * used.bits, used.range);
  }

  /// Whether `work` multiply-adds in this arithmetic are within the limit that `enclose` documents.
  [[nodiscard]] bool affords(Arithmetic arithmetic, double work) const {
    if (arithmetic.bits <= std::max(Arithmetic::longest_ball_bits, 4 * accuracy_.wanted_bits())) return true;
    const double length = arithmetic.bits / 2048.0;
    return work * length * length <= 30'000;
  }

 private:
  [[nodiscard]] bool is_good(const Interval& value) const {
    if (!accuracy_.is_fixed()) return has_digits(value, digits_);
    return value.relative_accuracy_bits() >= accuracy_.wanted_bits() / 2;
  }

  [[nodiscard]] bool left_range(const Interval& value, Range range) const {
    // A ball's least radius, times a large weight, can drown a value that is not tiny itself.
    if (!value.is_finite() || (range == Range::narrow && value.contains_zero())) return true;
    // The far exponents grow with the precision, if that may rise.
    if (range == Range::far && !(accuracy_.is_fixed() && value.contains_zero())) return false;
    return value.binary_exponent() < (range == Range::narrow ? -800 : -(std::int64_t{1} << 38));
  }

  Accuracy accuracy_;
  int digits_;
  int useful_bits_;
};

/// The scalars come in a few lengths only, so results may have more bits than were asked for.
inline void round_to_fixed_precision(Enclosures& result, Accuracy accuracy) {
  const Bits fixed(accuracy.wanted_bits());
  if (!accuracy.is_fixed() || fixed == result.bits) return;
  result.bits = fixed;
  if (result.risk) result.risk = result.risk->with_precision(fixed);
  for (auto* values : {&result.outputs, &result.gradient, &result.jacobian}) {
    for (Interval& value : *values) value = value.with_precision(fixed);
  }
}

}  // namespace squasher::detail
