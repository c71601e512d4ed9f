#include "io/json_value.hpp"

#include <algorithm>
#include <set>

#include "io/json_cursor.hpp"
#include "io/text.hpp"

namespace squasher {

JsonValue JsonValue::parse(std::string_view document) {
  if (document.size() > max_bytes) throw InputError("a JSON file of this kind may have at most 16 MiB");
  JsonCursor cursor(document);
  if (cursor.peek() != '{') cursor.fail("expected a JSON object, which starts with {");
  JsonValue value = read(cursor);
  cursor.finish();
  return value;
}

JsonValue JsonValue::read(JsonCursor& cursor) {
  JsonValue value;
  const char first = cursor.peek();
  value.document_ = cursor.document();
  value.begin_ = cursor.offset();
  if (first == '[') {
    value.kind_ = Kind::array;
    for (bool more = cursor.enter_array(); more; more = cursor.next_item()) value.children_.push_back(read(cursor));
  } else if (first == '{') {
    value.kind_ = Kind::object;
    std::set<std::string> names;
    for (bool more = cursor.enter_object(); more; more = cursor.next_member()) {
      std::string name = cursor.key();
      if (!names.insert(name).second) cursor.fail(quote(name) + " is given twice");
      value.children_.emplace_back(read(cursor)).key_ = std::move(name);
    }
  } else {
    value.text_ = cursor.scalar();
    value.kind_ = first != '"' && value.text_ == "null" ? Kind::null : Kind::scalar;
  }
  return value;
}

const std::vector<JsonValue>& JsonValue::items() const {
  if (kind_ != Kind::array) fail("expected a list [...]");
  return children_;
}

const std::vector<JsonValue>& JsonValue::members() const {
  if (kind_ != Kind::object) fail("expected an object {...}");
  return children_;
}

const JsonValue* JsonValue::find(std::string_view name) const {
  const auto found = std::ranges::find(members(), name, &JsonValue::key_);
  return found == children_.end() ? nullptr : &*found;
}

const JsonValue& JsonValue::at(std::string_view name) const {
  const JsonValue* member = find(name);
  if (member == nullptr) fail("the field " + quote(name) + " is missing");
  return *member;
}

const std::string& JsonValue::text() const {
  if (kind_ != Kind::scalar) fail("expected a number or a string");
  return text_;
}

Exact JsonValue::number(Numbers numbers) const {
  const std::string& token = text();
  try {
    return parse_number(token, numbers);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

void JsonValue::fail(std::string_view message) const {
  JsonCursor::fail_at(document_, begin_,
                      key_.empty() ? std::string(message) : quote(key_) + ": " + std::string(message));
}

}  // namespace squasher
