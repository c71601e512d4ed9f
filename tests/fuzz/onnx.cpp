#include "fuzz.hpp"
#include "squasher/io/model_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const auto model = unless_refused([&] { return parse_onnx(as_text(data, size)); });
  if (!model) return 0;
  const Graph graph = graph_of(*model);
  require(graph.weights_as<double>().size() == graph.weight_count());
  return 0;
}
