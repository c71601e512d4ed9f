#include "io/samples/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "io/samples/rules.hpp"
#include "io/text.hpp"

namespace squasher {
namespace {

/// "'a', 'b'", cut short.
std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 30;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) list += (i == 0 ? "" : ", ") + quote(names[i]);
  return names.size() > most ? list + ", ..." : list;
}

/// Hands out each column of a table once.
class FreeColumns {
 public:
  explicit FreeColumns(const Table& table) : table_(table) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      if (!table.columns[column].is_margin) left.insert(left.end(), column);
      if (table.has_header) by_name_.emplace(lower_case(names_.emplace_back(table.columns[column].name)), column);
    }
  }

  /// The column with this name; if there is none, with the same name in any letter case.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    if (!table_.has_header) return std::nullopt;
    Columns exact;
    Columns alike;
    for (auto [at, end] = by_name_.equal_range(lower_case(name)); at != end; ++at) {
      (names_[at->second] == name ? exact : alike).push_back(at->second);
    }
    const Columns& found = exact.empty() ? alike : exact;
    if (found.size() > 1) throw InputError(quote(name) + " names two columns; rename one");
    return found.empty() ? std::nullopt : std::optional(found[0]);
  }

  /// The model's inputs or labels, or an InputError with both lists.
  Columns take_named(const std::vector<std::string>& names, std::string_view role, std::string_view remedy) {
    Columns columns;
    for (const std::string& name : names) {
      const std::optional<std::size_t> column = find(name);
      if (!column) {
        throw InputError(fmt::format("there is no column {}: the model's {} are {}, but {}; {}", quote(name), role,
                                     listed(names), describe_header(), remedy));
      }
      columns.push_back(take(*column));
    }
    return columns;
  }

  /// The names or numbers in a list with commas.
  Columns take_listed(std::string_view list) {
    Columns columns;
    while (!list.empty()) {
      const std::string_view item = find(list) ? list : list.substr(0, list.find(','));
      const std::string_view name = trim(item);
      std::size_t number = 0;
      if (const auto named = find(name)) {
        number = *named + 1;
      } else if (std::from_chars(name.begin(), name.end(), number).ptr != name.end() || number == 0 ||
                 number > table_.columns.size()) {
        throw InputError(fmt::format("there is no column {}: {}; give a name, or a number from 1 to {}", quote(name),
                                     describe_header(), table_.columns.size()));
      }
      columns.push_back(take(number - 1));
      list.remove_prefix(std::min(item.size() + 1, list.size()));
    }
    return columns;
  }

  Columns take_last(std::size_t count) {
    const auto first = std::prev(left.end(), static_cast<std::ptrdiff_t>(count));
    Columns columns(first, left.end());
    left.erase(first, left.end());
    return columns;
  }

  std::set<std::size_t> left;

 private:
  std::size_t take(std::size_t column) {
    if (left.erase(column) == 0 && !table_.columns[column].is_margin) {
      throw InputError(table_.describe(column) + " is chosen twice");
    }
    return column;
  }

  [[nodiscard]] std::string describe_header() const {
    if (!table_.has_header) return "the file has no header";
    const bool is_readable = std::ranges::all_of(names_, is_utf8);
    return "the header has " + listed(names_) + (is_readable ? "" : ", which is not UTF-8; save the file as UTF-8");
  }

  const Table& table_;
  std::vector<std::string> names_;
  std::multimap<std::string, std::size_t> by_name_;
};

/// Leaves out remarks, if the model has no place for them and the other columns fit it exactly. Other text may be an
/// input or a label in words, and without it an id or a label would slip into its place.
void drop_remarks(const Table& table, std::size_t inputs, std::size_t labels, std::set<std::size_t>& left) {
  const auto fits = [&](std::size_t count) { return count == inputs || count == inputs + labels; };
  const auto is_remark = [&](std::size_t column) {
    return table.columns[column].is_text &&
           is_one_of(table.columns[column].name, {"note", "notes", "remark", "remarks", "comment", "comments"});
  };
  if (!fits(left.size()) && fits(left.size() - std::ranges::count_if(left, is_remark))) std::erase_if(left, is_remark);
}

/// The label is last by default, but a header may plainly say otherwise.
void check_label_is_last(const Table& table, std::size_t last, const std::set<std::size_t>& inputs) {
  const auto names_label = [&](std::size_t column) {
    const std::string& name = table.columns[column].name;
    return is_one_of(name, {"label", "target"}) ||
           (is_one_of(name, {"y"}) && (column == last || column == *inputs.begin()));
  };
  const auto other = std::ranges::find_if(inputs, names_label);
  if (other == inputs.end() || names_label(last)) return;
  throw InputError(
      fmt::format("the label may be the last column or {}; say which with --label", table.describe(*other)));
}

/// A model without names takes its inputs by position, which a header such as x2, x1 calls into question.
/// Names that mean something, such as lag3, lag2, lag1, do not.
void check_numbered_in_order(const Table& table, const Columns& inputs) {
  std::set<std::string> stems;
  std::vector<std::string> numbers;
  for (const std::size_t column : inputs) {
    const std::string name = lower_case(table.columns[column].name);
    stems.insert(name.substr(0, name.find_last_not_of("0123456789_ ") + 1));
    numbers.push_back(name.substr(name.find_last_not_of("0123456789") + 1));
    if (stems.size() > 1 || numbers.back().empty()) return;
  }
  const auto early = std::ranges::is_sorted_until(
      numbers, {}, [](const std::string& number) { return std::pair(number.size(), std::string_view(number)); });
  // x1, x10, x2 is how some programs sort.
  if (early == numbers.end() || std::ranges::is_sorted(numbers)) return;
  if (!is_one_of(*stems.begin(), {"x", "v", "f", "feature", "input", "pixel"})) return;
  throw InputError(table.describe(inputs[early - numbers.begin()]) +
                   " is out of order, and the model takes its inputs by position; sort the columns, or rename them if "
                   "this is the model's order");
}

}  // namespace

std::string Table::describe(std::size_t column) const {
  const std::string& name = columns[column].name;
  return fmt::format("column {}{}", column + 1, name.empty() ? "" : " (" + quote(name) + ")");
}

ChosenColumns choose_columns(const Table& table, const DataOptions& options, const DataNeeds& needs) {
  const bool are_pixels = options.image.pixels() != 0;
  const std::size_t wanted = are_pixels ? options.image.pixels() : needs.inputs;
  const ColumnNames names = table.has_header ? needs.columns : ColumnNames{};
  FreeColumns free(table);
  naming("--ignore", [&] { free.take_listed(options.ignored); });
  if (wanted != 0 && names.inputs.empty() && options.classes.empty()) {
    drop_remarks(table, wanted, needs.outputs, free.left);
  }
  const std::size_t available = free.left.size();

  ChosenColumns chosen;
  chosen.inputs =
      free.take_named(names.inputs, "inputs", "rename the columns, or --skip the header to take them by position");
  if (!options.label.empty()) {
    if (options.label != "none" || free.find("none")) {
      chosen.labels = naming("--label", [&] { return free.take_listed(options.label); });
    }
  } else if (!names.labels.empty()) {
    // Beside named inputs, other columns are just left out. Beside unnamed ones, a spare column needs explaining.
    const bool are_due = demands_labels(options, needs) || (names.inputs.empty() && available > wanted) ||
                         std::ranges::any_of(names.labels, [&](const std::string& name) {
                           return free.left.contains(free.find(name).value_or(table.columns.size()));
                         });
    if (are_due) chosen.labels = free.take_named(names.labels, "labels", "rename the column, or name it with --label");
  } else {
    const std::size_t count = needs.class_labels && available == wanted + 1 ? 1 : needs.outputs;
    const bool are_last = names.inputs.empty()
                              ? available != wanted && available > count
                              : free.left.size() == count && *free.left.begin() > std::ranges::max(chosen.inputs);
    if (are_last) chosen.labels = free.take_last(count);
    if (are_last && names.inputs.empty()) check_label_is_last(table, chosen.labels.back(), free.left);
  }
  if (names.inputs.empty()) chosen.inputs = free.take_last(free.left.size());

  const std::size_t labels = chosen.labels.size();
  if (chosen.inputs.empty() || (wanted != 0 && chosen.inputs.size() != wanted) ||
      (labels != 0 && labels != needs.outputs && !(labels == 1 && needs.class_labels))) {
    throw InputError(fmt::format("{} has {}{}, but a sample has {} and {}{}{}", table.first_row,
                                 counted(available, "column"),
                                 options.label.empty() ? "" : fmt::format(", {} of them for labels", labels),
                                 wanted == 0 ? "inputs" : counted(wanted, are_pixels ? "pixel" : "input"),
                                 needs.labels_required ? "" : "perhaps ", counted(needs.outputs, "label"),
                                 available > wanted && wanted != 0 ? "; leave columns out with --ignore" : ""));
  }
  if (wanted != 0 && names.inputs.empty()) check_numbered_in_order(table, chosen.inputs);
  check_has_labels(labels != 0, options, needs, "add a column for them, or name it with --label");
  return chosen;
}

}  // namespace squasher
