#include "fuzz.hpp"
#include "squasher/io/model_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const auto model = unless_refused([&] { return parse_onnx(as_text(data, size)); });
  if (!model) return 0;
  std::visit([](const auto& network) { require(network.weights.size() == network.shape.weight_count()); },
             model->network);
  return 0;
}
