#include "fuzz.hpp"
#include "squasher/io/samples.hpp"

// The input is an image file, then the word LABELS and a label file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  constexpr std::string_view gap = "LABELS";
  const std::string_view text = as_text(data, size);
  const std::string_view images = text.substr(0, text.find(gap));
  const std::string_view labels = images.size() == size ? "" : text.substr(images.size() + gap.size());
  for (const DataOptions& options : {DataOptions{}, DataOptions{.classes = {"1", "2"}, .limit = 2, .pool = 2}}) {
    const auto samples = unless_refused([&] { return parse_idx(images, labels, options, {.images = true}).samples; });
    if (!samples) continue;
    require(samples->inputs.size() % samples->image.pixels() == 0);
    for (const Exact& pixel : samples->inputs) require(pixel >= Exact(0) && pixel <= Exact(1));
  }
  return 0;
}
