#include "fuzz.hpp"
#include "squasher/io/model_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const auto file = unless_refused([&] { return parse_network(as_text(data, size)); });
  if (!file || size > Exact::max_exponent_digits) return 0;
  JsonWriter json;
  write_network(json, *file);
  const NetworkFile again = parse_network(json.take());
  require(again.network.shape == file->network.shape && again.network.weights == file->network.weights);
  return 0;
}
