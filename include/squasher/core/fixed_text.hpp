#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>

#include "squasher/core/fixed.hpp"

namespace squasher {

/// A string of at most 39 characters that needs no heap.
struct FixedText {
  std::array<char, 40> characters{};

  [[nodiscard]] constexpr const char* c_str() const { return characters.data(); }
};

/// The exact decimal, as in "-32768" or "0.000030517578125".
template <class Int, int Fraction, FixedRounding Rounding, FixedOverflow Overflow>
[[nodiscard]] constexpr FixedText to_text(Fixed<Int, Fraction, Rounding, Overflow> number) {
  constexpr std::int64_t mask = (std::int64_t{1} << Fraction) - 1;
  const std::int64_t raw = number.raw();  // NOLINT(bugprone-signed-char-misuse): std::int8_t is a number here.
  const std::int64_t size = raw < 0 ? -raw : raw;
  const std::int64_t whole = size >> Fraction;
  FixedText text;
  std::size_t length = 0;
  const auto append_digit = [&](std::int64_t digit) { text.characters[length++] = static_cast<char>('0' + digit); };

  if (raw < 0) text.characters[length++] = '-';
  std::int64_t power = 1;
  while (power * 10 <= whole) power *= 10;
  for (; power > 0; power /= 10) append_digit(whole / power % 10);
  if ((size & mask) != 0) text.characters[length++] = '.';
  for (std::int64_t rest = size & mask; rest != 0; rest = (rest * 10) & mask) append_digit((rest * 10) >> Fraction);
  return text;
}

template <class Traits, class Int, int Fraction, FixedRounding Rounding, FixedOverflow Overflow>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             Fixed<Int, Fraction, Rounding, Overflow> number) {
  return stream << to_text(number).c_str();
}

}  // namespace squasher
