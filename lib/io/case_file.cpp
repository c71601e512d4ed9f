#include "squasher/io/case_file.hpp"

#include "io/json_value.hpp"
#include "io/text.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/json_writer.hpp"

namespace squasher {
namespace {

constexpr std::string_view format_name = "squasher-case";
/// Names are looked up one by one.
constexpr std::size_t max_values = 1000;

void flatten(const JsonValue& value, std::vector<Exact>& numbers) {
  if (value.kind() != JsonValue::Kind::array) return numbers.push_back(value.number());
  for (const JsonValue& item : value.items()) flatten(item, numbers);
}

Case read_values(const JsonValue& object) {
  if (object.members().size() > max_values) object.fail("a case may have up to 1000 names; use lists");
  Case values;
  for (const JsonValue& member : object.members()) {
    if (values.has(member.key())) member.fail(quote(member.key()) + " is given twice; remove one");
    std::vector<Exact> numbers;
    flatten(member, numbers);
    if (member.kind() == JsonValue::Kind::array) {
      values.set(member.key(), numbers);
    } else {
      values.set(member.key(), numbers.front());
    }
  }
  return values;
}

}  // namespace

CaseFile parse_case(std::string_view json) {
  std::string storage;
  const JsonValue root = JsonValue::parse(as_utf8(json, storage));
  const JsonValue* format = root.find("format");
  if (format == nullptr || format->text() != format_name) {
    (format != nullptr ? *format : root).fail(R"(a case file has "format": "squasher-case")");
  }
  if (root.at("version").number() != Exact(1)) root.at("version").fail("this program reads version 1 of case files");
  const auto text_or_nothing = [&](std::string_view name) {
    const JsonValue* member = root.find(name);
    return member != nullptr ? member->text() : std::string();
  };
  return {text_or_nothing("claim"), text_or_nothing("mutant"), read_values(root.at("values"))};
}

CaseFile read_case(const std::filesystem::path& path) {
  const std::string content = read_file(path, {JsonValue::max_bytes});
  return naming(path.string(), [&] { return parse_case(content); });
}

std::string to_json(const CaseFile& file) {
  JsonWriter json;
  json.begin_object().field("format", format_name).field("version", 1);
  if (!file.claim.empty()) json.field("claim", file.claim);
  if (!file.mutant.empty()) json.field("mutant", file.mutant);
  json.key("values").begin_object();
  for (const Case::Entry& entry : file.values.entries()) {
    if (entry.is_list) {
      json.field(entry.name, entry.values);
    } else {
      json.field(entry.name, entry.values.front());
    }
  }
  return json.end_object().end_object().take();
}

}  // namespace squasher
