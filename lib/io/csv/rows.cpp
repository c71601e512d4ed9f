#include "io/csv/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "io/text.hpp"
#include "squasher/io/samples.hpp"

namespace squasher::csv {

Rows::Rows(std::string_view text, char separator, std::size_t first_line) : text_(text), next_line_(first_line) {
  csv_init(&parser_, 0);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser_, std::min<std::size_t>(text.size() + 1, 1 << 16));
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

bool Rows::next() {
  const auto may_be_blank = [](char c) { return static_cast<signed char>(c) <= ' '; };
  cells_.clear();
  while (cells_.empty() && at_ < text_.size()) {
    split_row();
    if (ends_.size() > max_table_columns + 1) {
      throw InputError(fmt::format("line {}: more than {} columns", line_, max_table_columns));
    }
    for (std::size_t i = 1; i < ends_.size(); ++i) {
      const std::string_view cell(&content_[ends_[i - 1]], ends_[i] - ends_[i - 1]);
      const bool is_trim = cell.empty() || !(may_be_blank(cell.front()) || may_be_blank(cell.back()));
      cells_.push_back(is_trim ? cell : trim(cell));
    }
    width_ = cells_.size();
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  }
  return !cells_.empty();
}

void Rows::split_row() {
  line_ = next_line_;
  ends_.assign(1, 0);
  is_complete_ = false;
  csv_set_opts(&parser_, CSV_REPALL_NL);
  feed(row_ = take_line());
  if (row_.starts_with('#')) csv_fini(&parser_, add_cell, end_row, this);  // A comment's quotes need not close.
  while (!is_complete_) {
    feed("\n");
    if (is_complete_) break;
    if (at_ == text_.size()) throw InputError(fmt::format("line {}: a quote is never closed", line_));
    // A quoted cell goes on. If a later cell's opening quote could close it, it would swallow the rows between.
    csv_set_opts(&parser_, CSV_STRICT);
    const std::string_view more = take_line();
    row_ = {row_.data(), more.data() + more.size()};
    feed(more);
  }
}

void Rows::feed(std::string_view piece) {
  if (content_.size() < row_.size()) content_.resize(row_.size());
  std::string spaced;
  if (parser_.delim_char == ' ' && piece.find('\t') != std::string_view::npos) {
    std::ranges::replace(spaced = piece, '\t', ' ');
    piece = spaced;
  }
  if (csv_parse(&parser_, piece.data(), piece.size(), add_cell, end_row, this) == piece.size()) return;
  if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  throw InputError(fmt::format("line {}: a quote is never closed", line_));
}

void Rows::add_cell(void* cell, std::size_t size, void* self) {
  Rows& rows = *static_cast<Rows*>(self);
  if (rows.ends_.size() > max_table_columns + 1 || (size == 0 && rows.parser_.delim_char == ' ')) return;
  std::memcpy(&rows.content_[rows.ends_.back()], cell, size);
  rows.ends_.push_back(rows.ends_.back() + size);
}

void Rows::end_row(int /*terminator*/, void* self) { static_cast<Rows*>(self)->is_complete_ = true; }

}  // namespace squasher::csv
