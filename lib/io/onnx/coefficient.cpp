#include "io/onnx/coefficient.hpp"

namespace squasher::onnx_import {

Coefficient::Coefficient(const Rational& value) {
  constexpr std::size_t longest_exact_limbs = 64;
  if (mpz_size(mpq_numref(value.gmp())) + mpz_size(mpq_denref(value.gmp())) <= longest_exact_limbs) {
    exact_ = Exact(value);
  } else {
    *this = Coefficient(Interval(value, enclosure_precision));
  }
}

Interval Coefficient::enclosure() const { return is_exact() ? exact_.to_interval(enclosure_precision) : *enclosure_; }

Coefficient Coefficient::reciprocal() const {
  if (enclosure().contains_zero()) throw InputError("it divides by 0");
  return is_exact() ? Coefficient(Rational(1) / exact_.to_rational()) : Coefficient(1 / *enclosure_);
}

Coefficient Coefficient::square_root() const {
  if (greater(enclosure(), 0) != Verdict::proved) throw InputError("a variance plus epsilon is not positive");
  const Interval root = sqrt(enclosure());
  return root.is_point() ? Coefficient(root.lower_rational()) : Coefficient(root);
}

Coefficient operator+(const Coefficient& a, const Coefficient& b) {
  if (a.is(0)) return b;
  if (b.is(0)) return a;
  if (a.is_exact() && b.is_exact()) return Coefficient(a.exact_.to_rational() + b.exact_.to_rational());
  return Coefficient(a.enclosure() + b.enclosure());
}

Coefficient operator*(const Coefficient& a, const Coefficient& b) {
  if (a.is(1) || b.is(0)) return b;
  if (b.is(1) || a.is(0)) return a;
  if (a.is_exact() && b.is_exact()) return Coefficient(a.exact_.to_rational() * b.exact_.to_rational());
  return Coefficient(a.enclosure() * b.enclosure());
}

}  // namespace squasher::onnx_import
