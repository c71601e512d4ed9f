#include <fmt/core.h>

#include "squasher/evaluate/enclose.hpp"

namespace squasher {
namespace {

// At least digits * log2(10).
int bits_for(int digits) { return static_cast<int>((std::int64_t{digits} * 33220 + 9999) / 10000); }

}  // namespace

Accuracy Accuracy::digits(int count) {
  if (count < 1 || count > max_digits) {
    throw InputError(fmt::format("{} digits were asked for; ask for 1 to {}", count, max_digits));
  }
  return {count, bits_for(count)};
}

Accuracy Accuracy::bits(Bits precision) {
  if (precision.value < 2 || precision.value > max_bits) {
    throw InputError(fmt::format("{} bits were asked for; ask for 2 to {}", precision.value, max_bits));
  }
  return {0, precision.value};
}

bool has_digits(const Interval& value, int digits) {
  const int bits = value.relative_accuracy_bits();
  if (bits >= bits_for(digits)) return true;
  if (bits + 4 < bits_for(digits) || value.contains_zero()) return false;
  return at_most(value.width() * pow(Integer(10), digits), value.mignitude()) == Verdict::proved;
}

}  // namespace squasher
