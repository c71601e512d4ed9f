#include "prover/numeric/contraction.hpp"

namespace squasher::prover {
namespace {

bool narrow(FastInterval& x, const FastInterval& allowed) {
  x = {std::max(x.lower_double(), allowed.lower_double()), std::min(x.upper_double(), allowed.upper_double())};
  return x.lower_double() <= x.upper_double();
}

/// Narrows a factor, given the product and the other factor. Where that may be 0, the factor may be anything.
bool narrow_factor(FastInterval& factor, const FastInterval& product, const FastInterval& other) {
  return other.contains_zero() || narrow(factor, product / other);
}

bool narrow_operand(Function function, FastInterval& a, const FastInterval& y) {
  const Function square{Operation::power, 2};
  const Function square_root{Operation::power, 1, 2};
  if (function == square || function.operation == Operation::abs) {
    const FastInterval size = function == square ? apply(square_root, y) : y;
    if (a.lower_double() > -size.lower_double()) return narrow(a, size);
    return narrow(a, a.upper_double() < size.lower_double() ? -size : hull(-size, size));
  }
  if (function == square_root) return narrow(a, apply(square, y));
  if (function.operation == Operation::negate) return narrow(a, -y);
  if (function.operation == Operation::exp) return narrow(a, apply({Operation::log}, y));
  return function.operation != Operation::log || narrow(a, apply({Operation::exp}, y));
}

}  // namespace

bool contract(const Evaluator<FastInterval>& evaluator, FastInterval target, std::vector<FastInterval>& box,
              std::vector<FastInterval>& scratch) {
  const std::vector<Tape::Step>& steps = evaluator.tape().steps();
  std::vector<FastInterval>& values = scratch = evaluator.values();
  bool possible = narrow(values.back(), target);
  for (std::size_t i = steps.size(); possible && i-- > 0;) {
    const Tape::Step& step = steps[i];
    const FastInterval y = values[i];
    const FastInterval& before = evaluator.values()[i];
    if (!step.varies || (y.lower_double() == before.lower_double() && y.upper_double() == before.upper_double()))
      continue;
    FastInterval& a = values[step.a];
    FastInterval& b = values[step.b];
    switch (step.function.operation) {
      case Operation::variable:
        possible = narrow(box[step.function.numerator], y);
        break;
      case Operation::add:
        possible = narrow(a, y - b) && narrow(b, y - a);
        break;
      case Operation::subtract:
        possible = narrow(a, y + b) && narrow(b, a - y);
        break;
      case Operation::multiply:
        possible = narrow_factor(a, y, b) && narrow_factor(b, y, a);
        break;
      case Operation::divide:
        possible = narrow(a, y * b) && narrow_factor(b, a, y);
        break;
      default:
        possible = narrow_operand(step.function, a, y);
    }
  }
  return possible;
}

}  // namespace squasher::prover
