#pragma once

#include <string>
#include <string_view>

#include "squasher/scalars/rational.hpp"

namespace squasher::detail {

inline std::string_view without_trailing_zeros(std::string_view digits) {
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

inline std::string_view without_blanks(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Appends d.ddd * 10^exponent as %g does: without an exponent if that is from -4 to `plain_below` - 1.
void append_decimal(std::string& text, bool negative, std::string_view digits, std::int64_t exponent, int plain_below);
void append_decimal(std::string& text, bool negative, std::string_view digits, const Integer& exponent,
                    int plain_below);

}  // namespace squasher::detail
