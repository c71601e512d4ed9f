#include "cli/box_options.hpp"

#include <fmt/format.h>

namespace squasher::cli {
namespace {

constexpr std::size_t most_numbers_shown = 32;

}  // namespace

ImageSize image_from(const Arguments& arguments, const Model& model) {
  const bool is_given = arguments.has("--image");
  if (is_given == model.takes_images()) {
    return is_given ? parse_image_size(arguments.text("--image")) : ImageSize{};
  }
  throw InputError(is_given ? "--image is only for a network from 'train cnn'; this model knows its inputs"
                            : "this network takes images of any size; give one, as in --image 28x28");
}

std::string list_text(std::span<const std::string> numbers) {
  const std::size_t shown = std::min(numbers.size(), most_numbers_shown);
  return fmt::format("({}{})", fmt::join(numbers.first(shown), ", "),
                     shown < numbers.size() ? ", ...; --json has all" : "");
}

std::string point_text(std::span<const Exact> point) {
  std::vector<std::string> numbers;
  for (const Exact& x : point.first(std::min(point.size(), most_numbers_shown + 1))) {
    numbers.push_back(x.is_double() ? exact_decimal(x.to_rational()) : x.to_string());
  }
  return list_text(numbers);
}

}  // namespace squasher::cli
