#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/io/numbers.hpp"

namespace squasher {

class JsonCursor;

/// A small JSON object as a tree whose numbers keep their text. The text that was parsed must outlive it.
/// Asking for what is not there is an InputError that gives the line and column.
class JsonValue {
 public:
  enum class Kind { null, scalar, array, object };

  /// A value takes about 60 times the memory of its shortest text.
  static constexpr std::size_t max_bytes = std::size_t{16} << 20;

  [[nodiscard]] static JsonValue parse(std::string_view document);

  [[nodiscard]] Kind kind() const { return kind_; }
  /// The items of an array.
  [[nodiscard]] const std::vector<JsonValue>& items() const;
  /// The members of an object, in the file's order. Each knows its `key`.
  [[nodiscard]] const std::vector<JsonValue>& members() const;
  [[nodiscard]] const std::string& key() const { return key_; }
  /// A member, or null.
  [[nodiscard]] const JsonValue* find(std::string_view name) const;
  [[nodiscard]] const JsonValue& at(std::string_view name) const;

  /// The content of a string, or the text of a number, true or false.
  [[nodiscard]] const std::string& text() const;
  /// A bare number or one in a string.
  [[nodiscard]] Exact number(Numbers numbers = Numbers::exact) const;
  /// Throws an InputError with this value's place before the message.
  [[noreturn]] void fail(std::string_view message) const;

 private:
  static JsonValue read(JsonCursor& cursor);

  Kind kind_ = Kind::null;
  std::string key_;
  std::string text_;
  std::vector<JsonValue> children_;
  std::string_view document_;
  std::size_t begin_ = 0;
};

}  // namespace squasher
