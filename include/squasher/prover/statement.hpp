#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/prover/formula.hpp"

namespace squasher {

/// One end of a variable's range.
struct End {
  /// A constant. Empty for an infinite end.
  std::optional<Formula> value = {};
  bool open = false;
};

struct Variable {
  std::string name;
  End low = {};
  End high = {};
  bool is_integer = false;
};

/// For all values of the variables that meet the condition, the conclusion holds.
struct Statement {
  static constexpr std::size_t max_variables = 64;

  std::vector<Variable> variables = {};
  Predicate condition = {};
  Predicate conclusion = {};
  /// The only variable is an integer, and the conclusion need only hold from some value of it on.
  bool for_large = false;

  [[nodiscard]] std::vector<std::string> names() const;
};

/// Reads "for x in [0, inf), y in (0, 1) if CONDITION: LEFT <= RIGHT", "for n >= 2: ...", "for large n: ..." or a bare
/// inequality. A mistake is an InputError that points at its column.
[[nodiscard]] Statement parse_statement(std::string_view text);

}  // namespace squasher
