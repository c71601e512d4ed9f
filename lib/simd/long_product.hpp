#pragma once

// The leading words of a product of two long integers, with the lanes along one of them.

#include <cstddef>
#include <cstdint>
#include <span>

namespace squasher::simd {

/// Beyond this, a column's sum could overflow.
inline constexpr std::size_t max_factor_words = 640;

struct LongProduct {
  /// Whether `leading_words` needs doubles to round toward zero.
  bool rounds_toward_zero;
  /// Fills `out` with the leading words of a b, less 1 at most. Words go from the least significant one. It is null if
  /// the processor has no vectors.
  void (*leading_words)(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
                        std::span<std::uint64_t> out);
};

[[nodiscard]] const LongProduct& long_product();

}  // namespace squasher::simd
