#include "scalars/text/powers_of_ten.hpp"

#include <cstdlib>

#include "scalars/interval/endpoint_functions.hpp"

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

PowerOfTen compute_power(std::int64_t n) {
  const Endpoint below = times_power_of_ten(from_word(1), n, 128, Round::down);
  return {DoubleWord{limbs(below)[1]} << 64 | limbs(below)[0], below.fields.exponent - 128, 2};
}

/// The top half of a product. With the low limbs' carries left out it is short by less than 3.
DoubleWord high_product(DoubleWord a, DoubleWord b) {
  const auto low = [](DoubleWord x) { return static_cast<std::uint64_t>(x); };
  return (a >> 64) * (b >> 64) + ((a >> 64) * low(b) >> 64) + (low(a) * (b >> 64) >> 64);
}

}  // namespace

constexpr std::array<PowerOfTen, 2 * power_table_reach + 1> power_table = make_power_table();

PowerOfTen large_power_of_ten(std::int64_t n) {
  static const auto table = [] {
    std::array<std::array<PowerOfTen, large_power_bits>, 2> powers{};
    for (int k = 0; k < large_power_bits; ++k) {
      powers[0][k] = compute_power(std::int64_t{1} << k);
      powers[1][k] = compute_power(-(std::int64_t{1} << k));
    }
    return powers;
  }();
  PowerOfTen power = small_power_of_ten(n % 256);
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

}  // namespace squasher::detail
