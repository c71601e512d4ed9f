#pragma once

// The options that say how to read a data file, shared by the commands that take one.

#include <vector>

#include "cli/command.hpp"
#include "squasher/io/samples.hpp"

namespace squasher::cli {

/// --numbers.
[[nodiscard]] Option numbers_option();
/// --label, --ignore, --limit and --numbers.
[[nodiscard]] std::vector<Option> table_options();
/// Those, and --image, --labels, --classes and --pool.
[[nodiscard]] std::vector<Option> image_options();

/// "28x28".
[[nodiscard]] std::string image_text(ImageSize image);

[[nodiscard]] Numbers numbers_from(const Arguments& arguments);
/// Whichever of these options the user gave. For a second file, such as test data, reset `limit` and `labels_file`.
[[nodiscard]] DataOptions data_options_from(const Arguments& arguments);

}  // namespace squasher::cli
