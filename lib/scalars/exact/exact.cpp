#include "squasher/scalars/exact.hpp"

#include <cstdlib>

#include "scalars/exact/exact_parts.hpp"
#include "scalars/interval/endpoint_functions.hpp"
#include "scalars/interval/ends.hpp"
#include "scalars/text/powers_of_ten.hpp"

namespace squasher {

using namespace detail;

namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

/// An integer that orders doubles, and is 0 for both zeros. Comparing doubles would depend on the caller's flags.
std::int64_t rank(double value) {
  const auto pattern = std::bit_cast<std::uint64_t>(value);
  const auto size = static_cast<std::int64_t>(pattern & ~sign_bit);
  return (pattern & sign_bit) != 0 ? -size : size;
}

/// A point if the value fits `bits`, which is positive.
Interval enclose(const ScaledFraction& value, Bits bits) {
  const Endpoint numerator = from_integer(value.fraction.numerator());
  const Endpoint denominator = from_integer(value.fraction.denominator());
  Rounder rounder(bits.value);
  const auto bound = [&](Round round) {
    // If the value fits, its product with the denominator fits these bits.
    const int work = bits.value + denominator.fields.bits + guard_bits;
    Endpoint x =
        rounder.divide(value.tens.sign() == 0 ? numerator : times_power_of_ten(numerator, value.tens, work, round),
                       denominator, round);
    if (value.twos.sign() != 0) scale(x, value.twos);
    return x;
  };
  return Heritage(bits).interval(bound(Round::down), bound(Round::up));
}

/// The double nearest to a value that is not 0, and whether it is the value itself.
std::pair<double, bool> nearest_double(const ScaledFraction& value) {
  const mpz_srcptr numerator = mpq_numref(value.fraction.gmp());
  const mpz_srcptr denominator = mpq_denref(value.fraction.gmp());
  if (value.tens.sign() == 0 && value.twos.sign() == 0 && mpz_size(numerator) == 1 && mpz_size(denominator) == 1) {
    const Endpoint top = from_word(mpz_getlimbn(numerator, 0), value.fraction.sign());
    const Endpoint bottom = from_word(mpz_getlimbn(denominator, 0));
    return {to_double(divide_words(top, bottom, 53, Round::nearest), Round::nearest),
            top.fields.bits <= 53 && bottom.fields.bits == 1};
  }
  // A tie between two doubles fits 64 bits and so gives a point. Any other number is in the end enclosed clear of ties.
  for (Bits bits{64};; bits.value *= 2) {
    const Interval enclosure = enclose(value, bits);
    const double nearest = to_double(lower_end(enclosure), Round::nearest);
    if (rank(nearest) == rank(to_double(upper_end(enclosure), Round::nearest))) {
      return {nearest, enclosure.has_same_ends(Interval(nearest))};
    }
  }
}

Rational expand(const ScaledFraction& value) {
  if (value.tens.sign() == 0 && value.twos.sign() == 0) return value.fraction;
  if (abs(value.tens) * 4 + abs(value.twos) > max_exact_bits) {
    throw InputError("a number's exponent is too large to compute with exactly; keep it within +-16000000");
  }
  return ldexp(value.fraction * pow(Rational(10), value.tens.to_int64()), value.twos.to_int64());
}

std::int64_t length(const Rational& a) { return a.numerator().bit_length() + a.denominator().bit_length(); }

/// The sign of |ratio| - 1 for a ratio that is not 0.
int compare_with_one(const ScaledFraction& ratio) {
  // ratio = fraction * 5^tens * 2^(tens + twos) can be 1 only if the fraction can cancel both powers.
  const std::int64_t reach = length(ratio.fraction);
  if (abs(ratio.tens) <= reach && abs(ratio.tens + ratio.twos) <= reach) {
    const Rational size = abs(expand(ratio));
    return size < 1 ? -1 : size == 1 ? 0 : 1;
  }
  for (Bits bits{64};; bits.value *= 2) {
    const Verdict below = less(abs(enclose(ratio, bits)), 1);
    if (below != Verdict::undecided) return below == Verdict::proved ? -1 : 1;
  }
}

}  // namespace

Exact ExactParts::general(ScaledFraction value) {
  if (value.fraction.sign() == 0) return {};
  const auto [nearest, is_double] = nearest_double(value);
  Exact result = binary(nearest);
  if (is_double) return result;
  result.fields_.general = new Exact::General{std::move(value)};
  result.fields_.form = Exact::Form::general;
  return result;
}

ScaledFraction ExactParts::value_of(const Exact& a) {
  if (a.fields_.form == Exact::Form::general) return a.fields_.general->value;
  if (a.is_double()) return {to_rational(from_double(a.to_double())), 0, 0};
  return {Integer(a.fields_.significand) * a.sign(), a.fields_.exponent, 0};
}

Exact::Exact(double value) {
  if (!is_finite(value)) throw InputError(is_nan(value) ? "NaN is not a number" : "infinity is not a number");
  if (rank(value) != 0) fields_.nearest = value;
}

Exact::Exact(const Rational& value) : Exact(ExactParts::general({value, 0, 0})) {}

Exact::Exact(bool negative, std::uint64_t word) {
  const std::uint64_t size = negative ? -word : word;
  const Endpoint value = from_word(size, negative ? -1 : 1);
  fields_.nearest = detail::to_double(value, Round::nearest);
  if (value.fields.bits > 53) ExactParts::set_decimal(*this, size, 0);
}

void Exact::retain() const noexcept { fields_.general->owners.fetch_add(1, std::memory_order_relaxed); }

void Exact::release() const noexcept {
  if (fields_.general->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete fields_.general;
}

int Exact::sign() const {
  if (fields_.form == Form::general) return fields_.general->value.fraction.sign();
  return static_cast<int>(std::clamp<std::int64_t>(rank(fields_.nearest), -1, 1));
}

Interval Exact::to_interval(Bits bits) const {
  if (is_double()) return {fields_.nearest, fields_.nearest, bits};
  const Heritage heritage = Heritage(bits).inexact();
  if (fields_.form == Form::general) return enclose(fields_.general->value, heritage.bits);
  const auto count = static_cast<std::size_t>(std::abs(fields_.exponent));
  if (count >= powers_of_five.size()) return enclose(ExactParts::value_of(*this), heritage.bits);
  // 10^n = 5^n 2^n, and both factors are single words.
  const Endpoint significand = from_word(fields_.significand, sign(), fields_.exponent);
  const Endpoint fives = from_word(powers_of_five[count]);
  Rounder rounder(heritage.bits.value);
  const auto bound = [&](Round round) {
    return fields_.exponent >= 0 ? rounder.multiply(significand, fives, round)
                                 : rounder.divide(significand, fives, round);
  };
  return heritage.interval(bound(Round::down), bound(Round::up));
}

Rational Exact::to_rational() const {
  if (is_double()) return detail::to_rational(from_double(fields_.nearest));
  if (fields_.form == Form::general) return expand(fields_.general->value);
  if (fields_.exponent > 0 || fields_.exponent < -19) return expand(ExactParts::value_of(*this));
  Rational result;
  const std::uint64_t power = word_power_of_ten(-fields_.exponent);
  const std::uint64_t common = mpn_gcd_1(&power, 1, fields_.significand);
  mpq_set_ui(result.gmp(), fields_.significand / common, power / common);
  if (sign() < 0) mpq_neg(result.gmp(), result.gmp());
  return result;
}

Exact Exact::operator-() const {
  if (sign() == 0) return {};
  Exact result = ExactParts::binary(-fields_.nearest);
  if (fields_.form == Form::decimal) ExactParts::set_decimal(result, fields_.significand, fields_.exponent);
  if (fields_.form == Form::general) {
    const ScaledFraction& value = fields_.general->value;
    result.fields_.general = new General{{-value.fraction, value.tens, value.twos}};
    result.fields_.form = Form::general;
  }
  return result;
}

int Exact::compare(const Exact& other) const {
  // Rounding keeps order, so different doubles settle it.
  if (rank(fields_.nearest) != rank(other.fields_.nearest))
    return rank(fields_.nearest) < rank(other.fields_.nearest) ? -1 : 1;
  if (fields_.form == other.fields_.form) {
    const bool same = fields_.form == Form::general ? fields_.general->value == other.fields_.general->value
                                                    : fields_.significand == other.fields_.significand &&
                                                          fields_.exponent == other.fields_.exponent;
    if (same) return 0;
  }
  if (sign() != other.sign()) return sign() < other.sign() ? -1 : 1;
  const ScaledFraction a = ExactParts::value_of(*this);
  const ScaledFraction b = ExactParts::value_of(other);
  return sign() * compare_with_one({a.fraction / b.fraction, a.tens - b.tens, a.twos - b.twos});
}

}  // namespace squasher
