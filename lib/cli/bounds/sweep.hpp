#pragma once

// `bounds` over a range of n, as a table.

#include <functional>
#include <vector>

#include "cli/command.hpp"
#include "squasher/theory/conditions.hpp"

namespace squasher::cli {

/// What a theorem says at one n. Every row of a sweep has the same ids.
struct SweepRow {
  std::vector<std::vector<Quantity>> quantities;
  std::vector<std::vector<ConditionAtN>> conditions;
};

/// Whether --n is FIRST:LAST or FIRST:LAST:ROWS.
[[nodiscard]] bool is_sweep(const Arguments& arguments);

/// -o, the file for the table.
[[nodiscard]] Option table_option();

/// Prints CSV or JSON, or writes the file that -o names.
void print_sweep(const Arguments& arguments, const std::function<SweepRow(const Integer&)>& row_at);

}  // namespace squasher::cli
