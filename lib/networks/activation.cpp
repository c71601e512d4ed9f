#include "squasher/networks/activation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <stdexcept>
#include <string>

namespace squasher {
namespace {

using std::exp, std::expm1, std::log1p;
using Parameters = ActivationParameters;
using Bends = std::optional<std::vector<Interval>>;

template <class T>
concept Argument = std::same_as<T, double> || std::same_as<T, Interval>;

/// One formula up to and including `at`, and another above it. Each sees only arguments on its own side.
template <Argument T, std::invocable<T> Below, std::invocable<T> Above>
Activated<T> branch(const T& z, double at, const Below& below, const Above& above) {
  if constexpr (std::same_as<T, double>) {
    return z <= at ? below(z) : above(z);
  } else {
    if (std::isinf(at)) return at > 0 ? below(z) : above(z);
    const Interval kink(at);
    if (at_most(z, kink) == Verdict::proved) return below(z);
    if (greater(z, kink) == Verdict::proved) return above(z);
    const Activated<T> left = below(min(z, kink));
    const Activated<T> right = above(max(z, kink));
    return {hull(left.value, right.value), hull(left.slope, right.slope)};
  }
}

constexpr auto line(double slope) {
  return [slope]<Argument T>(const T& z) { return Activated<T>{T(slope) * z, T(slope)}; };
}

constexpr auto constant(double value) {
  return [value]<Argument T>(const T& /*z*/) { return Activated<T>{T(value), T(0)}; };
}

Bends bends_at(std::initializer_list<double> points) {
  std::vector<Interval> bends;
  for (const double point : points) {
    if (std::isfinite(point)) bends.emplace_back(point);
  }
  return bends;
}

Bends no_bend(double /*lower*/, double /*upper*/, Parameters /*parameters*/) { return bends_at({}); }
Bends bend_at_zero(double /*lower*/, double /*upper*/, Parameters /*parameters*/) { return bends_at({0.0}); }

/// `Formula` is a lambda without captures that takes z and the parameters.
template <std::default_initializable Formula>
constexpr ActivationRule smooth(std::string_view name, Formula /*formula*/, decltype(ActivationRule::bends) bends,
                                std::optional<Activation> kernel = {}) {
  return {.name = name,
          .enclose = [](const Interval& z, Parameters p) -> Activated<Interval> { return Formula()(z, p); },
          .approximate = [](double z, Parameters p) -> Activated<double> { return Formula()(z, p); },
          .bends = bends,
          .kernel = kernel};
}

template <std::default_initializable Formula>
constexpr ActivationRule kinked(std::string_view name, Formula formula, decltype(ActivationRule::bends) bends,
                                std::optional<Activation> kernel = {}) {
  ActivationRule rule = smooth(name, formula, bends, kernel);
  rule.piecewise_linear = true;
  return rule;
}

// clang-format off
constexpr std::array table = {
    smooth("sigmoid", [](const auto& z, Parameters) { return sigmoid_with_slope(z); }, bend_at_zero,
           Activation::sigmoid),

    smooth("tanh", [](const auto& z, Parameters) { return tanh_with_slope(z); }, bend_at_zero, Activation::tanh),

    kinked("relu", [](const auto& z, Parameters) { return relu_with_slope(z); }, bend_at_zero, Activation::relu),

    // a z below 0, and z above. With a = -1 it is |z|.
    kinked("leaky_relu", [](const auto& z, Parameters p) { return branch(z, 0, line(p.a), line(1)); }, bend_at_zero),

    // z clamped to [a, b], where a <= b and either may be infinite.
    kinked("clip",
           [](const auto& z, Parameters p) {
             return branch(z, p.a, constant(p.a), [&](const auto& x) { return branch(x, p.b, line(1), constant(p.b)); });
           },
           [](double, double, Parameters p) { return bends_at({p.a, p.b}); }),

    // a (e^z - 1) below 0, and z above.
    smooth("elu",
           []<Argument T>(const T& z, Parameters p) {
             return branch(z, 0, [&](const T& x) { return Activated<T>{T(p.a) * expm1(x), T(p.a) * exp(x)}; }, line(1));
           },
           bend_at_zero),

    // log(1 + e^z), written on each side so that the exponential is at most 1.
    smooth("softplus",
           []<Argument T>(const T& z, Parameters) {
             return branch(z, 0, [](const T& x) { return Activated<T>{log1p(exp(x)), sigmoid(x)}; },
                           [](const T& x) { return Activated<T>{x + log1p(exp(-x)), sigmoid(x)}; });
           },
           no_bend),

    // z / (1 + |z|).
    smooth("softsign",
           []<Argument T>(const T& z, Parameters) {
             using std::abs;
             const T denominator = T(1) + abs(z);
             return Activated<T>{z / denominator, T(1) / (denominator * denominator)};
           },
           bend_at_zero),

    // z sigma(z). Its curvature sigma'(z) (2 - z tanh(z / 2)) changes sign where z tanh(z / 2) = 2.
    smooth("silu",
           []<Argument T>(const T& z, Parameters) {
             const Activated<T> s = sigmoid_with_slope(z);
             return Activated<T>{z * s.value, s.value + z * s.slope};
           },
           [](double, double, Parameters) -> Bends {
             const Interval root(2.39935728051546, 2.39935728051547);
             return {{-root, root}};
           }),

    // 0 below -3, z above 3, and z (z + 3) / 6 between.
    smooth("hard_swish",
           []<Argument T>(const T& z, Parameters) {
             const auto middle = [](const T& x) { return Activated<T>{x * (x + T(3)) / T(6), (x + x + T(3)) / T(6)}; };
             return branch(z, -3, constant(0), [&](const T& x) { return branch(x, 3, middle, line(1)); });
           },
           [](double, double, Parameters) { return bends_at({-3.0, 3.0}); }),

    smooth("exp",
           []<Argument T>(const T& z, Parameters) {
             const T value = exp(z);
             return Activated<T>{value, value};
           },
           no_bend),
};
// clang-format on

}  // namespace

std::span<const ActivationRule> activation_table() { return table; }

const ActivationRule& activation_rule(std::string_view name) {
  const auto* found = std::ranges::find(table, name, &ActivationRule::name);
  if (found == table.end()) throw std::invalid_argument("there is no activation named " + std::string(name));
  return *found;
}

const ActivationRule& activation_rule(Activation kernel) {
  const auto* found = std::ranges::find(table, std::optional(kernel), &ActivationRule::kernel);
  if (found == table.end()) throw std::invalid_argument("the identity has no entry among the activations");
  return *found;
}

}  // namespace squasher
