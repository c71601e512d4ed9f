#include "embedded/c/text.hpp"

namespace squasher::embedded {

std::string c_list(const std::vector<std::string>& items, std::string_view indent) {
  constexpr std::size_t line_length = 100;
  std::string text;
  std::size_t line_start = 0;
  for (const std::string& item : items) {
    if (!text.empty() && text.size() - line_start + item.size() > line_length) {
      line_start = text.size();
      text.append(",\n").append(indent);
    } else if (!text.empty()) {
      text += ", ";
    }
    text += item;
  }
  return text;
}

std::string c_integer(std::int64_t value) {
  if (value == WordRange::of_bits(64).lower) return "INT64_MIN";
  return value == WordRange::of_bits(32).lower ? "INT32_MIN" : std::to_string(value);
}

}  // namespace squasher::embedded
