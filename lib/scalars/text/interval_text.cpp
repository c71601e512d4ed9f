// Intervals to and from decimal text.

#include <cstdlib>
#include <ostream>

#include "scalars/interval/endpoint_functions.hpp"
#include "scalars/interval/ends.hpp"
#include "scalars/text/decimal_text.hpp"
#include "squasher/scalars/exact.hpp"

namespace squasher {

using namespace detail;

namespace {

constexpr int max_digits = 10'000'000;

/// floor(log10 |x|), or a little less.
Integer decimal_exponent_below(const Endpoint& x) {
  if (!x.fields.big_exponent) return decimal_exponent_of_power_of_two(x.fields.exponent - 1);
  const int bits = static_cast<int>(exponent_of(x).bit_length()) + guard_bits;
  Endpoint log2 = from_integer(exponent_of(x) - 1);
  const auto log10_of_2 = [](int precision, Round round) {
    return log_bound(LogBase::ten, from_word(2), precision, round);
  };
  constexpr int stored_bits = 256;
  static const EndpointPair stored{log10_of_2(stored_bits, Round::down), log10_of_2(stored_bits, Round::up)};
  const Round round = for_magnitude(Round::down, sign(log2));
  const Endpoint factor = bits > stored_bits     ? log10_of_2(bits, round)
                          : round == Round::down ? stored.lower
                                                 : stored.upper;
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

}  // namespace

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
    const bool negative = sign(lower_end(a)) < 0;
    Rounder to_word(max_word_bits);
    const Endpoint lower = to_word.rounded(lower_end(a), Round::down);
    const Endpoint upper = to_word.rounded(upper_end(a), Round::up);
    std::string text;
    if (append_short_between(text, negative ? upper : lower, negative ? lower : upper, digits)) return text;

    const Interval middle = a.midpoint();
    const auto known = static_cast<int>(decimal_exponent_of_power_of_two(a.relative_accuracy_bits())) + 3;
    for (int count = std::min(digits, known); count >= std::min(digits, 2); --count) {
      const Decimal decimal = round_to_digits(lower_end(middle), count, Round::nearest);
      if (!is_faithful(a, decimal, count)) continue;
      append(text, negative, decimal, count, count < digits);
      return text;
    }
  }
  return to_string(a, digits);
}

std::ostream& operator<<(std::ostream& stream, const Interval& a) {
  return stream << to_string(a, static_cast<int>(std::clamp<std::streamsize>(stream.precision(), 1, max_digits)));
}

}  // namespace squasher
