// Runs an ONNX graph on one symbolic sample, node by node, and keeps the layers that lead to its output.

#include <fmt/core.h>

#include <algorithm>

#include "io/onnx/call.hpp"
#include "io/text.hpp"
#include "squasher/io/model_file.hpp"

namespace squasher {
namespace onnx_import {
namespace {

/// The shape of one sample. `batch` is the size that the first axis is stated to have, if it counts samples.
Dims sample_dims(const GraphInput& input, std::size_t batch) {
  Dims dims = input.dims;
  if (dims.size() > 1 && (dims[0] == 0 || dims[0] == batch)) dims[0] = 1;
  if (element_count(dims) == 0) {
    throw InputError(
        fmt::format("input {} has no fixed size; only the batch axis may be left open", quote(input.name)));
  }
  return dims;
}

std::size_t input_count(const Graph& graph, std::size_t batch) {
  std::size_t count = 0;
  for (const GraphInput& input : graph.inputs) count += element_count(sample_dims(input, batch));
  return count;
}

std::size_t size_of(const Value& value) {
  if (const auto* decision = std::get_if<Decision>(&value)) return decision->scores.values.size();
  if (const auto* signal = std::get_if<Signal>(&value)) return signal->values.size();
  return std::get<Constant>(value).values.size();
}

class Walk {
 public:
  Walk(const Graph& graph, std::size_t batch)
      : graph_(graph), batch_(batch), builder_(input_count(graph, batch), graph.number_count) {
    operators_.merge(layout_operators());
    values_.insert(graph.constants.begin(), graph.constants.end());
    std::size_t first = 0;
    for (const GraphInput& input : graph.inputs) {
      values_[input.name] = builder_.units(0, sample_dims(input, batch), first);
      first += size_of(values_[input.name]);
    }
  }

  Model run() {
    for (std::size_t number = 0; number < graph_.nodes.size(); ++number) {
      const Node& node = graph_.nodes[number];
      const std::string name = node.name.empty() ? "" : " " + quote(node.name);
      const std::string place = fmt::format("node {}{}, operator {}", number + 1, name, quote(node.operation));
      Value result = naming(place, [&] { return apply(node); });
      if (!node.outputs.empty()) values_[node.outputs[0]] = std::move(result);
    }
    return builder_.finish(output());
  }

 private:
  const Value& find(const std::string& name) {
    const auto found = values_.find(name);
    if (found == values_.end()) throw InputError(fmt::format("no earlier node computes {}", quote(name)));
    builder_.charge(size_of(found->second));
    return found->second;
  }

  Value apply(const Node& node) {
    Call call{node, {}, builder_, graph_.opset, batch_};
    const Value* decision = nullptr;
    bool has_signal = false;
    for (const std::string& name : node.inputs) {
      const Value* input = name.empty() ? nullptr : &find(name);
      if (std::get_if<Decision>(input) != nullptr) decision = input;
      has_signal = has_signal || std::get_if<Signal>(input) != nullptr;
      call.inputs.push_back(input);
    }
    if (decision != nullptr && !has_signal) return *decision;  // It only turns a class into a label.

    const auto found = operators_.find(node.operation);
    if (found == operators_.end()) {
      throw InputError("this operator is not supported; a model is made of dense layers with Sigmoid, Tanh or Relu");
    }
    return found->second(call);
  }

  /// The numeric outputs, one after the other. A class counts only if there are none, and then stands for its scores.
  Signal output() {
    std::vector<Signal> signals;
    const Decision* decision = nullptr;
    for (const std::string& name : graph_.outputs) {
      const Value& value = find(name);
      if (const auto* signal = std::get_if<Signal>(&value)) signals.push_back(*signal);
      if (decision == nullptr) decision = std::get_if<Decision>(&value);
    }
    if (signals.empty() && decision != nullptr) return decision->scores;
    if (signals.empty()) throw InputError("no output of the graph depends on its input");
    Signal& all = signals.front();
    for (const Signal& signal : std::span(signals).subspan(1)) {
      if (signal.stage != all.stage || signal.softmax || all.softmax) {
        throw InputError("the graph has outputs from different layers; export it with one of them");
      }
      all.values.insert(all.values.end(), signal.values.begin(), signal.values.end());
      all.dims = {all.values.size()};
    }
    return std::move(all);
  }

  const Graph& graph_;
  std::size_t batch_;
  LayerBuilder builder_;
  Operators operators_ = arithmetic_operators();
  std::map<std::string, Value, std::less<>> values_;
};

}  // namespace
}  // namespace onnx_import

Model parse_onnx(std::string_view bytes, const std::filesystem::path& folder) {
  using onnx_import::Walk;
  const onnx_import::Graph graph = onnx_import::parse_graph(bytes, folder);
  if (graph.inputs.empty()) throw InputError("the graph has no input");
  const onnx_import::Dims& dims = graph.inputs.front().dims;
  if (dims.size() < 2 || dims[0] <= 1) return Walk(graph, 1).run();

  // An input of shape [m, n] is a batch of m if the graph makes sense for one row. Otherwise it is one sample.
  try {
    return Walk(graph, dims[0]).run();
  } catch (const InputError& as_batch) {
    try {
      return Walk(graph, 1).run();
    } catch (const InputError&) {
      throw as_batch;
    }
  }
}

}  // namespace squasher
