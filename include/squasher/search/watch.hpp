#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace squasher {

/// Lets the caller follow a long call, and end it early.
struct Watch {
  /// Once a stop is requested, the call returns soon with what it has proved so far.
  std::stop_token stop = {};
  /// Called on the calling thread, at most ten times a second. `spent` is the share of the budget, from 0 to 1.
  std::function<void(std::string_view status, double spent)> progress = {};
};

}  // namespace squasher
