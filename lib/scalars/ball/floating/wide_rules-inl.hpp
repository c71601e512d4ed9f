// WideBall's arithmetic. It needs rounding to nearest. proofs/coq/rounding/WideBall.v proves each radius.
#if defined(SQUASHER_FLOATING_WIDE_RULES) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FLOATING_WIDE_RULES
#undef SQUASHER_FLOATING_WIDE_RULES
#else
#define SQUASHER_FLOATING_WIDE_RULES
#endif

#include "scalars/ball/exp_rules.hpp"
#include "scalars/ball/floating/exponent-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE::wide {
namespace {

using namespace floating::wide;

/// A number is (midpoint +- radius) 2^exponent. Both are at most 1 in size, and together at least 1/2.
struct WideRules {
  static constexpr int words = 3;
  static constexpr bool rounds_toward_zero = false;
  static constexpr int max_terms = wide::max_terms;

  SQUASHER_RULE static Float load_radius(const std::byte* place) { return load_float(place, 1); }
  SQUASHER_RULE static Float load_midpoint(const std::byte* place) { return load_float(place, 2); }

  /// Stores the ball with the larger of its parts in [1/2, 1). The radius is a positive normal double.
  SQUASHER_RULE static void normalize(Float midpoint, Float radius, Int exponent, std::byte* out) {
    radius = radius * (1 + radius_inflation);
    const Int shift = exponent_of(larger(magnitude(midpoint), radius));
    const Float scale = power_of_two(-shift);
    store_exponent(out, exponent + shift);
    store_word(out, 1, radius * scale);
    store_word(out, 2, midpoint * scale);
  }

  /// ra (|b| + rb) + |a| rb.
  SQUASHER_RULE static Float product_radius(const std::byte* a, const std::byte* b) {
    return mul_add(load_radius(a), magnitude(load_midpoint(b)) + load_radius(b),
                   magnitude(load_midpoint(a)) * load_radius(b));
  }

  /// A sum of terms, each divided by its own 2^shift.
  class Sum {
   public:
    SQUASHER_RULE Sum() : midpoint_(0), radius_(Float(radius_floor)), rounded_(0) {}

    SQUASHER_RULE void add(const std::byte* x, Int shift) {
      const Float scale = scale_for(shift);
      accumulate(mul_add(load_midpoint(x), scale, midpoint_), load_radius(x), scale);
    }
    SQUASHER_RULE void add_product(const std::byte* a, const std::byte* b, Int shift) {
      const Float scale = scale_for(shift);
      accumulate(fused(load_midpoint(a) * scale, load_midpoint(b), midpoint_), product_radius(a, b), scale);
    }
    /// Stores the sum times 2^exponent.
    SQUASHER_RULE void finish(Int exponent, std::byte* out) {
      normalize(midpoint_, mul_add(rounded_, Float(rounding_error), radius_), exponent, out);
    }

   private:
    SQUASHER_RULE static Float scale_for(Int shift) { return power_of_two(-smaller_count(shift, Int(max_shift))); }
    SQUASHER_RULE void accumulate(Float midpoint, Float radius, Float scale) {
      midpoint_ = midpoint;
      rounded_ = rounded_ + magnitude(midpoint);
      radius_ = mul_add(radius, scale, radius_);
    }

    Float midpoint_;
    Float radius_;
    /// The sizes of all rounded midpoints.
    Float rounded_;
  };

  SQUASHER_RULE static void multiply(const std::byte* a, const std::byte* b, std::byte* out) {
    const Float midpoint = load_midpoint(a) * load_midpoint(b);
    const Float radius = mul_add(magnitude(midpoint), Float(rounding_error), product_radius(a, b) + radius_floor);
    normalize(midpoint, radius, load_exponent(a) + load_exponent(b), out);
  }

  /// 1 / x, marked unless the radius is at most `max_divisor_radius`.
  SQUASHER_RULE static void reciprocal(const std::byte* x, std::byte* out) {
    const Mask too_wide = load_radius(x) > max_divisor_radius;
    const Float midpoint = 1.0 / if_less(magnitude(load_midpoint(x)), 0.25, 1, load_midpoint(x));
    const Float radius = load_radius(x) * midpoint * midpoint * (1 + divisor_growth);
    normalize(midpoint, radius + magnitude(midpoint) * rounding_error, reciprocal_exponent(x, too_wide), out);
  }

  // Ball's sigmoid, but what lies below 2^-max_shift in exp(-|z|) goes to the results' exponents.
  static constexpr std::size_t sigmoids_at_once = 16;
  struct SigmoidState {
    Float z;
    Float z_radius;
    /// 0, or `marked_exponent`.
    Int mark;
    /// exp(-|z|) = e 2^tail.
    Float e;
    Int tail;
    Float value;
    Float slope;
  };

  SQUASHER_RULE static void begin_sigmoid(const std::byte* z, SigmoidState& state) {
    const Int exponent = smaller(load_exponent(z), Int(max_sigmoid_exponent));
    const Float scale = power_of_two(larger(exponent, Int(-max_shift)));
    state.z = load_midpoint(z) * scale;
    state.z_radius = load_radius(z) * scale;
    state.mark =
        choose(load_exponent(z) > exponent || state.z_radius > max_sigmoid_radius, Int(marked_exponent), Int(0));
  }

  SQUASHER_RULE static void exponentiate(SigmoidState& state) {
    const ReducedExp<Float> e = reduced_exp(0 - magnitude(state.z));
    const Int k = constant_bits(integer_shift) - bits_of(e.exponent + integer_shift);
    const Int kept = smaller_count(k, Int(max_shift));
    state.e = e.mantissa * power_of_two(-kept);
    state.tail = kept - k;
  }

  SQUASHER_RULE static void divide(SigmoidState& state) {
    const SigmoidLanes<Float> result = sigmoid_from_exp(state.z, state.e);
    state.value = result.value;
    state.slope = result.slope;
  }

  SQUASHER_RULE static void finish_sigmoid(const SigmoidState& state, std::byte* value, std::byte* slope) {
    // Within a radius r <= 1 of z, value and slope both move by at most slope (r + r^2).
    const Float drift = state.slope * mul_add(state.z_radius, state.z_radius, state.z_radius);
    const Float value_error = Float(exp_constants::sigmoid_error * rounding_error);
    const Float slope_error = Float(exp_constants::slope_error * rounding_error);
    if (slope != nullptr)
      normalize(state.slope, mul_add(state.slope, slope_error, drift), state.mark + state.tail, slope);
    normalize(state.value, mul_add(state.value, value_error, drift),
              state.mark + choose(state.z < 0, state.tail, Int(0)), value);
  }
};

}  // namespace
}  // namespace squasher::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();
#endif
