#pragma once

// Data files: CSV, NumPy's .npy, or IDX images with their labels. Each may be gzipped.

#include <cstddef>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/io/column_names.hpp"
#include "squasher/io/numbers.hpp"
#include "squasher/networks/network.hpp"

namespace squasher {

inline constexpr std::size_t max_image_side = std::size_t{1} << 14;
inline constexpr std::size_t max_table_columns = std::size_t{1} << 22;
/// Inputs and labels together, after `classes`, `limit` and `pool`.
inline constexpr std::size_t max_sample_numbers = std::size_t{1} << 28;

/// How the user wants the file read.
struct DataOptions {
  Numbers numbers = Numbers::exact;
  /// The label's CSV column: a name, a number from 1, or "none". Several are joined by commas. Empty means the last.
  std::string label = {};
  /// The size of the images in a CSV file, before pooling. IDX files state their own.
  ImageSize image = {};
  /// The labels of IDX images or of a .npy array. For IDX, empty means the file beside the images, with "labels-idx1"
  /// for "images-idx3" in its name.
  std::filesystem::path labels_file = {};
  /// None, or two labels: only their samples are kept, and they become 0 and 1.
  std::vector<std::string> classes = {};
  /// Keep the first so many samples, counted after `classes`.
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  /// Replace each pool x pool block of an image by its exact mean.
  std::size_t pool = 1;
  /// CSV columns to leave out, named as in `label`.
  std::string ignored = {};
  /// Leave out so many lines at the top of a CSV file.
  std::size_t skip = 0;
  /// For a large CSV file; 0 means all. The result does not depend on it.
  unsigned threads = 0;
  /// `classes` are those of the network's training. A file may then have no labels, or labels of just one of them.
  bool classes_are_remembered = false;
};

/// What the samples are for.
struct DataNeeds {
  /// Inputs per sample, or 0 if the file decides. When it is known, a file of just so many columns has no labels.
  std::size_t inputs = 0;
  /// Labels per sample.
  std::size_t outputs = 1;
  bool labels_required = false;
  /// Pixels must lie in [0, 1] and labels be 0 or 1, and `Samples::image` is set.
  bool images = false;
  /// If the file has a header, these names choose the columns, in whatever order and among whatever others.
  ColumnNames columns = {};
  /// One label per sample, its class, will also do.
  bool class_labels = false;
};

/// What was taken from a data file, and what was not.
struct Reading {
  struct Column {
    /// From 1.
    std::size_t number = 0;
    /// Empty if there is no header.
    std::string name = {};
  };

  std::string file = {};
  /// Empty unless the labels have a file of their own.
  std::string labels_file = {};
  std::size_t samples = 0;
  /// In the model's order. An IDX file has no columns.
  std::vector<Column> inputs = {};
  std::vector<Column> labels = {};
  std::vector<Column> columns_left_out = {};
  /// 0 if there is no header.
  std::size_t header_line = 0;
  /// Titles, units, comments and the like, but no empty lines.
  std::vector<std::size_t> lines_left_out = {};
  /// The two labels that became 0 and 1, if classes were chosen, and how many samples had another.
  std::vector<std::string> classes = {};
  std::size_t other_classes = 0;
  /// Whether reading ended because it had `limit` samples.
  bool reached_limit = false;

  /// For a network to remember. Empty unless the header gives each input and label a name of its own; an InputError
  /// if a name is not UTF-8.
  [[nodiscard]] ColumnNames names() const;
};

struct DataFile {
  Samples<Exact> samples;
  Reading reading = {};
};

/// For evaluating a network of this shape, with or without labels.
[[nodiscard]] DataNeeds needs_of(const Shape& shape);

/// The label file that the MNIST naming puts beside these images, or an empty path.
[[nodiscard]] std::filesystem::path labels_beside(const std::filesystem::path& images);

/// At least one sample, or an InputError that names the file, line and column. An IDX byte k is the pixel k / 255.
[[nodiscard]] Samples<Exact> read_samples(const std::filesystem::path& path, const DataOptions& options = {},
                                          const DataNeeds& needs = {});
/// The same, with an account of what was read.
[[nodiscard]] DataFile read_data(const std::filesystem::path& path, const DataOptions& options = {},
                                 const DataNeeds& needs = {});

[[nodiscard]] DataFile parse_csv(std::string_view text, const DataOptions& options = {}, const DataNeeds& needs = {});
/// In these two, `labels` may be empty.
[[nodiscard]] DataFile parse_idx(std::string_view images, std::string_view labels, const DataOptions& options = {},
                                 const DataNeeds& needs = {});
[[nodiscard]] DataFile parse_npy(std::string_view array, std::string_view labels, const DataOptions& options = {},
                                 const DataNeeds& needs = {});

/// CSV text that reads back exactly, with `inputs` numbers per sample and the header x1, x2, ..., y.
[[nodiscard]] std::string to_csv(const Samples<Exact>& samples, std::size_t inputs);

}  // namespace squasher
