#pragma once

// Arithmetic on tensors of symbols. What is more than a line of one unit becomes a step, and the steps become a graph.

#include <deque>
#include <optional>

#include "io/onnx/coefficient.hpp"
#include "io/onnx/tensor.hpp"
#include "squasher/networks/graph.hpp"

namespace squasher::onnx_import {

/// A node of the graph to be, whose operands are still to be gathered, scaled and shifted. Step 0 is the input.
struct Step {
  Operation operation;
  std::vector<Terms> operands;
  std::size_t size = 0;
  std::vector<Coefficient> weights = {};
};

/// Work is counted in terms. A line or a long number takes the room and the time of many.
inline constexpr std::size_t long_number_work = 32;

/// The units of a step, in order.
[[nodiscard]] Terms units_of(Id step, std::size_t size);

/// Operands are broadcast as in NumPy. Arithmetic on constants gives constants.
class Builder {
 public:
  /// `number_count`, the numbers in the file, adds to the work that the graph may ask for.
  Builder(std::size_t inputs, std::size_t number_count);

  [[nodiscard]] Term constant(const Coefficient& number);
  /// Equal neighbours get the same term.
  [[nodiscard]] Tensor constants(const Dims& dims, std::span<const double> numbers);
  [[nodiscard]] const Coefficient& number(Term constant) const { return numbers_[constant.unit]; }
  [[nodiscard]] static bool is_infinite(Term term) { return term.is_constant() && (term.unit == 1 || term.unit == 2); }

  [[nodiscard]] Term mapped(Term term, const Line& line);
  [[nodiscard]] Tensor mapped(Tensor tensor, const Line& line);
  [[nodiscard]] Tensor add(const Tensor& a, const Tensor& b);
  [[nodiscard]] Tensor subtract(const Tensor& a, const Tensor& b) { return add(a, mapped(b, {-1.0})); }
  [[nodiscard]] Tensor multiply(const Tensor& a, const Tensor& b);
  [[nodiscard]] Tensor activate(Tensor tensor, const Activate& activation);
  [[nodiscard]] Tensor activate(Tensor tensor, std::string_view name, ActivationParameters parameters = {}) {
    return activate(std::move(tensor), {&activation_rule(name), parameters});
  }
  /// `kernel` holds the constant rows, without a bias.
  [[nodiscard]] Terms affine(Affine affine, const Terms& kernel, Terms operand);
  [[nodiscard]] Terms maximum(const Maximum& maximum, Terms operand);

  /// Lines are made from one another, so they form a tree. Two terms on one unit can thus be compared exactly, from
  /// the last line that both were made from, even if that line is irrational.
  [[nodiscard]] Id common_line(Id a, Id b);
  /// What leads from `ancestor` to `line`.
  [[nodiscard]] Line line_from(Id ancestor, Id line);
  /// The term as a function of its unit. That of a constant has the scale 0.
  [[nodiscard]] Line line_of(Term term) const;

  /// An activation, and the term that it was applied to.
  struct Application {
    Activate activation;
    Term argument;

    [[nodiscard]] bool is(std::string_view name) const { return activation.rule->name == name; }
  };
  /// If the term's unit is an activation's value.
  [[nodiscard]] std::optional<Application> application_of(Term term) const;
  [[nodiscard]] std::deque<Step>& steps() { return steps_; }

  /// Counts work on so many numbers, and throws InputError past the limit.
  void charge(std::size_t numbers);

 private:
  struct LineNode {
    Id parent = 0;
    Line from_parent;
    Line whole;
  };

  [[nodiscard]] Terms add_step(Step step);
  [[nodiscard]] Terms add_elementwise(Operation operation, std::vector<Terms> operands);
  template <std::invocable<Term, Term> Combine>
  [[nodiscard]] Tensor combined(Tensor a, const Tensor& b, const Combine& combine);

  std::deque<Step> steps_;
  std::deque<Coefficient> numbers_;
  std::deque<LineNode> lines_;
  std::size_t work_left_;
};

}  // namespace squasher::onnx_import
