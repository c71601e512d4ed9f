#pragma once

#include <concepts>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "squasher/scalars/exact.hpp"

namespace squasher {

/// Writes indented JSON as it goes, and ends it with a newline when the outermost value closes.
///
///   JsonWriter json(std::cout);
///   json.begin_object().field("verdict", verdict).field("risk", interval).field("outputs", vector_of_intervals);
///   json.key("claims").begin_array();
///   for (...) json.begin_object().field("id", id).end_object();
///   json.end_array().end_object();
class JsonWriter {
 public:
  enum class Layout { lines, one_line };

  /// Collects the text for `take`.
  JsonWriter() = default;
  /// Passes the text on in large pieces.
  explicit JsonWriter(std::ostream& stream) : stream_(&stream) {}

  JsonWriter& begin_object(Layout layout = Layout::lines) { return open('{', layout); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array(Layout layout = Layout::lines) { return open('[', layout); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& null() { return bare("null"); }
  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view text);
  /// A plain number that reads back as the same double; null unless finite.
  JsonWriter& value(double number);
  /// A plain number, or true or false.
  template <std::integral I>
  JsonWriter& value(I number) {
    if constexpr (std::same_as<I, bool>) {
      return bare(number ? "true" : "false");
    } else {
      return bare(std::to_string(number));
    }
  }
  /// {"lo": "...", "hi": "..."}, rounded outward. 0 digits means the precision's digits plus two.
  JsonWriter& value(const Interval& enclosure, int digits = 0);
  /// These four are strings.
  JsonWriter& value(const Exact& number) { return value(number.to_string()); }
  JsonWriter& value(const Integer& number) { return value(number.to_string()); }
  JsonWriter& value(const Rational& number) { return value(number.to_string()); }
  JsonWriter& value(Verdict verdict) { return value(to_string(verdict)); }

  /// An array, from a vector or span of any of these.
  template <class List>
  requires(!std::convertible_to<List, std::string_view>) && requires(const List& list) { *list.begin(); }
  JsonWriter& value(const List& list) {
    using Item = std::remove_cvref_t<decltype(*list.begin())>;
    begin_array(std::is_arithmetic_v<Item> || std::same_as<Item, Exact> ? Layout::one_line : Layout::lines);
    for (const auto& item : list) value(item);
    return end_array();
  }

  template <class T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  [[nodiscard]] std::string take() { return std::move(text_); }

 private:
  struct Level {
    Layout layout;
    bool is_empty;
  };

  JsonWriter& open(char bracket, Layout layout);
  JsonWriter& close(char bracket);
  JsonWriter& bare(std::string_view text);
  void begin_value();
  JsonWriter& end_value();
  void append_quoted(std::string_view text);
  void new_line();

  std::ostream* stream_ = nullptr;
  std::string text_;
  std::vector<Level> levels_;
  bool after_key_ = false;
};

}  // namespace squasher
