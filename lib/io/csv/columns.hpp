#pragma once

// Which columns of a table are the inputs, and which the labels.

#include "io/csv/layout.hpp"
#include "squasher/io/samples.hpp"

namespace squasher::csv {

using Columns = std::vector<std::size_t>;

struct ChosenColumns {
  Columns inputs;
  Columns labels;
};

/// "column 2 ('y')", for a message.
[[nodiscard]] std::string describe_column(const Layout& layout, std::size_t column);

/// By name if the header has all the inputs' names in `needs`, and otherwise by position.
[[nodiscard]] ChosenColumns choose_columns(const Layout& layout, const DataOptions& options, const DataNeeds& needs);

/// Empty unless the header gives each a name of its own.
[[nodiscard]] ColumnNames names_of(const Layout& layout, const ChosenColumns& columns);

}  // namespace squasher::csv
