#include "squasher/theory/cnn_risk_bound.hpp"

#include <algorithm>

#include "squasher/theory/cnn_covering.hpp"
#include "squasher/theory/cnn_smoothness.hpp"
#include "theory/cnn/route.hpp"

namespace squasher::cnn {
namespace {

struct Description {
  std::string_view id;
  std::string_view statement;
  std::string_view purpose;
};

constexpr std::array<Description, 9> descriptions{{
    {"S1", "(G4) <= L_n", "L_n is a Lipschitz constant of the gradient, (15)"},
    {"S2", "(G3) <= L_n sqrt(2 c5 log n)", "the gradient is small enough for (14)"},
    {"S3", "gain + log n <= c2 (log n)^2", "the later layers' start range holds the targets"},
    {"S4", "(1 + delta) slope + log n <= c3 (log n)^2 n^tau", "the first layer's start range holds the targets"},
    {"S5", "log(T n^2) <= p0 floor(K / (T n))", "with S3, S4: a bad start has chance at most 1/n"},
    {"P1", "(2 c2 log n)^(h(h+1)(L-1)) (2 c3 log n)^(h(d+1)) <= sqrt(n)",
     "step 1: the chance of a hit loses at most sqrt(n)"},
    {"P2", "8 (c5 log n + 1) <= (log n)^2", "step 2: the ball of (16) has radius at most log n"},
    {"P3", "c10 (c2+1)^(3L-1) sqrt(c5 log n + 1) <= (log n)^2", "step 2: Lemma 4 gives (15)"},
    {"P4", "(tau log2(n) (n^tau + 1)^(2d) + 1)^3 <= n^6", "n^6 subnets are enough for Lemma 7"},
}};

}  // namespace

std::string_view id(Condition condition) { return descriptions.at(static_cast<std::size_t>(condition)).id; }

std::string_view statement(Condition condition) {
  return descriptions.at(static_cast<std::size_t>(condition)).statement;
}

std::string_view purpose(Condition condition) { return descriptions.at(static_cast<std::size_t>(condition)).purpose; }

Verdict RiskBound::valid() const {
  Verdict all = Verdict::proved;
  for (const Condition condition : bound_conditions) all = all && verdict(sides(condition));
  return all;
}

RiskBound risk_bound(const Setting& setting, const Integer& n, Bits bits) {
  RiskBound bound;
  bound.schedule = schedule(setting, n, bits);
  const Route<Interval> route = route_at(setting, n, bits);
  bound.levels = std::max<std::int64_t>(1, (n.bit_length() - 1) / (setting.topology.inputs() + 1));

  MultiscalePlan plan = patch_plan(setting.topology, setting.smoothness, bound.levels, n, 1, bits);
  plan.radius = route.radius();
  const MultiscaleBounds targets = multiscale_bounds(plan);

  // Any order gives a cover, so a ceiling that the precision leaves open may be taken at the upper end.
  const NetworkClass networks =
      patch_class(setting.topology, route.first_layer_range() + route.drift(),
                  route.later_layer_range() + route.drift(), max(route.outer_sum(), targets.coefficients));
  bound.taylor_order = ceil(route.taylor_order(networks.C).upper_rational());
  bound.log_cover = polynomial_cover(networks, 1 / route.n, bound.taylor_order).log_size;
  bound.terms = route.terms(bound.log_cover, targets.l2_error, targets.squares);

  // Each of the T terms is wanted n times, and each copy is looked for in its own share of the K subnets.
  const Interval copies = targets.terms * route.n;
  const Interval hit = route.hit_probability();
  const Sides s5{log(copies * route.n), hit * enclose_floor(route.subnets / copies)};
  bound.log_failure = log(copies) - s5.right;
  bound.subnets_needed = copies * enclose_ceil(s5.left / hit);
  if (verdict(s5) != Verdict::proved) {
    bound.terms.initialisation = max(bound.terms.initialisation, exp(min(0, bound.log_failure)));
  }
  bound.l2_error = bound.terms.sum();
  bound.excess_risk = 2 * sqrt(bound.l2_error);

  const Interval lipschitz = bound.schedule.lipschitz.with_precision(bits);
  bound.conditions = {route.s1(lipschitz),
                      route.s2(lipschitz),
                      route.s3(),
                      route.s4(bound.levels),
                      s5,
                      route.p1(),
                      route.p2(),
                      route.p3(c10(setting.topology, setting.c4, bits)),
                      route.p4()};
  return bound;
}

}  // namespace squasher::cnn
