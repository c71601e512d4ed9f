#pragma once

#include <string>
#include <vector>

#include "squasher/scalars/exact.hpp"
#include "support/catch.hpp"

/// The message of the InputError that `read` throws.
template <std::invocable Read>
std::string refusal(const Read& read) {
  try {
    static_cast<void>(read());
  } catch (const squasher::InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

/// Checks that `expression` is refused with `phrase` in the message.
#define CHECK_REFUSED(expression, phrase)                         \
  do {                                                            \
    const std::string said = refusal([&] { return expression; }); \
    CAPTURE(said, phrase);                                        \
    CHECK(said.find(phrase) != std::string::npos);                \
  } while (false)

inline std::vector<squasher::Exact> exact_list(std::initializer_list<const char*> texts) {
  std::vector<squasher::Exact> numbers;
  for (const char* text : texts) numbers.push_back(squasher::Exact::parse(text));
  return numbers;
}
