#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "squasher/scalars/rational.hpp"

namespace squasher {

/// One closed side of a box. An empty end is infinite.
struct Range {
  std::optional<Rational> low;
  std::optional<Rational> high;

  [[nodiscard]] bool is_finite() const { return low && high; }
  [[nodiscard]] bool is_point() const { return is_finite() && *low == *high; }
  [[nodiscard]] bool is_empty() const { return is_finite() && *high < *low; }
  [[nodiscard]] bool contains(const Rational& x) const { return (!low || *low <= x) && (!high || x <= *high); }
  friend bool operator==(const Range&, const Range&) = default;
};

/// One range per input of a model, in the units of its raw data, or per variable of a formula.
using InputBox = std::vector<Range>;

/// Reads "LO:HI[,LO:HI...]" for a model with this many inputs; one range serves for them all.
/// Anything else, or an end beyond 10^(+-10000), is an InputError.
[[nodiscard]] InputBox parse_box(std::string_view text, std::size_t inputs);

/// An InputError unless there is one range per input, and each is finite and not empty.
void check_box(const InputBox& box, std::size_t inputs);

}  // namespace squasher
