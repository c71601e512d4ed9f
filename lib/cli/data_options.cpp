#include "cli/data_options.hpp"

#include <fmt/core.h>

#include <charconv>

namespace squasher::cli {
namespace {

/// "28x28"; the separator may also be X, *, a comma or the multiplication sign.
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

std::vector<std::string> parse_classes(const std::string& text) {
  const std::size_t comma = text.find(',');
  if (comma == 0 || comma == std::string::npos || comma + 1 == text.size() || text.rfind(',') != comma) {
    throw InputError(fmt::format("--classes is '{}'; give two labels with a comma between, as in 1,8", text));
  }
  return {text.substr(0, comma), text.substr(comma + 1)};
}

}  // namespace

Option numbers_option() {
  return option("--numbers", "exact|binary64", "Take decimals in files exactly, or as the nearest double", "exact");
}

std::vector<Option> table_options() {
  return {option("--label", "COLUMN", "The label's column: its name, its number from 1, or none (default the last)"),
          option("--ignore", "COLUMNS", "Columns to leave out: names or numbers, with commas between"),
          option("--limit", "N", "Use only the first N samples"), numbers_option()};
}

std::vector<Option> image_options() {
  return table_options() +
         std::vector{option("--image", "RxC", "Rows and columns of the images in a CSV file"),
                     option("--labels", "FILE", "The IDX file of labels (default the one beside the images)"),
                     option("--classes", "A,B", "Keep the samples labelled A or B, as classes 0 and 1"),
                     option("--pool", "F", "Average each image over blocks of F x F pixels")};
}

std::string image_text(ImageSize image) { return fmt::format("{}x{}", image.rows, image.columns); }

Numbers numbers_from(const Arguments& arguments) {
  const bool binary = arguments.has("--numbers") && arguments.choice("--numbers", {"exact", "binary64"}) == 1;
  return binary ? Numbers::binary64 : Numbers::exact;
}

DataOptions data_options_from(const Arguments& arguments) {
  DataOptions options{.numbers = numbers_from(arguments)};
  if (arguments.has("--label")) options.label = arguments.text("--label");
  if (arguments.has("--ignore")) options.ignored = arguments.text("--ignore");
  if (arguments.has("--limit")) options.limit = arguments.count("--limit", 1);
  if (arguments.has("--image")) options.image = parse_image_size(arguments.text("--image"));
  if (arguments.has("--labels")) options.labels_file = arguments.text("--labels");
  if (arguments.has("--classes")) options.classes = parse_classes(arguments.text("--classes"));
  if (arguments.has("--pool")) options.pool = arguments.count("--pool", 1, max_image_side);
  return options;
}

}  // namespace squasher::cli
