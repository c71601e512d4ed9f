// Opens a data file, and tells the formats apart.

#include <fmt/core.h>

#include <set>

#include "io/csv/layout.hpp"
#include "io/samples/rules.hpp"
#include "io/text.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/samples.hpp"

namespace squasher {
namespace {

bool is_array(std::string_view start) { return looks_like_idx(start) || looks_like_npy(start); }

void check_is_array(std::string_view start) {
  if (!is_array(start)) throw InputError("this is no IDX or .npy file");
}

void check_is_data(std::string_view start) {
  if (!is_array(start) && !is_utf16(start)) csv::check_is_text(start);
}

}  // namespace

std::filesystem::path labels_beside(const std::filesystem::path& images) {
  std::string name = images.filename();
  const std::size_t word = name.rfind("images");
  const std::size_t axes = name.rfind("idx3");
  if (word == std::string::npos || axes == std::string::npos) return {};
  name.replace(word, 6, "labels").replace(axes, 4, "idx1");
  const std::string unpacked = name.ends_with(".gz") ? name.substr(0, name.size() - 3) : name;
  for (const std::string& candidate : {name, unpacked, unpacked + ".gz"}) {
    std::error_code error;
    if (std::filesystem::exists(images.parent_path() / candidate, error)) return images.parent_path() / candidate;
  }
  return {};
}

DataNeeds needs_of(const Shape& shape) {
  const bool images = shape.kind() == NetworkKind::convolutional;
  return {.inputs = images ? 0 : shape.inputs(), .outputs = shape.outputs(), .images = images};
}

DataFile read_data(const std::filesystem::path& path, const DataOptions& options, const DataNeeds& needs) {
  const std::string bytes = read_file(path, {.check_start = check_is_data});
  std::filesystem::path labels_file = options.labels_file;
  if (labels_file.empty() && looks_like_idx(bytes) && options.label != "none" &&
      (needs.outputs == 1 || needs.class_labels)) {
    labels_file = labels_beside(path);
  }
  const bool has_labels_file = !labels_file.empty() && is_array(bytes);
  const std::string labels = has_labels_file ? read_file(labels_file, {.check_start = check_is_array}) : "";
  DataFile file = naming(path.string(), [&] {
    if (!is_array(bytes)) return parse_csv(bytes, options, needs);
    if (options.skip != 0) throw InputError("--skip is for the lines of a CSV file");
    return looks_like_idx(bytes) ? parse_idx(bytes, labels, options, needs) : parse_npy(bytes, labels, options, needs);
  });
  file.reading.file = path.string();
  file.reading.labels_file = labels_file.string();
  return file;
}

ColumnNames Reading::names() const {
  ColumnNames names;
  std::set<std::string_view> distinct;
  for (const auto* columns : {&inputs, &labels}) {
    for (const auto& [number, name] : *columns) {
      if (!is_utf8(name)) {
        throw InputError(fmt::format("{}: line {}, column {}: the name {} is not UTF-8; save the file as UTF-8", file,
                                     header_line, number, quote(name)));
      }
      if (name.empty() || !distinct.insert(name).second) return {};
      (columns == &inputs ? names.inputs : names.labels).push_back(name);
    }
  }
  return names;
}

Samples<Exact> read_samples(const std::filesystem::path& path, const DataOptions& options, const DataNeeds& needs) {
  return read_data(path, options, needs).samples;
}

}  // namespace squasher
