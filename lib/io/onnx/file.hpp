#pragma once

// An ONNX file as plain data. Only file.cpp sees the protocol buffers.

#include <filesystem>
#include <map>
#include <string_view>

#include "io/onnx/element_type.hpp"
#include "io/onnx/tensor.hpp"

namespace squasher::onnx_import {

inline constexpr std::size_t max_nodes = 100'000;

/// A tensor or an attribute. A double holds each number exactly, but an integer past 2^53 becomes an infinity.
struct Stored {
  Dims dims;
  ElementType type = ElementType::float32;
  std::vector<double> numbers = {};
  /// Of an attribute that is one string.
  std::string text = {};
  /// Why it cannot be computed with, as in "holds NaN". That is an error only if it is used.
  std::string defect = {};
};

struct FileNode {
  /// With its domain unless that is the default: "Gemm", "ai.onnx.ml.Scaler".
  std::string operation;
  std::string name;
  /// An optional input or output that is left out has an empty name.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::map<std::string, Stored, std::less<>> attributes = {};
};

struct FileInput {
  std::string name;
  ElementType type;
  /// 0 where the size is left open.
  Dims dims = {};
};

struct File {
  std::int64_t opset = 0;
  /// Without the initialisers that older files list here too.
  std::vector<FileInput> inputs;
  std::map<std::string, Stored, std::less<>> constants;
  std::vector<FileNode> nodes;
  std::vector<std::string> outputs;
  /// In all constants and attributes.
  std::size_t number_count = 0;
};

/// Weights that are stored outside the file are looked for in `folder`, unless that is empty.
[[nodiscard]] File parse_file(std::string_view bytes, const std::filesystem::path& folder);

}  // namespace squasher::onnx_import
