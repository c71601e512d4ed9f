// Reads the rows below a table's heading. Each is a sample, an error, or a line that is reported as left out.

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "io/csv/cells.hpp"
#include "io/csv/layout.hpp"
#include "io/samples/collector.hpp"
#include "io/text.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher {
namespace csv {
namespace {

/// What one thread reads at a time.
constexpr std::size_t piece_bytes = std::size_t{1} << 16;

void add_words(std::string_view text, std::vector<std::string>& words) {
  constexpr std::string_view gaps = "#,;|\t \"";
  for (std::size_t start = 0, end = 0; (start = text.find_first_not_of(gaps, end)) != std::string_view::npos;) {
    end = text.find_first_of(gaps, start);
    words.push_back(lower_case(text.substr(start, end - start)));
  }
}

struct CellRow {
  const std::vector<std::string_view>& cells;
  DecimalMark mark;
  Numbers numbers;

  [[nodiscard]] Exact number(std::size_t column) const {
    Exact value = read_cell(cells[column], mark);
    if (numbers == Numbers::binary64) {
      value = std::isfinite(value.to_double()) ? Exact(value.to_double()) : Exact::parse_binary64(value.to_string());
    }
    return value;
  }
  [[nodiscard]] std::string_view word(std::size_t column) const {
    return kind_of(cells[column]) == CellKind::word ? cells[column] : "";
  }
};

/// What has been read of some lines.
struct Part {
  SampleCollector samples;
  std::vector<std::size_t> lines_left_out = {};
  std::size_t next_line = 0;
};

class TableReader {
 public:
  TableReader(const Layout& layout, const DataOptions& options, const DataNeeds& needs)
      : layout_(layout),
        table_(layout.table),
        options_(options),
        needs_(needs),
        columns_(choose_columns(table_, options, needs)),
        used_(columns_.inputs) {
    used_.insert(used_.end(), columns_.labels.begin(), columns_.labels.end());
    std::ranges::sort(used_);
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      if (!table_.columns[i].is_text) least_width_ = i + 1;
      add_words(table_.columns[i].name, header_words_);
    }
    Rows first(layout.body, layout.separator);
    for (std::size_t i = 0, count = first.next() ? first.cells().size() : 0; i < table_.columns.size(); ++i) {
      if (table_.columns[i].is_margin && (i >= count || first.cells()[i].empty())) empty_columns_.push_back(i);
    }
    mark_ = find_mark();
  }

  [[nodiscard]] DataFile read() const {
    Part all{{table_, columns_, options_, needs_}, layout_.lines_left_out, layout_.first_line};
    const std::string_view start = layout_.body.substr(0, piece_bytes);
    const std::size_t likely_rows = (std::ranges::count(start, '\n') + 1) * layout_.body.size() / start.size() * 9 / 8;
    all.samples.reserve(std::min(likely_rows, layout_.body.size() / used_.size() / 2 + 1));
    read_rows(layout_.body.substr(read_in_parallel(all)), all);

    DataFile file = all.samples.finish();
    file.reading.header_line = layout_.header_line;
    file.reading.lines_left_out = std::move(all.lines_left_out);
    return file;
  }

 private:
  /// What the first cell shows that can be read in only one way.
  [[nodiscard]] DecimalMark find_mark() const {
    const char needed = layout_.separator == ',' ? '"' : ',';  // For a comma to be inside a cell.
    if (layout_.body.find(needed) == std::string_view::npos) return DecimalMark::point;
    for (Rows rows(layout_.body, layout_.separator, layout_.first_line); rows.next();) {
      if (is_comment(rows)) continue;
      for (const std::size_t column : used_) {
        const DecimalMark mark =
            column < rows.cells().size() ? mark_shown_by(rows.cells()[column]) : DecimalMark::unknown;
        if (mark != DecimalMark::unknown) return mark;
      }
    }
    return DecimalMark::unknown;
  }

  /// Reads pieces of whole lines side by side, and returns how many bytes it got through. It stops before a piece that
  /// has an error, ends inside quotes or reaches the limit: only reading in order gets those right.
  std::size_t read_in_parallel(Part& all) const {
    std::vector<std::size_t> starts{0};
    for (std::size_t end = 0; (end = layout_.body.find('\n', end + piece_bytes)) != std::string_view::npos;) {
      starts.push_back(end + 1);
    }
    if (starts.size() == 1 || thread_count(options_.threads) == 1) return 0;
    std::vector<Part> parts(thread_count(options_.threads), Part{{table_, columns_, options_, needs_}});
    std::atomic<bool> has_stopped = false;
    std::size_t done = 0;
    const auto read_piece = [&](std::size_t piece, unsigned slot) {
      parts[slot].next_line = 0;
      parts[slot].lines_left_out.clear();
      try {
        if (!has_stopped) read_rows(layout_.body.substr(starts[piece], starts[piece + 1] - starts[piece]), parts[slot]);
      } catch (const InputError&) {  // Its `next_line` stays 0.
      }
    };
    parallel_for_in_order(starts.size() - 1, options_.threads, read_piece, [&](std::size_t piece, unsigned slot) {
      Part& part = parts[slot];
      if (part.next_line == 0 || all.samples.size() + part.samples.size() >= options_.limit) has_stopped = true;
      if (has_stopped) return;
      all.samples.take_from(part.samples);
      for (const std::size_t line : part.lines_left_out) all.lines_left_out.push_back(all.next_line + line);
      all.next_line += part.next_line;
      done = starts[piece + 1];
    });
    return done;
  }

  void read_rows(std::string_view text, Part& part) const {
    Rows rows(text, layout_.separator, part.next_line);
    while (!part.samples.is_full() && rows.next()) {
      if (is_left_out(rows)) {
        check_keeps_order(rows);
        part.lines_left_out.push_back(rows.line());
        continue;
      }
      check_shape(rows);
      try {
        part.samples.add(CellRow{rows.cells(), mark_, options_.numbers});
      } catch (const InputError& error) {
        throw InputError(fmt::format("line {}, {}", rows.line(), error.what()));
      }
    }
    part.next_line = rows.next_line();
  }

  /// A comment, a heading row that comes again, or a row with nothing in the columns that are used.
  [[nodiscard]] bool is_left_out(const Rows& row) const {
    const auto is_empty = [&](std::size_t column) {
      return column >= row.cells().size() || row.cells()[column].empty();
    };
    const auto is_number = [](std::string_view cell) { return kind_of(cell) == CellKind::number; };
    return is_comment(row) || layout_.heading.contains(without_byte_order_mark(row.text())) ||
           (std::ranges::all_of(used_, is_empty) && std::ranges::none_of(row.cells(), is_number));
  }

  /// Where files were joined, the header comes again, perhaps as a comment.
  void check_keeps_order(const Rows& row) const {
    std::vector<std::string> words;
    add_words(row.text(), words);
    if (words == header_words_ || !std::ranges::is_permutation(words, header_words_)) return;
    throw InputError(
        fmt::format("line {}: this has the header's names in another order; give all rows the same order", row.line()));
  }

  void check_shape(const Rows& row) const {
    const auto& cells = row.cells();
    const bool is_short = cells.size() <= used_.back() || row.width() < least_width_;
    if (is_short || cells.size() > table_.columns.size()) {
      throw InputError(fmt::format("line {} has {}, but {} has {}; {}", row.line(), counted(cells.size(), "column"),
                                   table_.has_header ? "the header" : table_.first_row, table_.columns.size(),
                                   is_short && cells.size() > 1 ? table_.describe(cells.size()) + " is empty"
                                                                : "it starts with " + quote(cells[0])));
    }
    for (const std::size_t column : empty_columns_) {
      if (column >= cells.size() || cells[column].empty()) continue;
      throw InputError(fmt::format("line {}, {}: this column is empty in {}", row.line(), table_.describe(column),
                                   table_.first_row));
    }
    if (used_[0] != 0 && is_one_of(cells[0], {"total", "totals", "sum", "mean", "average"})) {
      throw InputError(fmt::format("line {}: {} looks like a row of totals; remove it, or start it with '# '",
                                   row.line(), quote(cells[0])));
    }
  }

  const Layout& layout_;
  const Table& table_;
  const DataOptions& options_;
  const DataNeeds& needs_;
  ChosenColumns columns_;
  /// Inputs and labels, sorted.
  Columns used_;
  Columns empty_columns_;
  std::vector<std::string> header_words_;
  /// Only columns of text may be missing at the end of a row. If a number is, others may have moved into its place.
  std::size_t least_width_ = 0;
  DecimalMark mark_ = DecimalMark::unknown;
};

}  // namespace
}  // namespace csv

DataFile parse_csv(std::string_view text, const DataOptions& options, const DataNeeds& needs) {
  std::string storage;
  const csv::Layout layout = csv::find_layout(as_utf8(text, storage), options, needs.columns);
  if (!options.labels_file.empty())
    throw InputError("--labels is for IDX and .npy files; name a CSV column with --label");
  SampleCollector::check_image_options(options, needs);
  try {
    return csv::TableReader(layout, options, needs).read();
  } catch (const InputError& error) {
    if (!layout.may_start_with_title) throw;
    throw InputError(
        fmt::format("{0}.\nLine {1} has a number, so it is a sample. If it is a title, start it with '# ', or give "
                    "--skip N to leave out the first N lines.",
                    error.what(), layout.first_line));
  }
}

}  // namespace squasher
