#pragma once

// Word 0 of a number is its exponent minus `zero_exponent`. It alone tells whether the number is exactly zero, or
// marked as beyond the rules; the other words then hold some valid number, which means nothing.

#include "scalars/ball/floating/constants.hpp"
#include "scalars/ball/floating/lanes.hpp"

SQUASHER_BEGIN_LANES
namespace squasher::floating {
namespace {

SQUASHER_INLINE Int exponent_word(const std::byte* place) { return load_word<Int>(place, 0); }
SQUASHER_INLINE Int load_exponent(const std::byte* place) { return exponent_word(place) + zero_exponent; }

SQUASHER_INLINE void store_exponent(std::byte* place, Int exponent) {
  const Int word = (exponent > max_exponent) || (exponent < -max_exponent) ? all_lanes(marked_exponent - zero_exponent)
                                                                           : exponent - zero_exponent;
  store_word(place, 0, exponent < least_nonzero_exponent ? Int{} : word);
}

/// Minus the exponent of x, or the mark if x is zero, marked or too wide.
template <class Mask>
SQUASHER_INLINE Int reciprocal_exponent(const std::byte* x, Mask too_wide) {
  const Int exponent = load_exponent(x);
  return too_wide || (exponent > max_exponent) || (exponent < -max_exponent) ? all_lanes(marked_exponent) : -exponent;
}

}  // namespace
}  // namespace squasher::floating
SQUASHER_END_LANES
