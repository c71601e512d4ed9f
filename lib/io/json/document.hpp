#pragma once

// What our JSON files have in common: one object, with "format" and "version".

#include "io/json/cursor.hpp"

namespace squasher {

/// Checks those two fields, and leaves the value of each other one to `read_field`. Returns the names of all.
[[nodiscard]] JsonCursor::Names read_document(JsonCursor& cursor, std::string_view format,
                                              const JsonCursor::ReadMember& read_field);

/// An InputError unless `name` is among them.
void require_field(const JsonCursor::Names& names, std::string_view name);

}  // namespace squasher
