#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace squasher::csv {

/// The rows of a table, one at a time, as libcsv splits them. Lines may end in LF, CRLF or CR.
class Rows {
 public:
  /// A space as the separator stands for any run of spaces and tabs.
  Rows(std::string_view text, char separator, std::size_t first_line = 1);
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows() { csv_free(&parser_); }

  /// Moves to the next row that has a cell with content. A quote that is not closed is an InputError.
  [[nodiscard]] bool next();
  /// Passes over a line without splitting it.
  std::string_view take_line();

  /// Without quotes and outer blanks, and without the empty cells that end the row. They last until `next`.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// How many cells the row has with those empty ones.
  [[nodiscard]] std::size_t width() const { return width_; }
  /// The row as it is written.
  [[nodiscard]] std::string_view text() const { return row_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t next_line() const { return next_line_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

 private:
  static void add_cell(void* cell, std::size_t size, void* self);
  static void end_row(int terminator, void* self);
  void split_row();
  void feed(std::string_view piece);

  csv_parser parser_{};
  std::string_view text_;
  std::string_view row_;
  std::size_t at_ = 0;
  std::size_t next_lf_ = 0;
  std::size_t line_ = 0;
  std::size_t next_line_;
  std::size_t width_ = 0;
  bool is_complete_ = false;
  /// The cells, one after the other, and where each ends.
  std::string content_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> cells_;
};

}  // namespace squasher::csv
