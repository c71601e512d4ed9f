#include "squasher/theory/cnn_schedule.hpp"

#include <algorithm>

#include "theory/cnn/route.hpp"

namespace squasher::cnn {
namespace {

/// 10^1000 has this many bits.
constexpr int bits_of_a_point = 3322;

/// The bits of the largest of K_n, L_n and t_n, to within a few.
std::int64_t schedule_bits(const Setting& setting, const Route<Interval>& route) {
  const Interval lipschitz = route.least_lipschitz() + 1;
  return max(route.subnets, max(lipschitz, setting.c5 * route.log_n * lipschitz)).binary_exponent();
}

Interval point(const Integer& value, Bits bits) { return {value, std::max(bits, Bits{value.bit_length()})}; }

}  // namespace

ExactSchedule exact_schedule(const Setting& setting, const Integer& n) {
  validate(setting);
  validate_sample_size(n);
  const std::int64_t size = schedule_bits(setting, route_at(setting, n, bound_precision));
  if (size > ExactSchedule::max_bits) {
    throw InputError("the exact schedule would have " + std::to_string(size) + " bits, and the limit is " +
                     std::to_string(ExactSchedule::max_bits) + "; call schedule() for enclosures");
  }
  // log n is transcendental, so neither argument of ceil is whole and the loop ends.
  for (std::int64_t guard = 64;; guard *= 2) {
    const Route<Interval> route = route_at(setting, n, Bits{size + guard});
    const std::optional<Integer> lipschitz = ceil(route.least_lipschitz());
    if (!lipschitz) continue;
    const std::optional<Integer> steps = ceil(setting.c5 * route.log_n * *lipschitz);
    if (!steps) continue;
    return {setting.subnets ? *setting.subnets : pow(n, 2 * setting.topology.inputs() + 8), *lipschitz, *steps};
  }
}

Schedule schedule(const Setting& setting, const Integer& n, Bits bits) {
  validate(setting);
  validate_sample_size(n);
  const Route<Interval> route = route_at(setting, n, bits);
  Schedule result;
  if (schedule_bits(setting, route) <= bits_of_a_point) {
    const ExactSchedule exact = exact_schedule(setting, n);
    result.subnets = point(exact.subnets, bits);
    result.lipschitz = point(exact.lipschitz, bits);
    result.steps = point(exact.steps, bits);
  } else {
    result.subnets = route.subnets;
    result.lipschitz = enclose_ceil(route.least_lipschitz());
    result.steps = enclose_ceil(setting.c5 * route.log_n * result.lipschitz);
  }
  result.step_size = 1 / result.lipschitz.with_precision(bits);
  result.first_layer_range = route.first_layer_range();
  result.later_layer_range = route.later_layer_range();
  return result;
}

Interval contraction(const Setting& setting, const Schedule& schedule, Bits bits) {
  return exp(schedule.steps.with_precision(bits) * log1p(-2 * setting.c4 / schedule.lipschitz.with_precision(bits)));
}

RateExponents rate_exponents(const Setting& setting) {
  const Rational tau = setting.topology.tau();
  const Rational twice_p = 2 * setting.smoothness.p;
  return {.excess_risk = tau / 2, .l2_error = tau, .minimax = twice_p / (twice_p + setting.topology.inputs())};
}

}  // namespace squasher::cnn
