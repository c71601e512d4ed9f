#pragma once

// Which columns of a table are the inputs, and which the labels.

#include "squasher/io/samples.hpp"

namespace squasher {

/// Counted from 0.
using Columns = std::vector<std::size_t>;

struct Table {
  struct Column {
    std::string name = {};
    /// It is empty, or holds the row labels that pandas and R add.
    bool is_margin = false;
    /// The first sample has no number here.
    bool is_text = false;
  };

  std::vector<Column> columns;
  bool has_header = false;
  /// What a message calls the first sample: "line 2".
  std::string first_row;

  /// "column 2 ('y')", for a message.
  [[nodiscard]] std::string describe(std::size_t column) const;
};

struct ChosenColumns {
  Columns inputs;
  Columns labels;
};

/// By name if the table has a header and `needs` has names, and otherwise by position.
[[nodiscard]] ChosenColumns choose_columns(const Table& table, const DataOptions& options, const DataNeeds& needs);

}  // namespace squasher
