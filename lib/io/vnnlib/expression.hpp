#pragma once

#include <string_view>
#include <vector>

namespace squasher::vnnlib {

/// A word, or a list in parentheses.
struct Expression {
  /// The word, or the opening parenthesis. It points into the text.
  std::string_view word;
  std::vector<Expression> items = {};

  [[nodiscard]] bool is_list() const { return word == "("; }
  /// A list's first word, or nothing.
  [[nodiscard]] std::string_view head() const { return items.empty() || items[0].is_list() ? "" : items[0].word; }
};

[[nodiscard]] std::vector<Expression> parse_expressions(std::string_view text);

/// Throws an InputError that names the line of `place` in `text`.
[[noreturn]] void refuse(std::string_view text, std::string_view place, std::string_view complaint);

}  // namespace squasher::vnnlib
