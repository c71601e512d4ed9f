#include "scalars/ball/floating/exp_tables.hpp"

#include <algorithm>

#include "scalars/ball/floating/limb_packing.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher::floating::limbs {
namespace {

/// Bits beyond the last limb. They take up the errors of 511 products, all rounded down.
constexpr int guard_bits = 64;

/// An integer at most 2 below x 2^scale, for x in (0, 1) known to scale + 8 bits.
Integer scaled_down(const Interval& x, int scale) { return floor(ldexp(x.lower_rational(), scale)); }

Integer exp_of_minus_power_of_two(int exponent, int scale) {
  return scaled_down(exp(ldexp(Interval(-1, Bits{scale + 8}), exponent)), scale);
}

void append(std::vector<std::int64_t>& table, const Integer& scaled, int size) {
  table.resize(table.size() + size);
  unpack({mpz_limbs_read(scaled.gmp()), mpz_size(scaled.gmp())}, guard_bits, std::span(table).last(size));
}

}  // namespace

ExpTables::ExpTables(int size) {
  const int scale = size * limb_bits + guard_bits;
  powers.reserve((table_count << digit_bits) * size);
  for (int first_bit = 0; first_bit < limb_bits; first_bit += digit_bits) {
    const Integer base = exp_of_minus_power_of_two(first_bit - limb_bits, scale);
    Integer power = (Integer(1) << scale) - 1;
    for (int digit = 0; digit < 1 << std::min(digit_bits, limb_bits - first_bit); ++digit) {
      append(powers, power, size);
      power *= base;
      power >>= scale;
    }
  }
  powers.push_back(0);

  Integer coefficient = exp_of_minus_power_of_two(-limb_bits, scale);
  for (int k = 1; k <= size; ++k) {
    append(taylor, coefficient, size);
    coefficient /= k;
  }
  const Interval log_2 = log(Interval(2, Bits{scale + limb_bits + 8}));
  append(ln2, scaled_down(log_2, scale + limb_bits), size + 1);
  append(half_log2_e, scaled_down(1 / (2 * log_2), scale + limb_bits), size + 1);
}

}  // namespace squasher::floating::limbs
