#pragma once

// Other people's test files, which are no part of the project. docs/installation.md says where they come from.

#include <cstdlib>
#include <filesystem>

/// Tests run from the project's root.
inline std::filesystem::path external_folder() {
  const char* chosen = std::getenv("SQUASHER_EXTERNAL_FILES");
  return chosen != nullptr ? chosen : "../shared/external";
}
