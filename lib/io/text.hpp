#pragma once

// Small things that every reader of text needs.

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "squasher/scalars/error.hpp"

namespace squasher {

/// Runs `read`, and puts `place`, such as a file's name, before its complaint.
template <std::invocable Read>
auto naming(std::string_view place, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(std::string(place) + ": " + error.what());
  }
}

/// The bytes in the UTF-8 character that starts `text`, or 0 if there is no valid one.
[[nodiscard]] std::size_t utf8_length(std::string_view text);

/// A user's text for a message: in quotes, cut short, and without control characters.
[[nodiscard]] std::string quote(std::string_view text);

/// "1 column", "2 columns".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// Without blanks at either end.
[[nodiscard]] std::string_view trim(std::string_view text);

/// With small ASCII letters for capitals.
[[nodiscard]] std::string lower_case(std::string_view text);

/// Equal but for the case of ASCII letters.
[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);

/// Whether the text is one of the words, but for the case of ASCII letters.
[[nodiscard]] bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words);

[[nodiscard]] bool is_utf8(std::string_view text);

/// Whether the bytes start with the byte order mark of UTF-16.
[[nodiscard]] bool is_utf16(std::string_view bytes);

[[nodiscard]] inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

/// Drops a byte order mark, and turns text that is marked as UTF-16 into UTF-8, which it keeps in `storage`.
[[nodiscard]] std::string_view as_utf8(std::string_view bytes, std::string& storage);

}  // namespace squasher
