#include "prover/formula/tape.hpp"

#include <algorithm>

namespace squasher::prover {

std::size_t Tape::add(const Formula& formula) {
  const detail::FormulaNode& node = formula.node();
  if (const auto found = seen_.find(&node); found != seen_.end()) return found->second.first;
  const std::size_t a = node.operands.empty() ? 0 : add(node.operands.front());
  const std::size_t b = node.operands.size() < 2 ? a : add(node.operands.back());
  std::size_t index = steps_.size();
  if (formula.number() != nullptr) {
    index = by_number_.try_emplace(*formula.number(), index).first->second;
  } else if (node.function.operation != Operation::enclosure) {
    index = by_operands_.try_emplace({node.function, a, b}, index).first->second;
  }
  if (index == steps_.size()) steps_.push_back({node.function, a, b, node.variable_count > 0, formula});
  seen_.try_emplace(&node, index, formula);
  return index;
}

std::vector<int> Tape::occurrences(std::size_t variables) const {
  std::vector<int> of_variable(variables);
  std::vector<int> uses(steps_.size());
  uses.back() = 1;
  for (std::size_t i = steps_.size(); i-- > 0;) {
    const Step& step = steps_[i];
    const int count = std::min(uses[i], 2);
    const int operands = operand_count(step.function.operation);
    if (operands > 0) uses[step.a] += count;
    if (operands > 1) uses[step.b] += count;
    if (step.function.operation == Operation::variable) of_variable[step.function.numerator] = count;
  }
  return of_variable;
}

}  // namespace squasher::prover
