#include "fuzz.hpp"
#include "squasher/io/samples.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const std::string_view text = as_text(data, size);
  const auto read = [&](const DataOptions& options, const DataNeeds& needs) {
    return unless_refused([&] { return parse_csv(text, options, needs).samples; });
  };
  static_cast<void>(read({.numbers = Numbers::binary64, .label = "y", .ignored = "1"}, {.inputs = 2}));
  static_cast<void>(read({}, {.inputs = 1, .outputs = 2}));
  static_cast<void>(read({}, {.inputs = 2, .columns = {{"x1", "x2"}, {"y"}}}));
  static_cast<void>(read({.image = {2, 2}, .classes = {"a", "1"}, .limit = 3}, {.images = true}));

  const auto samples = read({}, {.labels_required = true});
  if (!samples || size > Exact::max_exponent_digits) return 0;
  const Samples<Exact> again = parse_csv(to_csv(*samples, samples->inputs.size() / samples->labels.size())).samples;
  require(again.inputs == samples->inputs && again.labels == samples->labels);
  return 0;
}
