// The exponent of a term or a sum, in one limb or, for FarBall, in several. The first limb is the number's word 0,
// which tells its kind as in exponent-inl.hpp. The later ones lie in [0, 2^52), and follow the number's other words.
#if defined(SQUASHER_FLOATING_LONG_EXPONENT) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FLOATING_LONG_EXPONENT
#undef SQUASHER_FLOATING_LONG_EXPONENT
#else
#define SQUASHER_FLOATING_LONG_EXPONENT
#endif

#include "scalars/ball/floating/exponent-inl.hpp"
#include "scalars/ball/floating/limbs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {
namespace {

/// A term's first limb is held less twice `zero_exponent`, so that it is never negative.
template <int Size, int OtherWords>
struct Exponent {
  Int limbs[Size];

  SQUASHER_RULE static Exponent least() {
    Exponent result;
    SQUASHER_UNROLL
    for (Int& limb : result.limbs) limb = 0;
    return result;
  }

  /// Of the product of two numbers, or of `left` alone.
  template <bool Product>
  SQUASHER_RULE static Exponent of_term(const std::byte* left, const std::byte* right) {
    Exponent result;
    result.limbs[0] = exponent_word(left) + (Product ? exponent_word(right) : Int(-zero_exponent));
    SQUASHER_UNROLL
    for (int i = 1; i < Size; ++i) result.limbs[i] = later_limb(left, i) + (Product ? later_limb(right, i) : Int(0));
    if constexpr (Product) limbs::carry<Size>(result.limbs);
    return result;
  }

  SQUASHER_RULE void raise_to(const Exponent& other) {
    if constexpr (Size == 1) {
      limbs[0] = larger_count(limbs[0], other.limbs[0]);
    } else {
      Int difference = limbs[Size - 1] - other.limbs[Size - 1];
      SQUASHER_UNROLL
      for (int i = Size - 2; i >= 0; --i) difference = limbs[i] - other.limbs[i] - shift_down(difference, 63);
      const Mask is_less = difference < 0;
      SQUASHER_UNROLL
      for (int i = 0; i < Size; ++i) limbs[i] = choose(is_less, other.limbs[i], limbs[i]);
    }
  }

  /// This minus an exponent that is not larger. From 2^52 on it may fall short, but not below 2^52.
  [[nodiscard]] SQUASHER_RULE Int above(const Exponent& other) const {
    Int gap = limbs[0] - other.limbs[0];
    SQUASHER_UNROLL
    for (int i = 1; i < Size; ++i) gap = (smaller_count(gap, Int(2)) << limbs::limb_bits) + (limbs[i] - other.limbs[i]);
    return gap;
  }

  /// A number's exponent in one word. Beyond +-2^52 it may be nearer to 0, but stays beyond.
  SQUASHER_RULE static Int clamped(const std::byte* x) {
    Int exponent = load_exponent(x);
    SQUASHER_UNROLL
    for (int i = 1; i < Size; ++i) {
      exponent = (larger(smaller(exponent, Int(1)), Int(-2)) << limbs::limb_bits) + later_limb(x, i);
    }
    return exponent;
  }

  /// A rule has stored a result with the exponent `given` + d, or as zero or marked. Makes that this exponent + d.
  /// Here the first limb is held as it is, and the later ones need not be carried.
  SQUASHER_RULE void settle(Int given, std::byte* out) {
    if constexpr (Size > 1) {
      const Int stored = load_exponent(out);
      const Mask is_special = is_out_of_range(stored);
      limbs[Size - 1] += stored - given;
      limbs::carry<Size, limbs::Columns::any_sign>(limbs);
      store_exponent(out, choose(is_special, stored, limbs[0]));
      SQUASHER_UNROLL
      for (int i = 1; i < Size; ++i) store_word(out, OtherWords + i - 1, limbs[i]);
    }
  }

 private:
  SQUASHER_RULE static Int later_limb(const std::byte* x, int i) { return load_int(x, OtherWords + i - 1); }
};

}  // namespace
}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
