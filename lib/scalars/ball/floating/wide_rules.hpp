#pragma once

// WideBall's arithmetic. It needs rounding to nearest. proofs/rounding/wide_ball.md proves each radius.

#include "scalars/ball/exp_rules.hpp"
#include "scalars/ball/floating/exponent.hpp"

SQUASHER_BEGIN_LANES
namespace squasher::floating::wide {
namespace {

/// `Float` in the form that scalars/exp_rules.hpp asks for.
struct Doubles {
  Float raw;
  static Doubles all(double x) { return {all_floats(x)}; }
};
inline Doubles operator+(Doubles a, Doubles b) { return {a.raw + b.raw}; }
inline Doubles operator-(Doubles a, Doubles b) { return {a.raw - b.raw}; }
inline Doubles operator*(Doubles a, Doubles b) { return {a.raw * b.raw}; }
inline Doubles operator/(Doubles a, Doubles b) { return {a.raw / b.raw}; }
inline Doubles fused(Doubles a, Doubles b, Doubles c) { return {floating::fused(a.raw, b.raw, c.raw)}; }
inline Doubles if_less(Doubles a, Doubles b, Doubles yes, Doubles no) { return {a.raw < b.raw ? yes.raw : no.raw}; }

/// A number is (midpoint +- radius) 2^exponent. Both are at most 1 in size, and together at least 1/2.
struct WideRules {
  struct Environment {};
  static constexpr int max_terms = wide::max_terms;

  SQUASHER_INLINE static Float load_radius(const std::byte* place) { return load_word<Float>(place, 1); }
  SQUASHER_INLINE static Float load_midpoint(const std::byte* place) { return load_word<Float>(place, 2); }

  /// Stores the ball with the larger of its parts in [1/2, 1). The radius is a positive normal double.
  SQUASHER_INLINE static void normalize(Float midpoint, Float radius, Int exponent, std::byte* out) {
    radius *= 1 + radius_inflation;
    const Int shift = exponent_of(larger(absolute(midpoint), radius));
    const Float scale = power_of_two(-shift);
    store_exponent(out, exponent + shift);
    store_word(out, 1, radius * scale);
    store_word(out, 2, midpoint * scale);
  }

  /// ra (|b| + rb) + |a| rb.
  SQUASHER_INLINE static Float product_radius(const std::byte* a, const std::byte* b) {
    return mul_add(load_radius(a), absolute(load_midpoint(b)) + load_radius(b),
                   absolute(load_midpoint(a)) * load_radius(b));
  }

  /// A sum of terms, each divided by its own 2^shift.
  class Sum {
   public:
    SQUASHER_INLINE Sum() : midpoint_{}, radius_(all_floats(radius_floor)), rounded_{} {}

    SQUASHER_INLINE void add(const std::byte* x, Int shift) {
      const Float scale = scale_for(shift);
      accumulate(mul_add(load_midpoint(x), scale, midpoint_), load_radius(x), scale);
    }
    SQUASHER_INLINE void add_product(const std::byte* a, const std::byte* b, Int shift) {
      const Float scale = scale_for(shift);
      accumulate(floating::fused(load_midpoint(a) * scale, load_midpoint(b), midpoint_), product_radius(a, b), scale);
    }
    /// Stores the sum times 2^exponent.
    SQUASHER_INLINE void finish(Int exponent, std::byte* out) {
      normalize(midpoint_, mul_add(rounded_, all_floats(rounding_error), radius_), exponent, out);
    }

   private:
    SQUASHER_INLINE static Float scale_for(Int shift) {
      return power_of_two(-smaller_count(shift, all_lanes(max_shift)));
    }
    SQUASHER_INLINE void accumulate(Float midpoint, Float radius, Float scale) {
      midpoint_ = midpoint;
      rounded_ += absolute(midpoint);
      radius_ = mul_add(radius, scale, radius_);
    }

    Float midpoint_;
    Float radius_;
    /// The sizes of all rounded midpoints.
    Float rounded_;
  };

  SQUASHER_INLINE static void multiply(const std::byte* a, const std::byte* b, std::byte* out) {
    const Float midpoint = load_midpoint(a) * load_midpoint(b);
    const Float radius = mul_add(absolute(midpoint), all_floats(rounding_error), product_radius(a, b) + radius_floor);
    normalize(midpoint, radius, load_exponent(a) + load_exponent(b), out);
  }

  /// 1 / x, marked unless the radius is at most `max_divisor_radius`.
  SQUASHER_INLINE static void reciprocal(const std::byte* x, std::byte* out) {
    const auto too_wide = load_radius(x) > max_divisor_radius;
    const Float midpoint = 1.0 / (absolute(load_midpoint(x)) < 0.25 ? all_floats(1) : load_midpoint(x));
    const Float radius = load_radius(x) * midpoint * midpoint * (1 + divisor_growth);
    normalize(midpoint, radius + absolute(midpoint) * rounding_error, reciprocal_exponent(x, too_wide), out);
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

  SQUASHER_INLINE static void begin_sigmoid(const std::byte* z, SigmoidState& state) {
    const Int exponent = smaller(load_exponent(z), all_lanes(max_sigmoid_exponent));
    const Float scale = power_of_two(larger(exponent, all_lanes(-max_shift)));
    state.z = load_midpoint(z) * scale;
    state.z_radius = load_radius(z) * scale;
    state.mark =
        (load_exponent(z) > exponent) || (state.z_radius > max_sigmoid_radius) ? all_lanes(marked_exponent) : Int{};
  }

  SQUASHER_INLINE static void exponentiate(SigmoidState& state) {
    const ReducedExp<Doubles> e = reduced_exp(Doubles{-absolute(state.z)});
    const Int k = constant_bits(integer_shift) - bits_of(e.exponent.raw + integer_shift);
    const Int kept = smaller_count(k, all_lanes(max_shift));
    state.e = e.mantissa.raw * power_of_two(-kept);
    state.tail = kept - k;
  }

  SQUASHER_INLINE static void divide(SigmoidState& state) {
    const SigmoidLanes<Doubles> result = sigmoid_from_exp(Doubles{state.z}, Doubles{state.e});
    state.value = result.value.raw;
    state.slope = result.slope.raw;
  }

  SQUASHER_INLINE static void finish_sigmoid(const SigmoidState& state, std::byte* value, std::byte* slope) {
    // Within a radius r <= 1 of z, value and slope both move by at most slope (r + r^2).
    const Float drift = state.slope * mul_add(state.z_radius, state.z_radius, state.z_radius);
    const Float value_error = all_floats(exp_constants::sigmoid_error * rounding_error);
    const Float slope_error = all_floats(exp_constants::slope_error * rounding_error);
    if (slope != nullptr)
      normalize(state.slope, mul_add(state.slope, slope_error, drift), state.mark + state.tail, slope);
    normalize(state.value, mul_add(state.value, value_error, drift), state.mark + (state.z < 0 ? state.tail : Int{}),
              value);
  }
};

}  // namespace
}  // namespace squasher::floating::wide
SQUASHER_END_LANES
