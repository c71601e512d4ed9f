#pragma once

// The one evaluator of formulas. A domain is a number type T with + - * / and, in this namespace,
//
//   T constant(const Formula& leaf, const T& like)    an exact number, pi or an enclosure
//   T apply(Function, const T&)                       a function of one operand
//   T apply(Operation, const T&, const T&)            general_power, min, max, atan2
//
// Declare them before this header is included, or in T's own namespace.

#include <map>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "prover/formula/node.hpp"

namespace squasher::prover {

/// Formulas as a list of steps in dependency order, in which equal parts come once.
class Tape {
 public:
  struct Step {
    Function function;
    /// The steps that give its operands.
    std::size_t a = 0;
    std::size_t b = 0;
    bool varies = false;
    Formula formula;
  };

  Tape() = default;
  explicit Tape(const Formula& formula) { add(formula); }

  /// The formula's step. Two formulas get the same one exactly if they are built alike.
  std::size_t add(const Formula& formula);
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  /// How often each variable would appear in the last step's text: 0, 1, or 2 for more.
  [[nodiscard]] std::vector<int> occurrences(std::size_t variables) const;

 private:
  std::vector<Step> steps_;
  /// Keeps each formula alive, so that its address stays its own.
  std::unordered_map<const detail::FormulaNode*, std::pair<std::size_t, Formula>> seen_;
  std::map<std::tuple<Function, std::size_t, std::size_t>, std::size_t> by_operands_;
  std::map<Rational, std::size_t> by_number_;
};

[[nodiscard]] inline Formula constant(const Formula& leaf, const Formula& /*like*/) { return leaf; }
[[nodiscard]] Interval constant(const Formula& leaf, const Interval& like);
[[nodiscard]] Interval apply(Function function, const Interval& a);
[[nodiscard]] Interval apply(Operation operation, const Interval& a, const Interval& b);

/// Evaluates the last step of a tape, which must outlive it. Constant steps are computed once.
template <class T>
class Evaluator {
 public:
  /// Constants get the precision, or whatever else the domain needs, of `like`.
  Evaluator(const Tape& tape, const T& like) : tape_(&tape), values_(tape.steps().size(), like) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const Tape::Step& step = tape.steps()[i];
      if (step.varies) continue;
      values_[i] = operand_count(step.function.operation) == 0 ? constant(step.formula, like) : value_of(step);
    }
  }

  const T& operator()(std::span<const T> variables) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const Tape::Step& step = tape_->steps()[i];
      if (!step.varies) continue;
      values_[i] = step.function.operation == Operation::variable ? variables[step.function.numerator] : value_of(step);
    }
    return values_.back();
  }

  [[nodiscard]] const Tape& tape() const { return *tape_; }
  /// Of all steps, at the last evaluation.
  [[nodiscard]] const std::vector<T>& values() const { return values_; }

 private:
  [[nodiscard]] T value_of(const Tape::Step& step) const {
    const T& a = values_[step.a];
    const T& b = values_[step.b];
    switch (step.function.operation) {
      case Operation::add:
        return a + b;
      case Operation::subtract:
        return a - b;
      case Operation::multiply:
        return a * b;
      case Operation::divide:
        return a / b;
      case Operation::negate:
        return -a;
      default:
        return operand_count(step.function.operation) == 1 ? apply(step.function, a)
                                                           : apply(step.function.operation, a, b);
    }
  }

  const Tape* tape_;
  std::vector<T> values_;
};

template <class T>
[[nodiscard]] T evaluate(const Tape& tape, const std::vector<T>& variables, const T& like) {
  return Evaluator<T>(tape, like)(variables);
}

}  // namespace squasher::prover
