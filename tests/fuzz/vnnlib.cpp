#include "squasher/io/vnnlib.hpp"

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const auto property = unless_refused([&] { return parse_vnnlib(as_text(data, size), 4, 3); });
  if (!property) return 0;
  for (const UnsafeSet& set : property->unsafe) {
    check_box(set.box, 4);
    for (const auto& conjunction : set.conjunctions) {
      for (const std::uint32_t place : conjunction) require(place < set.inequalities.size());
    }
    for (const LinearInequality& inequality : set.inequalities) {
      for (const auto& term : inequality.inputs) require(term.index < 4);
      for (const auto& term : inequality.outputs) require(term.index < 3);
    }
  }
  return 0;
}
