#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "squasher/io/plot.hpp"

namespace squasher {
namespace {

/// The length of the first character, or 0 if XML does not allow it.
std::size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const bool is_control = first < 0x20 && first != '\n' && first != '\t' && first != '\r';
  return is_control || text.starts_with("\xef\xbf\xbe") || text.starts_with("\xef\xbf\xbf") ? 0 : utf8_length(text);
}

}  // namespace

std::string escape_markup(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array<std::string_view, 5> entities = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    const std::size_t entity = special.find(text[0]);
    escaped += length == 0 ? "\ufffd" : entity < entities.size() ? entities[entity] : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

}  // namespace squasher
