#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/embedded/c_code.hpp"
#include "squasher/io/certificate.hpp"
#include "squasher/io/files.hpp"

namespace squasher::cli {

/// In hexadecimal, as sha256sum prints it.
[[nodiscard]] std::string sha256(std::string_view bytes);

/// Of what a file holds, unpacked if it is gzipped. Empty for a pipe, which cannot be read twice.
[[nodiscard]] std::string sha256_of_file(const std::filesystem::path& path);

/// The three C files, without a folder.
[[nodiscard]] std::vector<OutputFile> files_of(CCode code, const std::string& name);

/// Each file must have its stored sum, and be exactly what the stored integers and claims print as.
[[nodiscard]] Rechecked check_files(const Certificate& certificate, const std::filesystem::path& folder);

}  // namespace squasher::cli
