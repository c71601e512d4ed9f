#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <type_traits>

#include "squasher/core/array_ops.hpp"
#include "squasher/core/fixed_rounding.hpp"
#include "squasher/core/fixed_sigmoid.hpp"

namespace squasher {

/// What happens to a result outside the format. It never wraps around.
enum class FixedOverflow {
  /// It becomes the nearest end. x / 0 goes to the end with the sign of x; 0 / 0 and NaN become 0.
  saturate,
  /// The program stops in std::abort, and a constant expression does not compile.
  abort
};

/// The number raw * 2^-Fraction. Every operation is done exactly and then rounded once.
template <std::signed_integral Int, int Fraction, FixedRounding Rounding = FixedRounding::nearest_even,
          FixedOverflow Overflow = FixedOverflow::saturate>
class Fixed {
  using Limits = std::numeric_limits<Int>;
  static_assert(Limits::digits <= 31, "Products are exact in 64 bits, so Int has at most 32: use std::int32_t.");
  static_assert(0 <= Fraction && Fraction <= Limits::digits, "Fraction lies between 0 and Int's bits less the sign.");

 public:
  using Raw = Int;
  static constexpr int fraction_bits = Fraction;

  constexpr Fixed() = default;
  template <std::integral I>
  constexpr explicit Fixed(I value) : Fixed(from_scaled(within_33_bits(value), 0)) {}
  template <std::floating_point F>
  constexpr explicit Fixed(F value) : Fixed(from_floating(value)) {}
  template <class I, int F, FixedRounding R, FixedOverflow O>
  constexpr explicit Fixed(Fixed<I, F, R, O> other) : Fixed(from_scaled(other.raw(), F)) {}

  [[nodiscard]] static constexpr Fixed from_raw(Int raw) {
    Fixed result;
    result.raw_ = raw;
    return result;
  }
  /// integer * 2^-bits, for 0 <= bits <= 62, under this type's two rules.
  [[nodiscard]] static constexpr Fixed from_scaled(std::int64_t integer, int bits) {
    if (bits >= Fraction) return narrow(shift_rounded<Rounding>(integer, bits - Fraction));
    return narrow(within_33_bits(integer) << (Fraction - bits));
  }
  [[nodiscard]] static constexpr Fixed lowest() { return from_raw(Limits::min()); }
  [[nodiscard]] static constexpr Fixed max() { return from_raw(Limits::max()); }

  [[nodiscard]] constexpr Int raw() const { return raw_; }
  /// Exact for a double.
  template <std::floating_point F>
  constexpr explicit operator F() const {
    return static_cast<F>(raw_) / static_cast<F>(unit);
  }

  friend constexpr bool operator==(Fixed a, Fixed b) { return a.raw_ == b.raw_; }
  friend constexpr std::strong_ordering operator<=>(Fixed a, Fixed b) { return a.raw_ <=> b.raw_; }
  friend constexpr Fixed operator-(Fixed a) { return narrow(-a.wide()); }
  friend constexpr Fixed operator+(Fixed a, Fixed b) { return narrow(a.wide() + b.wide()); }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return narrow(a.wide() - b.wide()); }
  friend constexpr Fixed operator*(Fixed a, Fixed b) { return from_scaled(a.wide() * b.wide(), 2 * Fraction); }
  friend constexpr Fixed operator/(Fixed a, Fixed b) {
    if (b.raw_ == 0) return overflowed(a.raw_);
    return narrow(divide_rounded<Rounding>(a.wide() * unit, b.wide()));
  }
  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
  constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
  constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }
  friend constexpr Fixed abs(Fixed a) { return a.raw_ < 0 ? -a : a; }

  /// exp(x) = 2^k exp(x - k log 2), rounded from about 50 good bits.
  friend constexpr Fixed exp(Fixed x) {
    constexpr std::int64_t log_two = 0x2C5C85FDF473DE;  // 54 fraction bits
    const std::int64_t argument = std::clamp(x.wide(), -32 * unit, 32 * unit) << (54 - Fraction);
    const auto k = static_cast<int>(argument / log_two);
    const std::int64_t mantissa = q60::exp((argument - k * log_two) << 6);
    return from_scaled(mantissa >> std::max(-k, 0), 60 - std::max(k, 0));
  }

  // The activations round to nearest under every rule. A format that lacks 1 gives its largest number instead.

  /// sigma(z) in any format, such as 15 fraction bits from an argument with 12.
  template <class Result>
  [[nodiscard]] constexpr Result sigmoid_as() const {
    return nearest<Result>(centred_sigmoid(wide()) + (std::int64_t{1} << (Kernel::fine_bits - 1)), Kernel::fine_bits);
  }
  friend constexpr Activated<Fixed> sigmoid_with_slope(const Fixed& z) {
    return {z.sigmoid_as<Fixed>(), nearest<Fixed>(quarter_less_square(centred_sigmoid(z.wide())), 62)};
  }
  /// tanh(z) = 2 c(2z), with c = sigma - 1/2.
  friend constexpr Activated<Fixed> tanh_with_slope(const Fixed& z) {
    const std::int64_t centred = centred_sigmoid(2 * z.wide());
    return {nearest<Fixed>(centred, Kernel::fine_bits - 1), nearest<Fixed>(quarter_less_square(centred), 60)};
  }
  friend constexpr Activated<Fixed> relu_with_slope(const Fixed& z) {
    return z.raw_ > 0 ? Activated<Fixed>{z, nearest<Fixed>(unit, Fraction)} : Activated<Fixed>{};
  }

 private:
  using Kernel = std::conditional_t<Limits::digits <= 15, Sigmoid16, Sigmoid32>;
  static constexpr std::int64_t unit = std::int64_t{1} << Fraction;

  [[nodiscard]] constexpr std::int64_t wide() const { return raw_; }

  /// Keeps a value that is too large too large, and leaves room for a shift by 31.
  template <std::integral I>
  static constexpr std::int64_t within_33_bits(I value) {
    constexpr std::int64_t most = (std::int64_t{1} << 32) - 1;
    if constexpr (std::signed_integral<I>) {
      return std::clamp<std::int64_t>(value, -most, most);
    } else {
      return static_cast<std::int64_t>(std::min<std::uint64_t>(value, most));
    }
  }

  static constexpr Fixed overflowed(std::int64_t sign) {
    if (Overflow == FixedOverflow::abort) std::abort();
    return sign == 0 ? Fixed() : sign < 0 ? lowest() : max();
  }

  static constexpr Fixed narrow(std::int64_t raw) {
    return raw < Limits::min() || raw > Limits::max() ? overflowed(raw) : from_raw(static_cast<Int>(raw));
  }

  template <std::floating_point F>
  static constexpr Fixed from_floating(F value) {
    constexpr F beyond = 0x1p32F;
    if (!(-beyond < value && value < beyond)) return overflowed(value > 0 ? 1 : value < 0 ? -1 : 0);
    // Scaling by a power of two and taking off the whole part are exact. Two bits then tell any rule what it needs.
    const F halves = std::clamp(value * static_cast<F>(unit), -beyond, beyond) * 2;
    const auto whole = static_cast<std::int64_t>(halves);
    const F rest = halves - static_cast<F>(whole);
    return narrow(shift_rounded<Rounding>(2 * whole + (rest > 0 ? 1 : rest < 0 ? -1 : 0), 2));
  }

  template <class Result>
  static constexpr Result nearest(std::int64_t integer, int bits) {
    using Word = typename Result::Raw;
    const std::int64_t raw = shift_rounded<FixedRounding::nearest_up>(integer, bits - Result::fraction_bits);
    using Ends = std::numeric_limits<Word>;
    return Result::from_raw(static_cast<Word>(std::clamp<std::int64_t>(raw, Ends::min(), Ends::max())));
  }

  /// c(raw 2^-Fraction), kept within +-1/2.
  static constexpr std::int64_t centred_sigmoid(std::int64_t raw) {
    constexpr std::int64_t half = std::int64_t{1} << (Kernel::fine_bits - 1);
    std::int64_t argument = std::clamp(raw, -32 * unit, 32 * unit) << (Kernel::argument_bits - Fraction);
    if constexpr (Kernel::argument_scale != 1) {
      constexpr std::int64_t reciprocal = (std::int64_t{1} << 36) / Kernel::argument_scale;
      argument = shift_rounded<FixedRounding::nearest_up>(argument * reciprocal, 36);
    }
    return std::clamp<std::int64_t>(Kernel::fine(argument), -half, half);
  }

  /// sigma' = 1/4 - c^2, with 62 fraction bits.
  static constexpr std::int64_t quarter_less_square(std::int64_t centred) {
    const std::int64_t c = shift_rounded<FixedRounding::nearest_up>(centred, Kernel::fine_bits - 31);
    return (std::int64_t{1} << 60) - c * c;
  }

  Int raw_ = 0;
};

/// A neuron's sum is exact, and is rounded and checked once, so its order does not matter.
template <std::signed_integral Int, int Fraction, FixedRounding Rounding, FixedOverflow Overflow>
struct ArrayOps<Fixed<Int, Fraction, Rounding, Overflow>> : ElementwiseOps<Fixed<Int, Fraction, Rounding, Overflow>> {
  using T = Fixed<Int, Fraction, Rounding, Overflow>;

  static constexpr void multiply_add(const MatrixProduct<T>& product) {
    for (std::size_t i = 0; i < product.rows; ++i) {
      for (std::size_t k = 0; k < product.columns; ++k) {
        WideSum<Int> sum;
        if (product.start.data != nullptr) sum.add(std::int64_t{product.start(i, k).raw()} << Fraction);
        for (std::size_t j = 0; j < product.terms; ++j) {
          sum.add(std::int64_t{product.left(i, j).raw()} * product.right(j, k).raw());
        }
        product.out(i, k) = T::from_scaled(sum.saturated(), 2 * Fraction);
      }
    }
  }
};

}  // namespace squasher

/// As for an integer type, min() is the most negative number. epsilon() is the step between neighbours.
template <class Int, int Fraction, squasher::FixedRounding Rounding, squasher::FixedOverflow Overflow>
struct std::numeric_limits<squasher::Fixed<Int, Fraction, Rounding, Overflow>> : std::numeric_limits<Int> {
 private:
  using T = squasher::Fixed<Int, Fraction, Rounding, Overflow>;
  using Rule = squasher::FixedRounding;

 public:
  static constexpr bool is_integer = false;
  static constexpr bool is_exact = false;
  static constexpr bool is_modulo = false;
  static constexpr bool traps = Overflow == squasher::FixedOverflow::abort;
  static constexpr std::float_round_style round_style = Rounding == Rule::down          ? std::round_toward_neg_infinity
                                                        : Rounding == Rule::toward_zero ? std::round_toward_zero
                                                                                        : std::round_to_nearest;

  static constexpr T min() { return T::lowest(); }
  static constexpr T lowest() { return T::lowest(); }
  static constexpr T max() { return T::max(); }
  static constexpr T epsilon() { return T::from_raw(1); }
  /// In steps: 1/2 or 1, as nearly as the format has it.
  static constexpr T round_error() {
    const std::int64_t raw = std::int64_t{1}
                             << (round_style == std::round_to_nearest ? std::max(Fraction - 1, 0) : Fraction);
    return T::from_raw(static_cast<Int>(std::min<std::int64_t>(raw, T::max().raw())));
  }
  static constexpr T infinity() { return T(); }
  static constexpr T quiet_NaN() { return T(); }
  static constexpr T signaling_NaN() { return T(); }
  static constexpr T denorm_min() { return T(); }
};
