#pragma once

// A parser may refuse its input with an InputError. Any other exception, and any failed `require`, is a finding.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "squasher/scalars/error.hpp"

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// What `parse` returns, or nothing if it refuses.
template <class Parse>
auto unless_refused(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const squasher::InputError&) {
    return std::nullopt;
  }
}

inline void require(bool condition) {
  if (!condition) std::abort();
}
