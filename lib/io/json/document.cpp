#include "io/json/document.hpp"

#include <fmt/core.h>

#include "squasher/scalars/error.hpp"

namespace squasher {

JsonCursor::Names read_document(JsonCursor& cursor, std::string_view format, const JsonCursor::ReadMember& read_field) {
  const std::string wanted = fmt::format(R"(this file needs "format": "{}")", format);
  JsonCursor::Names names = cursor.for_each_member([&](const std::string& name) {
    if (name == "format") {
      if (cursor.scalar() != format) cursor.fail(wanted);
    } else if (name == "version") {
      if (cursor.number() != Exact(1)) cursor.fail(fmt::format("this program reads {} files of version 1", format));
    } else {
      read_field(name);
    }
  });
  cursor.finish();
  if (!names.contains("format")) throw InputError(wanted);
  require_field(names, "version");
  return names;
}

void require_field(const JsonCursor::Names& names, std::string_view name) {
  if (!names.contains(name)) throw InputError(fmt::format("the field \"{}\" is missing", name));
}

}  // namespace squasher
