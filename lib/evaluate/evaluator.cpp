#include "squasher/evaluate/evaluator.hpp"

#include <fmt/core.h>

namespace squasher {

std::size_t checked_sample_count(const Shape& shape, ImageSize image, std::size_t weights, std::size_t inputs) {
  if (shape.outer_per_subnet() > 1) {
    throw InputError(
        "a network with several last channels can be enclosed and bounded, but not trained or run in tiles");
  }
  check_size("weights", weights, shape.weight_count());
  const std::size_t width = shape.inputs(image);
  if (inputs == 0 || inputs % width != 0) {
    throw InputError(fmt::format("the network takes {} inputs per sample, and {} numbers are not one or more samples",
                                 width, inputs));
  }
  constexpr std::size_t max_samples = std::numeric_limits<int>::max();
  if (inputs / width > max_samples) throw InputError(fmt::format("one call takes at most {} samples", max_samples));
  return inputs / width;
}

void check_size(const char* name, std::size_t size, std::size_t expected) {
  if (size != expected) {
    throw InputError(fmt::format("the array of {} has {} elements; it must have {}", name, size, expected));
  }
}

}  // namespace squasher
