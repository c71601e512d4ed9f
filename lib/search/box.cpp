#include "squasher/search/box.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "squasher/scalars/exact.hpp"

namespace squasher {
namespace {

/// log2(10^10000), rounded up.
constexpr double max_binary_exponent = 33220;

Rational parse_end(std::string_view text, std::size_t place) {
  const std::optional<Exact> end = Exact::try_parse(text);
  if (!end) throw InputError(fmt::format("range {} of the box: \"{}\" is no finite number", place, text));
  if (end->sign() != 0 && std::abs(end->to_interval(Bits{53}).approx_log2()) > max_binary_exponent) {
    throw InputError(fmt::format("range {} of the box: give ends between 1e-10000 and 1e10000 in size, or 0", place));
  }
  return end->to_rational();
}

Range parse_range(std::string_view text, std::size_t place) {
  if (std::count(text.begin(), text.end(), ':') != 1) {
    throw InputError(fmt::format("range {} of the box is \"{}\"; write LO:HI, as in -0.5:1.5", place, text));
  }
  const std::size_t colon = text.find(':');
  return {parse_end(text.substr(0, colon), place), parse_end(text.substr(colon + 1), place)};
}

}  // namespace

InputBox parse_box(std::string_view text, std::size_t inputs) {
  InputBox box;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    box.push_back(parse_range(text.substr(start, end - start), box.size() + 1));
    start = end + 1;
  }
  if (box.size() == 1) box = InputBox(inputs, box.front());
  check_box(box, inputs);
  return box;
}

void check_box(const InputBox& box, std::size_t inputs) {
  if (box.size() != inputs) {
    throw InputError(
        fmt::format("the box has {} ranges, but the model has {} input{}; give one range per input, or one for all",
                    box.size(), inputs, inputs == 1 ? "" : "s"));
  }
  for (std::size_t j = 0; j < inputs; ++j) {
    if (!box[j].is_finite()) throw InputError(fmt::format("range {} of the box needs two finite ends", j + 1));
    if (box[j].is_empty()) {
      throw InputError(fmt::format("range {} of the box is empty; write its lower end first", j + 1));
    }
  }
}

}  // namespace squasher
