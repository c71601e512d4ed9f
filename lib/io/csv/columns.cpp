#include "io/csv/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "io/sample_rules.hpp"
#include "io/text.hpp"

namespace squasher::csv {
namespace {

/// Finds the column with a name; if there is none, with the same name in any letter case.
class Header {
 public:
  explicit Header(const Layout& layout) : layout_(layout) {
    for (const auto& names : layout.headers) {
      Index exact;
      Index any_case;
      for (const std::size_t column : layout.columns) {
        exact[names[column]].push_back(column);
        any_case[lower_case(names[column])].push_back(column);
      }
      exact_.merge(exact);  // A name in an earlier row wins, so units do not hide it.
      any_case_.merge(any_case);
    }
  }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    auto found = exact_.find(name);
    if (found == exact_.end() && (found = any_case_.find(lower_case(name))) == any_case_.end()) return std::nullopt;
    if (found->second.size() > 1) throw InputError(quote(name) + " names two columns; rename one");
    return found->second[0];
  }

  /// Nothing unless all are there.
  [[nodiscard]] Columns find_all(const std::vector<std::string>& names) const {
    Columns columns;
    for (const std::string& name : names) {
      const std::optional<std::size_t> column = find(name);
      if (!column) return {};
      columns.push_back(*column);
    }
    return columns;
  }

  /// The names or numbers in a list with commas.
  [[nodiscard]] Columns find_listed(std::string_view list) const {
    Columns columns;
    while (!list.empty()) {
      const std::string_view name = find(list) ? list : list.substr(0, list.find(','));
      columns.push_back(find_by_name_or_number(trim(name)));
      list.remove_prefix(std::min(name.size() + 1, list.size()));
    }
    return columns;
  }

 private:
  using Index = std::map<std::string, Columns, std::less<>>;

  [[nodiscard]] std::size_t find_by_name_or_number(std::string_view name) const {
    if (const auto named = find(name)) return *named;
    std::size_t number = 0;
    const char* end = name.data() + name.size();
    const bool is_number = std::from_chars(name.data(), end, number).ptr == end;
    if (is_number && std::ranges::binary_search(layout_.columns, number - 1)) return number - 1;
    const std::string names = layout_.headers.empty()
                                  ? "the file has no header"
                                  : "the header is " + quote(fmt::format("{}", fmt::join(layout_.headers[0], ", ")));
    throw InputError(fmt::format("there is no column {}: {}; give a name, or a number from {} to {}", quote(name),
                                 names, layout_.columns.front() + 1, layout_.width));
  }

  const Layout& layout_;
  Index exact_;
  Index any_case_;
};

/// Removes the columns from those that are still free, and returns them.
Columns take(Columns columns, std::set<std::size_t>& free) {
  for (const std::size_t column : columns) {
    if (free.erase(column) == 0) throw InputError(fmt::format("column {} is chosen twice", column + 1));
  }
  return columns;
}

/// A column that has one of the network's names must not be taken for another input.
void check_not_misplaced(const Header& header, const ChosenColumns& chosen, const std::vector<std::string>& names) {
  const auto missing = std::ranges::find_if(names, [&](const std::string& name) { return !header.find(name); });
  for (std::size_t i = 0; missing != names.end() && i < std::min(names.size(), chosen.inputs.size()); ++i) {
    if (header.find(names[i]).value_or(chosen.inputs[i]) != chosen.inputs[i]) {
      throw InputError(fmt::format("the header has the network's input {} in another place, but lacks its input {}",
                                   quote(names[i]), quote(*missing)));
    }
  }
}

/// Empty if there is no header.
std::string name_of(const Layout& layout, std::size_t column) {
  return layout.headers.empty() ? "" : layout.headers[0][column];
}

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// Leaves out remarks, if the model has no place for them and the other columns fit it exactly. Other text may be an
/// input or a label in words, and without it an id or a label would slip into its place.
void drop_remarks(const Layout& layout, std::size_t inputs, const DataNeeds& needs, std::set<std::size_t>& free) {
  const auto fits = [&](std::size_t count) { return count == inputs || count == inputs + needs.outputs; };
  std::set<std::size_t> others = free;
  for (const auto& [column, word] : layout.text_columns) {
    if (is_one_of(lower_case(name_of(layout, column)), {"note", "notes", "remark", "remarks", "comment", "comments"})) {
      others.erase(column);
    }
  }
  if (!fits(free.size()) && fits(others.size())) free = others;
}

void check_hold_numbers(const Layout& layout, const Columns& columns, std::string_view remedy) {
  for (const std::size_t column : columns) {
    if (!layout.text_columns.contains(column)) continue;
    throw InputError(fmt::format("line {}, {}: this column holds text such as {}; write plain numbers, or {}",
                                 layout.first_line, describe_column(layout, column),
                                 quote(layout.text_columns.at(column)), remedy));
  }
}

/// The label is last by default, but a header may plainly say otherwise.
void check_label_is_last(const Layout& layout, std::size_t last, const std::set<std::size_t>& inputs) {
  const auto names_label = [&](std::size_t column) {
    const std::string name = lower_case(name_of(layout, column));
    return name == "label" || name == "target" || (name == "y" && (column == last || column == *inputs.begin()));
  };
  const auto other = std::ranges::find_if(inputs, names_label);
  if (other == inputs.end() || names_label(last)) return;
  throw InputError(
      fmt::format("the label may be the last column or {}; say which with --label", describe_column(layout, *other)));
}

/// A model without names takes its inputs by position, which a header such as x2, x1 calls into question.
/// Names that mean something, such as lag3, lag2, lag1, do not.
void check_numbered_in_order(const Layout& layout, const Columns& inputs) {
  const auto stem_of = [](const std::string& name) {
    return name.substr(0, name.find_last_not_of("0123456789_ ") + 1);
  };
  const std::string stem = stem_of(lower_case(name_of(layout, inputs.front())));
  if (!is_one_of(stem, {"x", "v", "f", "feature", "input", "pixel"})) return;
  std::vector<std::string> numbers;
  for (const std::size_t column : inputs) {
    const std::string name = lower_case(name_of(layout, column));
    numbers.push_back(name.substr(name.find_last_not_of("0123456789") + 1));
    if (stem_of(name) != stem || numbers.back().empty()) return;
  }
  const auto by_value = [](const std::string& a, const std::string& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  };
  // x1, x10, x2 is how some programs sort.
  if (std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, by_value)) return;
  const auto early = std::ranges::is_sorted_until(numbers, by_value) - numbers.begin();
  throw InputError(
      fmt::format("{} is out of order, and the model takes its inputs by position; sort the columns, or rename them if "
                  "this is the model's order",
                  describe_column(layout, inputs[early])));
}

}  // namespace

std::string describe_column(const Layout& layout, std::size_t column) {
  const std::string name = name_of(layout, column);
  return fmt::format("column {}{}", column + 1, name.empty() ? "" : " (" + quote(name) + ")");
}

ChosenColumns choose_columns(const Layout& layout, const DataOptions& options, const DataNeeds& needs) {
  const bool are_pixels = options.image.pixels() != 0;
  const std::size_t wanted = are_pixels ? options.image.pixels() : needs.inputs;
  const Header header(layout);
  std::set<std::size_t> free(layout.columns.begin(), layout.columns.end());
  naming("--ignore", [&] { take(header.find_listed(options.ignored), free); });
  const Columns named_inputs = header.find_all(needs.columns.inputs);
  if (wanted != 0 && named_inputs.empty() && options.label.empty() && options.classes.empty()) {
    drop_remarks(layout, wanted, needs, free);
  }
  const std::size_t available = free.size();

  ChosenColumns chosen{take(named_inputs, free), {}};
  if (options.label.empty()) {
    chosen.labels = take(header.find_all(needs.columns.labels), free);
    // Otherwise the labels are the last columns, if the inputs leave those over.
    const bool are_last = chosen.inputs.empty()
                              ? available != wanted && available > needs.outputs
                              : free.size() == needs.outputs && *free.begin() > std::ranges::max(chosen.inputs);
    if (chosen.labels.empty() && are_last) {
      chosen.labels = take({std::prev(free.end(), static_cast<std::ptrdiff_t>(needs.outputs)), free.end()}, free);
      if (chosen.inputs.empty()) check_label_is_last(layout, chosen.labels.back(), free);
    }
  } else if (options.label != "none" || header.find("none")) {
    chosen.labels = naming("--label", [&] { return take(header.find_listed(options.label), free); });
  }
  if (chosen.inputs.empty()) chosen.inputs.assign(free.begin(), free.end());

  if (chosen.inputs.empty() || (wanted != 0 && chosen.inputs.size() != wanted) ||
      (!chosen.labels.empty() && chosen.labels.size() != needs.outputs)) {
    throw InputError(
        fmt::format("line {} has {}{}, but a sample has {} and {}{}{}", layout.first_line, counted(available, "column"),
                    options.label.empty() ? "" : fmt::format(", {} of them for labels", chosen.labels.size()),
                    wanted == 0 ? "inputs" : counted(wanted, are_pixels ? "pixel" : "input"),
                    needs.labels_required ? "" : "perhaps ", counted(needs.outputs, "label"),
                    available > wanted && wanted != 0 ? "; leave columns out with --ignore" : ""));
  }
  check_not_misplaced(header, chosen, needs.columns.inputs);
  if (wanted != 0 && needs.columns.inputs.empty()) check_numbered_in_order(layout, chosen.inputs);
  check_hold_numbers(layout, chosen.inputs, "leave it out with --ignore");
  if (options.classes.empty()) {
    check_hold_numbers(layout, chosen.labels,
                       needs.images ? "choose two of its words with --classes A,B" : "leave it out with --ignore");
  }
  check_has_labels(!chosen.labels.empty(), options, needs, "add a column for them, or name it with --label");
  return chosen;
}

ColumnNames names_of(const Layout& layout, const ChosenColumns& columns) {
  if (layout.headers.empty()) return {};
  ColumnNames names;
  std::set<std::string> distinct;
  for (const std::size_t column : columns.inputs) names.inputs.push_back(layout.headers[0][column]);
  for (const std::size_t column : columns.labels) names.labels.push_back(layout.headers[0][column]);
  for (const auto* list : {&names.inputs, &names.labels}) distinct.insert(list->begin(), list->end());
  const bool are_usable = distinct.size() == names.inputs.size() + names.labels.size() && !distinct.contains("");
  return are_usable ? names : ColumnNames{};
}

}  // namespace squasher::csv
