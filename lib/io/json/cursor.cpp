#include "io/json/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "io/text.hpp"

namespace squasher {
namespace {

/// The characters of numbers and fractions, true, false and null; and of Python's NaN and Infinity, which `number` then
/// refuses.
constexpr std::array<bool, 256> is_bare = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) {
    table[c] =
        (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '+' || c == '-' || c == '.' || c == '/';
  }
  return table;
}();

/// Whether all eight lie from '-' to '9': digits, a point, a minus, or a slash.
bool are_eight_of_a_decimal(const char* characters) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::uint64_t word = 0;
  std::memcpy(&word, characters, sizeof word);
  return (((word - '-' * ones) | (word + (0x7F - '9') * ones) | word) & 0x80 * ones) == 0;
}

void append_utf8(std::string& text, unsigned code) {
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((more == 0 ? 0 : 0xFF80 >> more) | code >> 6 * more);
  for (int i = more; i-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

}  // namespace

JsonCursor::JsonCursor(std::string_view document) : text_(without_byte_order_mark(document)) {}

bool JsonCursor::enter(char opening, char closing, const char* expected) {
  if (peek() != opening) fail_expecting(expected);
  if (depth_ == max_depth) fail(fmt::format("values are nested more than {} deep", max_depth));
  ++at_;
  ++depth_;
  return peek() != closing || next(closing, expected);
}

bool JsonCursor::next(char closing, const char* expected) {
  const char found = peek();
  if (found != ',' && found != closing) fail_expecting(expected);
  ++at_;
  if (found == closing) --depth_;
  if (found == ',' && peek() == closing) fail("JSON allows no comma before a closing bracket; remove it");
  return found == ',';
}

std::string JsonCursor::key() {
  if (peek() != '"') fail_expecting("a name in double quotes");
  std::string name(string());
  if (peek() != ':') fail_expecting("':'");
  ++at_;
  return name;
}

JsonCursor::Names JsonCursor::for_each_member(const ReadMember& read) {
  Names names;
  for (bool more = enter_object(); more; more = next_member()) {
    const auto [name, is_new] = names.insert(key());
    if (!is_new) fail(quote(*name) + " is given twice; remove one");
    read(*name);
  }
  return names;
}

std::string_view JsonCursor::scalar() {
  if (peek() == '"') return string();
  std::size_t end = at_;
  // Most of a long number is passed eight characters at a time.
  while (end + 8 <= text_.size() && are_eight_of_a_decimal(&text_[end])) end += 8;
  while (end < text_.size() && is_bare[static_cast<unsigned char>(text_[end])]) ++end;
  if (end == at_) fail_expecting("a number or a string");
  const std::string_view token = text_.substr(at_, end - at_);
  at_ = end;
  return token;
}

Exact JsonCursor::number(Numbers numbers) {
  static_cast<void>(peek());
  const std::size_t start = at_;
  const std::string_view token = scalar();
  try {
    return parse_number(token, numbers);
  } catch (const InputError& error) {
    fail_at(start, error.what());
  }
}

void JsonCursor::skip_value() {
  if (peek() == '[') {
    for (bool more = enter_array(); more; more = next_item()) skip_value();
  } else if (peek() == '{') {
    for (bool more = enter_object(); more; more = next_member()) {
      static_cast<void>(key());
      skip_value();
    }
  } else {
    static_cast<void>(scalar());
  }
}

void JsonCursor::finish() {
  if (peek() != '\0' || at_ != text_.size()) fail_expecting("the end of the file");
}

std::string_view JsonCursor::string() {
  const std::size_t start = ++at_;
  const std::string_view plain = text_.substr(start, text_.find('"', start) - start);
  if (plain.find('\\') == std::string_view::npos && start + plain.size() < text_.size()) {
    at_ += plain.size() + 1;
    return plain;
  }
  unescaped_.clear();
  while (at_ < text_.size() && text_[at_] != '"') {
    if (text_[at_] == '\\') {
      unescape();
    } else {
      unescaped_ += text_[at_++];
    }
  }
  if (at_ == text_.size()) fail_at(start - 1, "this string does not end; is the file cut off?");
  ++at_;
  return unescaped_;
}

void JsonCursor::unescape() {
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  if (const std::size_t which = at_ + 1 < text_.size() ? letters.find(text_[at_ + 1]) : letters.size();
      which < letters.size()) {
    unescaped_ += meanings[which];
    at_ += 2;
    return;
  }
  unsigned code = code_unit();
  if (code >> 10 == 0xD800 >> 10 && text_.substr(at_).starts_with("\\u")) {
    code = 0x10000 + ((code & 0x3FF) << 10 | (code_unit() & 0x3FF));
  }
  append_utf8(unescaped_, code);
}

/// Reads \uXXXX.
unsigned JsonCursor::code_unit() {
  const std::string_view escape = text_.substr(at_, 6);
  unsigned code = 0;
  if (escape.size() < 6 || escape[1] != 'u' ||
      std::from_chars(&escape[2], &escape[5] + 1, code, 16).ptr <= &escape[5]) {
    fail("this is no JSON escape; write a backslash as \\\\");
  }
  at_ += escape.size();
  return code;
}

void JsonCursor::fail_expecting(const char* expected) {
  if (at_ == text_.size()) fail(fmt::format("expected {}, but the text ends; is the file cut off?", expected));
  const std::string_view rest = text_.substr(at_, 20);
  fail(fmt::format("expected {}, not {}", expected, quote(rest.substr(0, rest.find_first_of("\r\n")))));
}

void JsonCursor::fail_at(std::size_t offset, std::string_view message) const {
  const std::string_view before = text_.substr(0, offset);
  throw InputError(fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                               before.size() - before.rfind('\n'), message));
}

}  // namespace squasher
