#pragma once

// Text for a terminal, on standard output.

#include <string>
#include <string_view>
#include <vector>

namespace squasher::cli {

using Row = std::vector<std::string>;

/// Rows in left-aligned columns, each line after `indent`.
void print_columns(const std::vector<Row>& rows, std::string_view indent = "");

/// `text` after `label`, broken at blanks into lines that start below its first word.
void print_wrapped(std::string_view label, std::string_view text);

}  // namespace squasher::cli
