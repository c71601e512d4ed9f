#include "io/samples/collector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "io/large_pages.hpp"
#include "io/text.hpp"

namespace squasher {
namespace {

void move_to_end(std::vector<Exact>& from, std::vector<Exact>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  from.clear();
}

}  // namespace

SampleCollector::SampleCollector(const Table& table, const ChosenColumns& columns, const DataOptions& options,
                                 const DataNeeds& needs)
    : table_(table), columns_(columns), options_(options), needs_(needs), rule_(options, needs) {}

void SampleCollector::check_image_options(const DataOptions& options, const DataNeeds& needs) {
  if (options.image.pixels() != 0) return check_image_fits(pooled_size(options.image, options.pool), needs);
  if (needs.images || options.pool != 1) {
    throw InputError("give the size of its images with --image RxC, as in --image 28x28");
  }
}

void SampleCollector::reserve(std::size_t rows) {
  constexpr std::size_t most = std::size_t{1} << 26;
  rows = std::min(rows, options_.limit);
  reserve_in_large_pages(samples_.inputs,
                         std::min(rows * columns_.inputs.size() / options_.pool / options_.pool, most));
  samples_.labels.reserve(std::min(rows * columns_.labels.size(), most));
}

bool SampleCollector::add_label(std::string_view word, std::optional<Exact> value) {
  if (rule_.selects_classes()) value = rule_.class_of(word, value);
  if (!value) {
    ++other_classes_;
    return false;
  }
  rule_.check(*value);
  samples_.labels.push_back(std::move(*value));
  return true;
}

void SampleCollector::check_pixel(const Exact& pixel) {
  if (pixel.sign() < 0 || (pixel.to_double() >= 1 && pixel > Exact(1))) {
    throw InputError(fmt::format("the pixel {} is outside [0, 1]; divide grey levels by their maximum, such as 255",
                                 quote(pixel.to_string())));
  }
}

void SampleCollector::end_sample() {
  if (options_.pool != 1) {
    const Rational block(options_.pool * options_.pool);
    for_each_block_sum<Rational>(
        options_.image, options_.pool, [&](std::size_t i) { return unpooled_[i].to_rational(); },
        [&](const Rational& sum) { samples_.inputs.emplace_back(sum / block); });
    unpooled_.clear();
  }
  ++size_;
  check_number_count(samples_.inputs.size() + samples_.labels.size());
}

void SampleCollector::fail(std::size_t column, std::string_view message) const {
  const bool may_be_class = needs_.images && std::ranges::count(columns_.labels, column) > 0;
  throw InputError(fmt::format("{}: {}{}", table_.describe(column), message,
                               !table_.columns[column].is_text ? ""
                               : may_be_class                  ? ". For labels in words, give --classes A,B"
                                                               : ". To leave out the column, give --ignore"));
}

void SampleCollector::take_from(SampleCollector& later) {
  check_number_count(samples_.inputs.size() + samples_.labels.size() + later.samples_.inputs.size() +
                     later.samples_.labels.size());
  move_to_end(later.samples_.inputs, samples_.inputs);
  move_to_end(later.samples_.labels, samples_.labels);
  size_ += std::exchange(later.size_, 0);
  other_classes_ += std::exchange(later.other_classes_, 0);
  rule_.merge(later.rule_);
}

DataFile SampleCollector::finish() {
  Reading reading{.samples = size_, .other_classes = other_classes_, .reached_limit = is_full()};
  rule_.finish(!columns_.labels.empty(), reading);
  if (size_ == 0) throw InputError("there are no samples");
  if (needs_.images) samples_.image = pooled_size(options_.image, options_.pool);

  std::vector<bool> is_used(table_.columns.size());
  const auto note = [&](std::size_t column, std::vector<Reading::Column>& list) {
    list.push_back({column + 1, table_.columns[column].name});
    is_used[column] = true;
  };
  for (const std::size_t column : columns_.inputs) note(column, reading.inputs);
  for (const std::size_t column : columns_.labels) note(column, reading.labels);
  for (std::size_t column = 0; column < is_used.size(); ++column) {
    if (!is_used[column]) note(column, reading.columns_left_out);
  }
  return {std::move(samples_), std::move(reading)};
}

}  // namespace squasher
