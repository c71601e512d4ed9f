#pragma once

// Finds out from its first rows how a table is written.

#include <map>
#include <string>
#include <vector>

#include "io/csv/cells.hpp"
#include "io/csv/rows.hpp"

namespace squasher::csv {

/// A title and header together may have at most so many rows.
inline constexpr std::size_t max_heading_rows = 1000;

struct Layout {
  char separator = ',';
  DecimalMark mark = DecimalMark::unknown;
  /// The text from the first sample on, and the number of its line.
  std::string_view body;
  std::size_t first_line = 1;
  /// The cells of each heading row that is as wide as the data: names, and perhaps units.
  std::vector<std::vector<std::string>> headers;
  /// Cells per row.
  std::size_t width = 0;
  /// The cells that hold data, in order. The others are empty, or hold the row labels that pandas and R add.
  std::vector<std::size_t> columns;
  bool has_row_labels = false;
  /// Those of `columns` that have words in the first rows, and no number, each with its first word.
  std::map<std::size_t, std::string> text_columns;

  [[nodiscard]] Rows rows() const { return {body, separator, first_line}; }
};

/// An InputError if this is the start of a binary file.
void check_is_text(std::string_view text);

/// Whatever could be read in two ways is an InputError.
[[nodiscard]] Layout find_layout(std::string_view text);

}  // namespace squasher::csv
