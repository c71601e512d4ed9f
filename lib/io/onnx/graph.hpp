#pragma once

// An ONNX file as plain data. Only graph.cpp sees the protocol buffers.

#include <filesystem>
#include <map>
#include <string_view>

#include "io/onnx/tensor.hpp"

namespace squasher::onnx_import {

inline constexpr std::size_t max_nodes = 100'000;

/// A double holds every element of every numeric type exactly, or else the constant has a defect.
struct Constant : Tensor<double> {
  /// Why it cannot be computed with, as in "holds NaN". That is an error only if it is used.
  std::string defect = {};
};

struct Node {
  /// With its domain unless that is the default: "Gemm", "ai.onnx.ml.Scaler".
  std::string operation;
  std::string name;
  /// An optional input that is left out has an empty name.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::map<std::string, Constant, std::less<>> attributes = {};
  std::map<std::string, std::string, std::less<>> text_attributes = {};
};

struct GraphInput {
  std::string name;
  /// 0 where the size is left open.
  Dims dims;
};

struct Graph {
  std::int64_t opset = 0;
  /// Without the initialisers that older files list here too.
  std::vector<GraphInput> inputs;
  std::map<std::string, Constant, std::less<>> constants;
  std::vector<Node> nodes;
  std::vector<std::string> outputs;
  /// In all constants and attributes.
  std::size_t number_count = 0;
};

/// Weights that are stored outside the file are looked for in `folder`, unless that is empty.
[[nodiscard]] Graph parse_graph(std::string_view bytes, const std::filesystem::path& folder);

/// The codes of TensorProto.DataType.
[[nodiscard]] bool is_floating_type(std::int64_t type);
/// What Cast makes of a constant's element.
[[nodiscard]] double cast_element(double value, std::int64_t type);

}  // namespace squasher::onnx_import
