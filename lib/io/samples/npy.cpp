// NumPy's .npy: "\x93NUMPY", two bytes of version, the header's length (little-endian, two bytes in version 1 and four
// later), the header as a Python dictionary, then the elements.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

#include "io/samples/collector.hpp"
#include "io/text.hpp"

namespace squasher {
namespace {

constexpr std::size_t max_axes = 64;

std::uint64_t word_of(std::string_view bytes, bool big_endian) {
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    word = word << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return word;
}

/// A float of 16 or 32 bits, from its fields: a cast would flush subnormals if the caller's flags say so.
double widened(std::uint64_t word, int exponent_bits, int fraction_bits) {
  const int top = (1 << exponent_bits) - 1;
  const int exponent = static_cast<int>(word >> fraction_bits) & top;
  const std::uint64_t one = std::uint64_t{1} << fraction_bits;
  const std::uint64_t fraction = word & (one - 1);
  if (exponent == top) return fraction == 0 ? HUGE_VAL : std::nan("");
  const double size = std::ldexp(static_cast<double>(exponent == 0 ? fraction : one + fraction),
                                 std::max(exponent, 1) - top / 2 - fraction_bits);
  return word >> (exponent_bits + fraction_bits) != 0 ? -size : size;
}

/// An array as a table: its first axis counts the rows, and the others are flattened in C order.
class Array {
 public:
  explicit Array(std::string_view bytes) {
    if (!looks_like_npy(bytes)) throw InputError("this is no .npy file");
    const std::size_t start = bytes.size() > 6 && bytes[6] == 1 ? 10 : 12;
    const std::size_t length = bytes.size() < start ? 0 : word_of(bytes.substr(8, start - 8), false);
    if (bytes.size() < start + length) throw InputError("the .npy file is cut off in its header");
    if (bytes[6] < 1 || bytes[6] > 3) throw InputError("only versions 1 to 3 of the .npy format are read");
    const std::string_view header = bytes.substr(start, length);
    elements_ = bytes.substr(start + length);
    read_type(value_of(header, "'descr'"));
    read_shape(value_of(header, "'shape'"));
    is_fortran_ = value_of(header, "'fortran_order'").starts_with("True");
  }

  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
  [[nodiscard]] std::size_t rows() const { return shape_[0]; }
  [[nodiscard]] std::size_t columns() const { return columns_; }

  /// Takes an array with one axis for one row, and not for one column.
  void lay_flat() {
    shape_.insert(shape_.begin(), 1);
    columns_ = shape_[1];
  }

  [[nodiscard]] Exact at(std::size_t row, std::size_t column) const {
    std::size_t index = row * columns_ + column;
    if (is_fortran_) {
      index = 0;
      for (std::size_t axis = shape_.size(); axis-- > 1; column /= shape_[axis])
        index = index * shape_[axis] + column % shape_[axis];
      index = index * rows() + row;
    }
    const std::uint64_t word = word_of({elements_.data() + index * size_, size_}, is_big_endian_);
    if (kind_ == 'f')
      return Exact(size_ == 8 ? std::bit_cast<double>(word) : size_ == 4 ? widened(word, 8, 23) : widened(word, 5, 10));
    const std::size_t unused = 64 - 8 * size_;
    return kind_ == 'i' ? Exact(static_cast<std::int64_t>(word << unused) >> unused) : Exact(word);
  }

 private:
  /// The header from a key's value on.
  static std::string_view value_of(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos) throw InputError(fmt::format("the .npy header lacks {}", key));
    return trim(header.substr(colon + 1));
  }

  /// "'<f8'": the byte order, the kind and the bytes per element.
  void read_type(std::string_view text) {
    const std::string_view type = text.size() >= 5 && text[4] == '\'' ? text.substr(2, 2) : "";
    if (!is_one_of(type, {"f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"}) || type[0] < 'a') {
      throw InputError(fmt::format("the array's elements are {}, not plain numbers; save it with .astype(float)",
                                   quote(text.substr(0, text.find(", '")))));
    }
    is_big_endian_ = text[1] == '>';
    kind_ = type[0];
    size_ = type[1] - '0';
  }

  /// "(3, 2)" or "(3,)".
  void read_shape(std::string_view text) {
    text = text.substr(0, text.find(')'));
    std::size_t bytes = size_;
    for (std::size_t at = 0; (at = text.find_first_not_of("(, L", at)) != std::string_view::npos;) {
      const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), shape_.emplace_back());
      if (error != std::errc{} || shape_.size() > max_axes) throw InputError("the .npy header has a damaged shape");
      if (shape_.back() == 0) throw InputError("the array is empty");
      if (__builtin_mul_overflow(bytes, shape_.back(), &bytes)) bytes = std::numeric_limits<std::size_t>::max();
      at = end - text.data();
    }
    if (shape_.empty()) shape_ = {1};
    if (bytes != elements_.size()) {
      throw InputError(fmt::format("the .npy header promises {} elements of {}, but {} follow; {}",
                                   fmt::join(shape_, " x "), counted(size_, "byte"), counted(elements_.size(), "byte"),
                                   bytes > elements_.size() ? "the file is cut off" : "save one array per file"));
    }
    columns_ = bytes / size_ / rows();
  }

  std::string_view elements_;
  std::vector<std::size_t> shape_;
  std::size_t columns_ = 0;
  std::size_t size_ = 0;
  char kind_ = 0;
  bool is_big_endian_ = false;
  bool is_fortran_ = false;
};

/// A row of the array, and after it that of the labels.
struct ArrayRow {
  const Array& array;
  const std::optional<Array>& labels;
  std::size_t row;

  [[nodiscard]] Exact number(std::size_t column) const {
    return column < array.columns() ? array.at(row, column) : labels->at(row, column - array.columns());
  }
  [[nodiscard]] static std::string_view word(std::size_t /*column*/) { return {}; }
};

/// The size of grey images, which may have an axis of one channel; 0x0 for any other shape.
ImageSize image_size(const std::vector<std::size_t>& shape) {
  if (shape.size() == 3 || (shape.size() == 4 && shape[3] == 1)) return {shape[1], shape[2]};
  return shape.size() == 4 && shape[1] == 1 ? ImageSize{shape[2], shape[3]} : ImageSize{};
}

DataFile read_array(Array array, std::string_view label_bytes, DataOptions options, const DataNeeds& needs) {
  if (array.shape().size() == 1 && std::max(needs.inputs, options.image.pixels()) > 1) array.lay_flat();
  if (const ImageSize image = image_size(array.shape()); image.pixels() != 0) {
    check_stated_size(image, options.image);
    if (needs.images || options.pool != 1) options.image = image;
  }
  SampleCollector::check_image_options(options, needs);
  if (array.columns() > max_table_columns) throw InputError(fmt::format("more than {} columns", max_table_columns));

  Table table{std::vector<Table::Column>(array.columns()), false, "a row of the array"};
  std::optional<Array> labels;
  if (!label_bytes.empty()) {
    if (!options.label.empty()) throw InputError("give --label or --labels, not both");
    labels = naming("labels", [&] { return Array(label_bytes); });
    if (labels->rows() != array.rows() ||
        (labels->columns() != needs.outputs && !(needs.class_labels && labels->columns() == 1))) {
      throw InputError(fmt::format("{} need {} each, but the label file holds {}", counted(array.rows(), "sample"),
                                   counted(needs.outputs, "label"), fmt::join(labels->shape(), " x ")));
    }
    Columns numbers(labels->columns());
    std::iota(numbers.begin(), numbers.end(), array.columns() + 1);
    options.label = fmt::to_string(fmt::join(numbers, ","));
    table.columns.resize(numbers.back());
  } else if (array.shape().size() > 2) {
    check_has_labels(false, options, needs, "name their .npy file with --labels");
    if (options.label.empty()) options.label = "none";
  }
  const ChosenColumns columns = choose_columns(table, options, needs);
  if (options.classes.empty()) {
    check_number_count(std::min(array.rows(), options.limit) * columns.inputs.size() / options.pool / options.pool);
  }

  SampleCollector samples(table, columns, options, needs);
  samples.reserve(array.rows());
  for (std::size_t row = 0; row < array.rows() && !samples.is_full(); ++row) {
    try {
      samples.add(ArrayRow{array, labels, row});
    } catch (const InputError& error) {
      throw InputError(fmt::format("row {}, {}", row + 1, error.what()));
    }
  }
  DataFile file = samples.finish();
  if (labels) file.reading.labels.clear();  // They are no columns of this file.
  return file;
}

}  // namespace

bool looks_like_npy(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }

DataFile parse_npy(std::string_view array, std::string_view labels, const DataOptions& options,
                   const DataNeeds& needs) {
  return read_array(Array(array), labels, options, needs);
}

}  // namespace squasher
