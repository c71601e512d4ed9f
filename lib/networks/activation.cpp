#include "squasher/networks/activation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <numbers>
#include <stdexcept>
#include <string>

#include "scalars/float_environment.hpp"

namespace squasher {
namespace {

using std::cos, std::erf, std::erfc, std::exp, std::expm1, std::log1p, std::sin, std::sqrt;
using Parameters = ActivationParameters;
using Bends = std::optional<std::vector<Interval>>;

template <class T>
concept Argument = std::same_as<T, double> || std::same_as<T, Ball> || std::same_as<T, Interval>;

/// One formula up to and including `at`, and another above it. Each sees only arguments on its own side.
/// A ball that reaches both sides gives up.
template <Argument T, std::invocable<T> Below, std::invocable<T> Above>
Activated<T> branch(const T& z, double at, const Below& below, const Above& above) {
  if constexpr (std::same_as<T, double>) {
    return z <= at ? below(z) : above(z);
  } else if constexpr (std::same_as<T, Ball>) {
    if (z.upper() <= at) return below(z);
    return z.lower() > at ? above(z) : Activated<Ball>{Ball::whole_line(), Ball::whole_line()};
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

/// In balls if the argument is narrow and that succeeds, and else in intervals.
template <std::default_initializable Formula>
Activated<Ball> enclose_ball(const Ball& z, Parameters p) {
  const StandardFloatEnvironment environment;
  if (z.radius() <= 0x1p-30 * std::abs(z.midpoint())) {
    const Activated<Ball> at = Formula()(z, p);
    if (at.value.is_finite() && at.slope.is_finite()) return at;
  }
  const Activated<Interval> at = Formula()(z.to_interval(), p);
  return {Ball(at.value), Ball(at.slope)};
}

/// `Formula` is a lambda without captures that takes z and the parameters.
template <std::default_initializable Formula>
constexpr ActivationRule smooth(std::string_view name, Formula /*formula*/, decltype(ActivationRule::bends) bends,
                                std::optional<Activation> kernel = {}) {
  return {.name = name,
          .enclose = [](const Interval& z, Parameters p) -> Activated<Interval> { return Formula()(z, p); },
          .enclose_ball = enclose_ball<Formula>,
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

constexpr ActivationRule onnx(std::string_view name, ActivationRule rule) {
  rule.onnx_operator = name;
  return rule;
}

using squasher::square;
double square(double z) { return z * z; }

/// A constant with the precision of z.
double ratio(double /*z*/, int top, int bottom) { return static_cast<double>(top) / bottom; }
double pi(double /*z*/) { return std::numbers::pi; }
Ball ratio(const Ball& /*z*/, int top, int bottom) { return Ball(top) / Ball(bottom); }
Ball pi(const Ball& /*z*/) { return {std::numbers::pi, 0x1p-52}; }
Interval ratio(const Interval& z, int top, int bottom) {
  return {Rational(top, bottom), std::max(z.precision(), default_precision)};
}
Interval pi(const Interval& z) { return Interval::pi(std::max(z.precision(), default_precision)); }

/// log(1 + e^z), written on each side so that the exponential is at most 1.
template <Argument T>
Activated<T> softplus(const T& z) {
  return branch(
      z, 0,
      [](const T& x) {
        return Activated<T>{log1p(exp(x)), sigmoid(x)};
      },
      [](const T& x) {
        return Activated<T>{x + log1p(exp(-x)), sigmoid(x)};
      });
}

/// z (1 + erf(a z)) / 2. Its curvature has the sign of 1 - (a z)^2.
template <Argument T>
Activated<T> erf_gate(const T& z, const T& a) {
  const T t = a * z;
  const T gate = erfc(-t) / T(2);
  return {z * gate, gate + t * exp(-square(t)) / sqrt(pi(z))};
}

/// z (1 + tanh(u)) / 2 with u = a z + b z^3.
template <Argument T>
Activated<T> tanh_gate(const T& z, const T& a, const T& b) {
  const T cubic = b * square(z);
  const Activated<T> s = sigmoid_with_slope(T(T(2) * z * (a + cubic)));
  return {z * s.value, s.value + T(2) * z * (a + T(3) * cubic) * s.slope};
}

/// For a, b > 0 the curvature is even, and has the sign of (a + 6 b z^2) / (a + 3 b z^2)^2 - z tanh(u). For z > 0 the
/// first term falls and the second rises, so there is one root. Bisection finds it and intervals confirm it.
Bends tanh_gate_bends(const Interval& a, const Interval& b) {
  const auto curvature = []<Argument T>(const T& z, const T& linear, const T& third) {
    const T cubic = third * square(z);
    return (linear + T(6) * cubic) / square(linear + T(3) * cubic) - z * tanh_with_slope(T(z * (linear + cubic))).value;
  };
  const double linear = a.approx_double();
  const double third = b.approx_double();
  if (!(linear > 0x1p-20 && linear < 0x1p20 && third > 0)) return std::nullopt;
  double root = 0;
  for (double step = 2 / linear; step > 0x1p-48 * root && step > 0x1p-80; step /= 2) {
    if (curvature(root + step, linear, third) > 0) root += step;
  }
  const Interval near(root * (1 - 0x1p-44), root * (1 + 0x1p-44));
  const bool confirmed = greater(curvature(near.lower(), a, b), 0) == Verdict::proved &&
                         less(curvature(near.upper(), a, b), 0) == Verdict::proved;
  return confirmed ? Bends{{-near, near}} : std::nullopt;
}

/// The odd multiples of pi / 2 for `parity` 1, and the even ones for 0.
Bends quarter_turns(double lower, double upper, int parity) {
  constexpr double most = 64;
  const double first = std::floor(lower / std::numbers::pi) - 1;
  const double last = std::ceil(upper / std::numbers::pi) + 1;
  if (!(last - first <= most && std::abs(first) < 0x1p40)) return std::nullopt;
  const Interval half_pi = ldexp(Interval::pi(Bits{128}), -1);
  std::vector<Interval> bends;
  for (auto turn = static_cast<std::int64_t>(first); turn <= static_cast<std::int64_t>(last); ++turn) {
    bends.push_back((2 * turn + parity) * half_pi);
  }
  return bends;
}

// clang-format off
constexpr std::array table = {
    onnx("Sigmoid", smooth("sigmoid", [](const auto& z, Parameters) { return sigmoid_with_slope(z); }, bend_at_zero,
                           Activation::sigmoid)),

    onnx("Tanh", smooth("tanh", [](const auto& z, Parameters) { return tanh_with_slope(z); }, bend_at_zero,
                        Activation::tanh)),

    onnx("Relu", kinked("relu", [](const auto& z, Parameters) { return relu_with_slope(z); }, bend_at_zero,
                        Activation::relu)),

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

    onnx("Softplus", smooth("softplus", [](const auto& z, Parameters) { return softplus(z); }, no_bend)),

    // PyTorch's: softplus up to a, and z above, where it jumps down by about e^-a.
    smooth("softplus_to_threshold",
           []<Argument T>(const T& z, Parameters p) {
             Activated<T> result = branch(z, p.a, softplus<T>, line(1));
             if constexpr (std::same_as<T, Interval>) {
               if (at_most(z, T(p.a)) == Verdict::undecided) result.slope = Interval::whole_line();
             }
             return result;
           },
           [](double lower, double upper, Parameters p) { return lower <= p.a && p.a < upper ? Bends() : bends_at({}); }),

    // z / (1 + |z|).
    onnx("Softsign", smooth("softsign",
           []<Argument T>(const T& z, Parameters) {
             using std::abs;
             const T denominator = T(1) + abs(z);
             return Activated<T>{z / denominator, T(1) / (denominator * denominator)};
           },
           bend_at_zero)),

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
    onnx("HardSwish", smooth("hard_swish",
           []<Argument T>(const T& z, Parameters) {
             const auto middle = [](const T& x) { return Activated<T>{x * (x + T(3)) / T(6), (x + x + T(3)) / T(6)}; };
             return branch(z, -3, constant(0), [&](const T& x) { return branch(x, 3, middle, line(1)); });
           },
           [](double, double, Parameters) { return bends_at({-3.0, 3.0}); })),

    // GELU in both forms, with exact constants and with those that an exporter rounded.
    smooth("gelu", [](const auto& z, Parameters) { return erf_gate(z, sqrt(ratio(z, 1, 2))); },
           [](double, double, Parameters) -> Bends { return {{-sqrt(Interval(2)), sqrt(Interval(2))}}; }),

    smooth("erf_gate", []<Argument T>(const T& z, Parameters) { return erf_gate(z, T(1)); },
           [](double, double, Parameters) { return bends_at({-1.0, 1.0}); }),

    smooth("gelu_tanh",
           []<Argument T>(const T& z, Parameters) {
             const T a = sqrt(T(2) / pi(z));
             return tanh_gate(z, a, T(a * ratio(z, 44715, 1000000)));
           },
           [](double, double, Parameters) {
             const Interval a = sqrt(2 / Interval::pi(Bits{64}));
             return tanh_gate_bends(a, a * Rational(44715, 1000000));
           }),

    smooth("tanh_gate", []<Argument T>(const T& z, Parameters p) { return tanh_gate(z, T(p.a), T(p.b)); },
           [](double, double, Parameters p) { return tanh_gate_bends(Interval(p.a), Interval(p.b)); }),

    onnx("Erf", smooth("erf",
           []<Argument T>(const T& z, Parameters) { return Activated<T>{erf(z), T(2) * exp(-square(z)) / sqrt(pi(z))}; },
           bend_at_zero)),

    smooth("square", []<Argument T>(const T& z, Parameters) { return Activated<T>{square(z), z + z}; }, no_bend),

    onnx("Exp", smooth("exp",
           []<Argument T>(const T& z, Parameters) {
             const T value = exp(z);
             return Activated<T>{value, value};
           },
           no_bend)),

    onnx("Sin", smooth("sin", []<Argument T>(const T& z, Parameters) { return Activated<T>{sin(z), cos(z)}; },
           [](double lower, double upper, Parameters) { return quarter_turns(lower, upper, 0); })),

    onnx("Cos", smooth("cos", []<Argument T>(const T& z, Parameters) { return Activated<T>{cos(z), -sin(z)}; },
           [](double lower, double upper, Parameters) { return quarter_turns(lower, upper, 1); })),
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
