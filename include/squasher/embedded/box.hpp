#pragma once

#include <string>

#include "squasher/search/box.hpp"

namespace squasher {

/// All digits of a number whose decimal ends, as an offset's and a bound's do: "49.9921875", "3.906e-9".
/// Any other is written as a fraction.
[[nodiscard]] std::string exact_decimal(const Rational& number);

}  // namespace squasher
