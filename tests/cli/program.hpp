#pragma once

// Runs the built program as a user would.

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "squasher/scalars/interval.hpp"
#include "support/scratch_folder.hpp"

using Words = std::vector<std::string>;

namespace squasher {
inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}
}  // namespace squasher
using squasher::operator+;

struct ProgramRun {
  /// The exit status, or 128 plus the number of the signal that ended it.
  int status = 0;
  std::string out;
  std::string err;

  /// Standard output, parsed. Include <nlohmann/json.hpp> to use it.
  [[nodiscard]] nlohmann::json json() const;
};

/// run_squasher({"eval", model, data, "--json"}). No shell is involved, and standard input is empty.
[[nodiscard]] ProgramRun run_squasher(const Words& arguments);

/// The interval that {"lo": ..., "hi": ...} stands for.
[[nodiscard]] squasher::Interval enclosure_of(const nlohmann::json& ends, squasher::Bits bits = squasher::Bits{512});

/// Checks that the run exited with 2, printed no result, and has each of `phrases` in its message.
void check_refused(const ProgramRun& run, const std::vector<std::string>& phrases);
