#include "squasher/io/samples.hpp"

#include "io/csv/layout.hpp"
#include "io/sample_rules.hpp"
#include "io/text.hpp"
#include "squasher/io/files.hpp"

namespace squasher {
namespace {

void check_is_idx(std::string_view start) {
  if (!looks_like_idx(start)) throw InputError("this is no IDX file");
}

void check_is_data(std::string_view start) {
  if (!looks_like_idx(start) && !is_utf16(start)) csv::check_is_text(start);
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
  if (!looks_like_idx(bytes)) return naming(path.string(), [&] { return parse_csv(bytes, options, needs); });

  std::filesystem::path labels_file = options.labels_file;
  if (labels_file.empty() && options.label != "none" && needs.outputs == 1) labels_file = labels_beside(path);
  const std::string labels = labels_file.empty() ? "" : read_file(labels_file, {.check_start = check_is_idx});
  return {naming(path.string(), [&] { return parse_idx(bytes, labels, options, needs); })};
}

Samples<Exact> read_samples(const std::filesystem::path& path, const DataOptions& options, const DataNeeds& needs) {
  return read_data(path, options, needs).samples;
}

}  // namespace squasher
