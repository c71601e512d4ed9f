// Turns the rows of a table into samples.

#include "squasher/io/samples.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/csv/columns.hpp"
#include "io/sample_rules.hpp"
#include "io/text.hpp"

namespace squasher {
namespace csv {
namespace {

class TableReader {
 public:
  TableReader(std::string_view text, const DataOptions& options, const DataNeeds& needs)
      : layout_(find_layout(text)), rows_(layout_.rows()), options_(options), needs_(needs), rule_(options, needs) {
    if (!options.labels_file.empty()) throw InputError("--labels is for IDX files; name a CSV column with --label");
    if (options.image.pixels() == 0 && (needs.images || options.pool != 1)) {
      throw InputError("give the size of its images with --image RxC, as in --image 28x28");
    }
    if (options.image.pixels() != 0) {
      samples_.image = pooled_size(options.image, options.pool);
      check_image_fits(samples_.image, needs);
    }
    columns_ = choose_columns(layout_, options, needs);
    for (std::size_t column = layout_.has_row_labels ? 1 : 0; column < layout_.width; ++column) {
      if (!std::ranges::binary_search(layout_.columns, column)) margins_.push_back(column);
    }
    least_width_ = 1 + std::max(std::ranges::max(columns_.inputs),
                                columns_.labels.empty() ? 0 : std::ranges::max(columns_.labels));
  }

  DataFile read() {
    reserve();
    std::size_t count = 0;
    while (count < options_.limit && rows_.next()) {
      if (rows_.is_comment()) continue;
      check_width();
      try {
        count += read_sample() ? 1 : 0;
      } catch (const InputError& error) {
        throw InputError(fmt::format("line {}, {}: {}", rows_.line(), describe_column(layout_, column_), error.what()));
      }
      check_number_count(samples_.inputs.size() + samples_.labels.size());
    }
    if (count < options_.limit) rule_.check_both_seen();
    if (count == 0) throw InputError("there are no samples");
    if (!needs_.images) samples_.image = {};
    return {std::move(samples_), names_of(layout_, columns_)};
  }

 private:
  /// Room for as many rows as the first ones suggest, and some more. It is not touched until needed.
  void reserve() {
    const std::string_view start = layout_.body.substr(0, std::size_t{1} << 16);
    const auto lines = static_cast<std::size_t>(std::ranges::count(start, '\n')) + 1;
    const std::size_t rows = std::min(options_.limit, lines * layout_.body.size() / start.size() * 9 / 8);
    const std::size_t most = std::min(layout_.body.size() / 2 + 1, std::size_t{1} << 26);
    samples_.inputs.reserve(std::min(rows * columns_.inputs.size(), most) / options_.pool / options_.pool);
    samples_.labels.reserve(std::min(rows * columns_.labels.size(), most));
  }

  void check_width() const {
    const auto& cells = rows_.cells();
    if (cells.size() > layout_.width || cells.size() < least_width_) {
      throw InputError(fmt::format(
          "line {} has {}, but {} has {}; {}", rows_.line(), counted(cells.size(), "column"),
          layout_.headers.empty() ? fmt::format("line {}", layout_.first_line) : "the header", layout_.width,
          cells.size() > 1 && cells.size() < least_width_ ? describe_column(layout_, cells.size()) + " is empty"
                                                          : "it starts with " + quote(cells[0])));
    }
  }

  /// Whether the row is kept.
  bool read_sample() {
    for (const std::size_t column : margins_) {
      if (column < rows_.cells().size() && !cell(column).empty()) throw InputError("this column is empty further up");
    }
    for (const std::size_t column : columns_.labels) {
      std::optional<Exact> label = read_label(column);
      if (!label) return false;
      samples_.labels.push_back(std::move(*label));
    }
    std::vector<Exact>& values = options_.pool == 1 ? samples_.inputs : unpooled_;
    for (const std::size_t column : columns_.inputs) {
      values.push_back(number(column));
      if (needs_.images) check_pixel(values.back());
    }
    if (options_.pool != 1) pool();
    return true;
  }

  std::optional<Exact> read_label(std::size_t column) {
    const std::string_view text = cell(column);
    if (rule_.selects_classes()) {
      return rule_.class_of(text, kind_of(text) == CellKind::word ? std::nullopt : std::optional(number(column)));
    }
    Exact label = number(column);
    rule_.check(label);
    return label;
  }

  void check_pixel(const Exact& pixel) const {
    if (pixel.sign() < 0 || (pixel.to_double() >= 1 && pixel > Exact(1))) {
      throw InputError(fmt::format("the pixel {} is outside [0, 1]; divide grey levels by their maximum, such as 255",
                                   quote(rows_.cells()[column_])));
    }
  }

  void pool() {
    const Rational block(options_.pool * options_.pool);
    for_each_block_sum<Rational>(
        options_.image, options_.pool, [&](std::size_t i) { return unpooled_[i].to_rational(); },
        [&](const Rational& sum) { samples_.inputs.emplace_back(sum / block); });
    unpooled_.clear();
  }

  /// Also notes the column, for a message.
  std::string_view cell(std::size_t column) { return rows_.cells()[column_ = column]; }
  Exact number(std::size_t column) { return read_cell(cell(column), layout_.mark, options_.numbers); }

  Layout layout_;
  Rows rows_;
  const DataOptions& options_;
  const DataNeeds& needs_;
  LabelRule rule_;
  ChosenColumns columns_;
  Columns margins_;
  std::size_t least_width_ = 0;
  std::size_t column_ = 0;
  std::vector<Exact> unpooled_;
  Samples<Exact> samples_;
};

}  // namespace
}  // namespace csv

DataFile parse_csv(std::string_view text, const DataOptions& options, const DataNeeds& needs) {
  std::string storage;
  return csv::TableReader(as_utf8(text, storage), options, needs).read();
}

}  // namespace squasher
