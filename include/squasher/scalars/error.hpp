#pragma once

#include <stdexcept>

namespace squasher {

/// The caller's input is wrong. The message names the place and says what to change; the program exits with 2.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace squasher
