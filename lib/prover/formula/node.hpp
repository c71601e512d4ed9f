#pragma once

// What a formula is made of.

#include <array>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "squasher/prover/formula.hpp"

namespace squasher {
namespace prover {

enum class Operation : std::uint8_t {
  // No operand.
  number,
  enclosure,
  pi,
  variable,
  // Two.
  add,
  subtract,
  multiply,
  divide,
  general_power,
  min,
  max,
  atan2,
  // One.
  negate,
  power,
  odd_root,
  polygamma,
  abs,
  exp,
  expm1,
  log,
  log1p,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  erf,
  erfc,
  lgamma,
  sigmoid
};

/// An operation with its parameter: a power's exponent, a root's degree, the order of polygamma, a variable's index.
struct Function {
  Operation operation = Operation::number;
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;

  friend auto operator<=>(const Function&, const Function&) = default;  // NOLINT(modernize-use-nullptr): misfires.
};

[[nodiscard]] constexpr int operand_count(Operation operation) {
  return operation < Operation::add ? 0 : operation < Operation::negate ? 2 : 1;
}

/// The name in a formula's text, for those that are written name(...).
[[nodiscard]] std::string_view name_of(Operation operation);

[[nodiscard]] Formula apply(Function function, const Formula& a);
[[nodiscard]] Formula apply(Operation operation, const Formula& a, const Formula& b);

}  // namespace prover

struct detail::FormulaNode {
  prover::Function function = {};
  std::vector<Formula> operands = {};
  std::variant<std::monostate, Rational, Interval> constant = {};
  std::size_t variable_count = 0;
  int depth = 1;
};

}  // namespace squasher
