#include "squasher/io/case_file.hpp"

#include "io/json/document.hpp"
#include "io/text.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/json_writer.hpp"

namespace squasher {
namespace {

constexpr std::string_view format_name = "squasher-case";
/// Names are looked up one by one.
constexpr std::size_t max_values = 1000;

constexpr std::size_t max_bytes = std::size_t{16} << 20U;

void flatten(JsonCursor& cursor, std::vector<Exact>& numbers) {
  if (cursor.peek() != '[') return numbers.push_back(cursor.number());
  for (bool more = cursor.enter_array(); more; more = cursor.next_item()) flatten(cursor, numbers);
}

Case read_values(JsonCursor& cursor) {
  Case values;
  cursor.for_each_member([&](const std::string& name) {
    if (values.entries().size() == max_values) cursor.fail("a case may have up to 1000 names; use lists");
    if (cursor.peek() != '[') {
      values.set(name, cursor.number());
      return;
    }
    std::vector<Exact> numbers;
    flatten(cursor, numbers);
    values.set(name, numbers);
  });
  return values;
}

}  // namespace

CaseFile parse_case(std::string_view json) {
  if (json.size() > max_bytes) throw InputError("a case file may have at most 16 MiB");
  std::string storage;
  JsonCursor cursor(as_utf8(json, storage));
  CaseFile file;
  const JsonCursor::Names names = read_document(cursor, format_name, [&](const std::string& name) {
    if (name == "claim" || name == "mutant") {
      (name == "claim" ? file.claim : file.mutant) = cursor.scalar();
    } else if (name == "values") {
      file.values = read_values(cursor);
    } else {
      cursor.skip_value();
    }
  });
  require_field(names, "values");
  return file;
}

CaseFile read_case(const std::filesystem::path& path) {
  const std::string content = read_file(path, {max_bytes});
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
