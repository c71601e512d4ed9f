#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "squasher/io/numbers.hpp"

namespace squasher {

/// Reads JSON (RFC 8259) piece by piece, and builds nothing. A bare number stays text, so 1e400 is exact. Errors are
/// InputErrors with the line and column.
///
/// simdjson 3.0 gives such raw tokens too, but took 1.3 to 1.4 times as long to read a million decimal weights, and it
/// has one message for a cut-off file, a missing comma and a spare one.
///
///   for (bool more = cursor.enter_array(); more; more = cursor.next_item()) values.push_back(cursor.number());
class JsonCursor {
 public:
  static constexpr std::size_t max_depth = 100;
  using Names = std::set<std::string, std::less<>>;
  using ReadMember = std::function<void(const std::string& name)>;

  /// A leading byte order mark is passed over.
  explicit JsonCursor(std::string_view document);

  /// The first character of the next value, or 0 at the end.
  [[nodiscard]] char peek() {
    while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  /// Each says whether an item or member follows. A member starts with `key`.
  [[nodiscard]] bool enter_array() { return enter('[', ']', "a list [...]"); }
  [[nodiscard]] bool next_item() { return next(']', "',' or ']'"); }
  [[nodiscard]] bool enter_object() { return enter('{', '}', "an object {...}"); }
  [[nodiscard]] bool next_member() { return next('}', "',' or '}'"); }
  [[nodiscard]] std::string key();
  /// Goes through an object, and leaves each value to `read`. Returns the names; one that comes twice is refused.
  Names for_each_member(const ReadMember& read);

  /// The content of a string, or the text of a bare value. It lasts until the next call.
  [[nodiscard]] std::string_view scalar();
  /// A bare number or one in a string.
  [[nodiscard]] Exact number(Numbers numbers = Numbers::exact);
  void skip_value();
  /// Checks that nothing follows.
  void finish();

  [[nodiscard]] std::string_view document() const { return text_; }
  [[nodiscard]] std::size_t offset() const { return at_; }
  [[noreturn]] void fail(std::string_view message) const { fail_at(at_, message); }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

  bool enter(char opening, char closing, const char* expected);
  bool next(char closing, const char* expected);
  [[noreturn]] void fail_at(std::size_t offset, std::string_view message) const;
  [[noreturn]] void fail_expecting(const char* expected);
  std::string_view string();
  void unescape();
  unsigned code_unit();

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::string unescaped_;
};

}  // namespace squasher
