// The elementary functions of a ball. Most go through `Interval`. Those that activations use take a narrow ball by
// identities in the proved operations, where the C library at most supplies a guess.

#include <algorithm>
#include <cmath>

#include "scalars/float_environment.hpp"
#include "squasher/scalars/ball.hpp"

namespace squasher {
namespace {

/// So narrow that an identity which uses it twice loses nothing to speak of, and far from underflow and overflow.
bool is_narrow(const Ball& a, double most) {
  const double size = std::abs(a.midpoint());
  return size > 0x1p-300 && size < most && a.radius() < 0x1p-30 * size;
}

/// guess +- factor * |miss|, for a power of two.
Ball around(double guess, const Ball& miss, double factor) {
  return Ball(guess) + Ball(0, std::max(miss.upper(), -miss.lower())) * Ball(factor);
}

}  // namespace

Ball square(const Ball& a) { return is_narrow(a, 0x1p300) ? a * a : Ball(square(a.to_interval())); }

Ball abs(const Ball& a) {
  if (!is_narrow(a, 0x1p300)) return Ball(abs(a.to_interval()));
  return a.midpoint() < 0 ? -a : a;
}

// |sqrt(x) - s| = |x - s^2| / (sqrt(x) + s).
Ball sqrt(const Ball& a) {
  if (!is_narrow(a, 0x1p300) || a.midpoint() < 0) return Ball(sqrt(a.to_interval()));
  const StandardFloatEnvironment environment;
  const Ball guess(std::sqrt(a.midpoint()));
  return around(guess.midpoint(), (a - guess * guess) / guess, 1);
}

// e^x = sigma(x)^2 / sigma'(x).
Ball exp(const Ball& a) {
  if (!is_narrow(a, 200)) return Ball(exp(a.to_interval()));
  const Activated<Ball> s = sigmoid_with_slope(a);
  return s.value * s.value / s.slope;
}

// Near 0 by Horner's rule on the series, whose innermost factor 1 + x / 17 + x^2 / (17 * 18) + ... is within 1/4 of 1.
Ball expm1(const Ball& a) {
  if (!is_narrow(a, 200)) return Ball(expm1(a.to_interval()));
  if (std::abs(a.midpoint()) > 0.5) return exp(a) - Ball(1);
  Ball sum(1, 0.25);
  for (int k = 16; k > 1; --k) sum = Ball(1) + sum * a / Ball(k);
  return sum * a;
}

// log(1 + x) - y = log(1 + t) with t = (x - (e^y - 1)) / e^y, and |log(1 + t)| <= 2 |t| for |t| <= 1/2.
Ball log1p(const Ball& a) {
  if (!is_narrow(a, 0x1p100) || a.midpoint() < -0.5) return Ball(log1p(a.to_interval()));
  const StandardFloatEnvironment environment;
  const double guess = std::log1p(a.midpoint());
  const Ball back = expm1(Ball(guess));
  const Ball miss = (a - back) / (back + Ball(1));
  return miss.upper() < 0.5 && miss.lower() > -0.5 ? around(guess, miss, 2) : Ball(log1p(a.to_interval()));
}

Ball cbrt(const Ball& a) { return Ball(cbrt(a.to_interval())); }
Ball log(const Ball& a) { return Ball(log(a.to_interval())); }
Ball log2(const Ball& a) { return Ball(log2(a.to_interval())); }
Ball log10(const Ball& a) { return Ball(log10(a.to_interval())); }
Ball sin(const Ball& a) { return Ball(sin(a.to_interval())); }
Ball cos(const Ball& a) { return Ball(cos(a.to_interval())); }
Ball tan(const Ball& a) { return Ball(tan(a.to_interval())); }
Ball asin(const Ball& a) { return Ball(asin(a.to_interval())); }
Ball acos(const Ball& a) { return Ball(acos(a.to_interval())); }
Ball atan(const Ball& a) { return Ball(atan(a.to_interval())); }
Ball sinh(const Ball& a) { return Ball(sinh(a.to_interval())); }
Ball cosh(const Ball& a) { return Ball(cosh(a.to_interval())); }
Ball tanh(const Ball& a) { return Ball(tanh(a.to_interval())); }
Ball asinh(const Ball& a) { return Ball(asinh(a.to_interval())); }
Ball acosh(const Ball& a) { return Ball(acosh(a.to_interval())); }
Ball atanh(const Ball& a) { return Ball(atanh(a.to_interval())); }
Ball erf(const Ball& a) { return Ball(erf(a.to_interval())); }
Ball erfc(const Ball& a) { return Ball(erfc(a.to_interval())); }
Ball lgamma(const Ball& a) { return Ball(lgamma(a.to_interval())); }
Ball log_sigmoid(const Ball& a) { return Ball(log_sigmoid(a.to_interval())); }
Ball min(const Ball& a, const Ball& b) { return Ball(min(a.to_interval(), b.to_interval())); }
Ball pow(const Ball& base, const Ball& exponent) { return Ball(pow(base.to_interval(), exponent.to_interval())); }
Ball atan2(const Ball& y, const Ball& x) { return Ball(atan2(y.to_interval(), x.to_interval())); }
Ball pow(const Ball& base, const Integer& exponent) { return Ball(pow(base.to_interval(), exponent)); }
Ball root(const Ball& a, int degree) { return Ball(root(a.to_interval(), degree)); }

// Max pooling calls this for every pixel. The factor 2 is far more than the three roundings need.
Ball max(const Ball& a, const Ball& b) {
  const StandardFloatEnvironment environment;
  const double gap = a.midpoint() - b.midpoint();
  if (std::abs(gap) > 2 * (a.radius() + b.radius())) return gap > 0 ? a : b;
  if (gap == 0 && a.radius() == b.radius()) return a;
  return Ball(max(a.to_interval(), b.to_interval()));
}

}  // namespace squasher
