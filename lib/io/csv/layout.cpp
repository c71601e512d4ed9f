#include "io/csv/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "io/csv/cells.hpp"
#include "io/text.hpp"

namespace squasher::csv {
namespace {

/// "1,5;2,5" and "1, 2" read well in two ways, so this order breaks ties.
constexpr std::array separators = {'\t', ';', '|', ',', ' '};
/// The layout is judged by so many samples, or by fewer if they have this many cells.
constexpr std::size_t judged_samples = 20;
constexpr std::size_t judged_cells = 4000;

using Cells = std::vector<std::string>;

struct Row {
  Cells cells;
  /// With the empty cells at its end.
  std::size_t width;
  std::string_view text;
  std::size_t line;
  bool is_comment;
};

/// The first rows of a file: those of words above the first number, and some samples.
struct Start {
  std::vector<Row> heading;
  std::vector<Row> samples;
};

template <class List>
bool has(const List& cells, CellKind kind) {
  return std::ranges::any_of(cells, [&](std::string_view cell) { return kind_of(cell) == kind; });
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_whole(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789", cell[0] == '-' ? 1 : 0) == std::string_view::npos;
}

std::size_t filled(const Cells& cells) { return cells.size() - std::ranges::count(cells, ""); }

void read_start(Rows&& rows, Start& start) {
  std::size_t cells = 0;
  for (std::size_t count = 0; start.samples.size() < judged_samples && rows.next(); ++count) {
    Row row{{rows.cells().begin(), rows.cells().end()}, rows.width(), rows.text(), rows.line(), is_comment(rows)};
    cells += row.cells.size();
    if (start.samples.empty() &&
        (row.is_comment || (!has(row.cells, CellKind::number) && has(row.cells, CellKind::word)))) {
      start.heading.push_back(std::move(row));
    } else if (!row.is_comment) {
      start.samples.push_back(std::move(row));
    }
    if (count >= max_heading_rows + (start.samples.empty() ? 0 : judged_samples)) break;
    if (cells > (start.samples.size() < 2 ? 3 * max_table_columns : judged_cells)) break;
  }
}

/// The separator that leaves the most digits in cells that are numbers. Blanks also stand inside dates and remarks, so
/// they lose to a separator that they would leave anywhere but inside numbers.
char find_separator(std::string_view text) {
  text = text.substr(0, std::size_t{1} << 24);
  char best = ',';
  std::size_t best_digits = 0;
  for (const char separator : separators) {
    if (text.find(separator) == std::string_view::npos) continue;
    Start start;
    try {
      read_start(Rows(text, separator), start);
    } catch (const InputError&) {  // Quotes do not close under a wrong separator. Under the right one, reading says so.
    }
    std::size_t digits = 0;
    bool separates = false;
    bool leaves_best = false;
    for (const Row& row : start.samples) {
      separates = separates || (separator == ' ' || separator == '\t' ? filled(row.cells) : row.width) > 1;
      for (const std::string& cell : row.cells) {
        const bool is_number = kind_of(cell) == CellKind::number;
        if (is_number) digits += std::max<std::size_t>(1, std::ranges::count_if(cell, is_digit));
        leaves_best = leaves_best || cell.ends_with(best) || (!is_number && cell.find(best) != std::string::npos);
      }
    }
    if (separator == ' ' && best_digits > 0 && leaves_best) continue;
    if (separates && digits > best_digits) std::tie(best, best_digits) = std::pair(separator, digits);
  }
  return best;
}

Cells split(std::string_view text, char separator) {
  try {
    Rows rows(text, separator);
    return rows.next() ? Cells(rows.cells().begin(), rows.cells().end()) : Cells{};
  } catch (const InputError&) {
    return {};
  }
}

/// How many numbers the row has, if they count first, first + 1, ... as the names of unnamed columns do; or else 0.
std::size_t counted_columns(const Row& row, std::size_t first) {
  std::size_t count = 0;
  for (const std::string& cell : row.cells) {
    if (kind_of(cell) == CellKind::number && cell != std::to_string(first + count++)) return 0;
  }
  return count;
}

/// pandas calls unnamed columns 0, 1, 2, ... That row is a header for certain only above row labels (",0,1,2"), or
/// where it also names a column of numbers ("0,1,2,label").
bool starts_with_numbered_header(const Start& start) {
  if (start.samples.size() < 2) return false;
  const Row& first = start.samples[0];
  const Cells& below = start.samples[1].cells;
  const std::size_t count = counted_columns(first, 0);
  const auto header = std::ranges::find_if(
      start.heading, [&](const Row& row) { return !row.is_comment && row.cells.size() >= first.cells.size(); });
  if (header != start.heading.end()) {
    // The upper row of a header in two levels repeats names.
    if (std::max(count, counted_columns(first, 1)) < 3 || !has(first.cells, CellKind::word) ||
        std::set(header->cells.begin(), header->cells.end()).size() == header->cells.size()) {
      return false;
    }
    throw InputError(fmt::format(
        "line {}: this may be a sample or the second row of the header; keep one header row, with distinct names",
        first.line));
  }
  if (count > 0 && first.cells[0].empty() && !below[0].empty()) return true;
  if (count < 3) return false;
  bool heads_fraction = false;
  for (std::size_t i = 0; i < std::min(first.cells.size(), below.size()); ++i) {
    if (kind_of(below[i]) != CellKind::number) continue;
    if (kind_of(first.cells[i]) == CellKind::word) return true;
    heads_fraction = heads_fraction || !is_whole(below[i]);
  }
  if (!heads_fraction) return false;
  throw InputError(
      fmt::format("line {0}: 0, 1, 2, ... may be a sample or the numbers of the columns; give --skip {0}, or write 0.0 "
                  "for a sample",
                  first.line));
}

struct Header {
  Cells names;
  std::size_t line = 0;
};

/// The first heading row that has a name for each column, or of several the one with most of the `known` names. It may
/// be a comment and have a separator of its own, as NumPy's "# a,b,y" above rows with blanks has.
Header find_header(const Start& start, char separator, const std::set<std::string>& known) {
  const Row& first = start.samples[0];
  const std::size_t widest = std::ranges::max_element(start.samples, {}, &Row::width)->width;
  // R's write.table has no name for its row labels.
  const bool numbers_its_rows =
      first.text.starts_with("\"1\"") && (start.samples.size() < 2 || start.samples[1].cells[0] == "2");
  Header best;
  Header misfit;
  std::tuple<std::size_t, bool, bool> best_rank;
  for (const Row& row : start.heading) {
    const bool is_last = &row == &start.heading.back();
    const std::string_view text =
        row.text.substr(row.is_comment ? std::min(row.text.find_first_not_of("# "), row.text.size()) : 0);
    for (std::size_t i = 0; i <= separators.size(); ++i) {
      const char tried = i == 0 ? separator : separators[i - 1];
      Cells names = split(text, tried);
      if (numbers_its_rows && text.starts_with('"') && names.size() + 1 == first.cells.size())
        names.emplace(names.begin());
      const std::size_t matches =
          std::ranges::count_if(names, [&](const auto& name) { return known.contains(lower_case(name)); });
      // Blanks also stand between the words of a title, and most comments are no header.
      const bool is_plain = !row.is_comment && tried == separator && tried != ' ';
      const bool is_list = (tried != ' ' || separator == ' ') && (is_last || !row.is_comment) &&
                           (filled(names) > 1 || (is_last && !row.is_comment));
      const std::tuple rank(matches, names.size() <= widest, !row.is_comment);
      if (names.size() < first.cells.size() || (names.size() > widest && !is_plain)) {
        if (matches > 1 || (is_plain && is_last && filled(names) > 1)) misfit = {std::move(names), row.line};
      } else if ((matches > 0 || is_list) && (best.line == 0 || rank > best_rank)) {
        best = {std::move(names), row.line};
        best_rank = rank;
      }
    }
  }
  if (best.line != 0 || misfit.line == 0) return best;
  throw InputError(
      fmt::format("line {0} has {1}, but the header in line {2} has {3}; if that is no header, give --skip {2}",
                  first.line, counted(first.cells.size(), "column"), misfit.line, misfit.names.size()));
}

void check_commas_separate(const Start& start) {
  const auto may_be_decimal = [](const Row& row) {
    return row.cells.size() <= 2 && std::ranges::all_of(row.cells, is_whole);
  };
  const auto has_odd_zero = [](const Row& row) {
    return row.cells.size() == 2 && (row.cells[0] == "-0" || (row.cells[1].size() > 1 && row.cells[1][0] == '0'));
  };
  const bool under_one_name =
      !start.heading.empty() && !start.heading.back().is_comment && start.heading.back().width == 1;
  if (start.samples[0].cells.size() == 2 && std::ranges::all_of(start.samples, may_be_decimal) &&
      (under_one_name || std::ranges::any_of(start.samples, has_odd_zero))) {
    throw InputError(
        fmt::format("line {}: the commas may be decimal or separate two columns; write decimal points, or put a header "
                    "such as x,y above",
                    start.samples[0].line));
  }
}

Table table_of(const Row& first, Header header) {
  Table table{{}, header.line != 0, fmt::format("line {}", first.line)};
  header.names.resize(std::max(header.names.size(), first.cells.size()));
  bool is_at_side = true;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    const std::string_view cell = i < first.cells.size() ? std::string_view(first.cells[i]) : "";
    const CellKind kind = kind_of(cell);
    const bool is_unnamed = header.names[i].empty() || header.names[i] == "Unnamed: 0";
    const bool labels_rows = table.has_header && i == 0 && (is_whole(cell) || kind == CellKind::word);
    const bool is_margin = is_unnamed && (labels_rows || (cell.empty() && (is_at_side || table.has_header)));
    is_at_side = is_at_side && is_margin;
    table.columns.push_back({std::move(header.names[i]), is_margin, kind == CellKind::word || kind == CellKind::empty});
  }
  return table;
}

}  // namespace

void check_is_text(std::string_view text) {
  if (text.starts_with("PK\x03\x04") || text.substr(0, 4096).find('\0') != std::string_view::npos) {
    throw InputError(
        "this is neither CSV text nor an IDX or .npy file; save a spreadsheet as CSV, and an array with numpy.save");
  }
}

bool is_comment(const Rows& row) {
  if (!row.cells()[0].starts_with('#')) return false;
  const std::string_view marked = row.text().substr(row.text().find('#'));
  const std::size_t after_marks = marked.find_first_not_of('#');
  if (after_marks == std::string_view::npos || marked[after_marks] == ' ') return true;
  return kind_of(row.cells()[0]) == CellKind::word && !has(row.cells(), CellKind::number);
}

Layout find_layout(std::string_view text, const DataOptions& options, const ColumnNames& names) {
  check_is_text(text);
  Layout layout;
  Rows top(text, ',');
  const bool states_separator = text.size() > 5 && text.starts_with("sep=");  // Excel's convention.
  while (top.next_line() <= std::max<std::size_t>(options.skip, states_separator ? 1 : 0) && !top.rest().empty()) {
    layout.lines_left_out.push_back(top.next_line());
    top.take_line();
  }
  layout.separator = states_separator ? text[4] : find_separator(top.rest());
  Start start;
  read_start(Rows(top.rest(), layout.separator, top.next_line()), start);
  if (start.samples.empty()) {
    if (start.heading.empty()) throw InputError(options.skip == 0 ? "the file is empty" : "--skip leaves no line");
    throw InputError(fmt::format("line {}: no row of numbers up to here, only text such as {}",
                                 start.heading.back().line, quote(start.heading.back().cells.back())));
  }

  Header header;
  if (starts_with_numbered_header(start)) {
    header = {start.samples[0].cells, start.samples[0].line};
    start.heading.push_back(std::move(start.samples[0]));
    start.samples.erase(start.samples.begin());
  } else {
    std::set<std::string> known;
    for (const Cells& list : {names.inputs, names.labels, split(options.label, ','), split(options.ignored, ',')}) {
      for (const std::string& name : list) known.insert(lower_case(name));
    }
    header = find_header(start, layout.separator, known);
  }
  if (layout.separator == ',' && header.line == 0) check_commas_separate(start);

  const Row& first = start.samples[0];
  for (const Row& row : start.heading) {
    layout.heading.insert(row.text);
    if (row.line != header.line) layout.lines_left_out.push_back(row.line);
  }
  layout.header_line = header.line;
  const auto has_no_number = [](const Row& row) { return !has(row.cells, CellKind::number); };
  layout.may_start_with_title =
      has(first.cells, CellKind::word) && (header.line == 0 || std::ranges::any_of(start.samples, has_no_number));
  layout.table = table_of(first, std::move(header));
  layout.body = text.substr(first.text.data() - text.data());
  layout.first_line = first.line;
  return layout;
}

}  // namespace squasher::csv
