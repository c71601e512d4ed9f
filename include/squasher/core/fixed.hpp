#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <type_traits>
#include <utility>

#include "squasher/core/array_ops.hpp"
#include "squasher/core/fixed_functions.hpp"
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

/// An integer type that counts, unlike bool and char.
template <class I>
concept FixedOperand = std::integral<I> && !std::same_as<I, bool> && !std::same_as<I, char>;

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
  constexpr explicit Fixed(I value) : Fixed(narrow(scaled(value))) {}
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
    return narrow(within(integer, beyond_32_bits) << (Fraction - bits));
  }
  [[nodiscard]] static constexpr Fixed lowest() { return from_raw(Limits::min()); }
  [[nodiscard]] static constexpr Fixed max() { return from_raw(Limits::max()); }

  [[nodiscard]] constexpr Int raw() const { return raw_; }
  /// Exact for a double.
  template <std::floating_point F>
  constexpr explicit operator F() const {
    return static_cast<F>(raw_) / static_cast<F>(unit);
  }
  /// Toward zero, as for a double. A number that the type cannot hold follows the overflow rule.
  template <FixedOperand I>
  constexpr explicit operator I() const {
    const std::int64_t whole = wide() / unit;
    if (std::in_range<I>(whole)) return static_cast<I>(whole);
    if (Overflow == FixedOverflow::abort) std::abort();
    return whole < 0 ? std::numeric_limits<I>::min() : std::numeric_limits<I>::max();
  }

  friend constexpr bool operator==(Fixed a, Fixed b) { return a.raw_ == b.raw_; }
  friend constexpr std::strong_ordering operator<=>(Fixed a, Fixed b) { return a.raw_ <=> b.raw_; }
  friend constexpr Fixed operator-(Fixed a) { return narrow(-a.wide()); }
  friend constexpr Fixed operator+(Fixed a, Fixed b) {
    Int sum = 0;
    if (__builtin_add_overflow(a.raw_, b.raw_, &sum)) [[unlikely]]
      return overflowed(a.raw_ | 1);
    return from_raw(sum);
  }
  friend constexpr Fixed operator-(Fixed a, Fixed b) {
    Int difference = 0;
    if (__builtin_sub_overflow(a.raw_, b.raw_, &difference)) [[unlikely]]
      return overflowed(a.raw_ | 1);
    return from_raw(difference);
  }
  friend constexpr Fixed operator*(Fixed a, Fixed b) {
    return narrow(shift_product<Rounding, Fraction>(a.wide() * b.wide()));
  }
  friend constexpr Fixed operator/(Fixed a, Fixed b) { return quotient(a.wide() * unit, b.wide()); }

  // An integer operand counts exactly, even if the format cannot hold it: Q15(0.25) * 3 is 0.75.
  friend constexpr bool operator==(Fixed a, FixedOperand auto n) { return a.wide() == scaled(n); }
  friend constexpr std::strong_ordering operator<=>(Fixed a, FixedOperand auto n) { return a.wide() <=> scaled(n); }
  friend constexpr Fixed operator+(Fixed a, FixedOperand auto n) { return narrow(a.wide() + scaled(n)); }
  friend constexpr Fixed operator+(FixedOperand auto n, Fixed a) { return a + n; }
  friend constexpr Fixed operator-(Fixed a, FixedOperand auto n) { return narrow(a.wide() - scaled(n)); }
  friend constexpr Fixed operator-(FixedOperand auto n, Fixed a) { return narrow(scaled(n) - a.wide()); }
  friend constexpr Fixed operator*(Fixed a, FixedOperand auto n) {
    return narrow(a.wide() * within(n, beyond_32_bits));
  }
  friend constexpr Fixed operator*(FixedOperand auto n, Fixed a) { return a * n; }
  friend constexpr Fixed operator/(Fixed a, FixedOperand auto n) {
    return quotient(a.wide(), within(n, 4 * beyond_32_bits));
  }
  friend constexpr Fixed operator/(FixedOperand auto n, Fixed a) {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max() >> (2 * Fraction);
    const std::int64_t held = within(n, most);
    if (std::cmp_not_equal(held, n)) return overflowed(a.raw_ < 0 ? -held : held);
    return quotient(held << (2 * Fraction), a.wide());
  }

  /// Times and over 2^count, under the two rules. A negative count goes the other way.
  friend constexpr Fixed operator<<(Fixed a, FixedOperand auto count) {
    return a.times_power_of_two(within(count, 40));
  }
  friend constexpr Fixed operator>>(Fixed a, FixedOperand auto count) {
    return a.times_power_of_two(-within(count, 40));
  }

  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
  constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
  constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }
  constexpr Fixed& operator+=(FixedOperand auto n) { return *this = *this + n; }
  constexpr Fixed& operator-=(FixedOperand auto n) { return *this = *this - n; }
  constexpr Fixed& operator*=(FixedOperand auto n) { return *this = *this * n; }
  constexpr Fixed& operator/=(FixedOperand auto n) { return *this = *this / n; }
  constexpr Fixed& operator<<=(FixedOperand auto count) { return *this = *this << count; }
  constexpr Fixed& operator>>=(FixedOperand auto count) { return *this = *this >> count; }

  friend constexpr Fixed abs(Fixed a) { return a.raw_ < 0 ? -a : a; }
  friend constexpr Fixed floor(Fixed a) { return a.whole<FixedRounding::down>(); }
  friend constexpr Fixed ceil(Fixed a) { return narrow(-(-a.wide() & -unit)); }
  friend constexpr Fixed trunc(Fixed a) { return a.whole<FixedRounding::toward_zero>(); }
  /// A tie goes away from zero, as for a double.
  friend constexpr Fixed round(Fixed a) { return a.whole<FixedRounding::nearest_away>(); }

  // Outside its domain a function gives NaN, and log(0) is minus infinity. Both follow the overflow rule.
  friend constexpr Fixed sqrt(Fixed x) { return x.raw_ < 0 ? overflowed(0) : from(q60::square_root<Fraction>(x.raw_)); }
  friend constexpr Fixed exp(Fixed x) { return from(q60::exponential<Fraction>(x.raw_)); }
  friend constexpr Fixed log(Fixed x) {
    return x.raw_ > 0 ? from(q60::logarithm<Fraction>(x.raw_)) : overflowed(x.raw_ == 0 ? -1 : 0);
  }
  friend constexpr Fixed sin(Fixed x) { return from(q60::sine<Fraction>(x.raw_, 0)); }
  friend constexpr Fixed cos(Fixed x) { return from(q60::sine<Fraction>(x.raw_, 1)); }
  friend constexpr Fixed atan2(Fixed y, Fixed x) { return from(q60::angle<Fraction>(y.raw_, x.raw_)); }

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

  /// It is too large for any format, and leaves room for a shift by 31.
  static constexpr std::int64_t beyond_32_bits = (std::int64_t{1} << 32) - 1;

  template <std::integral I>
  static constexpr std::int64_t within(I value, std::int64_t most) {
    if constexpr (std::signed_integral<I>) {
      return std::clamp<std::int64_t>(value, -most, most);
    } else {
      return static_cast<std::int64_t>(std::min<std::uint64_t>(value, static_cast<std::uint64_t>(most)));
    }
  }

  /// The raw value of an integer, or one that stays too large when any raw value is added.
  static constexpr std::int64_t scaled(std::integral auto n) {
    return within(n, std::int64_t{1} << (33 - Fraction)) * unit;
  }

  static constexpr Fixed from(q60::Scaled value) { return from_scaled(value.integer, value.bits); }

  static constexpr Fixed quotient(std::int64_t dividend, std::int64_t divisor) {
    return divisor == 0 ? overflowed(dividend) : narrow(divide_rounded<Rounding>(dividend, divisor));
  }

  [[nodiscard]] constexpr Fixed times_power_of_two(std::int64_t count) const {
    return narrow(count < 0 ? shift_rounded<Rounding>(wide(), static_cast<int>(-count))
                            : wide() * (std::int64_t{1} << std::min<std::int64_t>(count, 32)));
  }

  template <FixedRounding Rule>
  [[nodiscard]] constexpr Fixed whole() const {
    return narrow(shift_rounded<Rule>(wide(), Fraction) * unit);
  }

  static constexpr Fixed overflowed(std::int64_t sign) {
    if (Overflow == FixedOverflow::abort) std::abort();
    return sign == 0 ? Fixed() : sign < 0 ? lowest() : max();
  }

  static constexpr Fixed narrow(std::int64_t raw) {
    if (static_cast<Int>(raw) != raw) [[unlikely]]
      return overflowed(raw < 0 ? -1 : 1);
    return from_raw(static_cast<Int>(raw));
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
