// Word 0 of a number is its exponent minus `zero_exponent`. It alone tells whether the number is exactly zero, or
// marked as beyond the rules; the other words then hold some valid number, which means nothing.
#if defined(SQUASHER_FLOATING_EXPONENT) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FLOATING_EXPONENT
#undef SQUASHER_FLOATING_EXPONENT
#else
#define SQUASHER_FLOATING_EXPONENT
#endif

#include "scalars/ball/floating/constants.hpp"
#include "scalars/ball/floating/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {
namespace {

SQUASHER_RULE Int exponent_word(const std::byte* place) { return load_int(place, 0); }
SQUASHER_RULE Int load_exponent(const std::byte* place) { return exponent_word(place) + zero_exponent; }

SQUASHER_RULE Mask is_out_of_range(Int exponent) { return exponent > max_exponent || exponent < -max_exponent; }

SQUASHER_RULE void store_exponent(std::byte* place, Int exponent) {
  const Int word = choose(is_out_of_range(exponent), Int(marked_exponent - zero_exponent), exponent - zero_exponent);
  store_word(place, 0, choose(exponent < least_nonzero_exponent, Int(0), word));
}

/// Minus the exponent of x, or the mark if x is zero, marked or too wide.
SQUASHER_RULE Int reciprocal_exponent(const std::byte* x, Mask too_wide) {
  const Int exponent = load_exponent(x);
  return choose(too_wide || is_out_of_range(exponent), Int(marked_exponent), -exponent);
}

}  // namespace
}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
