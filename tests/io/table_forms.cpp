// One table, saved in random combinations of the forms that people use.

#include <fmt/format.h>

#include <algorithm>

#include "squasher/io/samples.hpp"
#include "squasher/scalars/random.hpp"
#include "support/refusal.hpp"

namespace squasher {
namespace {

using Cells = std::vector<std::string>;

const ColumnNames names{{"speed", "Höhe"}, {"wear"}};

/// What a file may suffer beyond the documented forms. Then a refusal is also right, if it names the cause.
enum class Damage { none, missing_values, totals, cut_row, number_in_title, renamed_column, windows_1252, count };

class SavedTable {
 public:
  SavedTable(std::uint64_t seed, Damage damage) : random_(seed), damage_(damage) {
    choose_form();
    write_heading();
    const std::size_t rows = 2 + random_.index(40);
    const std::size_t damaged = random_.index(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      if (row == damaged) write_damaged_row();
      write_sample(row);
      write_interlude();
    }
    if (chance(4)) text.resize(text.size() - line_end_.size());
    encode();
  }

  /// The start of the text, readable even if it is UTF-16.
  [[nodiscard]] std::string shown() const {
    std::string start = text.substr(0, 600);
    std::erase(start, '\0');
    return start;
  }

  std::string text;
  DataOptions options;
  DataNeeds needs{.inputs = 2};
  Samples<Exact> samples;
  std::vector<std::size_t> lines_left_out;
  /// A refusal must say this.
  std::string cause;

 private:
  enum Column : std::size_t { speed, height, wear, id, note, row_label, margin };

  bool chance(std::size_t one_in) { return random_.index(one_in) == 0; }
  std::string one_of(const Cells& choices) { return choices[random_.index(choices.size())]; }

  void choose_form() {
    separator_ = one_of({",", ", ", ";", "\t", "|", " ", "  \t"});
    line_end_ = one_of({"\n", "\r\n", "\r"});
    has_blanks_ = separator_[0] == ' ';
    decimal_comma_ = chance(2);
    quotes_all_ = chance(4);
    const bool damages_names = damage_ == Damage::renamed_column || damage_ == Damage::windows_1252;
    has_header_ = damages_names || !chance(4);
    if (damages_names || chance(2)) needs.columns = names;
    const bool by_name = has_header_ && !needs.columns.inputs.empty();

    if (has_header_ && chance(2)) columns_.insert(columns_.begin() + random_.index(4), note);
    if (chance(3)) columns_.insert(columns_.begin(), id);
    for (std::size_t i = 1; by_name && i < columns_.size(); ++i) std::swap(columns_[i], columns_[random_.index(i + 1)]);
    if (!by_name && columns_[0] == id) options.ignored = has_header_ ? "id" : "1";
    if (has_blanks_ || (!has_header_ && columns_[0] == id)) return;
    if (has_header_ && chance(4)) {
      columns_.insert(columns_.begin(), row_label);
    } else if (chance(5)) {
      columns_.insert(columns_.begin(), margin);
    }
    if (chance(5)) columns_.push_back(margin);
  }

  /// Takes the cells in the order of `Column`.
  [[nodiscard]] std::string joined(const Cells& by_column) const {
    Cells cells;
    for (const std::size_t column : columns_) {
      const std::string cell = column < by_column.size() ? by_column[column] : "";
      const bool is_quoted = quotes_all_ || cell.find(separator_[0]) != std::string::npos;
      cells.push_back(is_quoted ? '"' + cell + '"' : cell);
    }
    return fmt::to_string(fmt::join(cells, separator_));
  }

  void write(const std::string& line) {
    text += line + line_end_;
    ++line_;
  }
  void write_left_out(const std::string& line) {
    write(line);
    lines_left_out.push_back(line_);
  }

  void write_heading() {
    if (separator_.size() == 1 && chance(8)) write_left_out("sep=" + separator_);
    if (chance(3)) write_left_out("Bearing trial in the old hall of our works");
    if (damage_ == Damage::number_in_title) {
      write_left_out(joined({"Year", "2024", "May", "Trial", "new", "on"}));
      cause = fmt::format("ine {}", line_);
    }
    if (chance(4)) write_left_out("# logged at 50 Hz by the \"new\" rig of hall 2");
    if (chance(4)) write("");
    if (!has_header_) return;

    Cells header{"speed", "Höhe", chance(4) ? "WEAR" : "wear", "id", "note"};
    if (damage_ == Damage::renamed_column) {
      header[speed] = "speed_kmh";
      cause = "the model's inputs are 'speed', 'Höhe', but the header has";
    } else if (damage_ == Damage::windows_1252) {
      header[height] = "H\xF6he";
      cause = "not UTF-8";
    }
    const bool is_comment = columns_[0] <= note && columns_.back() != note && chance(5);
    write(header_ = (is_comment ? "# " : "") + joined(header));
    if (!is_comment && chance(3)) write_left_out(joined({"m/s", "mm", "-", "-", "-"}));
  }

  /// An odd number of sixteenths, whose four decimals show the decimal mark.
  std::string number(std::vector<Exact>& values) {
    const std::size_t sixteenths = 2 * random_.index(chance(2) ? 40 : 40'000) + 1;
    const bool negative = chance(3);
    values.emplace_back((negative ? -1 : 1) * static_cast<double>(sixteenths) / 16);
    std::string whole = std::to_string(sixteenths / 16);
    if (whole.size() > 3 && !has_blanks_ && chance(2)) whole.insert(1, one_of({" ", decimal_comma_ ? "." : ","}));
    return fmt::format("{}{}{}{:04}{}", negative ? one_of({"-", "\u2212"}) : "", whole, decimal_comma_ ? ',' : '.',
                       sixteenths % 16 * 625, one_of({"", "", "", "E+00", "e\u22120"}));
  }

  void write_sample(std::size_t row) {
    write(joined({number(samples.inputs), number(samples.inputs), number(samples.labels),
                  one_of({"", "#", "S"}) + std::to_string(row + 100), one_of({"ok", "run B", has_blanks_ ? "x" : ""}),
                  std::to_string(row)}));
  }

  void write_interlude() {
    if (chance(15)) write(has_blanks_ || chance(2) ? "" : joined({}));
    if (chance(25)) write_left_out(one_of({"# paused for 5 min", "#paused", "# 1,2,3"}));
    if (has_header_ && chance(25)) write_left_out(header_);
    if (!has_blanks_ && std::ranges::count(columns_, note) > 0 && chance(25)) {
      write_left_out(joined({"", "", "", "", "recalibrated"}));
    }
  }

  void write_damaged_row() {
    const std::string missing = one_of({"NA", "NaN", "#N/A", "missing"});
    if (damage_ == Damage::missing_values) {
      const bool has_number = samples.labels.empty() || chance(2);
      write_left_out(joined({missing, has_number ? "7" : missing, missing, "S1", "off", "7"}));
    } else if (damage_ == Damage::totals) {
      Cells cells{"7", "8", "9", "7", "x", "7", ""};
      cells[columns_[0]] = "Total";
      write_left_out(joined(cells));
    } else if (damage_ == Damage::cut_row) {
      write_left_out(joined({"7", "8", "", "S1", "", "7"}));
    } else {
      return;
    }
    cause = fmt::format("ine {}", line_);
  }

  /// As UTF-16, with a byte order mark, or as it is.
  void encode() {
    if (damage_ == Damage::windows_1252 || chance(2)) return;
    if (chance(2)) {
      text.insert(0, "\xEF\xBB\xBF");
      return;
    }
    std::string wide = "\xFF\xFE";
    for (std::string_view rest = text; !rest.empty();) {
      const std::size_t length = rest.starts_with("ö") ? 2 : rest.starts_with("\u2212") ? 3 : 1;
      wide += {length == 1 ? rest[0] : length == 2 ? '\xF6' : '\x12', length == 3 ? '\x22' : '\0'};
      rest.remove_prefix(length);
    }
    text = wide;
  }

  RandomStream random_;
  Damage damage_;
  std::string separator_;
  std::string line_end_;
  std::string header_;
  std::vector<std::size_t> columns_{speed, height, wear};
  std::size_t line_ = 0;
  bool has_blanks_ = false;
  bool has_header_ = false;
  bool decimal_comma_ = false;
  bool quotes_all_ = false;
};

void require_clean(const DataFile& file, const SavedTable& table) {
  REQUIRE(file.samples.inputs == table.samples.inputs);
  REQUIRE(file.samples.labels == table.samples.labels);
  REQUIRE(file.reading.lines_left_out == table.lines_left_out);
}

TEST_CASE("every combination of the documented forms gives the clean samples") {
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    const SavedTable table(seed, Damage::none);
    CAPTURE(seed, table.shown());
    DataFile file;
    REQUIRE(refusal([&] { file = parse_csv(table.text, table.options, table.needs); }) == "(accepted)");
    require_clean(file, table);
  }
}

TEST_CASE("a damaged table gives the clean samples, or a refusal that names the cause") {
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    const SavedTable table(seed, static_cast<Damage>(1 + seed % (static_cast<int>(Damage::count) - 1)));
    CAPTURE(seed, table.shown());
    const std::string said = refusal([&] { require_clean(parse_csv(table.text, table.options, table.needs), table); });
    if (said != "(accepted)") REQUIRE_THAT(said, ContainsSubstring(table.cause));
  }
}

}  // namespace
}  // namespace squasher
