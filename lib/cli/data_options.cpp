#include "cli/data_options.hpp"

#include <fmt/format.h>

#include <charconv>
#include <iostream>

#include "io/text.hpp"

namespace squasher::cli {
namespace {

std::vector<std::string> parse_classes(const std::string& text) {
  const std::size_t comma = text.find(',');
  if (comma == 0 || comma == std::string::npos || comma + 1 == text.size() || text.rfind(',') != comma) {
    throw InputError(fmt::format("--classes is '{}'; give two labels with a comma between, as in 1,8", text));
  }
  return {text.substr(0, comma), text.substr(comma + 1)};
}

bool is_same_label(const std::string& a, const std::string& b) {
  const std::optional<Exact> value = Exact::try_parse(a);
  return value ? value == Exact::try_parse(b) : equal_ignoring_case(trim(a), trim(b));
}

/// "lines 1, 4-6", or "columns 2 'a', 1 'b'". A long list is cut short, since the JSON has it all.
std::string listed(std::string_view noun, const std::vector<Reading::Column>& items) {
  constexpr std::size_t most = 32;
  std::vector<std::string> runs;
  std::size_t last = 0;
  for (std::size_t first = 0; first < items.size() && runs.size() < most; first = ++last) {
    const auto goes_on = [&] {
      return items[last + 1].number == items[last].number + 1 && items[last + 1].name.empty();
    };
    while (items[first].name.empty() && last + 1 < items.size() && goes_on()) ++last;
    runs.push_back(std::to_string(items[first].number) + (last > first ? fmt::format("-{}", items[last].number) : "") +
                   (items[first].name.empty() ? "" : " " + quote(items[first].name)));
  }
  if (last < items.size()) runs.push_back(fmt::format("and {} more", items.size() - last));
  return fmt::format("{}{} {}", noun, items.size() == 1 ? "" : "s", fmt::join(runs, ", "));
}

std::string describe(const Reading& reading, bool has_labels) {
  std::vector<std::string> parts;
  if (!reading.inputs.empty()) parts.push_back("inputs from " + listed("column", reading.inputs));
  const std::string labels = reading.labels.empty() ? reading.labels_file : listed("column", reading.labels);
  parts.push_back(has_labels ? "labels from " + labels : "no labels");
  if (!reading.classes.empty()) {
    parts.back() +=
        fmt::format(", with {} as class 0 and {} as class 1", quote(reading.classes[0]), quote(reading.classes[1]));
  }
  std::vector<Reading::Column> lines;
  lines.reserve(reading.lines_left_out.size());
  for (const std::size_t line : reading.lines_left_out) lines.push_back({line});
  if (!reading.columns_left_out.empty()) parts.push_back("left out " + listed("column", reading.columns_left_out));
  if (!lines.empty()) parts.push_back("left out " + listed("line", lines));
  if (reading.other_classes > 0)
    parts.push_back("left out " + counted(reading.other_classes, "sample") + " of other classes");
  if (reading.reached_limit) parts.emplace_back("stopped at --limit");
  return fmt::format("read {} from {}: {}", counted(reading.samples, "sample"), reading.file, fmt::join(parts, "; "));
}

}  // namespace

Option numbers_option() {
  return option("--numbers", "exact|binary64", "Take decimals in files exactly, or as the nearest double", "exact");
}

std::vector<Option> table_options() {
  return {option("--label", "COLUMN", "The label's column: its name, its number from 1, or none (default the last)"),
          option("--ignore", "COLUMNS", "Columns to leave out: names or numbers, with commas between"),
          option("--labels", "FILE", "The labels of IDX images or a .npy array (default for IDX: the file beside it)"),
          option("--skip", "N", "Leave out the first N lines of a CSV file"),
          option("--limit", "N", "Use only the first N samples"),
          numbers_option()};
}

std::vector<Option> image_options() {
  return table_options() +
         std::vector{option("--image", "RxC", "Rows and columns of the images in a CSV file"),
                     option("--classes", "A,B", "Keep the samples labelled A or B, as classes 0 and 1"),
                     option("--pool", "F", "Average each image over blocks of F x F pixels")};
}

ImageSize parse_image_size(const std::string& text) {
  const auto side = [](std::string_view digits) {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return error == std::errc{} && end == digits.data() + digits.size() && value <= max_image_side ? value : 0;
  };
  for (const std::string_view separator : {"x", "X", "\u00d7", "*", ","}) {
    const std::size_t at = text.find(separator);
    if (at == std::string::npos) continue;
    const ImageSize size{side(text.substr(0, at)), side(text.substr(at + separator.size()))};
    if (size.pixels() > 0) return size;
  }
  throw InputError(
      fmt::format("--image is '{}'; give rows and columns from 1 to {}, as in 28x28", text, max_image_side));
}

std::string image_text(ImageSize image) { return fmt::format("{}x{}", image.rows, image.columns); }

Numbers numbers_from(const Arguments& arguments) {
  const bool binary = arguments.has("--numbers") && arguments.choice("--numbers", {"exact", "binary64"}) == 1;
  return binary ? Numbers::binary64 : Numbers::exact;
}

DataOptions data_options_from(const Arguments& arguments, const std::map<std::string, std::string>& training) {
  DataOptions options{.numbers = numbers_from(arguments), .threads = arguments.threads()};
  if (arguments.has("--skip")) options.skip = arguments.count("--skip");
  if (arguments.has("--label")) options.label = arguments.text("--label");
  if (arguments.has("--ignore")) options.ignored = arguments.text("--ignore");
  if (arguments.has("--limit")) options.limit = arguments.count("--limit", 1);
  if (arguments.has("--image")) options.image = parse_image_size(arguments.text("--image"));
  if (arguments.has("--labels")) options.labels_file = arguments.text("--labels");
  if (arguments.has("--classes")) options.classes = parse_classes(arguments.text("--classes"));
  if (arguments.has("--pool")) options.pool = arguments.count("--pool", 1, max_image_side);
  if (!training.contains("classes")) return options;

  const std::vector<std::string> trained =
      naming("the network's training", [&] { return parse_classes(training.at("classes")); });
  if (options.classes.empty()) {
    options.classes = trained;
    options.classes_are_remembered = true;
  } else if (is_same_label(options.classes[0], trained[1]) && is_same_label(options.classes[1], trained[0])) {
    throw InputError(fmt::format("the network was trained with --classes {}, the other way round; leave the option out",
                                 quote(training.at("classes"))));
  }
  return options;
}

DataFile read_and_tell(const std::filesystem::path& path, const DataOptions& options, const DataNeeds& needs) {
  DataFile file = read_data(path, options, needs);
  std::cerr << "squasher: " + describe(file.reading, !file.samples.labels.empty()) + "\n";
  return file;
}

void write_reading(JsonWriter& json, std::string_view key, const Reading& reading) {
  const auto write_columns = [&](std::string_view field, const std::vector<Reading::Column>& columns) {
    json.key(field).begin_array(JsonWriter::Layout::one_line);
    for (const auto& [number, name] : columns) {
      json.begin_object(JsonWriter::Layout::one_line).field("column", number);
      if (!name.empty()) json.field("name", name);
      json.end_object();
    }
    json.end_array();
  };
  json.key(key).begin_object().field("file", reading.file).field("samples", reading.samples);
  if (reading.header_line != 0) json.field("header_line", reading.header_line);
  write_columns("inputs", reading.inputs);
  write_columns("labels", reading.labels);
  if (!reading.labels_file.empty()) json.field("labels_file", reading.labels_file);
  if (!reading.classes.empty()) json.field("classes", reading.classes).field("other_classes", reading.other_classes);
  write_columns("columns_left_out", reading.columns_left_out);
  json.field("lines_left_out", reading.lines_left_out).field("reached_limit", reading.reached_limit).end_object();
}

}  // namespace squasher::cli
