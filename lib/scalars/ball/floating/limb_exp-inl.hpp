// exp(-a) = m 2^-k in fixed point, with m at most `exp_error` units below the truth.
#if defined(SQUASHER_FLOATING_LIMB_EXP) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FLOATING_LIMB_EXP
#undef SQUASHER_FLOATING_LIMB_EXP
#else
#define SQUASHER_FLOATING_LIMB_EXP
#endif

#include "scalars/ball/floating/exp_tables.hpp"
#include "scalars/ball/floating/limbs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE::limbs {
namespace {

/// Replaces a, an integer limb below 2^47 and `Size` more, by a - k ln 2 in [0, 1), and returns k >= 0.
template <class Diagonal, int Size>
SQUASHER_RULE Int reduce_by_ln2(const ExpTables& tables, Int* a) {
  const Float quotient = larger((to_float(a[0]) + to_fraction(a[1], 0)) * log2_of_e - reduction_offset, Float(0));
  const Int k = shift_down(bits_of(quotient + 0x1p48) - constant_bits(0x1p48), 4);
  Int ln2[Size + 1];
  Int multiple[Size + 1];
  SQUASHER_UNROLL
  for (int i = 0; i <= Size; ++i) ln2[i] = Int(tables.ln2[i]);
  multiply<Diagonal, 1, Size + 1, Size + 1>(&k, ln2, multiple);
  SQUASHER_UNROLL
  for (int i = 0; i <= Size; ++i) a[i] -= multiple[i];
  carry<Size + 1, Columns::any_sign>(a);
  return k;
}

/// Horner's rule for exp(-2^-52) exp(y / B), from term `Size - Length` on. Term k is scaled by B^-k, so it needs only
/// `Length` = Size - k limbs. y has Size - 1 limbs, and `sum` room for Length + 1.
template <class Diagonal, int Size, int Length>
SQUASHER_RULE void taylor_series(const ExpTables& tables, const Int* y, Int* sum) {
  const std::int64_t* coefficient = &tables.taylor[(Size - Length) * Size];
  sum[0] = Int(coefficient[0]);
  if constexpr (Length > 1) {
    Int later[Length];
    taylor_series<Diagonal, Size, Length - 1>(tables, y, later);
    multiply<Diagonal, Length - 1, (Length < Size ? Length : Size - 1), Length>(later, y, sum + 1);
    SQUASHER_UNROLL
    for (int i = 1; i < Length; ++i) sum[i] += coefficient[i];
    carry<Length + 1>(sum);
  }
}

/// Few vectors multiply whole words.
template <int Factor>
SQUASHER_RULE Int times(Int x) {
  if constexpr (Factor == 1) {
    return x;
  } else {
    return Factor % 2 == 0 ? times<Factor / 2>(x) << 1 : (times<Factor / 2>(x) << 1) + x;
  }
}

/// The entry of one table for its digit of `first_limb`. `power` has room for Size + 1.
template <int Size>
SQUASHER_RULE void look_up(const ExpTables& tables, int table, Int first_limb, Int* power) {
  const Int digit = shift_down(first_limb, table * digit_bits) & ((1 << digit_bits) - 1);
  std::int64_t offsets[Float::width];
  store_integers(times<Size>(digit + (table << digit_bits)), offsets);
  SQUASHER_UNROLL
  for (int i = 0; i < Size; i += 2) gather_pair(&tables.powers[i], offsets, power[i], power[i + 1]);
}

/// exp(-r) for a fraction r: tables for its first limb, a series for the rest. `m` has room for Size + 1.
template <class Diagonal, int Size>
SQUASHER_RULE void exp_of_minus(const ExpTables& tables, const Int* r, Int* m) {
  // The complement turns the series into one of positive terms: exp(-rest) = exp(-2^-52) exp(2^-52 - rest).
  Int complement[Size - 1];
  SQUASHER_UNROLL
  for (int i = 1; i < Size; ++i) complement[i - 1] = r[i] ^ limb_mask;
  taylor_series<Diagonal, Size, Size>(tables, complement, m);

  // Entries are multiplied in pairs first, which halves the chain of products that wait for each other.
  for (int table = 0; table < table_count; table += 2) {
    Int first[Size + 1];
    Int second[Size + 1];
    Int pair[Size + 1];
    look_up<Size>(tables, table, r[0], first);
    look_up<Size>(tables, table + 1, r[0], second);
    multiply_and_carry<Diagonal, Size>(first, second, pair);
    multiply_and_carry<Diagonal, Size>(m, pair, first);
    copy<Size>(first, m);
  }
}

}  // namespace
}  // namespace squasher::HWY_NAMESPACE::limbs
HWY_AFTER_NAMESPACE();
#endif
