#include "io/csv/rows.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <new>

#include "io/text.hpp"

namespace squasher::csv {
namespace {

bool starts_comment(std::string_view line) {
  if (!line.starts_with('#')) return false;
  const auto is_capital = [&](std::size_t at) { return at < line.size() && line[at] >= 'A' && line[at] <= 'Z'; };
  const bool is_error_value = (is_capital(1) && (is_capital(2) || line.substr(2).starts_with('/'))) ||
                              (line.starts_with("###") && line.find_first_of("0123456789") != std::string_view::npos);
  return !is_error_value;
}

/// What libcsv has passed on of one row: the cells, one after the other, and where each ends.
struct QuotedRow {
  std::string& text;
  std::vector<std::size_t> ends = {};
  bool is_complete = false;

  static void add_cell(void* cell, std::size_t size, void* self) {
    auto& row = *static_cast<QuotedRow*>(self);
    if (size > 0) row.text.append(static_cast<const char*>(cell), size);
    if (row.ends.size() <= Rows::max_columns) row.ends.push_back(row.text.size());
  }
  static void complete(int /*terminator*/, void* self) { static_cast<QuotedRow*>(self)->is_complete = true; }
};

}  // namespace

Rows::Rows(std::string_view text, char separator, std::size_t first_line)
    : text_(text), separator_(separator), next_line_(first_line) {}

bool Rows::next() {
  cells_.clear();
  while (cells_.empty() && at_ < text_.size()) {
    row_start_ = at_;
    line_ = next_line_;
    const std::string_view line = take_line();
    is_comment_ = starts_comment(line);
    if (is_comment_ || line.find('"') == std::string_view::npos) {
      split_plain(line.substr(is_comment_ ? 1 : 0));
    } else {
      split_quoted(line);
    }
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  }
  return !cells_.empty();
}

std::string_view Rows::take_line() {
  if (next_lf_ <= at_) next_lf_ = std::min(text_.find('\n', at_), text_.size());
  std::string_view line = text_.substr(at_, next_lf_ - at_);
  line = line.substr(0, line.find('\r'));
  at_ += line.size();
  at_ = std::min(at_ + (at_ + 1 == next_lf_ ? 2 : 1), text_.size());
  ++next_line_;
  return line;
}

void Rows::add_cell(std::string_view cell) {
  if (cells_.size() == max_columns) throw InputError(fmt::format("line {}: more than {} columns", line_, max_columns));
  cell = trim(cell);
  if (separator_ != ' ' || !cell.empty()) cells_.push_back(cell);
}

/// Without quotes a row is just cut at its separators, which is several times as fast as libcsv.
void Rows::split_plain(std::string_view line) {
  const bool has_tabs = separator_ == ' ' && line.find('\t') != std::string_view::npos;
  while (true) {
    const std::size_t end = has_tabs ? line.find_first_of(" \t") : line.find(separator_);
    add_cell(line.substr(0, end));
    if (end == std::string_view::npos) return;
    line.remove_prefix(end + 1);
  }
}

void Rows::split_quoted(std::string_view line) {
  csv_parser state{};
  csv_init(&state, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser(&state, csv_free);
  csv_set_delim(parser.get(), static_cast<unsigned char>(separator_));
  csv_set_blk_size(parser.get(), 1 << 16);
  if (separator_ == ' ') csv_set_space_func(parser.get(), [](unsigned char c) { return static_cast<int>(c == '\t'); });

  unquoted_.clear();
  QuotedRow row{unquoted_};
  while (true) {  // A quoted cell may go on for several lines.
    for (const std::string_view piece : {line, std::string_view("\n")}) {
      const std::size_t taken =
          csv_parse(parser.get(), piece.data(), piece.size(), QuotedRow::add_cell, QuotedRow::complete, &row);
      if (taken != piece.size()) throw std::bad_alloc();
    }
    if (row.is_complete) break;
    if (at_ == text_.size()) throw InputError(fmt::format("line {}: a quote is never closed", line_));
    line = take_line();
  }
  std::size_t start = 0;
  for (const std::size_t end : row.ends) {
    add_cell(std::string_view(unquoted_).substr(start, end - start));
    start = end;
  }
}

}  // namespace squasher::csv
