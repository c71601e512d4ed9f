#pragma once

// Data files: CSV, or IDX images with their labels. Either may be gzipped.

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
/// Inputs and labels together, after `classes`, `limit` and `pool`.
inline constexpr std::size_t max_sample_numbers = std::size_t{1} << 28;

/// How the user wants the file read.
struct DataOptions {
  Numbers numbers = Numbers::exact;
  /// The label's CSV column: a name, a number from 1, or "none". Several are joined by commas. Empty means the last.
  std::string label = {};
  /// The size of the images in a CSV file, before pooling. IDX files state their own.
  ImageSize image = {};
  /// The labels of IDX images. Empty means the file beside them, with "labels-idx1" for "images-idx3" in its name.
  std::filesystem::path labels_file = {};
  /// None, or two labels: only their samples are kept, and they become 0 and 1.
  std::vector<std::string> classes = {};
  /// Keep the first so many samples, counted after `classes`.
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  /// Replace each pool x pool block of an image by its exact mean.
  std::size_t pool = 1;
  /// CSV columns to leave out, named as in `label`.
  std::string ignored = {};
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
  /// If a header has these names, they choose the columns, in whatever order and among whatever others.
  ColumnNames columns = {};
};

struct DataFile {
  Samples<Exact> samples;
  ColumnNames columns = {};
};

/// For evaluating a network of this shape, with or without labels.
[[nodiscard]] DataNeeds needs_of(const Shape& shape);

/// The label file that the MNIST naming puts beside these images, or an empty path.
[[nodiscard]] std::filesystem::path labels_beside(const std::filesystem::path& images);

/// At least one sample, or an InputError that names the file, line and column. An IDX byte k is the pixel k / 255.
[[nodiscard]] Samples<Exact> read_samples(const std::filesystem::path& path, const DataOptions& options = {},
                                          const DataNeeds& needs = {});
/// The same, with the names of the columns that were used.
[[nodiscard]] DataFile read_data(const std::filesystem::path& path, const DataOptions& options = {},
                                 const DataNeeds& needs = {});

[[nodiscard]] DataFile parse_csv(std::string_view text, const DataOptions& options = {}, const DataNeeds& needs = {});
/// `labels` may be empty.
[[nodiscard]] Samples<Exact> parse_idx(std::string_view images, std::string_view labels,
                                       const DataOptions& options = {}, const DataNeeds& needs = {});

/// CSV text that reads back exactly, with `inputs` numbers per sample and the header x1, x2, ..., y.
[[nodiscard]] std::string to_csv(const Samples<Exact>& samples, std::size_t inputs);

}  // namespace squasher
