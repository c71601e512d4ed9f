#include "io/onnx/coefficient.hpp"

#include <cmath>

namespace squasher::onnx_import {
namespace {

constexpr std::size_t longest_exact_limbs = 64;
/// Within 2^+-this, the error of a product of doubles is itself a double, so a test for exactness cannot underflow.
constexpr int plain_exponent = 900;

bool is_plain(double x) { return std::abs(x) >= 0x1p-900 && std::abs(x) <= 0x1p900; }

}  // namespace

Coefficient::Coefficient(Rational value) {
  const mpz_srcptr top = mpq_numref(value.gmp());
  const mpz_srcptr bottom = mpq_denref(value.gmp());
  if (mpz_popcount(bottom) == 1 && mpz_sizeinbase(top, 2) - (value.sign() == 0 ? 0 : mpz_scan1(top, 0)) <= 53 &&
      mpz_sizeinbase(top, 2) + mpz_sizeinbase(bottom, 2) <= plain_exponent) {
    value_ = mpq_get_d(value.gmp());
  } else if (mpz_size(top) + mpz_size(bottom) <= longest_exact_limbs) {
    long_ = std::make_shared<const Long>(std::move(value));
  } else {
    long_ = std::make_shared<const Long>(Interval(value, enclosure_precision));
  }
}

Coefficient::Coefficient(Interval value) {
  if (!value.is_finite() || value.may_be_undefined()) throw InputError("a constant is undefined or far too large");
  if (value.is_zero()) return;
  if (value.is_point() && std::abs(value.binary_exponent()) < plain_exponent) {
    *this = Coefficient(value.lower_rational());
  } else {
    long_ = std::make_shared<const Long>(std::move(value));
  }
}

bool Coefficient::is(const Coefficient& other) const {
  if (long_ == other.long_) return value_ == other.value_;
  if (is_double() || other.is_double() || !is_exact() || !other.is_exact()) return false;
  return std::get<Rational>(*long_) == std::get<Rational>(*other.long_);
}

bool Coefficient::is_positive() const { return is_double() ? value_ > 0 : greater(enclosure(), 0) == Verdict::proved; }

double Coefficient::to_double() const {
  if (!is_double())
    throw InputError("a parameter is computed, and is no floating-point number; fold it when exporting");
  return value_;
}

Interval Coefficient::enclosure() const {
  if (is_double()) return {value_, enclosure_precision};
  return is_exact() ? Interval(std::get<Rational>(*long_), enclosure_precision) : std::get<Interval>(*long_);
}

Coefficient Coefficient::reciprocal() const {
  if (is(0) || (!is_exact() && enclosure().contains_zero())) throw InputError("it divides by 0");
  if (is_double() && is_plain(value_) && std::fma(1 / value_, value_, -1) == 0) return 1 / value_;
  return is_exact() ? Coefficient(1 / rational()) : Coefficient(1 / enclosure());
}

Coefficient operator+(const Coefficient& a, const Coefficient& b) {
  if (a.is(0)) return b;
  if (b.is(0)) return a;
  if (a.is_double() && b.is_double()) {
    // The difference from the larger term is exact.
    const double sum = a.value_ + b.value_;
    if (sum - a.value_ == b.value_ && sum - b.value_ == a.value_) return sum;
  }
  if (a.is_exact() && b.is_exact()) return Coefficient(a.rational() + b.rational());
  return Coefficient(a.enclosure() + b.enclosure());
}

Coefficient operator*(const Coefficient& a, const Coefficient& b) {
  if (a.is(1) || b.is(0)) return b;
  if (b.is(1) || a.is(0)) return a;
  if (a.is_double() && b.is_double()) {
    const double product = a.value_ * b.value_;
    if (is_plain(product) && std::fma(a.value_, b.value_, -product) == 0) return product;
  }
  if (a.is_exact() && b.is_exact()) return Coefficient(a.rational() * b.rational());
  return Coefficient(a.enclosure() * b.enclosure());
}

}  // namespace squasher::onnx_import
