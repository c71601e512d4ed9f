// Fixed-point fractions x = sum of x[i] B^-(i+1) with B = 2^52. Limbs lie in [0, B); columns are limbs whose carries
// are still to be passed on. proofs/rounding/long_ball.md bounds every truncation here.
#if defined(SQUASHER_FLOATING_LIMBS) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FLOATING_LIMBS
#undef SQUASHER_FLOATING_LIMBS
#else
#define SQUASHER_FLOATING_LIMBS
#endif

#include <algorithm>

#include "scalars/ball/floating/constants.hpp"
#include "scalars/ball/floating/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE::limbs {
namespace {

using namespace floating::limbs;
namespace far = floating::far;

/// Column d gets the high halves of all a[i] b[d - i], and column d + 1 their low halves. A few diagonals are summed
/// side by side, so that no addition waits for the one before.
template <class Diagonal, int ASize, int BSize, int Size>
SQUASHER_RULE void sum_diagonals(const Int* a, const Int* b, Int* columns) {
  constexpr int group = Diagonal::at_once;
  const typename Diagonal::template Factors<ASize> x{a};
  const typename Diagonal::template Factors<BSize> y{b};
  Int low = 0;
  SQUASHER_UNROLL
  for (int first = 0; first < Size; first += group) {
    Diagonal sums[group];
    SQUASHER_UNROLL
    for (int g = 0; g < group; ++g) {
      sums[g] =
          Diagonal::expecting(std::max(0, std::min({first + g + 1, ASize, BSize, ASize + BSize - 1 - first - g})));
    }
    SQUASHER_UNROLL
    for (int i = 0; i < ASize; ++i) {
      SQUASHER_UNROLL
      for (int g = 0; g < group; ++g) {
        if (first + g - i >= 0 && first + g - i < BSize) sums[g].add(x.limbs[i], y.limbs[first + g - i]);
      }
    }
    SQUASHER_UNROLL
    for (int g = 0; g < group; ++g) {
      if (first + g < Size) columns[first + g] = low + sums[g].high();
      low = sums[g].low();
    }
  }
}

template <class Diagonal, int ASize, int BSize, int Size>
[[gnu::noinline]] void sum_many_diagonals(const Int* a, const Int* b, Int* columns) {
  sum_diagonals<Diagonal, ASize, BSize, Size>(a, b, columns);
}

/// The first `Size` columns of a b. They fall short of it by less than 2 Size + 2 units of the last.
template <class Diagonal, int ASize, int BSize, int Size>
SQUASHER_RULE void multiply(const Int* a, const Int* b, Int* columns) {
  if constexpr (ASize * BSize > 40) {
    sum_many_diagonals<Diagonal, ASize, BSize, Size>(a, b, columns);
  } else {
    sum_diagonals<Diagonal, ASize, BSize, Size>(a, b, columns);
  }
}

template <int Size>
SQUASHER_RULE void copy(const Int* from, Int* to) {
  SQUASHER_UNROLL
  for (int i = 0; i < Size; ++i) to[i] = from[i];
}

enum class Columns { nonnegative, any_sign };

/// Turns all columns but the first into limbs, and keeps the value.
template <int Size, Columns Kind = Columns::nonnegative>
SQUASHER_RULE void carry(Int* columns) {
  Int column = columns[Size - 1];
  SQUASHER_UNROLL
  for (int i = Size - 1; i > 0; --i) {
    columns[i] = column & limb_mask;
    column = columns[i - 1] + (Kind == Columns::any_sign ? column >> limb_bits : shift_down(column, limb_bits));
  }
  columns[0] = column;
}

/// a b in `Size` limbs and a guard limb.
template <class Diagonal, int Size>
SQUASHER_RULE void multiply_and_carry(const Int* a, const Int* b, Int* product) {
  multiply<Diagonal, Size, Size, Size + 1>(a, b, product);
  carry<Size + 1>(product);
}

/// Shifts whole columns out, and returns the shift that is left, below one limb.
template <int Size>
SQUASHER_RULE Int shift_out_columns(Int* columns, Int shift) {
  SQUASHER_UNROLL
  for (int step = 16; step > 0; step /= 2) {
    const Mask moves = shift > step * limb_bits - 1;
    if (step >= Size || !any(moves)) continue;
    SQUASHER_UNROLL
    for (int i = Size - 1; i >= 0; --i) columns[i] = choose(moves, i >= step ? columns[i - step] : Int(0), columns[i]);
    shift = choose(moves, shift - step * limb_bits, shift);
  }
  return shift;
}

/// Divides nonnegative columns by 2^shift, for any shift >= 0, and drops what falls off the end.
template <int Size>
SQUASHER_RULE void shift_right(Int* columns, Int shift) {
  const Mask stays = shift < Size * limb_bits;
  shift = choose(stays, shift, Int(0));
  if (any(shift > limb_bits - 1)) shift = shift_out_columns<Size>(columns, shift);
  const Int down = choose(stays, shift, Int(63));
  const Int up = limb_bits - shift;
  const Int mask = choose(stays, Int(limb_mask), Int(0));
  SQUASHER_UNROLL
  for (int i = Size - 1; i > 0; --i) columns[i] = shift_down(columns[i], down) + ((columns[i - 1] << up) & mask);
  columns[0] = shift_down(columns[0], down);
}

/// (limb + units) / B, exactly.
SQUASHER_RULE Float to_fraction(Int limb, int units) {
  return from_bits(limb | constant_bits(1.0)) - (1.0 - units * 0x1p-52);
}

/// `Size` limbs of t = 1 / (1 + x), by Newton's iteration from below. x has `XSize` limbs; t needs room for Size + 1.
template <class Diagonal, int Size, int XSize>
SQUASHER_RULE void reciprocal_of_one_plus(const Int* x, Int* t) {
  if constexpr (Size == 1) {
    t[0] = bits_of(1.0 / from_bits(x[0] | constant_bits(1.0)) + 1.0) - (constant_bits(1.0) + reciprocal_margin);
  } else {
    constexpr int known = Size == 2 ? 1 : Size / 2 + 1;
    constexpr int fresh = Size - known + 1;
    reciprocal_of_one_plus<Diagonal, known, XSize>(x, t);

    // The residual 1 - t - t x, less one unit. Its first known - 1 limbs are zero, so they are left out.
    Int product[Size + 1];
    multiply<Diagonal, known, (Size < XSize ? Size + 1 : XSize), Size + 1>(t, x, product);
    Int residual[fresh + 1];
    SQUASHER_UNROLL
    for (int i = 0; i <= fresh; ++i) residual[i] = -product[known - 1 + i];
    residual[0] -= t[known - 1];
    residual[fresh - 1] -= 1;
    carry<fresh + 1, Columns::any_sign>(residual);
    residual[0] = residual[0] & limb_mask;

    const Int last_known = t[known - 1];
    Int step[fresh + 1];
    multiply<Diagonal, (known <= fresh ? known : fresh + 1), fresh, fresh + 1>(t, residual, step);
    SQUASHER_UNROLL
    for (int i = 0; i <= fresh; ++i) t[known - 1 + i] = step[i];
    t[known - 1] += last_known;
    carry<Size + 1>(t);
  }
}

}  // namespace
}  // namespace squasher::HWY_NAMESPACE::limbs
HWY_AFTER_NAMESPACE();
#endif
