#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/scalars/rational.hpp"

namespace squasher {

/// All real numbers from `lower` to `upper`.
struct InputRange {
  Rational lower;
  Rational upper;
};

/// One range per input of a model, in the units of its raw data.
using InputBox = std::vector<InputRange>;

/// Reads "LO:HI[,LO:HI...]" for a model with this many inputs; one range serves for them all.
/// Anything else, or an end beyond 10^(+-10000), is an InputError.
[[nodiscard]] InputBox parse_box(std::string_view text, std::size_t inputs);

/// An InputError unless there is one range per input and none is empty.
void check_box(const InputBox& box, std::size_t inputs);

/// All digits of a number whose decimal ends, as an offset's and a bound's do: "49.9921875", "3.906e-9".
/// Any other is written as a fraction.
[[nodiscard]] std::string exact_decimal(const Rational& number);

}  // namespace squasher
