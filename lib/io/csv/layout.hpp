#pragma once

// Finds out from its first rows how a table is written. docs/file-formats.md has the rules.

#include <set>
#include <string>
#include <vector>

#include "io/csv/rows.hpp"
#include "io/samples/columns.hpp"

namespace squasher::csv {

/// Titles and header together may have at most so many rows.
inline constexpr std::size_t max_heading_rows = 1000;

struct Layout {
  char separator = ',';
  Table table;
  /// The text from the first sample on, and the number of its line.
  std::string_view body;
  std::size_t first_line = 1;
  /// The rows above it, as they are written.
  std::set<std::string_view> heading;
  /// The lines above it: the header's, or 0, and the others.
  std::size_t header_line = 0;
  std::vector<std::size_t> lines_left_out;
  /// The first sample has a word, and the header is missing or may come below it. That would explain an error.
  bool may_start_with_title = false;
};

/// An InputError if this is the start of a binary file.
void check_is_text(std::string_view text);

/// "# ..." always is one. "#2,0.5" and a spreadsheet's #N/A are cells.
[[nodiscard]] bool is_comment(const Rows& row);

/// Whatever could be read in two ways is an InputError. The names in `options` and `names` help to find the header.
[[nodiscard]] Layout find_layout(std::string_view text, const DataOptions& options, const ColumnNames& names);

}  // namespace squasher::csv
