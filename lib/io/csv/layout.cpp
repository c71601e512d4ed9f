#include "io/csv/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "io/text.hpp"

namespace squasher::csv {
namespace {

/// The layout is judged by so many rows with numbers, or by fewer if they have this many cells.
constexpr std::size_t sample_rows = 20;
constexpr std::size_t sample_cells = 4000;

struct Row {
  std::vector<std::string> cells;
  std::size_t line = 0;
  std::string_view rest;
  bool is_comment = false;
  std::size_t numbers = 0;
  std::size_t broken_numbers = 0;
  std::size_t words = 0;
  /// It is a header such as "0,1,2,label".
  bool names_by_number = false;

  [[nodiscard]] std::size_t filled() const { return numbers + broken_numbers + words; }
  [[nodiscard]] bool has_number() const { return !is_comment && numbers > 0; }
  [[nodiscard]] bool has_no_word() const { return !is_comment && words == 0; }

  /// Whether its numbers, at least three, count 0, 1, 2, ... or 1, 2, 3, ... as the names of unnamed columns do.
  [[nodiscard]] bool counts_columns() const {
    const auto zero = std::ranges::find(cells, "0");
    const std::size_t first = zero == cells.end() ? 1 : 0;
    std::size_t next = first;
    for (const std::string& cell : cells) next += cell == std::to_string(next) ? 1 : 0;
    return numbers >= 3 && broken_numbers == 0 && next - first == numbers;
  }

  [[nodiscard]] bool is_heading() const { return is_comment || (words > 0 && numbers == 0) || names_by_number; }
};

/// "1,2,3,cat" is a sample if a word of it comes again in its column, or if it stands below a complete header and
/// its words head no numbers.
void find_header_of_numbers(std::vector<Row>& sample) {
  const auto row = std::ranges::find_if(
      sample, [](const Row& it) { return it.has_number() && it.words > 0 && it.counts_columns(); });
  if (row == sample.end()) return;
  bool heads_numbers = false;
  bool repeats_word = false;
  for (auto below = row + 1; below != sample.end(); ++below) {
    for (std::size_t i = 0; !below->is_comment && i < std::min(row->cells.size(), below->cells.size()); ++i) {
      if (kind_of(row->cells[i]) != CellKind::word) continue;
      heads_numbers = heads_numbers || kind_of(below->cells[i]) == CellKind::number;
      repeats_word = repeats_word || below->cells[i] == row->cells[i];
    }
  }
  const auto header = std::find_if(sample.begin(), row, [&](const Row& above) {
    return !above.is_comment && above.cells.size() == row->cells.size() && above.filled() > 1;
  });
  row->names_by_number = !repeats_word && header == row;
  if (repeats_word || header == row || header->numbers > 0) return;
  // The upper row of a header in two levels repeats names.
  row->names_by_number = std::set(header->cells.begin(), header->cells.end()).size() < header->cells.size();
  if (row->names_by_number != heads_numbers) {
    throw InputError(fmt::format(
        "line {}: this may be a sample or the second row of the header; keep one header row, with distinct names",
        row->line));
  }
}

std::vector<Row> first_rows(std::string_view text, char separator, std::size_t first_line) {
  std::vector<Row> sample;
  std::size_t numeric_rows = 0;
  std::size_t cells = 0;
  for (Rows rows(text, separator, first_line); sample.size() <= max_heading_rows && rows.next();) {
    Row& row = sample.emplace_back();
    row = {{rows.cells().begin(), rows.cells().end()}, rows.line(), rows.rest(), rows.is_comment()};
    for (const std::string& cell : row.cells) {
      const CellKind kind = kind_of(cell);
      row.numbers += kind == CellKind::number ? 1 : 0;
      row.broken_numbers += kind == CellKind::broken_number ? 1 : 0;
      row.words += kind == CellKind::word ? 1 : 0;
    }
    numeric_rows += row.is_heading() ? 0 : 1;
    cells += row.cells.size();
    if (numeric_rows == sample_rows || (numeric_rows >= 2 && cells > sample_cells) || cells > Rows::max_columns) break;
  }
  find_header_of_numbers(sample);
  return sample;
}

/// The share of cells that are numbers, in the last sampled rows: those are past any title.
double numeric_share(const std::vector<Row>& sample) {
  double sum = 0;
  double count = 0;
  for (auto row = sample.rbegin(); row != sample.rend() && count < sample_rows / 2.0; ++row) {
    if (row->is_comment || (count > 0 && row->is_heading())) continue;
    sum += static_cast<double>(row->numbers) / static_cast<double>(row->filled());
    ++count;
  }
  return count == 0 ? 0 : sum / count;
}

/// Whether some row of numbers has the separator in it. Blanks count only between cells.
bool is_separated(const std::vector<Row>& sample, char separator) {
  return std::ranges::any_of(sample, [&](const Row& row) {
    const std::string_view line = row.rest.substr(0, row.rest.find_first_of("\r\n"));
    const bool is_blank = separator == ' ' || separator == '\t';
    return row.has_number() && (is_blank ? row.filled() > 1 : line.find(separator) != std::string_view::npos);
  });
}

/// The separator that leaves the most numbers. "1,5;2,5" and "1, 2" read well in two ways, so order breaks ties.
char find_separator(std::string_view text) {
  char best = ',';
  double best_share = 0;
  for (const char candidate : {'\t', ';', '|', ',', ' '}) {
    if (best_share == 1) break;
    if (text.substr(0, std::size_t{1} << 20).find(candidate) == std::string_view::npos) continue;
    try {
      const std::vector<Row> sample = first_rows(text, candidate, 1);
      if (numeric_share(sample) > best_share && is_separated(sample, candidate)) {
        best = candidate;
        best_share = numeric_share(sample);
      }
    } catch (const InputError&) {
      // Its quotes do not close. If that holds for every separator, reading with the comma says so.
    }
  }
  return best;
}

/// The first sample: the row after the last heading that precedes a row without words. If every row has a word, as
/// with named classes, it is the first row that is no heading.
std::size_t first_sample(const std::vector<Row>& sample) {
  auto first = std::ranges::find_if(sample, &Row::has_no_word);
  if (first == sample.end()) first = std::ranges::find_if_not(sample, &Row::is_heading);
  if (first == sample.end()) {
    if (sample.empty()) throw InputError("the file is empty");
    throw InputError(fmt::format("line {}: no row of numbers up to here, only text such as {}", sample.back().line,
                                 quote(sample.back().cells.back())));
  }
  // A comment ends nothing: a damaged sample may stand before it.
  for (auto row = first; row != sample.begin() && (row[-1].is_comment || !row[-1].is_heading()); --row) {
    if (!row[-1].is_comment) first = row - 1;
  }
  // pandas writes ",0,1,2" above unnamed columns.
  const bool labels_rows =
      first + 1 != sample.end() && !first[1].is_comment && first->cells[0].empty() && !first[1].cells[0].empty();
  const bool is_header = labels_rows && first->cells[1] == "0" && (first->numbers < 3 || first->counts_columns());
  return static_cast<std::size_t>(first - sample.begin()) + (is_header ? 1 : 0);
}

bool is_whole(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789", cell[0] == '-' ? 1 : 0) == std::string_view::npos;
}

void refuse_if_ambiguous(std::span<const Row> heading, std::span<const Row> data, const Layout& layout) {
  const auto is_split_decimal = [](const Row& row) {
    return row.is_comment || std::ranges::all_of(row.cells, is_whole);
  };
  const auto has_odd_zero = [](const Row& row) {
    return row.cells.size() == 2 && (row.cells[0] == "-0" || (row.cells[1].size() > 1 && row.cells[1][0] == '0'));
  };
  const bool under_one_name = !heading.empty() && !heading.back().is_comment && heading.back().cells.size() == 1;
  if (layout.separator == ',' && layout.width == 2 && layout.headers.empty() &&
      std::ranges::all_of(data, is_split_decimal) && (under_one_name || std::ranges::any_of(data, has_odd_zero))) {
    throw InputError(
        fmt::format("line {}: the commas may be decimal or separate two columns; write decimal points, "
                    "or put a header such as x,y above",
                    data[0].line));
  }
  const auto has_fractions = [](const Row& row) {
    return row.cells.size() > 1 && !is_whole(row.cells[0]) && !is_whole(row.cells[1]);
  };
  if (heading.empty() && data.size() > 4 && data[0].cells[0] == "0" && data[0].counts_columns() &&
      std::ranges::all_of(data.subspan(1), has_fractions)) {
    throw InputError(
        fmt::format("line {}: 0, 1, 2, ... may be a sample or the numbers of the columns; delete the "
                    "line, or write 0.0 if it is a sample",
                    data[0].line));
  }
}

/// Sets the width, the headers and the columns.
void find_columns(std::span<const Row> heading, std::span<const Row> data, Layout& layout) {
  layout.width = data[0].cells.size();
  if (!heading.empty() && !heading.back().is_comment && heading.back().filled() > 1 && layout.separator != ' ') {
    layout.width = std::max(layout.width, heading.back().cells.size());  // A column of notes may start empty.
  }
  const auto numbers_its_rows = [&] { return data[0].cells[0] == "1" && (data.size() < 2 || data[1].cells[0] == "2"); };
  for (const Row& row : heading) {
    const bool is_last = &row == &heading.back();
    if (row.cells.size() == layout.width && (row.filled() > 1 || is_last)) {
      layout.headers.push_back(row.cells);
    } else if (is_last && row.cells.size() + 1 == layout.width && row.rest.starts_with('"') && row.filled() > 1 &&
               numbers_its_rows()) {  // R's write.table has no name for its row labels.
      layout.headers.push_back(row.cells);
      layout.headers.back().insert(layout.headers.back().begin(), "");
    } else if (is_last && !row.is_comment && row.filled() > 1 && layout.separator != ' ' && layout.headers.empty()) {
      throw InputError(fmt::format("line {} has {}, but the header in line {} has {}", data[0].line,
                                   counted(layout.width, "column"), row.line, row.cells.size()));
    }
  }
  const auto is_unnamed = [&](std::size_t column) {
    return std::ranges::all_of(layout.headers, [&](const auto& names) { return names[column].empty(); });
  };
  layout.has_row_labels = layout.width > 1 && !layout.headers.empty() && !data[0].cells[0].empty() &&
                          (is_unnamed(0) || layout.headers.back()[0] == "Unnamed: 0") &&
                          (is_whole(data[0].cells[0]) || kind_of(data[0].cells[0]) == CellKind::word);
  for (std::size_t column = layout.has_row_labels ? 1 : 0; column < layout.width; ++column) {
    const auto is_empty = [&](const Row& row) {
      return row.is_comment || column >= row.cells.size() || row.cells[column].empty();
    };
    const bool may_be_margin = layout.columns.empty() || !layout.headers.empty();
    if (!may_be_margin || !is_unnamed(column) || !std::ranges::all_of(data, is_empty)) layout.columns.push_back(column);
  }
}

void find_text_columns(std::span<const Row> data, Layout& layout) {
  if (std::ranges::all_of(data, [](const Row& row) { return row.is_comment || row.words == 0; })) return;
  for (const std::size_t column : layout.columns) {
    const auto first = [&](CellKind kind) {
      return std::ranges::find_if(data, [&](const Row& row) {
        return !row.is_comment && column < row.cells.size() && kind_of(row.cells[column]) == kind;
      });
    };
    const auto word = first(CellKind::word);
    if (word != data.end() && first(CellKind::number) == data.end()) layout.text_columns[column] = word->cells[column];
  }
}

DecimalMark find_mark(const Layout& layout) {
  const char needed = layout.separator == ',' ? '"' : ',';  // For a comma to be inside a cell.
  if (layout.body.find(needed) == std::string_view::npos) return DecimalMark::point;
  for (Rows rows = layout.rows(); rows.next();) {
    if (rows.is_comment()) continue;
    for (const std::string_view cell : rows.cells()) {
      if (const DecimalMark mark = mark_shown_by(cell); mark != DecimalMark::unknown) return mark;
    }
  }
  return DecimalMark::unknown;
}

}  // namespace

void check_is_text(std::string_view text) {
  if (text.starts_with("PK\x03\x04") || text.substr(0, 4096).find('\0') != std::string_view::npos) {
    throw InputError("this is neither CSV text nor an IDX file; save a spreadsheet as CSV");
  }
}

Layout find_layout(std::string_view text) {
  check_is_text(text);
  Layout layout;
  const bool states_separator = text.size() > 5 && text.starts_with("sep=");  // Excel's convention.
  layout.separator = states_separator ? text[4] : find_separator(text);
  const std::vector<Row> sample = first_rows(text.substr(states_separator ? 5 : 0), layout.separator, 1);
  const std::size_t first = first_sample(sample);
  const auto heading = std::span(sample).first(first);
  const auto data = std::span(sample).subspan(first);
  layout.body = data[0].rest;
  layout.first_line = data[0].line;
  find_columns(heading, data, layout);
  find_text_columns(data, layout);
  refuse_if_ambiguous(heading, data, layout);
  layout.mark = find_mark(layout);
  return layout;
}

}  // namespace squasher::csv
