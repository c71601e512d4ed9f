#include "scalars/decimal_text.hpp"

#include <array>
#include <charconv>
#include <cstdlib>

#include "scalars/endpoint_functions.hpp"
#include "scalars/word_arithmetic.hpp"

namespace squasher::detail {
namespace {

/// 10^n = (mantissa + t) * 2^exponent, where the mantissa's top bit is set and 0 <= t <= error.
struct PowerOfTen {
  DoubleWord mantissa;
  std::int64_t exponent;
  unsigned error;
};

/// The table reaches as far as doubles do. Beyond it, powers are products of 10^(2^k).
constexpr int table_reach = 360;
constexpr int exponent_bits = 40;

PowerOfTen compute_power(std::int64_t n) {
  const Endpoint below = times_power_of_ten(from_word(1), n, 128, Round::down);
  return {DoubleWord{limbs(below)[1]} << 64 | limbs(below)[0], below.fields.exponent - 128,
          n >= 0 && n <= 55 ? 0U : 2U};
}

const PowerOfTen& small_power(std::int64_t n) {
  static const auto table = [] {
    std::array<PowerOfTen, 2 * table_reach + 1> powers{};
    for (int k = -table_reach; k <= table_reach; ++k) powers[k + table_reach] = compute_power(k);
    return powers;
  }();
  return table[n + table_reach];
}

/// The top half of a product. With the low limbs' carries left out it is short by less than 3.
DoubleWord high_product(DoubleWord a, DoubleWord b) {
  const auto low = [](DoubleWord x) { return static_cast<std::uint64_t>(x); };
  return (a >> 64) * (b >> 64) + ((a >> 64) * low(b) >> 64) + (low(a) * (b >> 64) >> 64);
}

PowerOfTen large_power(std::int64_t n) {
  static const auto table = [] {
    std::array<std::array<PowerOfTen, exponent_bits>, 2> powers{};
    for (int k = 0; k < exponent_bits; ++k) {
      powers[0][k] = compute_power(std::int64_t{1} << k);
      powers[1][k] = compute_power(-(std::int64_t{1} << k));
    }
    return powers;
  }();
  PowerOfTen power = small_power(n % 256);
  for (auto rest = static_cast<std::uint64_t>(std::abs(n - n % 256)); rest != 0; rest &= rest - 1) {
    const PowerOfTen& factor = table[n < 0 ? 1 : 0][std::countr_zero(rest)];
    const DoubleWord product = high_product(power.mantissa, factor.mantissa);
    const int zeros = std::countl_zero(static_cast<std::uint64_t>(product >> 64));
    power = {product << zeros, power.exponent + factor.exponent + 128 - zeros, 0};
  }
  // Each of at most 33 steps loses under 2^-126 with its factor and 2^-124 in the product: under 2^-118 in all.
  power.error = 1024;
  return power;
}

/// Appends "d.ddde".
void append_mantissa(std::string& text, std::string_view digits) {
  text += digits.front();
  if (digits.size() > 1) text.append(1, '.').append(digits.substr(1));
  text += 'e';
}

}  // namespace

void append_decimal(std::string& text, bool negative, std::string_view digits, std::int64_t exponent, int plain_below) {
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

void append_decimal(std::string& text, bool negative, std::string_view digits, const Integer& exponent,
                    int plain_below) {
  if (exponent.bit_length() < 60) return append_decimal(text, negative, digits, exponent.to_int64(), plain_below);
  if (negative) text += '-';
  append_mantissa(text, digits);
  text += exponent.to_string();
}

bool append_short(std::string& text, const Endpoint& x, int digits, Round round) {
  if (!is_word(x) || digits > 18 || std::abs(x.fields.exponent) >> exponent_bits != 0) return false;
  const std::int64_t exponent = decimal_exponent_of_power_of_two(x.fields.exponent - 1);
  const std::int64_t tens = digits - 1 - exponent;
  const PowerOfTen power = std::abs(tens) <= table_reach ? small_power(tens) : large_power(tens);
  // |x| 10^tens = (high + t) / 2^shift, where t is the fraction in `low` plus at most the power's error.
  const DoubleWord low = DoubleWord{x.fields.limbs[0]} * static_cast<std::uint64_t>(power.mantissa);
  const DoubleWord high = x.fields.limbs[0] * (power.mantissa >> 64) + (low >> 64);
  const auto shift = static_cast<int>(-power.exponent - x.fields.exponent);
  if (shift > 127 || (high + power.error) >> shift != high >> shift) return false;
  auto whole = static_cast<std::uint64_t>(high >> shift);
  bool inexact = power.error != 0 || high << (128 - shift) != 0 || static_cast<std::uint64_t>(low) != 0;

  // The estimate of the exponent is often one short, which gives a digit too many, and very seldom one over.
  const auto limit = static_cast<std::uint64_t>(small_power(digits).mantissa >> -small_power(digits).exponent);
  if (whole < limit / 10) return false;
  const bool long_by_one = whole >= limit;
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

}  // namespace squasher::detail
