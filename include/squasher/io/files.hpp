#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace squasher {

/// A larger file is refused, and so is one that unpacks to more.
inline constexpr std::size_t max_file_bytes = (std::size_t{1} << 31) - 1;

struct ReadOptions {
  std::size_t max_bytes = max_file_bytes;
  /// Sees the first 64 KiB and may throw InputError, so that a wrong file is refused before the rest is read.
  void (*check_start)(std::string_view) = nullptr;
};

/// The bytes of a file, unpacked if it is gzipped. The path "-" is standard input. Failures are InputErrors.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, const ReadOptions& options = {});

struct OutputFile {
  std::filesystem::path path;
  std::string content;
};

/// Writes all the files whole, or throws InputError and leaves what was there: each goes to a temporary file beside
/// its place, and they are renamed once all are on disk. Missing folders are made.
void write_files(const std::vector<OutputFile>& files);
void write_file(const std::filesystem::path& path, std::string content);

/// Where writing to `path` ends up, past all links, whether or not a file is there yet.
[[nodiscard]] std::filesystem::path output_place(const std::filesystem::path& path);
/// A device, a pipe or an open descriptor such as /dev/stdout, which is written to and never replaced.
[[nodiscard]] bool is_stream(const std::filesystem::path& path);

/// Throws the InputError that writing there would, as far as it can be foreseen. Call it before a long computation.
void check_writable(const std::filesystem::path& path);

}  // namespace squasher
