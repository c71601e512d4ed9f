#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace squasher::cli {

/// Throws InputError if `output` is the file `other`, which the message calls `role`.
void check_distinct(const std::filesystem::path& output, const std::filesystem::path& other, std::string_view role);

/// Throws InputError if the file that `option` names has an ending, and it is none of those of its `format`.
void check_ending(const Arguments& arguments, std::string_view option, std::string_view format,
                  std::initializer_list<std::string_view> endings);

/// Throws InputError now, and not after the work, if `output` cannot be written or would replace the file that one of
/// the options in `others` names.
void check_output_place(const Arguments& arguments, const std::filesystem::path& output,
                        const std::vector<std::string_view>& others);

}  // namespace squasher::cli
