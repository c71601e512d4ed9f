#pragma once

// WideBall's arithmetic. It needs rounding to nearest. proofs/rounding/wide_ball.md proves each radius.

#include "scalars/exp_rules.hpp"
#include "scalars/floating/exponent.hpp"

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
    SQUASHER_INLINE static Float scale_for(Int shift) { return power_of_two(-smaller(shift, all_lanes(max_shift))); }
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
    const Float radius = load_radius(x) * midpoint * midpoint * (1 + 4 * max_divisor_radius);
    normalize(midpoint, radius + absolute(midpoint) * rounding_error, reciprocal_exponent(x, too_wide), out);
  }

  /// Ball's sigmoid, but what lies below 2^-max_shift in exp(-|z|) goes to the results' exponents.
  SQUASHER_INLINE static void sigmoid(const std::byte* z, std::byte* value, std::byte* slope) {
    const Int exponent = smaller(load_exponent(z), all_lanes(max_sigmoid_exponent));
    const Float scale = power_of_two(larger(exponent, all_lanes(-max_shift)));
    const Float midpoint = load_midpoint(z) * scale;
    const Float radius = load_radius(z) * scale;
    const auto beyond = (load_exponent(z) > exponent) | (radius > max_sigmoid_radius);
    const Int mark = beyond ? all_lanes(marked_exponent) : Int{};

    const ReducedExp<Doubles> e = reduced_exp(Doubles{-absolute(midpoint)});
    const Int k = bits_of(e.exponent.raw + integer_shift) - constant_bits(integer_shift);
    const Int kept = larger(k, all_lanes(-max_shift));
    const SigmoidLanes<Doubles> result =
        sigmoid_from_exp(Doubles{midpoint}, Doubles{e.mantissa.raw * power_of_two(kept)});

    // Within a radius r <= 1 of z, value and slope both move by at most slope (r + r^2).
    const Float drift = result.slope.raw * mul_add(radius, radius, radius);
    if (slope != nullptr) {
      normalize(result.slope.raw, result.slope.raw * (exp_constants::slope_error * rounding_error) + drift,
                mark + k - kept, slope);
    }
    normalize(result.value.raw, result.value.raw * (exp_constants::sigmoid_error * rounding_error) + drift,
              midpoint < 0 ? mark + k - kept : mark, value);
  }
};

}  // namespace
}  // namespace squasher::floating::wide
SQUASHER_END_LANES
