#include "scalars/text/decimal_text.hpp"

#include <array>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "scalars/text/powers_of_ten.hpp"
#include "scalars/word_arithmetic.hpp"

namespace squasher::detail {
namespace {

/// What a layout needs besides its digits and the zeros before its point: sign, point, "e" and an exponent.
constexpr std::size_t layout_room = 24;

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

template <class Copier>
char* write_decimal(char* out, bool negative, std::string_view digits, std::int64_t exponent, int plain_below) {
  *out = '-';
  out += negative ? 1 : 0;
  if (exponent < -4 || exponent >= plain_below) {
    out = write_mantissa<Copier>(out, digits);
    return std::to_chars(out, out + 20, exponent).ptr;
  }
  if (exponent < 0) {
    std::fill_n(out, 5, '0');
    out[1] = '.';
    return Copier::copy(out + 1 - exponent, digits);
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
void append_word(std::string& text, bool negative, std::uint64_t word, int digits, std::int64_t exponent) {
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
struct WordDecimal {
  std::uint64_t word;
  std::int64_t exponent;
};

/// |x| to exactly `digits` digits, if word arithmetic can do it.
[[gnu::always_inline]] inline std::optional<WordDecimal> round_to_word(const Endpoint& x, int digits, Round round) {
  if (!is_word(x) || digits > word_digits || std::abs(x.fields.exponent) >> large_power_bits != 0) return std::nullopt;
  const std::int64_t exponent = decimal_exponent_of_power_of_two(x.fields.exponent - 1);
  const std::int64_t tens = digits - 1 - exponent;
  const PowerOfTen power = std::abs(tens) <= power_table_reach ? small_power_of_ten(tens) : large_power_of_ten(tens);
  // |x| 10^tens = (high + t) / 2^shift, where t is the fraction in `low` plus at most the power's error.
  const auto [high, low] = multiply(x.fields.limbs[0], power);
  const auto shift = static_cast<int>(-power.exponent - x.fields.exponent);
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
  return WordDecimal{word[long_by_one], exponent + static_cast<std::int64_t>(long_by_one)};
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
  const std::optional<WordDecimal> decimal = round_to_word(x, digits, round);
  if (decimal) append_word(text, sign(x) < 0, decimal->word, digits, decimal->exponent);
  return decimal.has_value();
}

bool append_short_between(std::string& text, const Endpoint& near, const Endpoint& far, int digits) {
  if (digits >= word_digits) return false;
  const std::optional<WordDecimal> least = round_to_word(near, word_digits, Round::down);
  const std::optional<WordDecimal> most = round_to_word(far, word_digits, Round::up);
  if (!least || !most || least->exponent != most->exponent) return false;
  const std::uint64_t unit = word_power_of_ten(word_digits - digits);
  const std::uint64_t word = (least->word + most->word + unit) / (2 * unit);
  if ((word - 1) * unit > least->word || (word + 1) * unit < most->word) return false;
  const bool carried = word == word_power_of_ten(digits);
  append_word(text, sign(near) < 0, carried ? word / 10 : word, digits, least->exponent + (carried ? 1 : 0));
  return true;
}

}  // namespace squasher::detail
