#include "prover/formula/calculus.hpp"

namespace squasher::prover {

std::optional<Formula> derivative(const Formula& formula, std::size_t variable) {
  const Tape tape(formula);
  // Empty for a step without the variable, so that its own slope need not exist.
  std::vector<std::optional<Formula>> slopes(tape.steps().size());
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const Tape::Step& step = tape.steps()[i];
    const Operation operation = step.function.operation;
    if (step.function == Function{Operation::variable, static_cast<std::int64_t>(variable)}) slopes[i] = Formula(1);
    if (operand_count(operation) == 0 || (!slopes[step.a] && !slopes[step.b])) continue;
    const Formula& a = tape.steps()[step.a].formula;
    const Formula& b = tape.steps()[step.b].formula;
    const Formula da = slopes[step.a].value_or(Formula());
    const Formula db = slopes[step.b].value_or(Formula());
    switch (operation) {
      case Operation::add:
        slopes[i] = da + db;
        break;
      case Operation::subtract:
        slopes[i] = da - db;
        break;
      case Operation::multiply:
        slopes[i] = da * b + a * db;
        break;
      case Operation::divide:
        slopes[i] = da / b - a * db * pow(b, -2);
        break;
      default:
        if (operand_count(operation) == 2) return {};
        slopes[i] = slope(step.function, a, [&] { return step.formula; }) * da;
    }
  }
  return slopes.back().value_or(Formula());
}

Formula substitute(const Formula& formula, std::size_t variable, const Formula& value) {
  std::vector<Formula> variables;
  variables.reserve(formula.variable_count());
  for (std::size_t i = 0; i < formula.variable_count(); ++i) {
    variables.push_back(i == variable ? value : Formula::variable(i));
  }
  return evaluate(Tape(formula), variables, value);
}

Formula at_point(const Formula& formula, std::span<const Rational> point) {
  return evaluate(Tape(formula), std::vector<Formula>(point.begin(), point.end()), Formula());
}

bool depends_on(const Formula& formula, std::size_t variable) {
  return variable < formula.variable_count() && Tape(formula).occurrences(formula.variable_count())[variable] > 0;
}

}  // namespace squasher::prover
