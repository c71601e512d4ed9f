// LongBall's arithmetic. proofs/coq/rounding/LongBall.v proves each radius.
#if defined(SQUASHER_FLOATING_LONG_RULES) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FLOATING_LONG_RULES
#undef SQUASHER_FLOATING_LONG_RULES
#else
#define SQUASHER_FLOATING_LONG_RULES
#endif

#include "scalars/ball/floating/exponent-inl.hpp"
#include "scalars/ball/floating/limb_exp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE::limbs {
namespace {

/// max(x 2^-shift, 2^-900) for x >= 0 and 0 <= shift < 2048, which need not fit a double's exponent.
SQUASHER_RULE Float scale_down(Float x, Int shift) {
  return from_bits(larger(bits_of(x) - (shift << 52), Int(constant_bits(0x1p-900))));
}

/// A number is (+-limbs +- radius / unit) 2^exponent. Its sign word is 0 or -1. The fraction or the radius is at least
/// 1/2, and the radius is at most 1.01.
///
/// `ExpectsOneLimb` looks for right factors of one limb, such as saturated sigmoids.
template <class LimbDiagonal, int Size, bool ExpectsOneLimb = false>
struct LongRules {
  using Diagonal = LimbDiagonal;
  static constexpr int size = Size;
  static constexpr int words = 3 + Size;
  /// The bounds hold in every mode.
  static constexpr bool rounds_toward_zero = Diagonal::rounds_toward_zero;
  static constexpr int max_terms = limbs::max_terms;
  /// Radii are held times `unit`, so that a double spans both 1 and the last limb.
  static constexpr int unit_exponent = Size * limb_bits / 2;
  static constexpr double unit = two_to_the(unit_exponent);
  static constexpr double last_limb = 1 / unit;
  static constexpr double guard_limb = last_limb * 0x1p-52;
  /// A shift that leaves nothing of a midpoint, not even in the guard limb.
  static constexpr int negligible = (Size + 1) * limb_bits;

  SQUASHER_RULE static Float load_radius(const std::byte* place) { return load_float(place, 1); }
  SQUASHER_RULE static Int load_sign(const std::byte* place) { return load_int(place, 2); }
  SQUASHER_RULE static Int load_limb(const std::byte* place, int i) { return load_int(place, 3 + i); }
  SQUASHER_RULE static void load_limbs(const std::byte* place, Int* out) {
    SQUASHER_UNROLL
    for (int i = 0; i < Size; ++i) out[i] = load_limb(place, i);
  }

  SQUASHER_RULE static Int leading_zeros(Int first_limb, Float radius) {
    return unit_exponent - exponent_of(larger(to_fraction(first_limb, 0) * unit, radius));
  }

  /// Stores limbs and a guard limb, shifted so that they or the radius, which is in (0, 1), reach 1/2.
  SQUASHER_RULE static void normalize(Int* limbs, Float radius, Int exponent, Int sign, std::byte* out) {
    Int shift = leading_zeros(limbs[0], radius);
    for (;;) {
      const Mask cancelled = (shift > limb_bits - 1) && (exponent > least_nonzero_exponent);
      if (!any(cancelled)) [[likely]] {
        break;
      }
      SQUASHER_UNROLL
      for (int i = 0; i <= Size; ++i) limbs[i] = choose(cancelled, i < Size ? limbs[i + 1] : Int(0), limbs[i]);
      radius = choose(cancelled, radius * 0x1p52, radius);
      exponent = choose(cancelled, exponent - limb_bits, exponent);
      shift = leading_zeros(limbs[0], radius);
    }
    shift = smaller(shift, Int(limb_bits));
    const Int down = limb_bits - shift;
    store_exponent(out, exponent - shift);
    store_word(out, 1,
               mul_add(radius, power_of_two(shift), Float(truncation_error * last_limb)) * (1 + radius_inflation));
    store_word(out, 2, sign);
    SQUASHER_UNROLL
    for (int i = 0; i < Size; ++i) {
      store_word(out, 3 + i, ((limbs[i] << shift) & limb_mask) | shift_down(limbs[i + 1], down));
    }
  }

  /// radius / unit, rounded up to keep it a normal double.
  SQUASHER_RULE static Float plain_radius(Float radius) { return larger(radius, Float(1)) * (1 / unit); }

  /// ra (|b| + rb) + |a| rb.
  SQUASHER_RULE static Float product_radius(const std::byte* a, const std::byte* b) {
    const Float b_bound = to_fraction(load_limb(b, 0), 1) + plain_radius(load_radius(b));
    return mul_add(load_radius(a), b_bound, to_fraction(load_limb(a, 0), 1) * load_radius(b));
  }

  /// Whether two limbs hold the midpoint, as they do for a weight or an input that was a double.
  SQUASHER_RULE static bool is_short(const std::byte* x) {
    if (any(load_limb(x, 2) > 0)) return false;
    Int rest = 0;
    SQUASHER_UNROLL
    for (int i = 3; i < Size; ++i) rest = rest | load_limb(x, i);
    return !any(rest > 0);
  }

  SQUASHER_RULE static void multiply_midpoints(const std::byte* a, const std::byte* b, Int* columns) {
    Int x[Size];
    Int y[Size];
    if constexpr (ExpectsOneLimb) {
      load_limbs(b, y);
      Int rest = 0;
      SQUASHER_UNROLL
      for (int i = 1; i < Size; ++i) rest = rest | y[i];
      if (!any(rest > 0)) {
        load_limbs(a, x);
        return limbs::multiply<Diagonal, 1, Size, Size + 1>(y, x, columns);
      }
    }
    if constexpr (Size > 3) {
      if (const bool a_is_short = is_short(a); a_is_short || is_short(b)) {
        x[0] = load_limb(a_is_short ? a : b, 0);
        x[1] = load_limb(a_is_short ? a : b, 1);
        load_limbs(a_is_short ? b : a, y);
        limbs::multiply<Diagonal, 2, Size, Size + 1>(x, y, columns);
        return;
      }
    }
    load_limbs(a, x);
    load_limbs(b, y);
    limbs::multiply<Diagonal, Size, Size, Size + 1>(x, y, columns);
  }

  /// A sum of terms, each divided by its own 2^shift.
  class Sum {
   public:
    SQUASHER_RULE Sum() : negatives_(0), radius_(Float((max_terms + 1) * term_error(Size) * guard_limb)) {
      SQUASHER_UNROLL
      for (int i = 0; i <= Size; ++i) columns_[i] = Int(0);
    }

    SQUASHER_RULE void add(const std::byte* x, Int shift) {
      if (!add_radius(load_radius(x), shift)) return;
      Int term[Size + 1];
      load_limbs(x, term);
      term[Size] = Int(0);
      add_columns(term, shift, load_sign(x));
    }

    SQUASHER_RULE void add_product(const std::byte* a, const std::byte* b, Int shift) {
      if (!add_radius(product_radius(a, b), shift)) return;
      Int term[Size + 1];
      multiply_midpoints(a, b, term);
      add_columns(term, shift, load_sign(a) ^ load_sign(b));
    }

    /// Stores the sum times 2^exponent.
    SQUASHER_RULE void finish(Int exponent, std::byte* out) {
      SQUASHER_UNROLL
      for (int i = 0; i <= Size; ++i) columns_[i] += negatives_;
      carry<Size + 1, Columns::any_sign>(columns_);
      const Int sign = sign_word(columns_[0]);
      if (any(sign < 0)) {
        // -x is the complement of x plus one unit.
        columns_[0] = columns_[0] ^ sign;
        SQUASHER_UNROLL
        for (int i = 1; i <= Size; ++i) columns_[i] = columns_[i] ^ (sign & limb_mask);
        columns_[Size] -= sign;
        carry<Size + 1>(columns_);
      }
      normalize(columns_, radius_, exponent + headroom, sign, out);
    }

   private:
    /// Returns whether any lane's midpoint is left after the shift.
    SQUASHER_RULE bool add_radius(Float radius, Int shift) {
      radius_ = radius_ + scale_down(radius, smaller_count(shift + headroom, Int(negligible)));
      return any(shift < negligible - headroom);
    }

    SQUASHER_RULE void add_columns(Int* term, Int shift, Int sign) {
      shift_right<Size + 1>(term, shift + headroom);
      // -x = ~x + 1. The ones are the same for all columns, and are added at the end.
      SQUASHER_UNROLL
      for (int i = 0; i <= Size; ++i) columns_[i] += term[i] ^ sign;
      negatives_ -= sign;
    }

    Int columns_[Size + 1];
    Int negatives_;
    Float radius_;
  };

  SQUASHER_RULE static void multiply(const std::byte* a, const std::byte* b, std::byte* out) {
    // The radius may reach 3.06, so the product is divided by 4.
    Int columns[Size + 1];
    multiply_midpoints(a, b, columns);
    shift_right<Size + 1>(columns, Int(2));
    carry<Size + 1>(columns);
    const Float radius = mul_add(product_radius(a, b), Float(0.25), Float(term_error(Size) * guard_limb));
    normalize(columns, radius, load_exponent(a) + load_exponent(b) + 2, load_sign(a) ^ load_sign(b), out);
  }

  /// 1 / x, marked unless the radius is below 2^-20.
  SQUASHER_RULE static void reciprocal(const std::byte* x, std::byte* out) {
    Int fraction[Size];  // 2 |x| - 1.
    SQUASHER_UNROLL
    for (int i = 0; i < Size; ++i) {
      fraction[i] = ((load_limb(x, i) << 1) & limb_mask) |
                    (i + 1 < Size ? shift_down(load_limb(x, i + 1), limb_bits - 1) : Int(0));
    }
    Int t[Size + 1];
    reciprocal_of_one_plus<Diagonal, Size, Size>(fraction, t);
    t[Size] = Int(0);
    const Float bound = to_fraction(t[0], 2);
    const Float narrow = smaller(load_radius(x), Float(max_divisor_radius * unit));
    const Float radius = narrow * bound * bound * (2 + 2 * divisor_growth) + reciprocal_error * last_limb;
    normalize(t, radius, reciprocal_exponent(x, load_radius(x) > narrow) + 1, load_sign(x), out);
  }

  // With e = exp(-|z|) = m 2^-k and t = 1 / (1 + e), the sigmoid is t or e t, and its slope e t t.
  static constexpr std::size_t sigmoids_at_once = Size > 5 ? 1 : 8;
  struct SigmoidState {
    Float z_radius;
    Int z_sign;
    /// 0, or `marked_exponent`.
    Int mark;
    Int k;
    /// |z| - k ln 2, after a limb that is zero.
    Int reduced[Size + 1];
    Int m[Size + 1];
    Int t[Size + 1];

    /// Whether e is below the last limb in all lanes. Then t is 1 less one unit, and m t is taken to be m.
    [[nodiscard]] SQUASHER_RULE bool is_saturated() const { return !any(k < Size * limb_bits); }
  };

  SQUASHER_RULE static void begin_sigmoid(const std::byte* z, SigmoidState& state) {
    const Int exponent = smaller(load_exponent(z), Int(max_sigmoid_exponent));
    const Int shift = smaller(limb_bits - exponent, Int(negligible));
    const Float radius = scale_down(load_radius(z) * 0x1p52, shift);
    state.z_radius = smaller(radius, Float(max_sigmoid_radius * unit));
    state.z_sign = load_sign(z);
    state.mark = choose(load_exponent(z) > exponent || radius > state.z_radius, Int(marked_exponent), Int(0));
    Int a[Size + 1];
    load_limbs(z, a);
    a[Size] = Int(0);
    shift_right<Size + 1>(a, shift);
    state.k = reduce_by_ln2<Diagonal, Size>(exp_tables<Size>(), a);
    copy<Size + 1>(a, state.reduced);
  }

  SQUASHER_RULE static void exponentiate(SigmoidState& state) {
    Int m[Size + 1];
    exp_of_minus<Diagonal, Size>(exp_tables<Size>(), state.reduced + 1, m);
    copy<Size>(m, state.m);
    state.m[Size] = Int(0);
  }

  SQUASHER_RULE static void divide(SigmoidState& state) {
    Int t[Size + 1];
    if (state.is_saturated()) {
      SQUASHER_UNROLL
      for (int i = 0; i < Size; ++i) t[i] = Int(limb_mask);
    } else {
      Int e[Size];
      copy<Size>(state.m, e);
      shift_right<Size>(e, state.k);
      reciprocal_of_one_plus<Diagonal, Size, Size>(e, t);
    }
    copy<Size>(t, state.t);
    state.t[Size] = Int(0);
  }

  SQUASHER_RULE static void times_t(const SigmoidState& state, const Int* x, Int* product) {
    state.is_saturated() ? copy<Size + 1>(x, product) : multiply_and_carry<Diagonal, Size>(x, state.t, product);
  }

  SQUASHER_RULE static void finish_sigmoid(const SigmoidState& state, std::byte* value, std::byte* slope) {
    // Within a radius r <= 1 of z, value and slope both move by at most slope (r + r^2).
    const Float t_bound = to_fraction(state.t[0], 2);
    const Float growth = state.z_radius * (1 + plain_radius(state.z_radius));
    const Float drift = to_fraction(state.m[0], 2) * t_bound * t_bound * growth;
    constexpr double error = sigmoid_error(Size) * last_limb;

    Int result[Size + 1];
    times_t(state, state.m, result);
    if (slope != nullptr) {
      Int steepness[Size + 1];
      times_t(state, result, steepness);
      normalize(steepness, drift + error, state.mark - state.k, Int(0), slope);
    }
    const Mask negative = state.z_sign < 0;
    SQUASHER_UNROLL
    for (int i = 0; i <= Size; ++i) result[i] = choose(negative, result[i], state.t[i]);
    const Float value_drift = scale_down(drift, choose(negative, Int(0), smaller_count(state.k, Int(negligible))));
    normalize(result, value_drift + error, state.mark - (state.k & state.z_sign), Int(0), value);
  }
};

}  // namespace
}  // namespace squasher::HWY_NAMESPACE::limbs
HWY_AFTER_NAMESPACE();
#endif
