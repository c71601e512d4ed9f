#pragma once

#include "io/samples/columns.hpp"
#include "io/samples/rules.hpp"

namespace squasher {

/// One row of a table. `word` is a cell's text if that is no number, and otherwise empty.
template <class R>
concept TableRow = requires(const R& row, std::size_t column) {
  { row.number(column) } -> std::same_as<Exact>;
  { row.word(column) } -> std::same_as<std::string_view>;
};

/// Turns the rows of a table into samples, as the options and needs ask. It refers to all its arguments.
class SampleCollector {
 public:
  SampleCollector(const Table& table, const ChosenColumns& columns, const DataOptions& options, const DataNeeds& needs);

  /// Throws unless the options say what is needed about images. Call it before choosing columns.
  static void check_image_options(const DataOptions& options, const DataNeeds& needs);

  /// Room for so many rows, within reason. It is not touched until needed.
  void reserve(std::size_t rows);
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_full() const { return size_ >= options_.limit; }

  /// An InputError starts with the column: "column 2 ('y'): ...".
  template <TableRow Row>
  void add(const Row& row) {
    std::size_t column = 0;
    try {
      for (const std::size_t label : columns_.labels) {
        const std::string_view word = rule_.selects_classes() ? row.word(label) : "";
        column = label;
        if (!add_label(word, word.empty() ? std::optional(row.number(label)) : std::nullopt)) return;
      }
      std::vector<Exact>& values = options_.pool == 1 ? samples_.inputs : unpooled_;
      for (const std::size_t input : columns_.inputs) {
        values.push_back(row.number(column = input));
        if (needs_.images) check_pixel(values.back());
      }
    } catch (const InputError& error) {
      fail(column, error.what());
    }
    end_sample();
  }

  /// Moves over the samples of the rows that follow these.
  void take_from(SampleCollector& later);
  [[nodiscard]] DataFile finish();

 private:
  /// False for a sample of another class.
  bool add_label(std::string_view word, std::optional<Exact> value);
  static void check_pixel(const Exact& pixel);
  void end_sample();
  [[noreturn]] void fail(std::size_t column, std::string_view message) const;

  const Table& table_;
  const ChosenColumns& columns_;
  const DataOptions& options_;
  const DataNeeds& needs_;
  LabelRule rule_;
  std::size_t size_ = 0;
  std::size_t other_classes_ = 0;
  std::vector<Exact> unpooled_;
  Samples<Exact> samples_;
};

}  // namespace squasher
