#include "squasher/theory/cnn_approximation.hpp"

#include <algorithm>

#include "theory/cnn/formulas.hpp"

namespace squasher::cnn {
namespace {

Interval two_to(const Rational& exponent, Bits bits) { return pow(Interval(2, bits), exponent); }

/// The sum of 2^(ek) over k = 1 ... l. It is a point if e >= 0 is whole and the sum fits the precision.
Interval geometric_sum(const Rational& e, std::int64_t l, Bits bits) {
  if (e == 0) return {l, bits};
  const Interval ratio = two_to(e, bits);
  if (e.is_integer()) return ratio * (two_to(e * l, bits) - 1) / (ratio - 1);
  const Interval x = e * log(Interval(2, bits));
  return ratio * expm1(l * x) / expm1(x);
}

/// The sum of 2^(-decay k) (2^k + 1)^d over k = 1 ... l, for 0 <= decay <= 2. It has l terms as it stands, and d + 1 by
/// the binomial theorem; the shorter form is taken.
Interval sum_over_cubes(const MultiscalePlan& plan, const Rational& decay) {
  const Bits bits = plan.precision();
  const std::int64_t l = plan.levels;
  const Interval shrink = two_to(-decay, bits);
  Interval sum;
  if (l <= plan.inputs) {
    for (std::int64_t k = l; k >= 1; --k) sum = shrink * (sum + pow(ldexp(Interval(1, bits), k) + 1, plan.inputs));
    return sum;
  }
  const Interval shrink_to_l = two_to(-decay * l, bits);
  Integer choices = 1;
  for (int j = 0; j <= plan.inputs; ++j) {
    // From j = 3 on the ratio is at least 2, so nothing cancels.
    const Interval ratio = ldexp(shrink, j);
    sum +=
        choices * (j < 3 ? geometric_sum(j - decay, l, bits) : ratio * (ldexp(shrink_to_l, j * l) - 1) / (ratio - 1));
    choices = choices * (plan.inputs - j) / (j + 1);
  }
  return sum;
}

/// 2^d Lambda / (1 - 2^-p): what the undecided cubes of all levels from k on can add, over 2^(-kp).
Interval border_weight(int inputs, const Smoothness& smoothness, Bits bits) {
  return ldexp(level_bound(inputs, smoothness, 0, bits), inputs) / (1 - two_to(-smoothness.p, bits));
}

Integer finest_cubes(const MultiscalePlan& plan) { return pow((Integer(1) << plan.levels) + 1, plan.inputs); }

void validate(const MultiscalePlan& plan) {
  validate(plan.smoothness);
  if (plan.inputs < 1 || plan.width < 2 * plan.inputs) {
    throw InputError("the multiscale network needs d >= 1 inputs and a width of at least 2d");
  }
  if (plan.levels < 1 || plan.s < 1) throw InputError("the multiscale network needs l >= 1 levels and s >= 1");
  if (plan.delta <= 0 || ldexp(plan.delta, plan.levels + 1) > 1) {
    throw InputError("delta must be positive and at most 2^-(l + 1) = 2^-" + std::to_string(plan.levels + 1));
  }
  if ((greater(plan.log_n, 0) && at_least(plan.radius, 0) && at_least(plan.centre_value, 0)) != Verdict::proved) {
    throw InputError("the multiscale network needs n > 1, and a radius and an F0 that are not negative");
  }
}

}  // namespace

MultiscalePlan patch_plan(const Topology& topology, const Smoothness& smoothness, std::int64_t levels, const Integer& n,
                          int s, Bits bits) {
  validate(topology);
  validate_sample_size(n);
  const Interval log_n = log(Interval(n, bits));
  return {.inputs = topology.inputs(),
          .width = topology.width(),
          .smoothness = smoothness,
          .centre_value = Interval(1),
          .levels = levels,
          .delta = ldexp(Rational(1), -levels - 1),
          .log_n = log_n,
          .s = s,
          .radius = log_n};
}

Interval level_bound(int inputs, const Smoothness& smoothness, std::int64_t level, Bits bits) {
  return smoothness.C * pow(ldexp(sqrt(Interval(inputs, bits)), -level), smoothness.p);
}

Integer shift_count(const MultiscalePlan& plan) { return floor(1 / ldexp(plan.delta, plan.levels + 1)) << plan.levels; }

MultiscaleBounds multiscale_bounds(const MultiscalePlan& plan) {
  validate(plan);
  const Bits bits = plan.precision();
  const int d = plan.inputs;
  const Rational& p = plan.smoothness.p;
  const Interval& F0 = plan.centre_value;
  const Interval radius = plan.radius.with_precision(bits);
  const Interval Lambda = level_bound(d, plan.smoothness, 0, bits);
  const Interval finer_coefficients = Lambda * sum_over_cubes(plan, p);

  MultiscaleBounds bounds;
  bounds.slope = rise(d, radius) / plan.delta;
  bounds.gain = gain(d, plan.width, radius, plan.s * plan.log_n);
  bounds.eta = exp(-plan.s * plan.log_n);
  bounds.terms = 1 + sum_over_cubes(plan, 0);
  bounds.coefficients = F0 + finer_coefficients;
  bounds.squares = square(F0) + square(Lambda) * sum_over_cubes(plan, 2 * p);
  bounds.border_mass = d * geometric_sum(1 - 2 * p, plan.levels, bits) / shift_count(plan);
  bounds.l2_error =
      square(level_bound(d, plan.smoothness, plan.levels + 1, bits) +
             border_weight(d, plan.smoothness, bits) * sqrt(bounds.border_mass) + bounds.eta * bounds.coefficients);
  bounds.supremum = F0 + ldexp(Lambda, d) * geometric_sum(-p, plan.levels, bits) + bounds.eta * finer_coefficients;
  return bounds;
}

Integer copies_per_term(const MultiscalePlan& plan) { return pow(finest_cubes(plan), 3); }

Integer subnets_allowed(const MultiscalePlan& plan) { return pow(plan.levels * pow(finest_cubes(plan), 2) + 1, 3); }

ApproximationConstants approximation_constants(int inputs, const Smoothness& smoothness, const Interval& centre_value,
                                               const Rational& c18, Bits bits) {
  const Interval Lambda = level_bound(inputs, smoothness, 0, bits);
  const Interval all_levels = Lambda / (two_to(smoothness.p, bits) - 1);
  const Interval step = square(Lambda) * pow(Interval(c18 / 2, bits), 2 * smoothness.p);
  const Interval border = 4 * inputs * square(border_weight(inputs, smoothness, bits));
  return {.c19 = 3 * max(max(step, border), square(centre_value + all_levels)),
          .c20 = centre_value + ldexp(all_levels, inputs),
          .c21 = square(centre_value) + square(Lambda) / (two_to(2 * smoothness.p, bits) - 1)};
}

PrintedBounds printed_bounds(const MultiscalePlan& plan, int N) {
  validate(plan);
  const Bits bits = plan.precision();
  const std::int64_t l = plan.levels;
  const ApproximationConstants constants =
      approximation_constants(plan.inputs, plan.smoothness, plan.centre_value, 1 / ldexp(plan.delta, l), bits);
  const Interval delta(plan.delta, bits);
  const Interval leak = pow(finest_cubes(plan), 2) * exp(-plan.s * plan.log_n);
  return {.l2_error = constants.c19 * (l * l * N * delta + pow(delta, 2 * plan.smoothness.p) + l * leak),
          .supremum = constants.c20 * (1 + leak),
          .squares = ldexp(constants.c21, -2 * l * plan.inputs)};
}

}  // namespace squasher::cnn
