#include "fuzz.hpp"
#include "squasher/io/samples.hpp"

// The input is an array, and also serves as its own labels.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const std::string_view bytes = as_text(data, size);
  for (const std::string_view labels : {std::string_view(), bytes}) {
    for (const DataNeeds& needs : {DataNeeds{}, DataNeeds{.inputs = 2, .outputs = 2}, DataNeeds{.images = true}}) {
      const auto file = unless_refused([&] { return parse_npy(bytes, labels, {}, needs); });
      if (file) require(file->samples.inputs.size() == file->reading.samples * file->reading.inputs.size());
    }
  }
  return 0;
}
