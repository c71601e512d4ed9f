#include "cnn/multiscale_steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cnn/images.hpp"
#include "common/networks.hpp"

namespace squasher::cnn {
namespace {

using proofs::Vector;

constexpr const char* without_borders = "(A0) without its term for the borders";
constexpr const char* constant_instead = "a constant in place of the network";

/// Only in one dimension, and with few levels, is the output enclosed at all points.
bool is_enclosed_everywhere(const MultiscalePlan& plan) { return plan.inputs == 1 && plan.levels <= 8; }

/// |z - peak|^p is (p,1)-smooth, so f is (p,C)-smooth if the heights' sizes add up to at most C.
EnclosedFunction smooth_function(Trial& trial, std::size_t d) {
  const Case& given = trial.given();
  Rational total;
  for (const Exact& height : given.list("heights")) total += abs(height.to_rational());
  static_cast<void>(given.list("peaks", d * given.list("heights").size()));
  const Rational p = given.rational("p");
  trial.assume("1/2 <= p <= 1", verdict_of(Rational(1, 2) <= p && p <= 1));
  trial.assume("f is (p,C)-smooth", leq(total, given.number("C")));
  return [d, p, offset = trial.real("offset"), heights = trial.reals("heights"),
          peaks = trial.reals("peaks")](std::span<const Interval> z) {
    Interval value = offset;
    for (std::size_t j = 0; j < heights.size(); ++j) {
      value += heights[j] * pow(proofs::norm(proofs::difference(z, std::span(peaks).subspan(j * d, d))), p);
    }
    return value;
  };
}

MultiscalePlan plan_of(Trial& trial, const Shape& shape) {
  const Case& given = trial.given();
  const auto levels = static_cast<std::int64_t>(given.count("l", 1, 14));
  const Rational delta = given.rational("delta");
  trial.assume("0 < 2 delta <= 2^-l", verdict_of(delta > 0 && ldexp(delta, levels + 1) <= 1));
  trial.assume("n >= 3", leq(3, given.number("n")));
  const Interval log_n = log(trial.real("n"));
  return {.inputs = static_cast<int>(shape.layers().front().inputs),
          .width = static_cast<int>(shape.layers().front().neurons),
          .smoothness = {given.rational("p"), given.rational("C")},
          .levels = levels,
          .delta = delta,
          .log_n = log_n,
          .s = static_cast<int>(given.count("s", 1, 1000)),
          .radius = log_n};
}

Interval bound_of_level(const Trial& trial, const Multiscale& net, std::int64_t level) {
  return level_bound(net.plan.inputs, net.plan.smoothness, level, trial.bits());
}

/// Every weight is used at every point, and in one dimension on every half cell.
void require_small(const Multiscale& net, const Laws& laws) {
  constexpr std::size_t max_work = 10'000'000;
  const std::size_t d = net.shift.size();
  const std::size_t places =
      laws.points.size() / d + (is_enclosed_everywhere(net.plan) ? std::size_t{2} << net.plan.levels : 0);
  if (net.network.weights.size() * places > max_work) {
    throw InputError(fmt::format("{} weights at {} places are too many, as their product may be up to {}; lower \"l\"",
                                 net.network.weights.size(), places, max_work));
  }
}

/// All that the lemmas say about the weights themselves.
void conclude_weights(Trial& trial, const Multiscale& net, const PrintedBounds& printed, const char* squares_name) {
  const MultiscalePlan& plan = net.plan;
  const Interval later_range = trial.real("c2") * square(plan.log_n);
  const Interval largest_term = max(plan.centre_value, bound_of_level(trial, net, 1));
  trial.assume("n is large for c2", leq(max(largest_term / net.copies, net.slopes.last), later_range));

  Interval first;
  Interval later;
  const std::vector<Role> roles = roles_of(net.network.shape);
  for (std::size_t i = 0; i < net.network.shape.inner_count(); ++i) {
    Interval& size = roles[i] == Role::first_bias || roles[i] == Role::first_filter ? first : later;
    size = max(size, abs(net.network.weights[i]));
  }
  Vector level_bounds;
  for (int level = 0; level <= plan.levels; ++level) level_bounds.push_back(bound_of_level(trial, net, level));
  Interval squares;
  for (std::size_t subnet = 0; subnet < net.cubes.size(); ++subnet) {
    const Interval size = abs(net.network.outer(subnet));
    if (subnet > 0) trial.conclude("|a_A| <= b_k", leq(size, level_bounds[net.cubes[subnet].level]));
    later = max(later, size / net.copies);
    squares += square(size) / net.copies;
  }
  trial.conclude("range of layer 1", leq(first, 8 * plan.inputs * square(plan.log_n) / plan.delta));
  trial.conclude("range of the other weights", leq(later, later_range));
  trial.conclude("number of subnets", leq(net.copies * net.cubes.size(), subnets_allowed(plan)));
  trial.conclude("(A3)", leq(squares, net.bounds.squares / net.copies));
  trial.conclude(squares_name, leq(squares, printed.squares));
}

/// sum_k 4^(-kp) mu(Border_k) <= d S / J, often with equality. So the levels' exact differences are added up.
void conclude_shift(Trial& trial, const Multiscale& net, std::span<const Rational> points) {
  const std::size_t d = net.shift.size();
  Interval excess;
  for (int level = 1; level <= net.plan.levels; ++level) {
    Integer in_border = 0;
    for (std::size_t at = 0; at < points.size(); at += d) in_border += net.in_border(level, points.subspan(at, d));
    const Integer difference = in_border * shift_count(net.plan) - (Integer(points.size()) << level);
    excess += difference * pow(Interval(4, trial.bits()), -level * net.plan.smoothness.p);
  }
  trial.conclude("the shift avoids the mass", at_most(excess, 0));
}

/// The means of f, e and e^2 over one sample's points.
struct Target {
  Interval value;
  Interval envelope;
  Interval squared_envelope;
};

/// Also concludes at each point that the steps telescope to within b_(l+1) of f.
Target target_of(Trial& trial, const Multiscale& net, const EnclosedFunction& f, std::span<const Rational> points) {
  const std::size_t d = net.shift.size();
  const std::size_t count = points.size() / d;
  const Interval step = bound_of_level(trial, net, net.plan.levels + 1);
  Target mean;
  for (std::size_t at = 0; at < points.size(); at += d) {
    const std::span<const Rational> z = points.subspan(at, d);
    Vector enclosed;
    for (const Rational& coordinate : z) enclosed.emplace_back(coordinate, trial.bits());
    const Interval value = f(enclosed);
    Interval steps;
    for (std::size_t subnet = 0; subnet < net.cubes.size(); ++subnet) {
      if (net.cubes[subnet].contains(z)) steps += net.network.outer(subnet);
    }
    trial.conclude("telescoping sum", leq(abs(steps - value), step));
    const Interval e =
        trial.mutated(without_borders) ? step + net.bounds.eta * net.bounds.coefficients : net.envelope(z);
    mean = {mean.value + value / count, mean.envelope + e / count, mean.squared_envelope + square(e) / count};
  }
  return mean;
}

/// In one dimension, the outputs on all of [0, 1]. On half a cell, at most two cubes of each level are in doubt.
void conclude_supremum_everywhere(Trial& trial, const Multiscale& net, const PrintedBounds& printed, const char* name) {
  if (!is_enclosed_everywhere(net.plan)) return;
  const Rational half_cell = ldexp(Rational(1), -net.plan.levels - 1);
  Samples<Interval> pieces;
  if (net.network.shape.kind() == NetworkKind::convolutional) pieces.image = {1, 1};
  for (Rational low = net.shift[0] - ceil(net.shift[0] / half_cell) * half_cell; low < 1; low += half_cell) {
    pieces.inputs.push_back(hull(max(0, Interval(low, trial.bits())), min(1, Interval(low + half_cell, trial.bits()))));
  }
  for (const Interval& output : enclose(net.perturbed(), pieces, proofs::at_precision_of(trial)).outputs) {
    trial.conclude_throughout("(A2)", leq(abs(output), net.bounds.supremum));
    trial.conclude_throughout(name, leq(abs(output), printed.supremum));
  }
}

}  // namespace

void conclude_approximation(Trial& trial, const Shape& shape, const Laws& laws, const EquationNumbers& numbers) {
  const EnclosedFunction f = smooth_function(trial, shape.layers().front().inputs);
  const Multiscale net = multiscale_network(shape, plan_of(trial, shape), f, laws.points);
  require_small(net, laws);
  const PrintedBounds printed = printed_bounds(net.plan, laws.count);
  conclude_weights(trial, net, printed, numbers.squares);
  conclude_shift(trial, net, laws.points);
  conclude_indicators(trial, net);
  conclude_supremum_everywhere(trial, net, printed, numbers.supremum);

  // The box proves a bound. Its centre is one network, which can refute it.
  const Vector box = enclose(net.perturbed(), laws.samples, proofs::at_precision_of(trial)).outputs;
  const Vector centre = trial.mutated(constant_instead)
                            ? Vector(box.size(), net.network.outer(0))
                            : enclose(net.network, laws.samples, proofs::at_precision_of(trial)).outputs;
  const auto conclude_both = [&](const char* name, const Interval& on_box, const Interval& at_centre,
                                 const Interval& bound) {
    trial.conclude_throughout(name, leq(on_box, bound));
    trial.conclude(name, leq(at_centre, bound));
  };

  const std::size_t per_sample = laws.points.size() / box.size();
  const std::size_t per_law = box.size() / laws.count;
  Vector box_errors(laws.count);
  Vector centre_errors(laws.count);
  Interval squared_envelope;
  for (std::size_t i = 0; i < box.size(); ++i) {
    const Target target = target_of(trial, net, f, std::span(laws.points).subspan(i * per_sample, per_sample));
    conclude_both("(A0)", abs(box[i] - target.value), abs(centre[i] - target.value), target.envelope);
    conclude_both("(A2)", abs(box[i]), abs(centre[i]), net.bounds.supremum);
    conclude_both(numbers.supremum, abs(box[i]), abs(centre[i]), printed.supremum);
    box_errors[i / per_law] += square(box[i] - target.value) / per_law;
    centre_errors[i / per_law] += square(centre[i] - target.value) / per_law;
    squared_envelope += target.squared_envelope / box.size();
  }
  trial.conclude("(A1)", leq(squared_envelope, net.bounds.l2_error));
  for (int law = 0; law < laws.count; ++law) {
    conclude_both(numbers.l2_error, box_errors[law], centre_errors[law], printed.l2_error);
  }
}

Case draw_approximation(RandomStream& random, std::size_t d, int most_levels) {
  const std::int64_t levels = random.integer(1, most_levels);
  const Rational shrink = random.chance(0.4) ? Rational(1) : Rational(8, random.integer(9, 200));
  const double C = random.magnitude(-10, 10);
  std::vector<double> heights(1 + random.index(2));
  // Just inside C, since one peak attains |a_A| <= b_k.
  for (double& height : heights) height = random.sign() * (1 - 0x1p-10) * C / static_cast<double>(heights.size());
  return {{"l", levels},
          {"delta", ldexp(shrink, -levels - 1)},
          {"n", random.chance(0.3) ? Integer(3) : Integer(4) << random.integer(0, 60)},
          {"s", random.integer(1, 6)},
          {"c2", 256},
          {"p", Rational(random.integer(4, 8), 8)},
          {"C", C},
          {"offset", random.chance(0.3) ? 0 : C * random.uniform(-2, 2)},
          {"heights", heights},
          {"peaks", draw_pixels(random, d * heights.size())}};
}

Case plain_approximation(std::size_t d, int levels, const Rational& delta, const Rational& p, int offset) {
  return {{"l", levels},
          {"delta", delta},
          {"n", 1000},
          {"s", 8},
          {"c2", 16},
          {"p", p},
          {"C", 1},
          {"offset", offset},
          {"heights", std::vector{Exact::parse("0.999")}},
          {"peaks", std::vector<double>(d, 0)}};
}

std::vector<Mutant> approximation_mutants(const EquationNumbers& numbers) {
  std::vector<Mutant> mutants{Mutant::tighten("(A0)", Rational(9, 10)),
                              Mutant::change(without_borders),
                              Mutant::change(constant_instead),
                              Mutant::tighten("(A1)", Rational(1, 10)),
                              Mutant::tighten("(A2)", Rational(9, 10)),
                              Mutant::tighten("(A3)", Rational(9, 10)),
                              Mutant::tighten("telescoping sum", Rational(9, 10)),
                              Mutant::tighten(numbers.l2_error, Rational(1, 2000)),
                              Mutant::tighten(numbers.supremum, Rational(9, 10)),
                              Mutant::tighten(numbers.squares, Rational(1, 10))};
  for (const Mutant& mutant : indicator_mutants()) mutants.push_back(mutant);
  return mutants;
}

}  // namespace squasher::cnn
