#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace squasher::csv {

/// The rows of a table, one at a time. Lines may end in LF, CRLF or CR.
class Rows {
 public:
  static constexpr std::size_t max_columns = std::size_t{1} << 22;

  /// A space as the separator stands for any run of spaces and tabs.
  Rows(std::string_view text, char separator, std::size_t first_line = 1);

  /// Moves to the next row that has a cell with content. A quote that is never closed is an InputError.
  [[nodiscard]] bool next();

  /// Without quotes and outer blanks, and without the empty cells that end the row. They last until `next`.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  /// The text from this row on.
  [[nodiscard]] std::string_view rest() const { return text_.substr(row_start_); }
  /// The row starts with a '#', which `cells` leaves out. A spreadsheet's #N/A or #DIV/0! is no comment.
  [[nodiscard]] bool is_comment() const { return is_comment_; }

 private:
  std::string_view take_line();
  void split_plain(std::string_view line);
  void split_quoted(std::string_view line);
  void add_cell(std::string_view cell);

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  std::size_t next_lf_ = 0;
  std::size_t row_start_ = 0;
  std::size_t line_ = 0;
  std::size_t next_line_;
  bool is_comment_ = false;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
};

}  // namespace squasher::csv
