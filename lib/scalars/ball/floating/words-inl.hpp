// The *-inl.hpp of this folder hold the one algorithm of WideBall and LongBall, written on `Int` and `Float`: one word
// from each of `Float::width` numbers. These lie in packs, or singly in a file that defines SQUASHER_ONE_LANE.
// Everything has internal linkage, so the linker cannot take the one for the other.
#if defined(SQUASHER_FLOATING_WORDS) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FLOATING_WORDS
#undef SQUASHER_FLOATING_WORDS
#else
#define SQUASHER_FLOATING_WORDS
#endif

#include "scalars/ball/floating/constants.hpp"
#include "simd/limb_products-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {
namespace {

using namespace floating;

/// The bytes from one word of a number to the next.
#ifdef SQUASHER_ONE_LANE
constexpr std::ptrdiff_t word_stride = 8;
#else
constexpr std::ptrdiff_t word_stride = 64;
#endif

constexpr std::int64_t constant_bits(double value) { return std::bit_cast<std::int64_t>(value); }
constexpr double two_to_the(int exponent) { return std::bit_cast<double>((std::int64_t{1023} + exponent) << 52); }

/// The e with 2^(e-1) <= x < 2^e, for a positive normal x.
SQUASHER_RULE Int exponent_of(Float x) { return shift_down(bits_of(x), 52) - 1022; }
/// 2^exponent, which has to be a normal double.
SQUASHER_RULE Float power_of_two(Int exponent) { return from_bits((exponent + 1023) << 52); }
/// Exact for 0 <= x < 2^52.
SQUASHER_RULE Float to_float(Int x) { return from_bits(x | constant_bits(0x1p52)) - 0x1p52; }

/// Word `index` of the numbers that begin at `place`.
SQUASHER_RULE Float load_float(const std::byte* place, int index) { return Float::load(place + index * word_stride); }
SQUASHER_RULE Int load_int(const std::byte* place, int index) { return load_integers(place + index * word_stride); }
SQUASHER_RULE void store_word(std::byte* place, int index, Float word) { word.store(place + index * word_stride); }
SQUASHER_RULE void store_word(std::byte* place, int index, Int word) {
  store_integers(word, place + index * word_stride);
}

}  // namespace
}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
