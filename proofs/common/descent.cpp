#include "common/descent.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/networks.hpp"

namespace squasher::proofs {

std::vector<Iterate> descend(const Objective& F, Vector start, const Interval& L, std::size_t steps) {
  std::vector<Iterate> path;
  path.reserve(steps + 1);
  Vector a = std::move(start);
  while (true) {
    path.push_back({a, F(a)});
    if (path.size() > steps) return path;
    for (std::size_t i = 0; i < a.size(); ++i) a[i] -= path.back().slope.gradient[i] / L;
  }
}

void conclude_descent(Trial& trial, std::string_view name, std::span<const Iterate> path, const Interval& L) {
  for (std::size_t t = 0; t + 1 < path.size(); ++t) {
    const Slope& here = path[t].slope;
    const Interval steepness = squared_norm(here.gradient);
    // At a critical point the iterate stays, and so F does, which a difference of enclosures cannot show.
    const Interval fall = steepness.is_zero() ? Interval(0) : here.value - path[t + 1].slope.value;
    trial.conclude(name, leq(steepness / (2 * L), fall));
  }
}

void conclude_short_path(Trial& trial, std::string_view name, std::span<const Iterate> path, const Interval& L) {
  const bool stays = squared_norm(path.front().slope.gradient).is_zero();
  for (std::size_t t = 1; t < path.size(); ++t) {
    trial.conclude(name, stays ? leq(0, 0)
                               : leq(squared_norm(difference(path[t].a, path[0].a)),
                                     2 * t / L * (path[0].slope.value - path[t].slope.value)));
  }
}

Smooth test_function(Trial& trial) {
  const std::size_t dimension = trial.given().list("q").size();
  const Vector q = trial.reals("q");
  const Vector s = widened(trial.given().list("s", dimension), Interval(0), trial.bits());
  const Vector w = widened(trial.given().list("w", dimension), Interval(0), trial.bits());
  const Interval s2 = 1 / sqrt(Interval(108, trial.bits()));
  Interval lipschitz;
  for (std::size_t i = 0; i < dimension; ++i) {
    trial.assume("q >= 0", leq(0, q[i]));
    lipschitz = max(lipschitz, q[i] + abs(s[i]) * s2);
  }
  lipschitz += squared_norm(w) * s2;

  const auto F = [q, s, w](const Vector& a) {
    Interval z;
    for (std::size_t i = 0; i < a.size(); ++i) z += w[i] * a[i];
    const Activated<Interval> ridge = sigmoid_with_slope(z);
    Slope slope{ridge.value, {}};
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Activated<Interval> own = sigmoid_with_slope(a[i]);
      slope.value += q[i] * square(a[i]) / 2 + s[i] * own.value + max(0, -s[i]);
      slope.gradient.push_back(q[i] * a[i] + s[i] * own.slope + w[i] * ridge.slope);
    }
    return slope;
  };
  return {F, lipschitz, dimension};
}

Case draw_test_function(RandomStream& random) {
  const std::size_t dimension = 1 + random.index(3);
  const double scale = random.magnitude(-6, 12);
  const std::vector<double> s = draw_bounded(random, dimension, scale * random.magnitude(-8, 4));
  const std::vector<double> w = draw_bounded(random, dimension, std::sqrt(scale) * random.magnitude(-6, 0));
  std::vector<double> q = draw_bounded(random, dimension, scale);
  std::vector<double> a(dimension);
  double diagonal = 0;
  double rank_one = 0;
  constexpr double s2 = 0.0963;
  for (std::size_t i = 0; i < dimension; ++i) {
    q[i] = std::max(std::abs(q[i]), scale / 256);
    a[i] = random.sign() * random.magnitude(-3, 5);
    diagonal = std::max(diagonal, q[i] + std::abs(s[i]) * s2);
    rank_one += w[i] * w[i] * s2;
  }
  return {{"q", q}, {"s", s}, {"w", w}, {"a", a}, {"L_n", (diagonal + rank_one) * (1 + random.magnitude(-10, 0))}};
}

}  // namespace squasher::proofs
