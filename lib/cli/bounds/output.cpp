#include "cli/bounds/output.hpp"

#include <iostream>

#include "cli/columns.hpp"
#include "cli/output_places.hpp"
#include "squasher/io/condition_plot.hpp"
#include "squasher/io/files.hpp"

namespace squasher::cli {

std::string exact_size_text(const Integer& n) {
  std::string digits = n.to_string();
  const std::size_t kept = digits.find_last_not_of('0') + 1;
  if (digits.size() <= 20 || kept == digits.size()) return digits;
  return digits.substr(0, kept) + "e" + std::to_string(digits.size() - kept);
}

std::string size_text(const Integer& n) {
  std::string exact = exact_size_text(n);
  return n < pow(Integer(10), 20) || exact[1] == 'e' ? exact
                                                     : "about " + to_short_string(Interval(n, default_precision));
}

std::string_view condition_text(Verdict verdict) {
  return verdict == Verdict::proved ? "holds" : verdict == Verdict::refuted ? "fails" : "undecided";
}

void print_quantities(std::string_view heading, std::span<const Quantity> quantities) {
  std::vector<Row> rows;
  for (const Quantity& quantity : quantities) {
    // Where the exponent alone would fill lines, its own leading digits say more.
    const std::string digits = to_short_string(quantity.value, 12);
    const bool is_long = digits.size() > 40 && greater(quantity.value, 0) == Verdict::proved;
    rows.push_back(
        {quantity.id, is_long ? "10^(" + to_short_string(log10(quantity.value), 12) + ")" : digits, quantity.meaning});
  }
  std::cout << '\n' << heading << '\n';
  print_columns(rows, "  ");
}

void print_conditions(std::string_view heading, std::span<const ConditionAtN> conditions) {
  std::vector<Row> rows{{"", "at this n", "for all n from", "", ""}};
  for (const ConditionAtN& condition : conditions) {
    rows.push_back({condition.id,
                    condition.verdict == Verdict::refuted ? "FAILS" : std::string(condition_text(condition.verdict)),
                    !condition.from_text.empty() ? condition.from_text
                    : condition.from             ? size_text(*condition.from)
                                                 : "not shown",
                    condition.statement, condition.purpose});
  }
  std::cout << '\n' << heading << '\n';
  print_columns(rows, "  ");
}

void write_quantities(JsonWriter& json, std::span<const Quantity> quantities) {
  for (const Quantity& quantity : quantities) json.field(quantity.id, quantity.value);
}

void write_conditions(JsonWriter& json, std::span<const ConditionAtN> conditions) {
  json.begin_array();
  for (const ConditionAtN& condition : conditions) {
    json.begin_object().field("id", condition.id).field("verdict", condition.verdict).key("from");
    if (condition.from) {
      json.value(*condition.from);
    } else if (!condition.from_text.empty()) {
      json.value(condition.from_text);
    } else {
      json.null();
    }
    json.field("statement", condition.statement).field("purpose", condition.purpose).end_object();
  }
  json.end_array();
}

Option plot_option() { return option("--plot", "FILE.svg", "Plot each condition's margin against n"); }

void save_plot(const Arguments& arguments, const std::string& title, std::span<const ConditionAtN> conditions,
               const Integer& n, const std::optional<Integer>& n0) {
  check_ending(arguments, "--plot", "SVG", {".svg"});
  if (arguments.has("--plot")) write_file(arguments.text("--plot"), to_svg(condition_plot(title, conditions, n, n0)));
}

}  // namespace squasher::cli
