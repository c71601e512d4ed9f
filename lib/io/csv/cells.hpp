#pragma once

// Numbers as spreadsheets write them: with a decimal comma, grouped digits or a typographic minus.

#include <string_view>

#include "squasher/scalars/exact.hpp"

namespace squasher::csv {

enum class DecimalMark { unknown, point, comma };

enum class CellKind {
  empty,
  number,
  /// Meant as a number, but none: NaN, #DIV/0!, 1.2.3, or "1;2" in a table with commas.
  broken_number,
  word,
};

[[nodiscard]] CellKind kind_of(std::string_view cell);

/// What the cell shows about its file. 0,5 and 1.234,5 show the comma; 12 and 1,234 show nothing.
[[nodiscard]] DecimalMark mark_shown_by(std::string_view cell);

/// While the mark is unknown a point is decimal, and a comma an InputError. True and false are 1 and 0.
[[nodiscard]] Exact read_cell(std::string_view cell, DecimalMark mark);

}  // namespace squasher::csv
