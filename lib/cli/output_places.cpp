#include "cli/output_places.hpp"

#include <fmt/core.h>

#include "squasher/io/files.hpp"

namespace squasher::cli {

void check_output_place(const Arguments& arguments, const std::filesystem::path& output,
                        const std::vector<std::string_view>& others) {
  check_writable(output);
  const auto place = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  for (const std::string_view other : others) {
    if (!arguments.has(other) || place(output).empty() || place(arguments.text(other)) != place(output)) continue;
    throw InputError(
        fmt::format("the output {} and {} are the same file; choose another name or folder", output.string(), other));
  }
}

}  // namespace squasher::cli
