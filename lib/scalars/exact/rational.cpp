// These types call GMP themselves. Boost.Multiprecision 1.74 summed products in 16% less time, but its header takes 2 s
// more to compile in each file, ours and a user's, that includes a scalar: 2.6 s against 0.4 s with GCC 12.

#include "squasher/scalars/rational.hpp"

#include <cstdlib>
#include <ostream>
#include <stdexcept>

#include "scalars/interval/endpoint_access.hpp"
#include "squasher/scalars/exact.hpp"

namespace squasher {
namespace {

// GMP ends the process on a division by zero and when memory runs out, so both are caught before it is called.

void require_divisor(int sign) {
  if (sign == 0) throw std::domain_error("division by zero");
}

void require_natural(std::int64_t n, const char* what) {
  if (n < 0) throw std::domain_error(std::string(what) + " must not be negative, but is " + std::to_string(n));
}

/// The result has about count * bits_each bits.
void require_room(std::int64_t count, std::int64_t bits_each = 1) {
  if (bits_each > 0 && count > max_exact_bits / bits_each) {
    throw InputError("an exact number would need more than 2^26 bits; use a smaller one, or an Interval");
  }
}

std::int64_t size_of(std::int64_t n) { return n < 0 ? -std::max(n, -std::numeric_limits<std::int64_t>::max()) : n; }

Integer copy_of(mpz_srcptr value) {
  Integer result;
  mpz_set(result.gmp(), value);
  return result;
}

}  // namespace

Integer Integer::parse(std::string_view text) {
  const Rational value = Rational::parse(text);
  if (!value.is_integer()) throw InputError("\"" + std::string(text.substr(0, 60)) + "\" is not a whole number");
  return value.numerator();
}

std::int64_t Integer::bit_length() const {
  return sign() == 0 ? 0 : static_cast<std::int64_t>(mpz_sizeinbase(value_, 2));
}

bool Integer::fits_int64() const { return mpz_fits_slong_p(value_) != 0; }

std::int64_t Integer::to_int64() const {
  if (!fits_int64()) throw std::overflow_error("an integer of " + std::to_string(bit_length()) + " bits is no int64");
  return mpz_get_si(value_);
}

double Integer::to_double() const { return detail::to_double(detail::from_integer(*this), detail::Round::nearest); }

std::string Integer::to_string() const {
  std::string text(mpz_sizeinbase(value_, 10) + 2, '\0');
  mpz_get_str(text.data(), 10, value_);
  text.resize(text.find('\0'));
  return text;
}

Integer& Integer::operator+=(const Integer& other) {
  mpz_add(value_, value_, other.value_);
  return *this;
}

Integer& Integer::operator-=(const Integer& other) {
  mpz_sub(value_, value_, other.value_);
  return *this;
}

Integer& Integer::operator*=(const Integer& other) {
  mpz_mul(value_, value_, other.value_);
  return *this;
}

Integer& Integer::operator/=(const Integer& other) {
  require_divisor(other.sign());
  mpz_tdiv_q(value_, value_, other.value_);
  return *this;
}

Integer& Integer::operator%=(const Integer& other) {
  require_divisor(other.sign());
  mpz_tdiv_r(value_, value_, other.value_);
  return *this;
}

Integer& Integer::operator<<=(std::int64_t count) {
  require_natural(count, "a shift");
  require_room(count, std::abs(sign()));
  mpz_mul_2exp(value_, value_, count);
  return *this;
}

Integer& Integer::operator>>=(std::int64_t count) {
  require_natural(count, "a shift");
  mpz_fdiv_q_2exp(value_, value_, count);
  return *this;
}

Integer Integer::operator-() const {
  Integer result;
  mpz_neg(result.value_, value_);
  return result;
}

Integer abs(const Integer& a) { return a.sign() < 0 ? -a : a; }

Integer pow(const Integer& base, std::int64_t exponent) {
  require_natural(exponent, "the exponent of an Integer");
  if (base.bit_length() <= 1) return exponent == 0 ? 1 : exponent % 2 == 0 ? abs(base) : base;
  require_room(exponent, base.bit_length() - 1);
  Integer result;
  mpz_pow_ui(result.gmp(), base.gmp(), exponent);
  return result;
}

Integer binomial(const Integer& n, std::int64_t k) {
  if (k < 0 || (n.sign() >= 0 && n < k)) return 0;
  if (n.sign() >= 0 && n - k < k) k = (n - k).to_int64();
  // n choose k is at least (n / k)^k.
  if (k > 0) require_room(k, std::max<std::int64_t>((n / k).bit_length(), 1));
  Integer result;
  if (mpz_fits_ulong_p(n.gmp()) != 0) {
    mpz_bin_uiui(result.gmp(), mpz_get_ui(n.gmp()), k);
  } else {
    mpz_bin_ui(result.gmp(), n.gmp(), k);
  }
  return result;
}

Integer factorial(std::int64_t n) {
  require_natural(n, "the argument of factorial");
  require_room(n, Integer(n).bit_length());
  Integer result;
  mpz_fac_ui(result.gmp(), n);
  return result;
}

Integer gcd(const Integer& a, const Integer& b) {
  Integer result;
  mpz_gcd(result.gmp(), a.gmp(), b.gmp());
  return result;
}

Integer floor_root(const Integer& a, std::int64_t degree) {
  if (a.sign() < 0 || degree < 1) throw std::domain_error("floor_root needs a >= 0 and degree >= 1");
  Integer result;
  mpz_root(result.gmp(), a.gmp(), degree);
  return result;
}

std::ostream& operator<<(std::ostream& stream, const Integer& a) { return stream << a.to_string(); }

Rational::Rational(const Integer& value) : Rational() { mpq_set_z(value_, value.gmp()); }

Rational::Rational(const Integer& numerator, const Integer& denominator) : Rational(numerator) {
  require_divisor(denominator.sign());
  mpq_set_den(value_, denominator.gmp());
  mpq_canonicalize(value_);
}

Rational::Rational(double value) : Rational(Exact(value).to_rational()) {}

Rational Rational::parse(std::string_view text) { return Exact::parse(text).to_rational(); }

Integer Rational::numerator() const { return copy_of(mpq_numref(value_)); }
Integer Rational::denominator() const { return copy_of(mpq_denref(value_)); }
bool Rational::is_integer() const { return mpz_cmp_ui(mpq_denref(value_), 1) == 0; }
double Rational::to_double() const { return Exact(*this).to_double(); }

std::string Rational::to_string() const {
  return is_integer() ? numerator().to_string() : numerator().to_string() + "/" + denominator().to_string();
}

Rational& Rational::operator+=(const Rational& other) {
  mpq_add(value_, value_, other.value_);
  return *this;
}

Rational& Rational::operator-=(const Rational& other) {
  mpq_sub(value_, value_, other.value_);
  return *this;
}

Rational& Rational::operator*=(const Rational& other) {
  mpq_mul(value_, value_, other.value_);
  return *this;
}

Rational& Rational::operator/=(const Rational& other) {
  require_divisor(other.sign());
  mpq_div(value_, value_, other.value_);
  return *this;
}

Rational Rational::operator-() const {
  Rational result;
  mpq_neg(result.value_, value_);
  return result;
}

Rational abs(const Rational& a) { return a.sign() < 0 ? -a : a; }
Rational square(const Rational& a) { return pow(a, 2); }

Rational pow(const Rational& base, std::int64_t exponent) {
  if (exponent < 0) return exponent == -size_of(exponent) ? pow(1 / base, -exponent) : square(pow(base, exponent / 2));
  Rational result;  // Powers of coprime numbers are coprime.
  mpq_set_num(result.gmp(), pow(base.numerator(), exponent).gmp());
  mpq_set_den(result.gmp(), pow(base.denominator(), exponent).gmp());
  return result;
}

Rational ldexp(const Rational& a, std::int64_t exponent) {
  require_room(size_of(exponent), std::abs(a.sign()));
  Rational result;
  (exponent >= 0 ? mpq_mul_2exp : mpq_div_2exp)(result.gmp(), a.gmp(), size_of(exponent));
  return result;
}

Integer floor(const Rational& a) {
  Integer result;
  mpz_fdiv_q(result.gmp(), mpq_numref(a.gmp()), mpq_denref(a.gmp()));
  return result;
}

Integer ceil(const Rational& a) { return -floor(-a); }
Integer round(const Rational& a) { return floor(a + Rational(1, 2)); }

std::ostream& operator<<(std::ostream& stream, const Rational& a) { return stream << a.to_string(); }

}  // namespace squasher
