// Section 2 of proofs/fast_forward/random_start.md. Branches look only at exact doubles: each formula is taken at the
// midpoints, and its Lipschitz constant pays for the radii.

#include <algorithm>
#include <array>
#include <cmath>

#include "scalars/ball/bare_ball.hpp"
#include "scalars/float_environment.hpp"
#include "theory/fast_forward/random_start/kernel.hpp"

namespace squasher::forwarding {
namespace {

using bare::product, bare::sum;

Ball difference(const Ball& a, const Ball& b) { return sum(a, -b); }
Ball centre(const Ball& a) { return Ball(a.midpoint()); }
Ball magnitude(const Ball& a) { return a.midpoint() < 0 ? -a : a; }
Ball widened(const Ball& a, double radius) {
  return std::isfinite(radius) ? sum(a, Ball(0, radius)) : Ball::whole_line();
}

const Ball& sixth() {
  static const Ball value = Ball(1) / Ball(6);
  return value;
}

/// The mean of clip(r s) over r in [0, 1].
Ball mean_clip(double s) {
  if (std::abs(s) <= 1) return product(Ball(s), Ball(0.5));
  return difference(Ball(std::copysign(1.0, s)), Ball(0.5) / Ball(s));
}

/// The mean of Phi over [s, t], within which there is neither 1 nor -1.
Ball mean_on_piece(double s, double t) {
  if (s >= -1 && t <= 1) return product(sum(Ball(s), Ball(t)), sixth());
  const Ball outer = difference(Ball(0.5), sixth() / Ball(s) / Ball(t));
  return s > 0 ? outer : -outer;
}

/// The mean of Phi between two numbers.
Ball mean_between(const Ball& a, const Ball& b) {
  if (!a.is_finite() || !b.is_finite()) return Ball::whole_line();
  const double s = std::min(a.midpoint(), b.midpoint());
  const double t = std::max(a.midpoint(), b.midpoint());
  Ball mean;
  if ((s < -1 && -1 < t) || (s < 1 && 1 < t)) {
    const std::array cuts = {s, std::clamp(-1.0, s, t), std::clamp(1.0, s, t), t};
    for (std::size_t i = 0; i < 3; ++i) {
      if (cuts[i] == cuts[i + 1]) continue;
      mean = sum(mean, product(difference(Ball(cuts[i + 1]), Ball(cuts[i])), mean_on_piece(cuts[i], cuts[i + 1])));
    }
    mean /= difference(Ball(t), Ball(s));
  } else {
    mean = mean_on_piece(s, t);
  }
  return widened(mean, bare::sum_up(a.radius(), b.radius()));
}

/// offset + slope * v.
struct Line {
  Ball offset;
  Ball slope;

  [[nodiscard]] Ball operator()(double v) const { return sum(offset, product(slope, Ball(v))); }
};

/// The integral over [-1, 1] of |Phi(x(v)) - Phi(y(v))|. The difference changes sign only where the lines cross.
Ball side_integral(const Line& x, const Line& y) {
  const auto part = [&](double from, double to) {
    const Ball mean = difference(mean_between(x(from), x(to)), mean_between(y(from), y(to)));
    return product(magnitude(mean), difference(Ball(to), Ball(from)));
  };
  // Rounding keeps the order of two sizes, so the lines cross inside only if the rounded offset is no larger.
  const Line gap = {difference(x.offset, y.offset), difference(x.slope, y.slope)};
  if (!gap.offset.is_finite() || !gap.slope.is_finite()) return Ball::whole_line();
  if (gap.slope.midpoint() == 0 || std::abs(gap.offset.midpoint()) > std::abs(gap.slope.midpoint())) return part(-1, 1);
  const double crossing = -gap.offset.midpoint() / gap.slope.midpoint();
  const Ball miss = gap(crossing);
  const double size = bare::sum_up(std::abs(miss.midpoint()), miss.radius());
  return widened(sum(part(-1, crossing), part(crossing, 1)), 2 * size);
}

}  // namespace

Ball first_layer_differs(std::span<const Ball> x, std::span<const Ball> y) {
  const StandardFloatEnvironment environment;
  double radii = 0;
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    radii = bare::sum_up(radii, bare::sum_up(x[axis].radius(), y[axis].radius()));
  }
  if (!std::isfinite(radii)) return Ball::whole_line();
  if (x.size() == 1) {
    const Ball gap = difference(mean_clip(x[0].midpoint()), mean_clip(y[0].midpoint()));
    return widened(product(magnitude(gap), Ball(0.5)), radii);
  }
  const Ball sides = sum(side_integral({centre(x[0]), centre(x[1])}, {centre(y[0]), centre(y[1])}),
                         side_integral({centre(x[1]), centre(x[0])}, {centre(y[1]), centre(y[0])}));
  return widened(product(sides, Ball(0.25)), radii);
}

}  // namespace squasher::forwarding
