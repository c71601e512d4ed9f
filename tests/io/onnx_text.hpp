#pragma once

// Small ONNX models, written in the text format of protocol buffers.

#include <google/protobuf/text_format.h>
#include <onnx/onnx_pb.h>

#include <string>

#include "squasher/io/model_file.hpp"
#include "support/refusal.hpp"

inline std::string tensor(const std::string& name, const std::string& dims, const std::string& values) {
  return "initializer { name: '" + name + "' data_type: 1 dims: [" + dims + "] float_data: [" + values + "] }";
}

inline std::string integers(const std::string& name, const std::string& dims, const std::string& values) {
  return "initializer { name: '" + name + "' data_type: 7 dims: [" + dims + "] int64_data: [" + values + "] }";
}

/// attribute("axis", "i: 1").
inline std::string attribute(const std::string& name, const std::string& value) {
  return " attribute { name: '" + name + "' " + value + " }";
}

/// `inputs` are single letters.
inline std::string node(const std::string& operation, const std::string& inputs, char output,
                        const std::string& more = "") {
  std::string text = "node { op_type: '" + operation + "' output: '" + output + "' " + more;
  for (const char input : inputs) text += std::string(" input: '") + input + "'";
  return text + " }";
}

/// A model from x to y. A size of 0 is left open.
inline std::string model_bytes(std::initializer_list<std::int64_t> input_dims, const std::string& graph,
                               int opset = 13) {
  std::string text = "ir_version: 8 opset_import { version: " + std::to_string(opset) + " } graph { " + graph +
                     " output { name: 'y' } input { name: 'x' type { tensor_type { elem_type: 1 shape {";
  for (const std::int64_t size : input_dims) {
    text += size == 0 ? " dim { dim_param: 'n' }" : " dim { dim_value: " + std::to_string(size) + " }";
  }
  onnx::ModelProto model;
  REQUIRE(google::protobuf::TextFormat::ParseFromString(text + " } } } } }", &model));
  return model.SerializeAsString();
}

/// The nodes after the input, as in "affine relu affine".
inline std::string outline(const squasher::Model& model) {
  constexpr std::array kinds = {"input", "affine", "rearrangement", "sum", "product", "maximum"};
  const squasher::Graph graph = graph_of(model);
  std::string text;
  for (const squasher::Node& part : graph.nodes().subspan(1)) {
    const auto* activate = std::get_if<squasher::Activate>(&part.operation);
    text.append(text.empty() ? "" : " ").append(activate ? activate->rule->name : kinds.at(part.operation.index()));
  }
  return text;
}
