#include "squasher/scalars/random.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "scalars/float_environment.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {

std::uint64_t RandomStream::bits() {
  const std::uint64_t word = drawn_ % block_.size();
  if (word == 0) {
    const r123::Philox4x64::ctr_type counter = {{drawn_ / block_.size(), 0, 0, 0}};
    const r123::Philox4x64::key_type key = {{key_[0], key_[1]}};
    const r123::Philox4x64::ctr_type words = r123::Philox4x64()(counter, key);
    std::copy(words.begin(), words.end(), block_.begin());
  }
  ++drawn_;
  return block_[word];
}

std::uint64_t RandomStream::up_to(std::uint64_t most) {
  if (most == 0) return 0;
  // Rejection keeps every value equally likely, and accepts more than half of the draws.
  const int unused = std::countl_zero(most);
  std::uint64_t value = bits() >> unused;
  while (value > most) value = bits() >> unused;
  return value;
}

double RandomStream::uniform() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53; }

double RandomStream::uniform(double low, double high) {
  const StandardFloatEnvironment environment;  // The ends may be subnormal.
  if (!std::isfinite(low) || !std::isfinite(high) || low > high) {
    throw InputError("a uniform number needs finite ends with low <= high");
  }
  if (low == high) return low;
  const int place = std::max(std::ilogb(std::max(std::abs(low), std::abs(high))) - 52, -1074);
  const auto multiple = [place](std::int64_t count) { return std::ldexp(static_cast<double>(count), place); };
  auto first = static_cast<std::int64_t>(std::ldexp(low, -place));
  auto last = static_cast<std::int64_t>(std::ldexp(high, -place));
  if (multiple(first) < low) ++first;
  if (multiple(last) > high) --last;
  return multiple(integer(first, last));
}

double RandomStream::magnitude(int lowest, int highest) {
  if (lowest < -1022 || lowest > highest || highest > 1023) {
    throw InputError("a random magnitude needs exponents with -1022 <= lowest <= highest <= 1023");
  }
  const auto exponent = static_cast<int>(integer(lowest, highest));
  return std::ldexp(uniform(1, 2 - std::numeric_limits<double>::epsilon()), exponent);
}

std::int64_t RandomStream::integer(std::int64_t low, std::int64_t high) {
  if (low > high) throw InputError("a random integer needs low <= high");
  const auto first = static_cast<std::uint64_t>(low);
  return static_cast<std::int64_t>(first + up_to(static_cast<std::uint64_t>(high) - first));
}

std::size_t RandomStream::index(std::size_t count) {
  if (count == 0) throw InputError("a random index needs a count of at least 1");
  return up_to(count - 1);
}

}  // namespace squasher
