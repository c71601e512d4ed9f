#pragma once

// The options that say how to read a data file, and the account of what was read.

#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "squasher/io/json_writer.hpp"
#include "squasher/io/samples.hpp"

namespace squasher::cli {

/// --numbers.
[[nodiscard]] Option numbers_option();
/// --label, --ignore, --labels, --skip, --limit and --numbers.
[[nodiscard]] std::vector<Option> table_options();
/// Those, and --image, --classes and --pool.
[[nodiscard]] std::vector<Option> image_options();

/// "28x28".
[[nodiscard]] std::string image_text(ImageSize image);
/// The reverse; the separator may also be X, *, a comma or the multiplication sign.
[[nodiscard]] ImageSize parse_image_size(const std::string& text);

[[nodiscard]] Numbers numbers_from(const Arguments& arguments);
/// Whichever of these options the user gave, and without --classes those of a network's `training`. For a second file,
/// such as test data, reset `limit` and `labels_file`.
[[nodiscard]] DataOptions data_options_from(const Arguments& arguments,
                                            const std::map<std::string, std::string>& training = {});

/// Reads a data file, and says on standard error what it took from it. Every command reads its data so.
[[nodiscard]] DataFile read_and_tell(const std::filesystem::path& path, const DataOptions& options,
                                     const DataNeeds& needs);
/// The same account as a JSON field, which is called "read" for a command's main data file.
void write_reading(JsonWriter& json, std::string_view key, const Reading& reading);

}  // namespace squasher::cli
