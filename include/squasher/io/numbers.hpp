#pragma once

#include <string_view>

#include "squasher/scalars/exact.hpp"

namespace squasher {

/// What a decimal in a file means.
enum class Numbers {
  /// Exactly the rational that is written.
  exact,
  /// The nearest double, as for numbers that Python printed.
  binary64,
};

[[nodiscard]] inline Exact parse_number(std::string_view text, Numbers numbers) {
  return numbers == Numbers::exact ? Exact::parse(text) : Exact::parse_binary64(text);
}

}  // namespace squasher
