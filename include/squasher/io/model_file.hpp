#pragma once

// Network files and ONNX models. Whatever is wrong with one is an InputError that names the place.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "squasher/io/column_names.hpp"
#include "squasher/io/json_writer.hpp"
#include "squasher/io/numbers.hpp"
#include "squasher/networks/model.hpp"

namespace squasher {

/// A network file or an ONNX model, told apart by content.
[[nodiscard]] Model read_model(const std::filesystem::path& path, Numbers numbers = Numbers::exact);

struct ModelFile {
  Model model;
  ColumnNames columns = {};
  /// As in `NetworkFile`.
  std::map<std::string, std::string> training = {};
};

/// The same, with what the file says about its training.
[[nodiscard]] ModelFile read_model_file(const std::filesystem::path& path, Numbers numbers = Numbers::exact);

/// The bytes of an ONNX file, as a graph. Affine steps are folded exactly into the layer next to them.
/// Weights that are stored in a file of their own are looked for in `folder`.
[[nodiscard]] Model parse_onnx(std::string_view bytes, const std::filesystem::path& folder = {});

/// What a network file holds.
struct NetworkFile {
  Network<Exact> network;
  Scaling scaling = {};
  /// The "training" object: whatever `train --resume` needs, as text.
  std::map<std::string, std::string> training = {};
  ColumnNames columns = {};
};

[[nodiscard]] NetworkFile read_network(const std::filesystem::path& path, Numbers numbers = Numbers::exact);
[[nodiscard]] NetworkFile parse_network(std::string_view text, Numbers numbers = Numbers::exact);

/// Writes the file whole or not at all. It reads back exactly.
void write_network(const std::filesystem::path& path, const NetworkFile& file);
/// The same object, inside other JSON.
void write_network(JsonWriter& json, const NetworkFile& file);

/// The fields "subnets" and "outer", nested as in a network file. `write(i)` writes the value for flat index i.
void write_weight_fields(JsonWriter& json, const Shape& shape, const std::function<void(std::size_t)>& write);

}  // namespace squasher
