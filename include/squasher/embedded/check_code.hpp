#pragma once

// Deciding a property of the integer program that `quantize` made, and so of its C code.

#include "squasher/embedded/check.hpp"
#include "squasher/embedded/program.hpp"

namespace squasher {

struct CodeCheckResult {
  /// A counterexample's input is a point of the box that rounds to `input_integers`. Its outputs are what
  /// `output_integers` stand for.
  CheckResult result;
  std::vector<std::int32_t> input_integers = {};
  std::vector<std::int32_t> output_integers = {};
  /// A box of the property reaches more than half a unit beyond the inputs' ranges.
  bool clamps_inputs = false;
};

/// The program gets each point of the box, rounded to nearest (a tie either way) and clamped to the inputs' ranges.
/// The property's inequalities are about the values that its integers stand for. No error bound is relied on.
[[nodiscard]] CodeCheckResult check_code(const Program& program, const Property& property,
                                         const CheckOptions& options = {});

}  // namespace squasher
