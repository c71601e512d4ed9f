#pragma once

#include <gmp.h>

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <string>
#include <string_view>

#include "squasher/scalars/error.hpp"

namespace squasher {

/// Powers, shifts and conversions refuse to build an exact number longer than this (about 20 million digits).
inline constexpr std::int64_t max_exact_bits = std::int64_t{1} << 26;

/// An integer of any size. `/` and `%` truncate, like the built-in ones; `>>` rounds down.
/// Division by zero throws std::domain_error.
class Integer {
 public:
  Integer() noexcept { mpz_init(value_); }
  template <std::integral I>
  requires(sizeof(I) <= sizeof(long)) Integer(I value) {
    if constexpr (std::signed_integral<I>) {
      mpz_init_set_si(value_, value);
    } else {
      mpz_init_set_ui(value_, value);
    }
  }
  Integer(const Integer& other) { mpz_init_set(value_, other.value_); }
  Integer(Integer&& other) noexcept : Integer() { mpz_swap(value_, other.value_); }
  Integer& operator=(Integer other) noexcept {
    mpz_swap(value_, other.value_);
    return *this;
  }
  ~Integer() { mpz_clear(value_); }

  /// Any text that `Exact::parse` reads and whose value is whole: "340", "1e100", "0x10".
  [[nodiscard]] static Integer parse(std::string_view text);

  [[nodiscard]] int sign() const { return mpz_sgn(value_); }
  [[nodiscard]] bool is_odd() const { return mpz_odd_p(value_) != 0; }
  /// The binary digits of the absolute value; 0 for zero.
  [[nodiscard]] std::int64_t bit_length() const;
  [[nodiscard]] bool fits_int64() const;
  /// Throws std::overflow_error unless it fits.
  [[nodiscard]] std::int64_t to_int64() const;
  /// The nearest double, or an infinity.
  [[nodiscard]] double to_double() const;
  [[nodiscard]] std::string to_string() const;

  /// For calls to GMP.
  [[nodiscard]] mpz_srcptr gmp() const { return value_; }
  [[nodiscard]] mpz_ptr gmp() { return value_; }

  Integer& operator+=(const Integer& other);
  Integer& operator-=(const Integer& other);
  Integer& operator*=(const Integer& other);
  Integer& operator/=(const Integer& other);
  Integer& operator%=(const Integer& other);
  Integer& operator<<=(std::int64_t count);
  Integer& operator>>=(std::int64_t count);
  Integer& operator++() { return *this += 1; }
  Integer& operator--() { return *this -= 1; }
  [[nodiscard]] Integer operator-() const;

  friend Integer operator+(Integer a, const Integer& b) { return static_cast<Integer&&>(a += b); }
  friend Integer operator-(Integer a, const Integer& b) { return static_cast<Integer&&>(a -= b); }
  friend Integer operator*(Integer a, const Integer& b) { return static_cast<Integer&&>(a *= b); }
  friend Integer operator/(Integer a, const Integer& b) { return static_cast<Integer&&>(a /= b); }
  friend Integer operator%(Integer a, const Integer& b) { return static_cast<Integer&&>(a %= b); }
  friend Integer operator<<(Integer a, std::int64_t count) { return static_cast<Integer&&>(a <<= count); }
  friend Integer operator>>(Integer a, std::int64_t count) { return static_cast<Integer&&>(a >>= count); }
  friend bool operator==(const Integer& a, const Integer& b) { return mpz_cmp(a.value_, b.value_) == 0; }
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    return mpz_cmp(a.value_, b.value_) <=> 0;
  }

 private:
  mpz_t value_;
};

[[nodiscard]] Integer abs(const Integer& a);
/// The exponent is not negative, and 0^0 = 1.
[[nodiscard]] Integer pow(const Integer& base, std::int64_t exponent);
/// n choose k, which is 0 for k < 0.
[[nodiscard]] Integer binomial(const Integer& n, std::int64_t k);
[[nodiscard]] Integer factorial(std::int64_t n);
[[nodiscard]] Integer gcd(const Integer& a, const Integer& b);
/// floor(a^(1/degree)) for a >= 0 and degree >= 1.
[[nodiscard]] Integer floor_root(const Integer& a, std::int64_t degree);
[[nodiscard]] inline std::string to_string(const Integer& a) { return a.to_string(); }
std::ostream& operator<<(std::ostream& stream, const Integer& a);

/// A fraction in lowest terms, with a positive denominator. Division by zero throws std::domain_error.
class Rational {
 public:
  Rational() noexcept { mpq_init(value_); }
  Rational(const Integer& value);
  template <std::integral I>
  Rational(I value) : Rational(Integer(value)) {}
  Rational(const Integer& numerator, const Integer& denominator);
  /// The double's binary value. NaN and the infinities are InputErrors.
  explicit Rational(double value);
  Rational(const Rational& other) : Rational() { mpq_set(value_, other.value_); }
  Rational(Rational&& other) noexcept : Rational() { mpq_swap(value_, other.value_); }
  Rational& operator=(Rational other) noexcept {
    mpq_swap(value_, other.value_);
    return *this;
  }
  ~Rational() { mpq_clear(value_); }

  /// Any text that `Exact::parse` reads.
  [[nodiscard]] static Rational parse(std::string_view text);

  [[nodiscard]] Integer numerator() const;
  [[nodiscard]] Integer denominator() const;
  [[nodiscard]] int sign() const { return mpq_sgn(value_); }
  [[nodiscard]] bool is_integer() const;
  /// The nearest double, or an infinity.
  [[nodiscard]] double to_double() const;
  /// "-1/3", or "7" for a whole number.
  [[nodiscard]] std::string to_string() const;

  /// For calls to GMP.
  [[nodiscard]] mpq_srcptr gmp() const { return value_; }
  [[nodiscard]] mpq_ptr gmp() { return value_; }

  Rational& operator+=(const Rational& other);
  Rational& operator-=(const Rational& other);
  Rational& operator*=(const Rational& other);
  Rational& operator/=(const Rational& other);
  [[nodiscard]] Rational operator-() const;

  friend Rational operator+(Rational a, const Rational& b) { return static_cast<Rational&&>(a += b); }
  friend Rational operator-(Rational a, const Rational& b) { return static_cast<Rational&&>(a -= b); }
  friend Rational operator*(Rational a, const Rational& b) { return static_cast<Rational&&>(a *= b); }
  friend Rational operator/(Rational a, const Rational& b) { return static_cast<Rational&&>(a /= b); }
  friend bool operator==(const Rational& a, const Rational& b) { return mpq_equal(a.value_, b.value_) != 0; }
  friend std::strong_ordering operator<=>(const Rational& a, const Rational& b) {
    return mpq_cmp(a.value_, b.value_) <=> 0;
  }

 private:
  mpq_t value_;
};

[[nodiscard]] Rational abs(const Rational& a);
[[nodiscard]] Rational square(const Rational& a);
/// The exponent may be negative, and 0^0 = 1.
[[nodiscard]] Rational pow(const Rational& base, std::int64_t exponent);
/// a * 2^exponent.
[[nodiscard]] Rational ldexp(const Rational& a, std::int64_t exponent);
[[nodiscard]] Integer floor(const Rational& a);
[[nodiscard]] Integer ceil(const Rational& a);
/// The nearest integer; a tie goes up.
[[nodiscard]] Integer round(const Rational& a);
[[nodiscard]] inline std::string to_string(const Rational& a) { return a.to_string(); }
std::ostream& operator<<(std::ostream& stream, const Rational& a);

namespace detail {

/// The `numeric_limits` of a signed type with no largest value and no fixed precision.
template <class T, bool IsExact, bool IsInteger = false>
struct UnboundedLimits : std::numeric_limits<void*> {
  static constexpr bool is_specialized = true;
  static constexpr bool is_signed = true;
  static constexpr bool is_exact = IsExact;
  static constexpr bool is_integer = IsInteger;
  static constexpr int radix = 2;

  // These have no meaning while is_bounded and the has_ flags are false. The standard asks for T().
  static T min() { return T(); }
  static T max() { return T(); }
  static T lowest() { return T(); }
  static T epsilon() { return T(); }
  static T round_error() { return T(); }
  static T infinity() { return T(); }
  static T quiet_NaN() { return T(); }
  static T signaling_NaN() { return T(); }
  static T denorm_min() { return T(); }
};

}  // namespace detail
}  // namespace squasher

template <>
struct std::numeric_limits<squasher::Integer> : squasher::detail::UnboundedLimits<squasher::Integer, true, true> {};
template <>
struct std::numeric_limits<squasher::Rational> : squasher::detail::UnboundedLimits<squasher::Rational, true> {};
