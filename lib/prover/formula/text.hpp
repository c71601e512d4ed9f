#pragma once

#include <string>

#include "squasher/scalars/rational.hpp"

namespace squasher::prover {

/// The shorter of a fraction and a decimal, and the decimal if it is nearly as short.
[[nodiscard]] std::string number_text(const Rational& number);

}  // namespace squasher::prover
