#include "cli/bounds/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <iostream>

#include "cli/bounds/output.hpp"
#include "squasher/evaluate/threads.hpp"
#include "squasher/io/files.hpp"

namespace squasher::cli {
namespace {

constexpr std::size_t max_rows = 1000;
constexpr int digits = 12;

std::vector<Integer> parts_of(const std::string& text) {
  std::vector<std::string> pieces;
  boost::split(pieces, text, [](char c) { return c == ':'; });
  std::vector<Integer> parts;
  try {
    for (const std::string& piece : pieces) parts.push_back(Integer::parse(piece));
  } catch (const InputError& error) {
    throw InputError(fmt::format("--n: {}", error.what()));
  }
  if (parts.size() > 3 || parts[0] < 2 || parts[0] > parts[1]) {
    throw InputError(fmt::format("--n is {}; a sweep is FIRST:LAST or FIRST:LAST:ROWS, with 2 <= FIRST <= LAST", text));
  }
  if (parts.size() == 3 && (parts[2] < 2 || parts[2] > max_rows)) {
    throw InputError(fmt::format("--n is {}; a sweep has from 2 to {} rows", text, max_rows));
  }
  return parts;
}

/// 10^exponent, rounded to a whole number of at most six significant digits.
Integer rounded_power(const Interval& exponent) {
  const std::int64_t zeros = std::max<std::int64_t>(floor(exponent.midpoint()).value_or(0).to_int64() - 5, 0);
  const Interval leading = pow(Interval(10), exponent - zeros) + Rational(1, 2);
  return floor(leading.midpoint()).value_or(0) * pow(Integer(10), zeros);
}

/// Both ends and the powers of ten between them, or so many sizes with equal ratios.
std::vector<Integer> sizes_of(const std::string& text) {
  const std::vector<Integer> parts = parts_of(text);
  std::vector<Integer> sizes = {parts[0]};
  const auto add = [&](Integer n) {
    if (n > sizes.back() && n <= parts[1]) sizes.push_back(std::move(n));
  };
  const Interval first = log10(Interval(parts[0], Bits{128}));
  const Interval span = log10(Interval(parts[1], Bits{128})) - first;
  if (parts.size() == 3) {
    const std::int64_t steps = parts[2].to_int64() - 1;
    for (std::int64_t step = 1; step < steps; ++step) add(rounded_power(first + span * step / steps));
  } else if (span.approx_double() >= max_rows) {
    throw InputError(
        fmt::format("--n spans more than {} powers of ten; say how many rows, as in {}:50", max_rows, text));
  } else {
    for (Integer n = pow(Integer(10), parts[0].to_string().size()); n < parts[1]; n *= 10) add(n);
  }
  add(parts[1]);
  return sizes;
}

template <std::copyable T>
std::vector<T> joined(const std::vector<std::vector<T>>& groups) {
  std::vector<T> all;
  for (const std::vector<T>& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

std::string table_of(const std::vector<Integer>& sizes, const std::vector<SweepRow>& rows) {
  std::string table = "n";
  for (const ConditionAtN& condition : joined(rows[0].conditions)) table += ',' + condition.id;
  for (const Quantity& quantity : joined(rows[0].quantities)) {
    table += fmt::format(",{0}_lo,{0}_hi", quantity.id);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    table += '\n' + exact_size_text(sizes[i]);
    for (const ConditionAtN& condition : joined(rows[i].conditions)) {
      table += fmt::format(",{}", condition_text(condition.verdict));
    }
    for (const Quantity& quantity : joined(rows[i].quantities)) {
      const auto ends = to_decimal(quantity.value, digits);
      table += fmt::format(",{},{}", ends.lo, ends.hi);
    }
  }
  return table + '\n';
}

void print_json(const std::vector<Integer>& sizes, const std::vector<SweepRow>& rows) {
  JsonWriter json(std::cout);
  json.begin_object().key("rows").begin_array();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    json.begin_object().field("n", sizes[i]).key("quantities").begin_object();
    write_quantities(json, joined(rows[i].quantities));
    json.end_object().key("conditions").begin_object();
    for (const ConditionAtN& condition : joined(rows[i].conditions)) json.field(condition.id, condition.verdict);
    json.end_object().end_object();
  }
  json.end_array().end_object();
}

}  // namespace

bool is_sweep(const Arguments& arguments) {
  const bool sweeps = arguments.text("--n").find(':') != std::string::npos;
  if (sweeps && arguments.has("--plot")) throw InputError("--plot draws the margins around one n; give --n one number");
  if (!sweeps && arguments.has("-o")) throw InputError("-o writes the table of a sweep, such as --n 1e3:1e30");
  return sweeps;
}

Option table_option() { return option("-o,--output", "FILE.csv", "Write a sweep's table here instead of printing it"); }

void print_sweep(const Arguments& arguments, const std::function<SweepRow(const Integer&)>& row_at) {
  const std::vector<Integer> sizes = sizes_of(arguments.text("--n"));
  std::vector<SweepRow> rows(sizes.size());
  // The largest n goes first, so that one past the limit is refused at once.
  rows.back() = row_at(sizes.back());
  parallel_for(sizes.size() - 1, arguments.threads(),
               [&](std::size_t i, unsigned /*worker*/) { rows[i] = row_at(sizes[i]); });
  if (arguments.has("-o")) write_file(arguments.text("-o"), table_of(sizes, rows));
  if (arguments.json()) {
    print_json(sizes, rows);
  } else if (!arguments.has("-o")) {
    std::cout << table_of(sizes, rows);
  }
}

}  // namespace squasher::cli
