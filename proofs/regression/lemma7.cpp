// No box of weights holds all admissible subnets, because each bias is tied to an unbounded slope. So the
// pre-activations are enclosed in their tied forms, slope * (input - cut) + offset, with the slope on a half-line.

#include <fmt/core.h>

#include "regression/lemma7_weights.hpp"
#include "regression/statements.hpp"
#include "squasher/theory/indicator.hpp"

namespace squasher::regression {
namespace {

constexpr const char* gentle_last_layer = "the argument for all weights, with half of the slope in (31)";
constexpr const char* gentle_first_layer = "the argument for all weights, with half of the slope in (38) and (41)";

Interval from(const Interval& least) { return hull(least, Interval::infinity()); }
Interval within(const Interval& bound) { return hull(-bound, bound); }

/// The values of one of the 2d neurons that watch a face, in the last hidden layer. `beyond` holds how far x is beyond
/// that face, in units of delta.
Interval watcher(const Trial& trial, const Architecture& net, const Interval& beyond) {
  const Interval l = ell(net.d, trial.bits());
  // (38)-(43): the bias and the d - 1 other inputs add at most ell / d each.
  Interval f = sigmoid(from(trial.mutated(gentle_first_layer) ? l : 2 * l) * beyond + net.d * within(l / net.d));
  // (35)-(37): the bias and the k0 - 1 other neurons add at most ell / k0 each.
  for (std::size_t r = 2; r < net.L; ++r) f = sigmoid(from(8 * l) * (f - Rational(1, 2)) + net.k0 * within(l / net.k0));
  return f;
}

/// The last pre-activation under (31)-(34), given the sum of the watchers. The other neurons lie in [0, 1].
Interval last_neuron(const Trial& trial, const Architecture& net, const Integer& n, const Interval& watchers) {
  const Interval slope((trial.mutated(gentle_last_layer) ? 2 : 4) * (n + 1), trial.bits());
  const Interval all = watchers + hull(Interval(0), Interval(net.k0 - 2 * net.d));
  return -from(slope) * (watchers - Rational(1, 2)) + within(Interval(0.5)) + within(all / (2 * net.k0));
}

void check(Trial& trial) {
  const Architecture net = assume_wide_enough(trial);
  const Integer n = assume_n(trial, 1);
  if (trial.given().has("c")) check_indicator_at_point(trial, net, n);

  const Interval one(1, trial.bits());
  const Interval allowed = exp(-n * one);
  // An enclosure that is too wide refutes a mutant of the argument, but leaves the lemma undecided.
  const auto conclude = [&](const char* name, const Interval& values) {
    trial.conclude_throughout(name, leq(trial.mutated() ? values.upper() : values, allowed));
  };
  const Interval inside = 2 * net.d * watcher(trial, net, -from(one));
  const Interval outside = watcher(trial, net, from(one)) + hull(Interval(0), Interval(2 * net.d - 1));
  conclude(inside_is_one, sigmoid(-last_neuron(trial, net, n, inside)));
  conclude(outside_is_zero, sigmoid(last_neuron(trial, net, n, outside)));
}

/// d = 1 and k0 = L = 2, on the box [-1/4, 1/4] with delta = 1/4.
Case on_a_line(int n, const std::vector<double>& c, double x) {
  Case given = sizes({1, 2, 2});
  given.set("n", n).set("a", std::vector{-0.25}).set("b", std::vector{0.25}).set("delta", 0.25);
  return given.set("c", c).set("x", std::vector{x});
}

/// The gentlest admissible indicators of [-1/2, 1/2] for delta = 1/4.
std::vector<Figure> figures() {
  Figure figure{"Lemma 7: indicators of [-1/2, 1/2] with delta = 1/4", "x", "f(x)"};
  Samples<double> grid;
  for (int i = -200; i <= 200; ++i) grid.inputs.push_back(i / 200.0);
  const Rational l = ell(1, default_precision).upper_rational();
  for (const auto& [n, L] : {std::pair<int, std::size_t>{1, 2}, {4, 2}, {4, 3}}) {
    Network<Exact> network(Architecture{1, 2, L}.shape(1));
    const std::vector<Rational> weights = box_indicator(network.shape.layers(), std::vector{Rational(-1, 2)},
                                                        std::vector{Rational(1, 2)}, {8 * l, 8 * l, 4 * (n + 1)});
    for (std::size_t i = 0; i < weights.size(); ++i) network.weights[i] = Exact(weights[i]);
    network.outer(0) = Exact(1);
    Figure::Curve& curve = figure.curves.emplace_back(Figure::Curve{fmt::format("n = {}, L = {}", n, L)});
    const Vector f = enclose(network, grid).outputs;
    for (std::size_t i = 0; i < f.size(); ++i) curve.points.emplace_back(grid.inputs[i], f[i].approx_double());
  }
  return {figure};
}

}  // namespace

Claim lemma7() {
  return {
      .id = "regression.lemma7",
      .title = "a subnet can indicate a box",
      .statement =
          "Let k0 >= 2d, L >= 2 and b - a >= 2 delta. A subnet whose weights satisfy (31)-(43), with (32) for j up to "
          "2d, is at least 1 - e^-n at all x in [-1,1]^d that are delta inside the box [a, b] (44), and at most e^-n "
          "at all that are more than delta outside (45).",
      .scope = Scope::box,
      .coverage =
          "At each (d, k0, L, n) tried: all x, all boxes, all delta and all admissible weights, unbounded slopes "
          "included. Each random case also evaluates one such subnet at one point.",
      .assumptions = {"(32) holds for j = 2, ..., 2d, not only up to d (E1)."},
      .check = check,
      .mutants = {Mutant::tighten(inside_is_one, {1, 2}), Mutant::drop("(31)"), Mutant::change(gentle_last_layer),
                  Mutant::change(gentle_first_layer)},
      .examples = {on_a_line(5, {-1.947265625, -15.5703125, -1.947265625, 15.5703125, 11.5, -24, -24.25}, 0),
                   on_a_line(5, {-4, -16, -4, 16, 4, -8, -8}, 0), sizes({1, 2, 2}).set("n", 340),
                   sizes({10, 20, 5}).set("n", 1'000'000'000),
                   sizes({784, 2000, 20}).set("n", Integer::parse("1e100"))},
      .draw = draw_indicator_and_point,
      .random_cases = 400,
      .figures = figures,
  };
}

Claim erratum1() {
  const auto with_second_weight = [](double c, double x) { return on_a_line(5, {-4, -16, -4, 16, 12, -24, c}, x); };
  return {
      .id = "regression.E1",
      .title = "Lemma 7, the range in (32)",
      .statement =
          "Lemma 7 with (32) for j = 2, ..., d only. The proof uses it up to 2d. As printed, nothing limits the "
          "weights of the neurons that watch the upper faces.",
      .coverage = "d = 1, k0 = L = 2 and n = 5, with that weight 0 and -10^4 where -24 is meant.",
      .erratum = Erratum{ErratumKind::misprint, "Require (32) for j = 2, ..., 2d."},
      .check =
          [](Trial& trial) {
            const Architecture net = assume_wide_enough(trial);
            check_indicator_at_point(trial, net, assume_n(trial, 1));
          },
      .mutants = {Mutant::drop(upper_half_of_32)},
      .examples = {with_second_weight(0, 1), with_second_weight(-1e4, 0), with_second_weight(-24, 1),
                   with_second_weight(-24, 0)},
  };
}

}  // namespace squasher::regression
