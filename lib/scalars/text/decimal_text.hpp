#pragma once

#include <string>
#include <string_view>

#include "scalars/interval/endpoint_access.hpp"

namespace squasher::detail {

/// Eight digits are read and written as one word, the first in its lowest byte. This is "00000000".
inline constexpr std::uint64_t eight_zeros = 0x3030303030303030;
static_assert(std::endian::native == std::endian::little);

inline std::string_view without_trailing_zeros(std::string_view digits) {
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

inline std::string_view without_blanks(std::string_view text) {
  const auto blank = [](char c) { return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r')); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

/// floor(e log10(2)), or one less where e log10(2) is within |e| 2^-64 above an integer.
inline std::int64_t decimal_exponent_of_power_of_two(std::int64_t e) {
  constexpr __int128_t log10_of_2 = 0x4D104D427DE7FBCC;  // Times 2^64, rounded down.
  return static_cast<std::int64_t>(e * (log10_of_2 + (e < 0 ? 1 : 0)) >> 64);
}

/// Appends d.ddd * 10^exponent as %g does: without an exponent if that is from -4 to `plain_below` - 1.
void append_decimal(std::string& text, bool negative, std::string_view digits, const Integer& exponent,
                    int plain_below);

/// Appends a regular endpoint whose size is rounded down or up to `digits` digits, in word arithmetic. That does the
/// usual case: one limb, up to 18 digits, an exponent below 2^40. False, with nothing appended, for the others.
bool append_short(std::string& text, const Endpoint& x, int digits, Round round);

/// The same for one number of `digits` digits that is within a unit in its last place of all that lies between two such
/// endpoints. They have one sign, and `near` is the nearer to 0. It may miss a number that only just qualifies.
bool append_short_between(std::string& text, const Endpoint& near, const Endpoint& far, int digits);

}  // namespace squasher::detail
