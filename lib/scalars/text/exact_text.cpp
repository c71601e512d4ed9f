// Exact numbers to and from text.

#include <charconv>
#include <ostream>

#include "scalars/exact/exact_parts.hpp"
#include "scalars/float_environment.hpp"
#include "scalars/interval/endpoint_access.hpp"
#include "scalars/text/decimal_text.hpp"
#include "scalars/text/short_decimal.hpp"

namespace squasher {

using namespace detail;

namespace {

/// Any decimal with this many digits fits a word.
constexpr std::size_t word_digits = 19;

constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_hex_digit(char c) { return is_digit(c) || (lower_case(c) >= 'a' && lower_case(c) <= 'f'); }

/// Removes a leading sign, and tells whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// Removes the leading digits, and returns them.
std::string_view take_digits(std::string_view& text, bool hexadecimal) {
  const std::string_view digits(text.begin(), std::find_if_not(text.begin(), text.end(), [=](char c) {
                                  return hexadecimal ? is_hex_digit(c) : is_digit(c);
                                }));
  text.remove_prefix(digits.size());
  return digits;
}

/// An unsigned number's text, taken apart: [0x] whole [. fraction] [e|p [sign] exponent].
struct Numeral {
  bool hexadecimal = false;
  bool negative_exponent = false;
  std::string_view whole;
  std::string_view fraction;
  std::string_view exponent;
};

/// False unless all of the text is one numeral.
bool scan(std::string_view text, Numeral& numeral) {
  numeral.hexadecimal = text.size() > 2 && text[0] == '0' && lower_case(text[1]) == 'x';
  if (numeral.hexadecimal) text.remove_prefix(2);
  numeral.whole = take_digits(text, numeral.hexadecimal);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    numeral.fraction = take_digits(text, numeral.hexadecimal);
  }
  if (numeral.whole.empty() && numeral.fraction.empty()) return false;
  if (text.empty()) return true;
  if (lower_case(text[0]) != (numeral.hexadecimal ? 'p' : 'e')) return false;
  text.remove_prefix(1);
  numeral.negative_exponent = take_sign(text);
  numeral.exponent = take_digits(text, false);
  return text.empty() && !numeral.exponent.empty() && numeral.exponent.size() <= Exact::max_exponent_digits;
}

/// A normal double as C prints it, 0x1.ffffp-4. Saved networks are full of these, so its fields are just put in place.
std::optional<Exact> read_short_hexadecimal(bool negative, std::string_view text) {
  constexpr std::ptrdiff_t fraction_digits = 13;
  if (!text.starts_with("0x1.")) return std::nullopt;
  const char* const first = text.data() + 4;
  const char* const end = text.data() + text.size();
  std::uint64_t fraction = 0;
  const char* const mark = std::from_chars(first, end, fraction, 16).ptr;
  if (mark - first > fraction_digits || mark == end || *mark != 'p') return std::nullopt;
  std::string_view power(mark + 1, end);
  const bool is_small = take_sign(power);
  std::uint64_t size = 0;
  if (power.empty() || power.size() > 3 || std::from_chars(power.data(), end, size).ptr != end) return std::nullopt;
  const std::uint64_t biased = is_small ? 1023 - size : 1023 + size;
  return ExactParts::binary(std::bit_cast<double>(static_cast<std::uint64_t>(negative) << 63 | biased << 52 |
                                                  fraction << 4 * (fraction_digits - (mark - first))));
}

Integer from_digits(const std::string& digits, int base) {
  Integer result;
  if (!digits.empty()) mpz_set_str(result.gmp(), digits.c_str(), base);
  return result;
}

ScaledFraction value_of(const Numeral& numeral) {
  const Integer digits =
      from_digits(std::string(numeral.whole).append(numeral.fraction), numeral.hexadecimal ? 16 : 10);
  const Integer exponent = from_digits(std::string(numeral.exponent), 10) * (numeral.negative_exponent ? -1 : 1);
  if (numeral.hexadecimal) return {digits, 0, exponent - 4 * numeral.fraction.size()};
  return {digits, exponent - numeral.fraction.size(), 0};
}

/// decimal / decimal.
std::optional<ScaledFraction> read_fraction(std::string_view text) {
  const std::size_t slash = text.find('/');
  Numeral top;
  Numeral bottom;
  if (slash == std::string_view::npos || !scan(without_blanks(text.substr(0, slash)), top) ||
      !scan(without_blanks(text.substr(slash + 1)), bottom) || top.hexadecimal || bottom.hexadecimal) {
    return std::nullopt;
  }
  const ScaledFraction a = value_of(top);
  const ScaledFraction b = value_of(bottom);
  if (b.fraction.sign() == 0) return std::nullopt;
  return ScaledFraction{a.fraction / b.fraction, a.tens - b.tens, 0};
}

/// The start of the text in quotes, with anything but printable ASCII as \xNN, so that look-alikes show.
std::string quoted(std::string_view text) {
  constexpr std::size_t shown = 40;
  std::string result = "\"";
  for (const char c : text.substr(0, shown)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      result += c;
    } else {
      result += {'\\', 'x', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
    }
  }
  return result + (text.size() > shown ? "...\"" : "\"");
}

[[noreturn]] void refuse(std::string_view text) {
  if (text.size() > Exact::max_text_length) {
    throw InputError(quoted(text) + " is longer than the limit of " + std::to_string(Exact::max_text_length) +
                     " characters");
  }
  text = without_blanks(text);
  if (text.empty()) throw InputError("a number is missing");
  std::string_view rest = text;
  take_sign(rest);
  std::string word(rest);
  std::transform(word.begin(), word.end(), word.begin(), lower_case);
  if (word == "nan" || word == "inf" || word == "infinity") {
    throw InputError(quoted(text) + " is not a finite number; NaN and infinity have no place here");
  }
  const std::size_t mark = word.find_last_not_of("0123456789");
  const std::string_view last_digits = rest.substr(mark + 1);
  std::string advice = "write one such as 0.1, -2.5e-3, 1/3 or 0x1p-4";
  if (word.find(',') != std::string::npos) {
    advice = "use a point for decimals, and no separator between thousands";
  } else if (last_digits.size() > Exact::max_exponent_digits && word.find_first_of("ep") != std::string::npos) {
    advice = "an exponent has at most " + std::to_string(Exact::max_exponent_digits) + " digits";
  } else if (word.ends_with("/0")) {
    advice = "it divides by zero";
  }
  throw InputError(quoted(text) + " is not a number; " + advice);
}

[[gnu::noinline]] std::string hexadecimal_text(double value) {
  const StandardFloatEnvironment environment;
  std::array<char, 40> buffer;
  return {buffer.data(),
          std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::hex).ptr};
}

std::string decimal_text(const Integer& significand, const Integer& tens) {
  const std::string digits = abs(significand).to_string();
  std::string text;
  const std::string_view needed = without_trailing_zeros(digits);
  append_decimal(text, significand.sign() < 0, needed, tens + (digits.size() - 1),
                 std::max(static_cast<int>(needed.size()), 21));
  return text;
}

std::string double_text(double value) {
  const Endpoint x = from_double(value);
  if (sign(x) == 0) return "0";
  // x = odd * 2^twos = odd * 5^-twos * 10^twos. Beyond these limits that has over 19 digits.
  const std::int64_t twos = x.fields.exponent - x.fields.bits;
  const std::uint64_t odd = x.fields.limbs[0] >> (64 - x.fields.bits);
  const bool may_be_short = twos >= 0 ? twos <= 90 : twos >= -27 && DoubleWord{odd} * powers_of_five[-twos] >> 64 == 0;
  if (may_be_short) {
    const Integer digits = twos >= 0 ? Integer(odd) << twos : Integer(odd * powers_of_five[-twos]);
    if (without_trailing_zeros(digits.to_string()).size() <= word_digits) {
      return decimal_text(digits * sign(x), std::min<std::int64_t>(twos, 0));
    }
  }
  return (sign(x) < 0 ? "-0x" : "0x") + hexadecimal_text(sign(x) < 0 ? -value : value);
}

/// All that read_short_decimal leaves.
[[gnu::noinline]] std::optional<Exact> read_any(std::string_view text) {
  if (text.size() > Exact::max_text_length) return std::nullopt;
  text = without_blanks(text);
  if (Exact result; read_short_decimal(text, result)) return result;
  const bool negative = take_sign(text);
  if (std::optional<Exact> result = read_short_hexadecimal(negative, text)) return result;
  std::optional<ScaledFraction> value;
  if (Numeral numeral; scan(text, numeral)) {
    value = value_of(numeral);
  } else if (text.empty() || text.front() > ' ') {
    value = read_fraction(text);
  }
  if (!value) return std::nullopt;
  if (negative) value->fraction = -value->fraction;
  return ExactParts::general(std::move(*value));
}

}  // namespace

std::optional<Exact> Exact::try_parse(std::string_view text) {
  std::optional<Exact> result(std::in_place);
  if (!read_short_decimal(text, *result)) result = read_any(text);
  return result;
}

Exact Exact::parse(std::string_view text) {
  Exact result;
  if (!read_short_decimal(text, result)) {
    std::optional<Exact> other = read_any(text);
    if (!other) refuse(text);
    result = std::move(*other);
  }
  return result;
}

Exact Exact::parse_binary64(std::string_view text) {
  const double nearest = parse(text).to_double();
  if (!is_finite(nearest)) throw InputError(quoted(text) + " is too large for a binary64 number");
  return Exact(nearest);
}

std::string Exact::to_string() const {
  if (is_double()) return double_text(fields_.nearest);
  const ScaledFraction value = ExactParts::value_of(*this);
  const Integer numerator = value.fraction.numerator();
  if (value.twos.sign() != 0) {
    std::string digits(mpz_sizeinbase(numerator.gmp(), 16), '\0');
    mpz_get_str(digits.data(), 16, abs(numerator).gmp());
    return (numerator.sign() < 0 ? "-0x" : "0x") + digits + "p" + value.twos.to_string();
  }
  const std::string top = decimal_text(numerator, value.tens);
  return value.fraction.is_integer() ? top : top + "/" + value.fraction.denominator().to_string();
}

std::ostream& operator<<(std::ostream& stream, const Exact& a) { return stream << a.to_string(); }

}  // namespace squasher
