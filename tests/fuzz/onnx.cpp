#include "fuzz.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/io/model_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const auto model = unless_refused([&] { return parse_onnx(as_text(data, size)); });
  if (!model) return 0;
  // What was read can be run.
  const Graph& graph = std::get<Graph>(model->network);
  if (std::ranges::any_of(graph.nodes(), [](const Node& node) { return node.size > 1000; })) return 0;
  require(graph_outputs(graph, graph.weights_as<double>(), std::vector(graph.inputs(), 0.5)).size() == graph.outputs());
  return 0;
}
