// Intervals to and from decimal text.

#include <array>
#include <charconv>
#include <cstdlib>
#include <ostream>

#include "scalars/decimal_layout.hpp"
#include "scalars/endpoint_functions.hpp"
#include "scalars/interval_ends.hpp"
#include "squasher/scalars/exact.hpp"

namespace squasher {

using namespace detail;

namespace {

constexpr int max_digits = 10'000'000;

/// floor(e log10(2)), or one off where e log10(2) is within |e| 2^-64 of an integer.
std::int64_t decimal_exponent_of_power_of_two(std::int64_t e) {
  constexpr __int128_t log10_of_2 = 0x4D104D427DE7FBCC;  // Times 2^64.
  return static_cast<std::int64_t>(e * log10_of_2 >> 64);
}

/// floor(log10 |x|), or a little less.
Integer decimal_exponent_below(const Endpoint& x) {
  if (std::abs(clamped_exponent(x)) < 1'000'000) return decimal_exponent_of_power_of_two(x.fields.exponent - 1);
  const int bits = static_cast<int>(exponent_of(x).bit_length()) + guard_bits;
  Endpoint log2 = from_integer(exponent_of(x) - 1);
  const Endpoint factor = log_bound(LogBase::ten, from_word(2), bits, for_magnitude(Round::down, sign(log2)));
  return to_integer(Rounder(bits).multiply(log2, factor, Round::down), Round::down);
}

/// d.ddd * 10^exponent.
struct Decimal {
  Integer significand;
  Integer exponent;
};

/// |x| to this many digits. Rounding to nearest may miss a near tie.
Decimal round_to_digits(const Endpoint& x, int digits, Round round) {
  const Round direction = round == Round::nearest ? Round::down : round;
  const Integer limit = pow(Integer(10), digits);
  for (Decimal result{Integer(), decimal_exponent_below(x)};; ++result.exponent) {
    const Endpoint shifted = times_power_of_ten(absolute(x), digits - 1 - result.exponent, 4 * digits + 32, direction);
    result.significand = to_integer(shifted, round);
    if (result.significand == limit) return {limit / 10, result.exponent + 1};
    if (result.significand < limit) return result;
  }
}

void append(std::string& text, bool negative, const Decimal& decimal, int digits, bool keep_zeros) {
  const std::string all = decimal.significand.to_string();
  // A bound that falls just short of a power of ten has one digit fewer.
  append_decimal(text, negative, keep_zeros ? all : without_trailing_zeros(all),
                 decimal.exponent + (static_cast<int>(all.size()) - digits), digits);
}

/// 10^n = (mantissa + t) * 2^exponent with 0 <= t < 1, and t = 0 if `exact`.
struct PowerOfTen {
  DoubleWord mantissa;
  std::int64_t exponent;
  bool exact;
};

constexpr int table_reach = 360;

const PowerOfTen& power_of_ten(std::int64_t n) {
  static const auto table = [] {
    std::array<PowerOfTen, 2 * table_reach + 1> powers{};
    for (int k = -table_reach; k <= table_reach; ++k) {
      const Endpoint below = times_power_of_ten(from_word(1), k, 128, Round::down);
      powers[k + table_reach] = {DoubleWord{limbs(below)[1]} << 64 | limbs(below)[0], below.fields.exponent - 128,
                                 k >= 0 && k <= 55};
    }
    return powers;
  }();
  return table[n + table_reach];
}

/// The usual case in integer arithmetic: one limb, up to 18 digits, the range of doubles. False if it does not apply.
bool append_short(std::string& text, const Endpoint& x, int digits, Round round) {
  if (!is_word(x) || digits > 18) return false;
  const std::int64_t exponent = decimal_exponent_of_power_of_two(x.fields.exponent - 1);
  if (std::abs(digits - 1 - exponent) > table_reach) return false;
  const PowerOfTen& power = power_of_ten(digits - 1 - exponent);
  // The scaled number is (high + low / 2^64) / 2^shift, plus less than 1 / 2^shift unless the power is exact.
  const DoubleWord low = DoubleWord{x.fields.limbs[0]} * static_cast<std::uint64_t>(power.mantissa);
  const DoubleWord high = x.fields.limbs[0] * (power.mantissa >> 64) + (low >> 64);
  const auto shift = static_cast<int>(-power.exponent - x.fields.exponent);
  if (!power.exact && (high + 1) >> shift != high >> shift) return false;
  auto whole = static_cast<std::uint64_t>(high >> shift);
  bool inexact = !power.exact || high << (128 - shift) != 0 || static_cast<std::uint64_t>(low) != 0;

  // The estimate of the exponent may be one short, which gives a digit too many.
  const PowerOfTen& limit = power_of_ten(digits);
  const bool long_by_one = whole >= limit.mantissa >> -limit.exponent;
  if (long_by_one) {
    inexact = inexact || whole % 10 != 0;
    whole /= 10;
  }
  if (round == Round::up && inexact) ++whole;
  std::array<char, 20> buffer;
  const std::string_view all(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), whole).ptr);
  append_decimal(text, sign(x) < 0, without_trailing_zeros(all),
                 exponent + (long_by_one ? 1 : 0) + static_cast<int>(all.size()) - digits, digits);
  return true;
}

void append_end(std::string& text, const Endpoint& x, int digits, Round round) {
  round = for_magnitude(round, sign(x));
  if (!is_regular(x)) {
    text += sign(x) == 0 ? "0" : sign(x) > 0 ? "inf" : "-inf";
  } else if (!append_short(text, x, digits, round)) {
    append(text, sign(x) < 0, round_to_digits(x, digits, round), digits, false);
  }
}

int digits_for(const Interval& a, int digits) {
  if (digits < 0 || digits > max_digits) {
    throw InputError("cannot print " + std::to_string(digits) + " digits; use 1 to " + std::to_string(max_digits));
  }
  if (digits != 0) return digits;
  const int bits = a.precision().value != 0
                       ? a.precision().value
                       : std::max({default_precision.value, lower_end(a).fields.bits, upper_end(a).fields.bits});
  return static_cast<int>(decimal_exponent_of_power_of_two(bits)) + 3;
}

/// Whether all of |a| is within a unit in the last place of the decimal.
bool is_faithful(const Interval& a, const Decimal& decimal, int digits) {
  const auto shifted = [&](const Integer& significand, Round round) {
    return times_power_of_ten(from_integer(significand), decimal.exponent + 1 - digits, 4 * digits + 32, round);
  };
  const Interval size = abs(a);
  return compare(shifted(decimal.significand - 1, Round::up), lower_end(size)) <= 0 &&
         compare(upper_end(size), shifted(decimal.significand + 1, Round::down)) <= 0;
}

Interval parse_end(std::string_view text, Bits bits) {
  text = without_blanks(text);
  const std::string_view word = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  if (word != "inf" && word != "infinity") return Exact::parse(text).to_interval(bits);
  return (text.starts_with('-') ? -Interval::infinity() : Interval::infinity()).with_precision(bits);
}

/// Appends "d.ddde".
void append_mantissa(std::string& text, std::string_view digits) {
  text += digits.front();
  if (digits.size() > 1) text.append(1, '.').append(digits.substr(1));
  text += 'e';
}

}  // namespace

void detail::append_decimal(std::string& text, bool negative, std::string_view digits, std::int64_t exponent,
                            int plain_below) {
  if (negative) text += '-';
  const auto whole_digits = static_cast<std::size_t>(exponent + 1);
  if (exponent < -4 || exponent >= plain_below) {
    append_mantissa(text, digits);
    std::array<char, 24> buffer;
    text.append(
        std::string_view(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), exponent).ptr));
  } else if (exponent < 0) {
    text.append("0.000", 1 - exponent).append(digits);
  } else if (digits.size() <= whole_digits) {
    text.append(digits).append(whole_digits - digits.size(), '0');
  } else {
    text.append(digits.substr(0, whole_digits)) += '.';
    text.append(digits.substr(whole_digits));
  }
}

void detail::append_decimal(std::string& text, bool negative, std::string_view digits, const Integer& exponent,
                            int plain_below) {
  if (exponent.bit_length() < 60) return append_decimal(text, negative, digits, exponent.to_int64(), plain_below);
  if (negative) text += '-';
  append_mantissa(text, digits);
  text += exponent.to_string();
}

Interval Interval::parse(std::string_view text, Bits bits) {
  text = without_blanks(text);
  if (!text.starts_with('[')) return Exact::parse(text).to_interval(bits);
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || !text.ends_with(']')) {
    throw InputError("\"" + std::string(text.substr(0, 60)) + "\" is not an interval; write [lower, upper]");
  }
  const Interval first = parse_end(text.substr(1, comma - 1), bits);
  const Interval last = parse_end(text.substr(comma + 1, text.size() - comma - 2), bits);
  if (at_most(first, last) == Verdict::refuted) {
    throw InputError("the ends of \"" + std::string(text.substr(0, 60)) + "\" are out of order; swap them");
  }
  return hull(first, last);
}

void append_lower(std::string& text, const Interval& a, int digits) {
  append_end(text, lower_end(a), digits_for(a, digits), Round::down);
}

void append_upper(std::string& text, const Interval& a, int digits) {
  append_end(text, upper_end(a), digits_for(a, digits), Round::up);
}

DecimalEnds to_decimal(const Interval& a, int digits) {
  DecimalEnds ends;
  append_lower(ends.lo, a, digits);
  append_upper(ends.hi, a, digits);
  return ends;
}

std::string to_string(const Interval& a, int digits) {
  const DecimalEnds ends = to_decimal(a, digits);
  return ends.lo == ends.hi && a.is_finite() ? ends.lo : "[" + ends.lo + ", " + ends.hi + "]";
}

std::string to_short_string(const Interval& a, int digits) {
  digits = digits_for(a, digits);
  if (a.is_finite() && !a.contains_zero()) {
    const Interval middle = a.midpoint();
    const auto known = static_cast<int>(decimal_exponent_of_power_of_two(a.relative_accuracy_bits())) + 3;
    for (int count = std::min(digits, known); count >= std::min(digits, 2); --count) {
      const Decimal decimal = round_to_digits(lower_end(middle), count, Round::nearest);
      if (!is_faithful(a, decimal, count)) continue;
      std::string text;
      append(text, sign(lower_end(a)) < 0, decimal, count, count < digits);
      return text;
    }
  }
  return to_string(a, digits);
}

std::ostream& operator<<(std::ostream& stream, const Interval& a) {
  return stream << to_string(a, static_cast<int>(std::clamp<std::streamsize>(stream.precision(), 1, max_digits)));
}

}  // namespace squasher
