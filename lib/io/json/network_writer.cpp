#include "squasher/io/files.hpp"
#include "squasher/io/model_file.hpp"

namespace squasher {
namespace {

using Layout = JsonWriter::Layout;
using WriteWeight = std::function<void(std::size_t)>;

/// `count` weights, `step` apart.
void write_list(JsonWriter& json, std::size_t first, std::size_t count, std::size_t step, const WriteWeight& write) {
  json.begin_array(Layout::one_line);
  for (std::size_t i = 0; i < count; ++i) write(first + i * step);
  json.end_array();
}

void write_dense_layer(JsonWriter& json, const Layer& layer, std::size_t first, const WriteWeight& write) {
  json.begin_array();
  for (std::size_t neuron = 0; neuron < layer.neurons; ++neuron) {
    write_list(json, first + neuron * layer.row_size(), layer.row_size(), 1, write);
  }
  json.end_array();
}

/// filter[row][column][incoming channel][channel] and bias[channel].
void write_filter_layer(JsonWriter& json, const Layer& layer, std::size_t window, std::size_t first,
                        const WriteWeight& write) {
  json.begin_object().key("filter").begin_array();
  std::size_t input = 0;
  for (std::size_t row = 0; row < window; ++row) {
    json.begin_array();
    for (std::size_t column = 0; column < window; ++column) {
      json.begin_array(Layout::one_line);
      for (std::size_t channel = 0; channel < layer.inputs / (window * window); ++channel) {
        write_list(json, first + ++input, layer.neurons, layer.row_size(), write);
      }
      json.end_array();
    }
    json.end_array();
  }
  json.end_array().key("bias");
  write_list(json, first, layer.neurons, layer.row_size(), write);
  json.end_object();
}

void write_scaling(JsonWriter& json, const Scaling& scaling) {
  const auto write = [&](const AffineScale& scale) {
    json.begin_object(Layout::one_line).field("offset", scale.offset).field("scale", scale.scale).end_object();
  };
  json.key("scaling").begin_object().key("inputs").begin_array();
  for (const AffineScale& scale : scaling.inputs) write(scale);
  json.end_array();
  if (!scaling.label.empty()) {
    json.key("label");
    write(scaling.label.front());
  }
  json.end_object();
}

}  // namespace

void write_weight_fields(JsonWriter& json, const Shape& shape, const WriteWeight& write) {
  json.key("subnets").begin_array();
  std::size_t first = 0;
  for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
    json.begin_array();
    for (std::size_t r = 0; r < shape.layers().size(); first += shape.layers()[r++].weight_count()) {
      if (shape.kind() == NetworkKind::convolutional) {
        write_filter_layer(json, shape.layers()[r], shape.windows()[r], first, write);
      } else {
        write_dense_layer(json, shape.layers()[r], first, write);
      }
    }
    json.end_array();
  }
  json.end_array().key("outer").begin_array();
  for (std::size_t i = 0; i < shape.outer_count(); ++i) write(first + i);
  json.end_array();
}

void write_network(JsonWriter& json, const NetworkFile& file) {
  const Shape& shape = file.network.shape;
  if (shape.kind() == NetworkKind::multilayer) {
    throw InputError("a network file holds a parallel or a convolutional network, not a multilayer one");
  }
  if (file.network.weights.size() != shape.weight_count()) throw InputError("the weights do not match the shape");
  json.begin_object().field("format", "squasher-network").field("version", 1);
  if (shape.kind() == NetworkKind::convolutional) {
    json.field("kind", "convolutional").field("windows", shape.windows()).field("ridge", file.network.ridge);
  } else {
    json.field("kind", "parallel");
  }
  if (!file.columns.inputs.empty() && shape.kind() == NetworkKind::parallel)
    json.field("input_names", file.columns.inputs);
  if (!file.columns.labels.empty()) json.field("label_names", file.columns.labels);
  if (!file.scaling.inputs.empty() || !file.scaling.label.empty()) write_scaling(json, file.scaling);
  if (!file.training.empty()) {
    json.key("training").begin_object();
    for (const auto& [name, text] : file.training) json.field(name, text);
    json.end_object();
  }
  write_weight_fields(json, shape, [&](std::size_t index) { json.value(file.network.weights[index]); });
  json.end_object();
}

void write_network(const std::filesystem::path& path, const NetworkFile& file) {
  JsonWriter json;
  write_network(json, file);
  write_file(path, json.take());
}

}  // namespace squasher
