#include "scalars/text/powers_of_ten.hpp"

#include <cstdlib>

#include "scalars/interval/rounder.hpp"

namespace squasher::detail {
namespace {

/// Room for 2^128 * 5^360, least significant limb first.
using LongInteger = std::array<std::uint64_t, 17>;

/// The top 128 bits of value * 2^exponent, for a value of at least three limbs.
constexpr PowerOfTen leading_bits(const LongInteger& value, int exponent, bool exact) {
  std::size_t top = value.size() - 1;
  while (value[top] == 0) --top;
  const int zeros = std::countl_zero(value[top]);
  const DoubleWord mantissa =
      (DoubleWord{value[top]} << 64 | value[top - 1]) << zeros | DoubleWord{value[top - 2]} >> (64 - zeros);
  return {mantissa, exponent + 64 * (static_cast<int>(top) - 1) - zeros, exact ? 0U : 1U};
}

/// 10^n = 5^n 2^n, where 5^n fits 128 bits up to n = 55. Dividing by 5 again and again rounds down only once.
constexpr auto make_power_table() {
  std::array<PowerOfTen, 2 * power_table_reach + 1> table{};
  LongInteger rising{0, 0, 1};
  LongInteger falling{};
  falling.back() = 1;
  for (int n = 0; n <= power_table_reach; ++n) {
    table[power_table_reach - n] = leading_bits(falling, -n - 1024, false);
    table[power_table_reach + n] = leading_bits(rising, n - 128, n <= 55);
    DoubleWord carry = 0;
    for (std::uint64_t& limb : rising) {
      carry = DoubleWord{limb} * 5 + (carry >> 64);
      limb = static_cast<std::uint64_t>(carry);
    }
    carry = 0;
    for (auto limb = falling.rbegin(); limb != falling.rend(); ++limb) {
      carry = carry % 5 << 64 | *limb;
      *limb = static_cast<std::uint64_t>(carry / 5);
    }
  }
  return table;
}

/// base^(2^k) for each k. Rounded down to 320 bits, the last square still has over 190 right ones.
std::array<PowerOfTen, large_power_bits> repeated_squares(bool of_a_tenth) {
  constexpr int bits = 320;
  Rounder rounder(bits);
  Endpoint power = of_a_tenth ? rounder.divide(from_word(1), from_word(10), Round::down) : from_word(10);
  std::array<PowerOfTen, large_power_bits> squares{};
  for (PowerOfTen& square : squares) {
    const int top = limb_count(power.fields.bits) - 1;
    const Integer exponent = exponent_of(power) - 128;
    const std::uint64_t size = mpz_getlimbn(exponent.gmp(), 0);
    square = {DoubleWord{limbs(power)[top]} << 64 | (top > 0 ? limbs(power)[top - 1] : 0),
              static_cast<std::int64_t>(exponent.sign() < 0 ? 0 - size : size), 2};
    power = rounder.multiply(power, power, Round::down);
  }
  return squares;
}

/// The top half of a product. With the low limbs' carries left out it is short by less than 3.
DoubleWord high_product(DoubleWord a, DoubleWord b) {
  const auto low = [](DoubleWord x) { return static_cast<std::uint64_t>(x); };
  return (a >> 64) * (b >> 64) + ((a >> 64) * low(b) >> 64) + (low(a) * (b >> 64) >> 64);
}

}  // namespace

constexpr std::array<PowerOfTen, 2 * power_table_reach + 1> power_table = make_power_table();

PowerOfTen large_power_of_ten(__int128_t n) {
  static const std::array table = {repeated_squares(false), repeated_squares(true)};
  const auto size = static_cast<DoubleWord>(n < 0 ? -n : n);
  const auto low = static_cast<std::int64_t>(size % 256);
  PowerOfTen power = small_power_of_ten(n < 0 ? -low : low);
  auto exponent = static_cast<std::uint64_t>(power.exponent);
  for (const int first_bit : {8, 64 + 8}) {
    for (auto rest = static_cast<std::uint64_t>(size >> first_bit); rest != 0; rest &= rest - 1) {
      const PowerOfTen& factor = table[n < 0 ? 1 : 0][first_bit + std::countr_zero(rest)];
      const DoubleWord product = high_product(power.mantissa, factor.mantissa);
      const int zeros = std::countl_zero(static_cast<std::uint64_t>(product >> 64));
      power.mantissa = product << zeros;
      exponent += static_cast<std::uint64_t>(factor.exponent) + 128 - zeros;
    }
  }
  // Each of at most 113 steps loses under 2^-126 with its factor and 2^-124 in the product: under 2^-116 in all.
  return {power.mantissa, static_cast<std::int64_t>(exponent), 4096};
}

__int128_t large_decimal_exponent(__int128_t e) {
  constexpr DoubleWord log10_of_2 =
      DoubleWord{0x4D104D427DE7FBCC} << 64 | 0x47C4ACD605BE48BC;  // Times 2^128, rounded down.
  // In 128ths, and short by less than 4.
  const auto size = static_cast<__int128_t>(high_product(static_cast<DoubleWord>(e < 0 ? -e : e) << 7, log10_of_2));
  return (e < 0 ? -size - 4 : size) >> 7;
}

}  // namespace squasher::detail
