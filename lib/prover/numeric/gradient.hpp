#pragma once

#include <algorithm>

#include "prover/formula/calculus.hpp"

namespace squasher::prover {

/// Encloses the partial derivatives over the box of the evaluator's last call, by one backward sweep. At a kink it
/// holds both slopes. False unless the formula is defined and continuous on the whole box.
template <class T>
[[nodiscard]] bool enclose_gradient(const Evaluator<T>& evaluator, std::vector<T>& weights, std::vector<T>& gradient) {
  const std::vector<Tape::Step>& steps = evaluator.tape().steps();
  const std::vector<T>& values = evaluator.values();
  if (!values.back().is_defined_everywhere()) return false;
  const auto step_function = [](const T& x) {
    return x.contains_zero() ? hull(T(0), T(1)) : T(x.upper_double() > 0 ? 1 : 0);
  };
  weights.assign(steps.size(), T(0));
  weights.back() = T(1);
  std::ranges::fill(gradient, T(0));
  for (std::size_t i = steps.size(); i-- > 0;) {
    const Tape::Step& step = steps[i];
    if (!step.varies) continue;
    const T& weight = weights[i];
    const T& a = values[step.a];
    const T& b = values[step.b];
    const auto pass = [&](std::size_t operand, const T& share) { weights[operand] = weights[operand] + share; };
    const auto pass_if_varying = [&](std::size_t operand, const auto& share) {
      if (steps[operand].varies) pass(operand, share());
    };
    switch (step.function.operation) {
      case Operation::variable:
        gradient[step.function.numerator] = weight;
        break;
      case Operation::negate:
        pass(step.a, -weight);
        break;
      case Operation::add:
      case Operation::subtract:
        pass(step.a, weight);
        pass(step.b, step.function.operation == Operation::add ? weight : -weight);
        break;
      case Operation::multiply:
        pass_if_varying(step.a, [&] { return weight * b; });
        pass_if_varying(step.b, [&] { return weight * a; });
        break;
      case Operation::divide:
        pass_if_varying(step.a, [&] { return weight / b; });
        pass_if_varying(step.b, [&] { return -weight * values[i] / b; });
        break;
      case Operation::general_power:
        if (a.lower_double() <= 0) return false;
        pass_if_varying(step.a, [&] { return weight * values[i] * b / a; });
        pass_if_varying(step.b, [&] { return weight * values[i] * apply(Function{Operation::log}, a); });
        break;
      case Operation::min:
      case Operation::max: {
        const T a_counts = step_function(step.function.operation == Operation::min ? b - a : a - b);
        pass(step.a, weight * a_counts);
        pass(step.b, weight * (T(1) - a_counts));
        break;
      }
      case Operation::atan2: {
        if (a.contains_zero() && b.lower_double() <= 0) return false;
        const Function square{Operation::power, 2};
        const T scaled = weight / (apply(square, a) + apply(square, b));
        pass(step.a, scaled * b);
        pass(step.b, -scaled * a);
        break;
      }
      case Operation::abs: {
        const T sign = !a.contains_zero() || a.is_point() ? T(2) * step_function(a) - T(1)
                       : a.lower_double() >= 0            ? T(1)
                       : a.upper_double() <= 0            ? T(-1)
                                                          : hull(T(-1), T(1));
        pass(step.a, weight * sign);
        break;
      }
      default:
        pass(step.a, weight * slope(step.function, a, [&] { return values[i]; }));
    }
  }
  return true;
}

}  // namespace squasher::prover
