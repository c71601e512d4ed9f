#include "common/networks.hpp"

#include <algorithm>
#include <utility>

namespace squasher::proofs {

std::vector<double> draw_bounded(RandomStream& random, std::size_t count, double bound) {
  std::vector<double> values(count);
  const std::size_t style = random.index(4);
  for (double& value : values) {
    if (style == 0) value = random.uniform(-bound, bound);
    if (style == 1) value = random.sign() * bound;
    if (style == 2) {
      value = random.sign() * bound;
      value *= random.magnitude(-10, -1);
    }
    if (style == 3 && random.chance(0.4)) value = random.uniform(-bound, bound);
  }
  return values;
}

std::vector<double> draw_neighbour(RandomStream& random, std::vector<double> centre, double bound) {
  const double distance = bound * random.magnitude(-24, -1);
  const std::vector<double> offsets = draw_bounded(random, centre.size(), distance);
  std::vector<double> moved = centre;
  for (std::size_t i = 0; i < moved.size(); ++i) moved[i] = std::clamp(moved[i] + offsets[i], -bound, bound);
  if (moved != centre) return moved;
  double& one = centre[random.index(centre.size())];
  one += one > 0 ? -distance : distance;
  return centre;
}

EncloseOptions at_precision_of(const Trial& trial, bool gradient) {
  const Bits bits = trial.bits() <= Precisions{}.first ? default_precision : trial.bits();
  return {.accuracy = Accuracy::bits(bits), .gradient = gradient, .threads = 1};
}

Objective risk_objective(const Trial& trial, const Shape& shape, const Samples<Exact>& samples, const Exact& ridge) {
  return
      [shape, samples, c4 = ridge.to_interval(trial.bits()), options = at_precision_of(trial, true)](const Vector& a) {
        Enclosures found = enclose(Network<Interval>(shape, a, c4), samples, options);
        return Slope{found.risk.value(), std::move(found.gradient)};
      };
}

void conclude_lipschitz(Trial& trial, std::string_view name, const Vector& gradient_a, const Vector& gradient_b,
                        std::span<const Exact> a, std::span<const Exact> b, const Interval& lipschitz) {
  const Rational squared = squared_distance(a, b);
  // Equal weights have equal gradients, which a difference of enclosures cannot show.
  const Interval change = squared.sign() == 0 ? Interval(0) : norm(difference(gradient_a, gradient_b));
  trial.conclude(name, leq(change, lipschitz * sqrt(Interval(squared, trial.bits()))));
}

}  // namespace squasher::proofs
