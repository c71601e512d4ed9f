#pragma once

// Fixed-point fractions x = sum of x[i] B^-(i+1) with B = 2^52. Limbs lie in [0, B); columns are limbs whose carries
// are still to be passed on. proofs/rounding/long_ball.md bounds every truncation here.

#include <algorithm>

#include "scalars/floating/constants.hpp"
#include "scalars/floating/lanes.hpp"

SQUASHER_BEGIN_LANES
namespace squasher::floating::limbs {
namespace {

constexpr int max_limbs = 21;

/// `multiply` for long factors: a few diagonals at a time, from the last, over a copy of b with zeros at both ends.
[[gnu::noinline, maybe_unused]] void multiply_in_loops(const Int* a, int a_size, const Int* b, int b_size, Int* columns,
                                                       int size) {
  constexpr int group = Diagonal::at_once;
  Factor padded[max_limbs + 2 * group];
  Factor* const y = padded + group;
  for (int j = 0; j < b_size; ++j) y[j] = to_factor(b[j]);
  SQUASHER_UNROLL
  for (int j = 1; j < group; ++j) y[-j] = y[b_size - 1 + j] = Factor{};

  Int high_after = {};
  for (int last = size - 1; last >= 0; last -= group) {
    const int begin = std::max(0, last - group - b_size + 2);
    const int end = std::max(begin, std::min(a_size, last + 1));
    Diagonal sums[group];
    SQUASHER_UNROLL
    for (int g = 0; g < group; ++g) sums[g] = Diagonal::expecting(end - begin);
    for (int i = begin; i < end; ++i) {
      const Factor x = to_factor(a[i]);
      SQUASHER_UNROLL
      for (int g = 0; g < group; ++g) sums[g].add(x, y[last - g - i]);
    }
    SQUASHER_UNROLL
    for (int g = 0; g < group; ++g) {
      const int next = last - g + 1;
      if (next >= 0 && next < size) columns[next] = high_after + sums[g].low();
      high_after = sums[g].high();
    }
  }
  if (size % group == 0) columns[0] = high_after;
}

/// The first `Size` columns of a b. They fall short of it by less than 2 Size + 2 units of the last.
template <int ASize, int BSize, int Size>
SQUASHER_INLINE void multiply(const Int* a, const Int* b, Int* columns) {
  if constexpr (ASize * BSize > 40) {
    multiply_in_loops(a, ASize, b, BSize, columns, Size);
  } else {
    Int low = {};
    _Pragma("GCC unroll 21") for (int d = 0; d < Size; ++d) {
      const int begin = d < BSize ? 0 : d - BSize + 1;
      const int end = d < ASize ? d + 1 : ASize;
      Diagonal sum = Diagonal::expecting(end > begin ? end - begin : 0);
      SQUASHER_UNROLL
      for (int i = 0; i < ASize; ++i) {
        if (begin <= i && i < end) sum.add(to_factor(a[i]), to_factor(b[d - i]));
      }
      columns[d] = low + sum.high();
      low = sum.low();
    }
  }
}

enum class Columns { nonnegative, any_sign };

/// Turns all columns but the first into limbs, and keeps the value.
template <int Size, Columns Kind = Columns::nonnegative>
SQUASHER_INLINE void carry(Int* columns) {
  Int column = columns[Size - 1];
  SQUASHER_UNROLL
  for (int i = Size - 1; i > 0; --i) {
    columns[i] = column & limb_mask;
    column = columns[i - 1] + (Kind == Columns::any_sign ? column >> limb_bits : shift_down(column, limb_bits));
  }
  columns[0] = column;
}

/// a b in `Size` limbs and a guard limb.
template <int Size>
SQUASHER_INLINE void multiply_and_carry(const Int* a, const Int* b, Int* product) {
  multiply<Size, Size, Size + 1>(a, b, product);
  carry<Size + 1>(product);
}

/// Shifts whole columns out, and returns the shift that is left, below one limb.
template <int Size>
SQUASHER_INLINE Int shift_out_columns(Int* columns, Int shift) {
  SQUASHER_UNROLL
  for (int step = 16; step > 0; step /= 2) {
    const auto moves = shift > step * limb_bits - 1;
    if (step >= Size || !any(moves)) continue;
    SQUASHER_UNROLL
    for (int i = Size - 1; i >= 0; --i) columns[i] = moves ? (i >= step ? columns[i - step] : Int{}) : columns[i];
    shift = moves ? shift - step * limb_bits : shift;
  }
  return shift;
}

/// Divides nonnegative columns by 2^shift, for any shift >= 0, and drops what falls off the end.
template <int Size>
SQUASHER_INLINE void shift_right(Int* columns, Int shift) {
  const auto stays = shift < Size * limb_bits;
  shift = stays ? shift : Int{};
  if (any(shift > limb_bits - 1)) shift = shift_out_columns<Size>(columns, shift);
  const auto down = __builtin_bit_cast(Unsigned, stays ? shift : all_lanes(63));
  const Int up = limb_bits - shift;
  const Int mask = stays ? all_lanes(limb_mask) : Int{};
  SQUASHER_UNROLL
  for (int i = Size - 1; i > 0; --i) columns[i] = shift_down(columns[i], down) + ((columns[i - 1] << up) & mask);
  columns[0] = shift_down(columns[0], down);
}

/// (limb + units) / B, exactly.
SQUASHER_INLINE Float to_fraction(Int limb, int units) {
  return from_bits(limb | constant_bits(1.0)) - (1.0 - units * 0x1p-52);
}

/// `Size` limbs of t = 1 / (1 + x), by Newton's iteration from below. x has `XSize` limbs; t needs room for Size + 1.
template <int Size, int XSize>
SQUASHER_INLINE void reciprocal_of_one_plus(const Int* x, Int* t) {
  if constexpr (Size == 1) {
    t[0] = bits_of(1.0 / from_bits(x[0] | constant_bits(1.0)) + 1.0) - (constant_bits(1.0) + reciprocal_margin);
  } else {
    constexpr int known = Size == 2 ? 1 : Size / 2 + 1;
    constexpr int fresh = Size - known + 1;
    reciprocal_of_one_plus<known, XSize>(x, t);

    // The residual 1 - t - t x, less one unit. Its first known - 1 limbs are zero, so they are left out.
    Int product[Size + 1];
    multiply<known, (Size < XSize ? Size + 1 : XSize), Size + 1>(t, x, product);
    Int residual[fresh + 1];
    SQUASHER_UNROLL
    for (int i = 0; i <= fresh; ++i) residual[i] = -product[known - 1 + i];
    residual[0] -= t[known - 1];
    residual[fresh - 1] -= 1;
    carry<fresh + 1, Columns::any_sign>(residual);
    residual[0] &= limb_mask;

    const Int last_known = t[known - 1];
    Int step[fresh + 1];
    multiply<(known <= fresh ? known : fresh + 1), fresh, fresh + 1>(t, residual, step);
    SQUASHER_UNROLL
    for (int i = 0; i <= fresh; ++i) t[known - 1 + i] = step[i];
    t[known - 1] += last_known;
    carry<Size + 1>(t);
  }
}

}  // namespace
}  // namespace squasher::floating::limbs
SQUASHER_END_LANES
