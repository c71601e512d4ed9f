#pragma once

// The way of almost every number in a file: up to 19 digits, well inside the range of double. It takes only integer
// arithmetic, and few branches that depend on the digits.
//
// An Exact needs the digits as well as the nearest double, so std::from_chars would be a second pass: with GCC 12 that
// took 40 ns for 17 digits, against 22 ns here. It also rounds in the caller's mode.

#include <cstdlib>
#include <cstring>

#include "scalars/exact/exact_parts.hpp"
#include "scalars/text/decimal_text.hpp"
#include "scalars/text/powers_of_ten.hpp"

namespace squasher::detail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Moves `at` past digits and shifts them into `word`, which may wrap around.
inline void read_digits(const char*& at, const char* end, std::uint64_t& word) {
  for (; at != end && is_digit(*at); ++at) word = 10 * word + (*at - '0');
}

/// The same, eight at a time. The eight bytes before `end` must be readable.
inline void read_many_digits(const char*& at, const char* end, std::uint64_t& word) {
  for (int count = 8; count == 8; at += count) {
    // Near the end, load the last eight bytes and shift zero bytes in behind them.
    const std::ptrdiff_t missing = std::max<std::ptrdiff_t>(8 - (end - at), 0);
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, at - missing, 8);
    const std::uint64_t values = (bytes >> 4 * missing >> 4 * missing) ^ eight_zeros;
    count = std::countr_zero(((values + 0x7676767676767676) | values) & 0x8080808080808080) / 8;
    // Sum neighbours into pairs, fours and eights.
    std::uint64_t sum = values << 4 * (8 - count) << 4 * (8 - count);
    sum = (sum * 10 + (sum >> 8)) & 0x00FF00FF00FF00FF;
    sum = (sum * 100 + (sum >> 16)) & 0x0000FFFF0000FFFF;
    word = word * word_power_of_ten(count) + ((sum * 10000 + (sum >> 32)) & 0xFFFFFFFF);
  }
}

/// (-)significand * 10^exponent.
struct ShortDecimal {
  bool negative = false;
  std::uint64_t significand = 0;
  std::int64_t exponent = 0;
};

/// False unless all of the text is a decimal of up to 19 significant digits, with at most four in its exponent.
[[gnu::always_inline]] inline bool scan_short(std::string_view text, ShortDecimal& decimal) {
  constexpr std::ptrdiff_t word_digits = 19;
  if (text.empty()) return false;
  const char* const end = text.data() + text.size();
  decimal.negative = text[0] == '-';
  const char* const first = text.data() + static_cast<int>(((text[0] - '+') & ~2) == 0);  // '+' or '-'.
  const char* at = first;
  read_digits(at, end, decimal.significand);
  std::ptrdiff_t digits = at - first;
  if (at != end && *at == '.') {
    const char* const fraction = ++at;
    if (text.size() >= 8) {
      read_many_digits(at, end, decimal.significand);
    } else {
      read_digits(at, end, decimal.significand);
    }
    decimal.exponent = fraction - at;
    digits += at - fraction;
  }
  if (digits == 0) return false;
  for (const char* zero = first; digits > word_digits; ++zero) {
    if (*zero != '0' && *zero != '.') return false;
    if (*zero == '0') --digits;
  }
  if (at == end) return true;
  if ((*at != 'e' && *at != 'E') || ++at == end) return false;
  const std::int64_t direction = *at == '-' ? -1 : 1;
  if (*at == '-' || *at == '+') ++at;
  if (at == end || end - at > 4) return false;
  std::uint64_t written = 0;
  read_digits(at, end, written);
  decimal.exponent += direction * static_cast<std::int64_t>(written);
  return at == end;
}

/// Whether a decimal in the normal range, and not 0, has at most 53 bits.
inline bool fits_double(const ShortDecimal& decimal) {
  // The inverses of the powers of five modulo 2^64. They divide exactly where that is possible.
  static constexpr auto inverses = [] {
    std::array<std::uint64_t, powers_of_five.size()> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 0xCCCCCCCCCCCCCCCD * powers[i - 1];
    return powers;
  }();
  const auto count = static_cast<std::size_t>(std::abs(decimal.exponent));
  if (count >= powers_of_five.size()) return false;
  const std::uint64_t odd = decimal.significand >> std::countr_zero(decimal.significand);
  if (decimal.exponent >= 0) return DoubleWord{odd} * powers_of_five[count] >> 53 == 0;
  const std::uint64_t quotient = odd * inverses[count];
  return (quotient >> 53 | DoubleWord{quotient} * powers_of_five[count] >> 64) == 0;
}

/// Sets `nearest` for a decimal that is not 0. False if it is near the ends of the normal range, or so near a tie
/// between two doubles that 128 bits of the power of ten may not tell.
inline bool find_nearest(const ShortDecimal& decimal, double& nearest) {
  if (decimal.exponent < -307 || decimal.exponent > 289) return false;
  const PowerOfTen& power = small_power_of_ten(decimal.exponent);
  const int zeros = std::countl_zero(decimal.significand);
  const DoubleWord high = multiply(decimal.significand << zeros, power).high;
  const auto top = static_cast<std::uint64_t>(high >> 64);
  const int drop = 10 + static_cast<int>(top >> 63);
  // The true product lies in [high, high + 2), so only these two values of the dropped bits can hide a tie.
  const std::uint64_t half = std::uint64_t{1} << (drop - 1);
  const DoubleWord dropped = DoubleWord{top & (2 * half - 1)} << 64 | static_cast<std::uint64_t>(high);
  if ((DoubleWord{half} << 64) - dropped <= 1) return false;
  // A carry out of the mantissa lands in the exponent, as it should.
  const std::uint64_t mantissa = ((top >> (drop - 1)) + 1) >> 1;
  const auto biased = static_cast<std::uint64_t>(power.exponent + 128 - zeros + drop + 1074);
  nearest = std::bit_cast<double>(((biased << 52) + mantissa) | static_cast<std::uint64_t>(decimal.negative) << 63);
  return true;
}

/// Reads a short decimal without blanks into a `result` that is 0. False, with nothing set, for any other text.
[[gnu::always_inline]] inline bool read_short_decimal(std::string_view text, Exact& result) {
  ShortDecimal decimal;
  if (text.size() > Exact::max_text_length || !scan_short(text, decimal)) return false;
  if (decimal.significand == 0) return true;
  double nearest = 0;
  if (!find_nearest(decimal, nearest)) return false;
  ExactParts::set_double(result, nearest);
  if (!fits_double(decimal)) ExactParts::set_decimal(result, decimal.significand, static_cast<int>(decimal.exponent));
  return true;
}

}  // namespace squasher::detail
