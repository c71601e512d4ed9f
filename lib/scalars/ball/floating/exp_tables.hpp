#pragma once

#include <cstdint>
#include <vector>

namespace squasher::floating::limbs {

/// Fractions of `size` limbs for LongBall's exp. Each is below its true value by less than 1 + 2^-30 units.
struct ExpTables {
  explicit ExpTables(int size);

  /// Row (table << digit_bits) + digit holds exp(-digit 2^(digit_bits table - 52)). One spare word follows the last.
  std::vector<std::int64_t> powers;
  /// Row k holds exp(-2^-52) / k!, for k < size.
  std::vector<std::int64_t> taylor;
  /// These have one more limb.
  std::vector<std::int64_t> ln2, half_log2_e;
};

/// Built on first use, in about a millisecond.
template <int Size>
const ExpTables& exp_tables() {
  static const ExpTables tables(Size);
  return tables;
}

}  // namespace squasher::floating::limbs
