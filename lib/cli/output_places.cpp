#include "cli/output_places.hpp"

#include <fmt/core.h>

#include "io/text.hpp"
#include "squasher/io/files.hpp"

namespace squasher::cli {

void check_distinct(const std::filesystem::path& output, const std::filesystem::path& other, std::string_view role) {
  if (other.empty() || output_place(other) != output_place(output)) return;
  throw InputError(
      fmt::format("the output {} and {} are the same file; choose another name or folder", output.string(), role));
}

void check_ending(const Arguments& arguments, std::string_view option, std::string_view format,
                  std::initializer_list<std::string_view> endings) {
  if (!arguments.has(option)) return;
  const std::string ending = std::filesystem::path(arguments.text(option)).extension();
  if (ending.empty() || is_one_of(ending, endings)) return;
  throw InputError(fmt::format("{} writes {}, but {} ends in {}; end the name in {}", option, format,
                               arguments.text(option), ending, *endings.begin()));
}

void check_output_place(const Arguments& arguments, const std::filesystem::path& output,
                        const std::vector<std::string_view>& others) {
  check_writable(output);
  for (const std::string_view other : others) {
    if (arguments.has(other)) check_distinct(output, arguments.text(other), other);
  }
}

}  // namespace squasher::cli
