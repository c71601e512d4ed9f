#include "squasher/theory/cnn_thresholds.hpp"

#include <algorithm>
#include <functional>

#include "squasher/theory/cnn_smoothness.hpp"
#include "theory/cnn/route.hpp"

namespace squasher::cnn {
namespace {

using Test = std::function<std::vector<Sides>(const Interval& log_n)>;

/// (T2): the ratio in (S4) falls between two jumps of l, and from each jump to the next. So it is tried at n with its
/// l, and at the next jump with l + 1.
struct NextJump {
  Integer levels;
  Route<Interval> route;
};

NextJump next_jump(const Route<Interval>& route) {
  const Interval per_level = log(Interval(2, route.bits())) / route.setting.topology.tau();
  // If the enclosure of n straddles a jump, the larger l asks for more on both sides of it.
  const Integer levels = std::max<Integer>(1, floor((route.log_n / per_level).upper_rational())) + 1;
  return {levels, route_at_log(route.setting, levels * per_level)};
}

std::vector<Sides> first_layer_test(const Route<Interval>& route) {
  const NextJump jump = next_jump(route);
  return {route.s4(jump.levels - 1), jump.route.s4(jump.levels)};
}

/// (T3): from the turn on, n^(6 + tau) outgrows the powers of log n.
std::vector<Sides> start_test(const Route<Interval>& route) {
  if (route.setting.subnets) return {};
  const Topology& topology = route.setting.topology;
  const Rational turn = (topology.first_layer_weights() + topology.later_weights() + 1) / (6 + topology.tau());
  return {{Interval(turn, route.bits()), route.log_n}, route.smooth_s5()};
}

/// The ratio in (P1) rises until log n is twice the sum of the powers, and falls from there.
std::vector<Sides> p1_test(const Route<Interval>& route) {
  const Topology& topology = route.setting.topology;
  const Integer peak = 2 * (p1_later_power(topology) + topology.first_layer_weights());
  return {route.p1(), route_at_log(route.setting, max(route.log_n, peak)).p1()};
}

/// The ratio in (P4) falls from n = 4 on; smaller n are tried singly.
std::vector<Sides> p4_test(const Route<Interval>& route) {
  std::vector<Sides> test{route.p4()};
  for (const int n : {3, 4}) {
    const Route<Interval> later = route_at(route.setting, n, route.bits());
    if (greater(route.log_n, later.log_n) != Verdict::proved) test.push_back(later.p4());
  }
  return test;
}

/// Lets log n grow without bound, and holds K and n^tau at their values.
Route<Growth> along_log_n(const Route<Interval>& start) {
  const Growth log_n = Growth::variable(start.log_n, Interval::infinity());
  return {start.setting, log_n.constant(start.n), log_n, log_n.constant(start.n_to_tau), log_n.constant(start.subnets)};
}

Verdict throughout(const Inequality<Growth>& inequality) { return leq(inequality.left, inequality.right).verdict(); }

/// The largest number below 1/2, which makes a comparison with <= strict.
Interval below_half(Bits bits) {
  return (Interval(Rational(1, 2), bits) - ldexp(Interval(1), -2 * bits.value)).lower();
}

/// The least number in (failing, passing] that passes, or one within 2^-64 of it, given that `passing` does.
Integer bisect(Integer failing, Integer passing, const std::function<bool(const Integer&)>& test) {
  while (passing - failing > std::max<Integer>(1, passing >> 64)) {
    // Halve the difference of the lengths first: (P3) can start at an n whose exponent has thousands of digits.
    const std::int64_t length = (failing.bit_length() + passing.bit_length()) / 2;
    const Integer middle = length > failing.bit_length() ? Integer(1) << (length - 1) : (failing + passing) / 2;
    (test(middle) ? passing : failing) = middle;
  }
  return passing;
}

std::optional<Onset> search(const Test& test) {
  constexpr int digits = 6;
  if (test(Interval(1, bound_precision)).empty()) return std::nullopt;
  const auto passes_at = [&](std::int64_t significand, const Integer& exponent) {
    const Onset candidate{.significand = significand, .exponent = exponent};
    return passes(test(candidate.log(bound_precision))) == Verdict::proved;
  };
  const auto passes_at_power = [&](const Integer& j) { return passes_at(1, j); };

  // Every test passes in the end, since its ratios tend to 0.
  Integer failing = 0;
  Integer passing = 1;
  while (!passes_at_power(passing)) {
    failing = passing;
    passing <<= passing.bit_length() / 2 + 1;
  }
  const Integer j = bisect(failing, passing, passes_at_power);
  const Integer exponent = std::max<Integer>(0, j - digits);
  const Integer top = pow(Integer(10), (j - exponent).to_int64());
  const Integer significand =
      bisect(top / 10, top, [&](const Integer& candidate) { return passes_at(candidate.to_int64(), exponent); });
  return Onset{.significand = significand.to_int64(), .exponent = exponent, .power_of_ten = j};
}

}  // namespace

std::vector<Sides> persistence_test(const Setting& setting, Condition condition, const Interval& log_n) {
  const Route<Interval> route = route_at_log(setting, log_n);
  switch (condition) {
    case Condition::S1:
      return {route.s1(route.least_lipschitz())};
    case Condition::S2:
      return {route.s2(route.least_lipschitz())};
    case Condition::S3:
      return {route.s3()};
    case Condition::S4:
      return first_layer_test(route);
    case Condition::S5:
      return start_test(route);
    case Condition::P1:
      return p1_test(route);
    case Condition::P2:
      return {route.p2()};
    case Condition::P3:
      return {route.p3(c10(setting.topology, setting.c4, route.bits()))};
    case Condition::P4:
      return p4_test(route);
  }
  return {};
}

Interval smooth_excess_risk(const Setting& setting, const Interval& log_n) {
  return route_at_log(setting, log_n).smooth_excess_risk();
}

std::vector<Sides> below_half_test(const Setting& setting, const Interval& log_n) {
  if (setting.subnets) return {};
  const Route<Interval> route = route_at_log(setting, log_n);
  const Topology& topology = setting.topology;
  const Rational turn = ((2 * topology.depth + 1) * topology.inputs() + 1) / topology.tau();
  std::vector<Sides> test{{Interval(turn, route.bits()), log_n},
                          {route.smooth_coefficients(), route.outer_sum()},
                          {route.smooth_excess_risk(), below_half(route.bits())}};
  for (const Condition condition : bound_conditions) {
    const std::vector<Sides> part = persistence_test(setting, condition, log_n);
    test.insert(test.end(), part.begin(), part.end());
  }
  return test;
}

Verdict stays_below_half(const Setting& setting, const Interval& log_n) {
  const Route<Interval> start = route_at_log(setting, log_n);
  const NextJump jump = next_jump(start);
  const Route<Growth> slow = along_log_n(start);
  const Growth n = Growth::variable(start.n, Interval::infinity());
  const Route<Growth> route = Route<Growth>::at(setting, n, log(n));
  const Verdict all = throughout(slow.s1(slow.least_lipschitz())) && throughout(slow.s2(slow.least_lipschitz())) &&
                      throughout(slow.s3()) && throughout(slow.s4(jump.levels - 1)) &&
                      throughout(along_log_n(jump.route).s4(jump.levels)) && throughout(route.smooth_s5()) &&
                      throughout({route.smooth_excess_risk(), n.constant(below_half(start.bits()))});
  // These are sufficient conditions, so that one of them fails refutes nothing.
  return all == Verdict::proved ? all : Verdict::undecided;
}

Verdict passes(const std::vector<Sides>& test) {
  Verdict all = test.empty() ? Verdict::undecided : Verdict::proved;
  for (const Sides& sides : test) all = all && verdict(sides);
  return all;
}

Interval Onset::log(Bits bits) const {
  return squasher::log(Interval(significand, bits)) + exponent * squasher::log(Interval(10, bits));
}

std::string Onset::to_string(int max_digits) const {
  std::string digits = std::to_string(significand);
  const Integer length = exponent + digits.size();
  if (length <= max_digits) return digits + std::string(static_cast<std::size_t>(exponent.to_int64()), '0');
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.size() > 1) digits.insert(1, ".");
  return digits + "e" + (length - 1).to_string();
}

std::optional<Onset> onset(const Setting& setting, Condition condition) {
  validate(setting);
  return search([&](const Interval& log_n) { return persistence_test(setting, condition, log_n); });
}

std::optional<Onset> below_half_onset(const Setting& setting) {
  validate(setting);
  return search([&](const Interval& log_n) { return below_half_test(setting, log_n); });
}

}  // namespace squasher::cnn
