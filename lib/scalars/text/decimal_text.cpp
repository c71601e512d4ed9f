#include "scalars/text/decimal_text.hpp"

#include <fmt/compile.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "scalars/text/powers_of_ten.hpp"
#include "scalars/word_arithmetic.hpp"

namespace squasher::detail {
namespace {

/// What a layout needs besides its digits and the zeros before its point: sign, point, "e" and an exponent.
constexpr std::size_t layout_room = 48;

/// Copies the digits; all digits are copied through a function of this kind.
struct CopyExactly {
  static char* copy(char* out, std::string_view digits) { return std::copy(digits.begin(), digits.end(), out); }
};

/// For at most `slack` digits with that much readable after their start and writable after `out`. It needs no loop.
struct CopyWithSlack {
  static constexpr std::size_t slack = 24;
  static char* copy(char* out, std::string_view digits) {
    std::memcpy(out, digits.data(), slack);
    return out + digits.size();
  }
};

/// Writes "d.ddde".
template <class Copier>
char* write_mantissa(char* out, std::string_view digits) {
  out[0] = digits.front();
  out[1] = '.';
  out = Copier::copy(out + (digits.size() > 1 ? 2 : 1), digits.substr(1));
  *out = 'e';
  return out + 1;
}

template <class Copier, class Exponent>
char* write_decimal(char* out, bool negative, std::string_view digits, Exponent exponent, int plain_below) {
  *out = '-';
  out += negative ? 1 : 0;
  if (exponent < -4 || exponent >= plain_below) {
    out = write_mantissa<Copier>(out, digits);
    return fmt::format_to(out, FMT_COMPILE("{}"), exponent);
  }
  if (exponent < 0) {
    std::fill_n(out, 5, '0');
    out[1] = '.';
    return Copier::copy(out + 1 - static_cast<int>(exponent), digits);
  }
  const auto whole_digits = static_cast<std::size_t>(exponent + 1);
  if (digits.size() <= whole_digits) return std::fill_n(Copier::copy(out, digits), whole_digits - digits.size(), '0');
  out = Copier::copy(out, digits.substr(0, whole_digits));
  *out = '.';
  return Copier::copy(out + 1, digits.substr(whole_digits));
}

/// The eight digits of a number below 10^8 as bytes, the first one lowest. Each step splits all parts at once.
std::uint64_t eight_digits(std::uint64_t number) {
  const std::uint64_t halves = number / 10000 | number % 10000 << 32;
  const std::uint64_t hundreds = halves * 10486 >> 20 & 0x0000007F0000007F;
  const std::uint64_t pairs = hundreds | (halves - 100 * hundreds) << 16;
  const std::uint64_t tens = pairs * 103 >> 10 & 0x000F000F000F000F;
  return tens | (pairs - 10 * tens) << 8;
}

/// Appends a number of exactly `digits` digits, at most 18, as d.ddd * 10^exponent.
template <class Exponent>
void append_word(std::string& text, bool negative, std::uint64_t word, int digits, Exponent exponent) {
  constexpr std::uint64_t part = 100'000'000;
  const std::uint64_t top = word / (part * part);
  const std::array<std::uint64_t, 3> parts{top / 10 << 48 | top % 10 << 56, eight_digits(word / part % part),
                                           eight_digits(word % part)};
  const int zeros = parts[2] != 0   ? std::countl_zero(parts[2]) / 8
                    : parts[1] != 0 ? 8 + std::countl_zero(parts[1]) / 8
                                    : 16 + std::countl_zero(parts[0]) / 8;
  const std::array<std::uint64_t, 6> characters{parts[0] | eight_zeros, parts[1] | eight_zeros, parts[2] | eight_zeros};
  const std::string_view all(reinterpret_cast<const char*>(characters.data()) + 24 - digits, digits - zeros);
  std::array<char, 18 + layout_room + CopyWithSlack::slack> buffer;
  text.append(buffer.data(),
              write_decimal<CopyWithSlack>(buffer.data(), negative, all, exponent, digits) - buffer.data());
}

constexpr int word_digits = 18;

/// d.ddd * 10^exponent.
template <class Exponent>
struct WordDecimal {
  std::uint64_t word;
  Exponent exponent;
};

/// The exponent of a regular endpoint, unless it is too large for the powers of ten.
std::optional<__int128_t> large_exponent_of(const Endpoint& x) {
  if (!x.fields.big_exponent) return x.fields.exponent;
  const std::uint64_t* words = limbs(x) + limb_count(x.fields.bits);
  const std::int64_t count = std::abs(x.fields.exponent);
  const DoubleWord size = DoubleWord{count > 1 ? words[1] : 0} << 64 | words[0];
  if (count > 2 || size >> (large_power_bits - 1) != 0) return std::nullopt;
  return static_cast<__int128_t>(size) * (x.fields.exponent < 0 ? -1 : 1);
}

bool has_usual_exponent(const Endpoint& x) { return !x.fields.big_exponent && std::abs(x.fields.exponent) >> 40 == 0; }

/// |x| to exactly `digits` digits, if word arithmetic can do it. `Exponent` is one word for a usual exponent, or two.
template <class Exponent>
[[gnu::always_inline]] inline std::optional<WordDecimal<Exponent>> round_to_word(const Endpoint& x, int digits,
                                                                                 Round round) {
  if (x.fields.bits > max_word_bits || digits > word_digits) return std::nullopt;
  Exponent binary_exponent = x.fields.exponent, exponent = 0;
  if constexpr (std::same_as<Exponent, std::int64_t>) {
    exponent = decimal_exponent_of_power_of_two(binary_exponent - 1);
  } else {
    const std::optional<Exponent> large = large_exponent_of(x);
    if (!large) return std::nullopt;
    binary_exponent = *large;
    exponent = large_decimal_exponent(binary_exponent - 1);
  }
  const Exponent tens = digits - 1 - exponent;
  const bool is_small = -power_table_reach <= tens && tens <= power_table_reach;
  const PowerOfTen power = is_small ? small_power_of_ten(static_cast<std::int64_t>(tens)) : large_power_of_ten(tens);
  // |x| 10^tens = (high + t) / 2^shift, where t is the fraction in `low` plus at most the power's error.
  const auto [high, low] = multiply(limbs(x)[0], power);
  const auto shift =
      static_cast<int>(0 - static_cast<std::uint64_t>(power.exponent) - static_cast<std::uint64_t>(binary_exponent));
  if (shift > 127 || (high + power.error) >> shift != high >> shift) return std::nullopt;
  const auto scaled = static_cast<std::uint64_t>(high >> shift);
  const bool has_fraction = (high << (128 - shift) | low | power.error) != 0;

  // The estimate of the exponent is often one short, which gives a digit too many. Which way to round is as good as
  // random, so this is arithmetic and not branches.
  if (scaled < word_power_of_ten(digits - 1)) return std::nullopt;
  const auto up = static_cast<std::uint64_t>(round == Round::up);
  const std::uint64_t rounded = scaled + (up & static_cast<std::uint64_t>(has_fraction));
  const auto long_by_one = static_cast<std::size_t>(rounded >= word_power_of_ten(digits));
  const std::array<std::uint64_t, 2> word{rounded, (rounded + 9 * up) / 10};
  return WordDecimal<Exponent>{word[long_by_one], exponent + static_cast<Exponent>(long_by_one)};
}

template <class Exponent>
bool append_rounded(std::string& text, const Endpoint& x, int digits, Round round) {
  const auto decimal = round_to_word<Exponent>(x, digits, round);
  if (decimal) append_word(text, sign(x) < 0, decimal->word, digits, decimal->exponent);
  return decimal.has_value();
}

template <class Exponent>
bool append_between(std::string& text, const Endpoint& near, const Endpoint& far, int digits) {
  if (digits >= word_digits) return false;
  const auto least = round_to_word<Exponent>(near, word_digits, Round::down);
  const auto most = round_to_word<Exponent>(far, word_digits, Round::up);
  if (!least || !most || least->exponent != most->exponent) return false;
  const std::uint64_t unit = word_power_of_ten(word_digits - digits);
  const std::uint64_t word = (least->word + most->word + unit) / (2 * unit);
  if ((word - 1) * unit > least->word || (word + 1) * unit < most->word) return false;
  const bool carried = word == word_power_of_ten(digits);
  append_word(text, sign(near) < 0, carried ? word / 10 : word, digits, least->exponent + (carried ? 1 : 0));
  return true;
}

}  // namespace

void append_decimal(std::string& text, bool negative, std::string_view digits, const Integer& exponent,
                    int plain_below) {
  const std::size_t start = text.size();
  text.resize(start + digits.size() + plain_below + layout_room, '-');
  char* const out = text.data() + start;
  if (exponent.bit_length() < 60) {
    text.resize(write_decimal<CopyExactly>(out, negative, digits, exponent.to_int64(), plain_below) - text.data());
  } else {
    text.resize(write_mantissa<CopyExactly>(out + (negative ? 1 : 0), digits) - text.data());
    text += exponent.to_string();
  }
}

bool append_short(std::string& text, const Endpoint& x, int digits, Round round) {
  return has_usual_exponent(x) ? append_rounded<std::int64_t>(text, x, digits, round)
                               : append_rounded<__int128_t>(text, x, digits, round);
}

bool append_short_between(std::string& text, const Endpoint& near, const Endpoint& far, int digits) {
  return has_usual_exponent(near) && has_usual_exponent(far) ? append_between<std::int64_t>(text, near, far, digits)
                                                             : append_between<__int128_t>(text, near, far, digits);
}

}  // namespace squasher::detail
