#include "cli/output_places.hpp"

#include <fmt/core.h>

#include "squasher/io/files.hpp"

namespace squasher::cli {

void check_distinct(const std::filesystem::path& output, const std::filesystem::path& other, std::string_view role) {
  const auto place = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  const std::filesystem::path target = place(output);
  if (target.empty() || place(other) != target) return;
  throw InputError(
      fmt::format("the output {} and {} are the same file; choose another name or folder", output.string(), role));
}

void check_output_place(const Arguments& arguments, const std::filesystem::path& output,
                        const std::vector<std::string_view>& others) {
  check_writable(output);
  for (const std::string_view other : others) {
    if (arguments.has(other)) check_distinct(output, arguments.text(other), other);
  }
}

}  // namespace squasher::cli
