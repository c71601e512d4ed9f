#pragma once

// Seeded input files for the benchmarks, with numbers as Python prints them.

#include <fmt/os.h>
#include <onnx/onnx_pb.h>

#include "squasher/io/files.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/scalars/random.hpp"
#include "support/workload.hpp"

inline void write_csv(const std::string& path, const squasher::Samples<double>& samples, std::size_t count) {
  fmt::ostream file = fmt::output_file(path);
  const std::size_t inputs = samples.inputs.size() / count;
  const std::size_t labels = samples.labels.size() / count;
  for (std::size_t sample = 0; sample < count; ++sample) {
    file.print("{},{}\n", fmt::join(std::span(samples.inputs).subspan(sample * inputs, inputs), ","),
               fmt::join(std::span(samples.labels).subspan(sample * labels, labels), ","));
  }
}

inline void write_json(const std::string& path, const squasher::Network<double>& network,
                       const squasher::Scaling& scaling = {}) {
  squasher::NetworkFile file = {squasher::Network<squasher::Exact>(network.shape), scaling};
  std::ranges::transform(network.weights, file.network.weights.begin(),
                         [](double weight) { return squasher::Exact::parse(fmt::to_string(weight)); });
  squasher::write_network(path, file);
}

/// NAME-images-idx3 and NAME-labels-idx1, with square images.
inline void write_idx(const std::string& name, std::size_t count, char side) {
  const std::string size = {static_cast<char>(count >> 24U), static_cast<char>(count >> 16U),
                            static_cast<char>(count >> 8U), static_cast<char>(count)};
  std::string images = std::string{0, 0, 8, 3} + size + std::string{0, 0, 0, side, 0, 0, 0, side};
  std::string labels = std::string{0, 0, 8, 1} + size;
  squasher::RandomStream random(1);
  for (std::size_t i = 0; i < count * side * side; ++i) images += static_cast<char>(random.bits());
  for (std::size_t i = 0; i < count; ++i) labels += static_cast<char>(random.index(2));
  squasher::write_files({{name + "-images-idx3", images}, {name + "-labels-idx1", labels}});
}

/// What an exporter puts around the dense layers.
enum class OnnxExtra { none, input_scaler, batch_normalization };

/// A multilayer perceptron with a linear last layer, and weights of the size that training leaves.
inline void write_onnx(const std::string& path, const std::vector<std::int64_t>& widths, const char* activation,
                       OnnxExtra extra = OnnxExtra::none) {
  squasher::RandomStream random(2);
  onnx::ModelProto model;
  model.set_ir_version(7);
  model.add_opset_import()->set_version(13);
  onnx::GraphProto& graph = *model.mutable_graph();
  std::string signal = "input";
  graph.add_input()->set_name(signal);
  auto& shape = *graph.mutable_input(0)->mutable_type()->mutable_tensor_type()->mutable_shape();
  for (const std::int64_t size : {std::int64_t{1}, widths[0]}) shape.add_dim()->set_dim_value(size);

  const auto constant = [&](const std::vector<std::int64_t>& dims, double low, double high) {
    onnx::TensorProto& tensor = *graph.add_initializer();
    tensor.set_name("constant" + std::to_string(graph.initializer_size()));
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    tensor.mutable_dims()->Add(dims.begin(), dims.end());
    for (std::int64_t i = 0; i < dims.front() * (dims.size() > 1 ? dims[1] : 1); ++i) {
      tensor.add_float_data(static_cast<float>(random.uniform(low, high)));
    }
    return tensor.name();
  };
  const auto apply = [&](const char* operation, const std::vector<std::string>& constants) {
    onnx::NodeProto& node = *graph.add_node();
    node.set_op_type(operation);
    node.add_input(signal);
    for (const std::string& name : constants) node.add_input(name);
    node.add_output(signal = "signal" + std::to_string(graph.node_size()));
  };
  if (extra == OnnxExtra::input_scaler) {
    apply("Sub", {constant({widths[0]}, -0.1, 0.1)});
    apply("Div", {constant({widths[0]}, 0.5, 1)});
  }
  for (std::size_t layer = 1; layer < widths.size(); ++layer) {
    const std::int64_t width = widths[layer];
    const double size = 3 / std::sqrt(static_cast<double>(widths[layer - 1]));
    apply("MatMul", {constant({widths[layer - 1], width}, -size, size)});
    apply("Add", {constant({width}, -0.5, 0.5)});
    if (layer + 1 == widths.size()) break;
    if (extra == OnnxExtra::batch_normalization) {
      apply("BatchNormalization",
            {constant({width}, 0.5, 1), constant({width}, -1, 1), constant({width}, -1, 1), constant({width}, 0.5, 2)});
    }
    apply(activation, {});
  }
  graph.add_output()->set_name(signal);
  squasher::write_file(path, model.SerializeAsString());
}
