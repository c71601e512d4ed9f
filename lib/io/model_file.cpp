// Opens a model, and tells the two formats apart.

#include "squasher/io/model_file.hpp"

#include "io/text.hpp"
#include "squasher/io/files.hpp"

namespace squasher {
namespace {

/// An ONNX file starts with the tag of its first field, the format's version.
bool is_onnx(std::string_view bytes) { return bytes.starts_with('\x08'); }

void check_is_model(std::string_view start) {
  if (start.empty()) throw InputError("the file is empty");
  const std::size_t first = start.find_first_not_of(std::string_view(" \t\r\n\xEF\xBB\xBF\xFE\xFF\0", 10));
  if (!is_onnx(start) && !start.substr(std::min(first, start.size())).starts_with('{')) {
    throw InputError("this is neither a network file (JSON, starting with {) nor an ONNX model");
  }
}

}  // namespace

NetworkFile read_network(const std::filesystem::path& path, Numbers numbers) {
  const std::string bytes = read_file(path, {.check_start = check_is_model});
  return naming(path.string(), [&] { return parse_network(bytes, numbers); });
}

ModelFile read_model_file(const std::filesystem::path& path, Numbers numbers) {
  const std::string bytes = read_file(path, {.check_start = check_is_model});
  return naming(path.string(), [&] {
    if (is_onnx(bytes)) return ModelFile{parse_onnx(bytes, std::filesystem::absolute(path).parent_path())};
    NetworkFile file = parse_network(bytes, numbers);
    return ModelFile{
        {std::move(file.network), std::move(file.scaling)}, std::move(file.columns), std::move(file.training)};
  });
}

Model read_model(const std::filesystem::path& path, Numbers numbers) { return read_model_file(path, numbers).model; }

}  // namespace squasher
