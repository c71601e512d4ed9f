// The elementary functions of a ball, through `Interval`.

#include <cmath>

#include "scalars/float_environment.hpp"
#include "squasher/scalars/ball.hpp"

namespace squasher {

Ball square(const Ball& a) { return Ball(square(a.to_interval())); }
Ball sqrt(const Ball& a) { return Ball(sqrt(a.to_interval())); }
Ball cbrt(const Ball& a) { return Ball(cbrt(a.to_interval())); }
Ball abs(const Ball& a) { return Ball(abs(a.to_interval())); }
Ball exp(const Ball& a) { return Ball(exp(a.to_interval())); }
Ball expm1(const Ball& a) { return Ball(expm1(a.to_interval())); }
Ball log(const Ball& a) { return Ball(log(a.to_interval())); }
Ball log1p(const Ball& a) { return Ball(log1p(a.to_interval())); }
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
