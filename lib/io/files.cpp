#include "squasher/io/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "io/text.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path, std::string_view reason) {
  throw InputError(fmt::format("cannot {} {}: {}", verb, path.string(), reason));
}

std::string system_message(int code = errno) { return std::generic_category().message(code); }

/// A device or a pipe, such as /dev/stdout, which must not be replaced by a file.
bool is_stream(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error);
}

/// Writes the bytes and closes the file. If that fails, errno says why.
bool write_and_close(std::FILE* file, const std::string& content, bool to_disk) {
  if (file == nullptr) return false;
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                       std::fflush(file) == 0 && (!to_disk || fsync(fileno(file)) == 0);
  return std::fclose(file) == 0 && written;
}

/// A finished file under a temporary name beside its place. It is removed unless it is committed.
class StagedFile {
 public:
  StagedFile() = default;
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (!temporary_.empty()) std::remove(temporary_.c_str());
  }

  void write(const OutputFile& file) {
    static std::atomic<unsigned> serial = 0;
    std::error_code error;
    place_ = fs::weakly_canonical(fs::absolute(file.path), error);  // Write through a link, and keep it.
    if (!error) fs::create_directories(place_.parent_path(), error);
    if (error) fail("write", file.path, error.message());

    const fs::path name = place_.parent_path() / fmt::format(".squasher-{}-{}.tmp", getpid(), serial++);
    std::FILE* stream = std::fopen(name.c_str(), "wbx");
    if (stream == nullptr) fail("write", file.path, system_message());
    temporary_ = name;
    if (const fs::file_status old = fs::status(place_, error); !error) fs::permissions(name, old.permissions(), error);
    if (!write_and_close(stream, file.content, true)) fail("write", file.path, system_message());
  }

  void commit() {
    if (std::rename(temporary_.c_str(), place_.c_str()) != 0) fail("write", place_, system_message());
    temporary_.clear();
  }

 private:
  fs::path place_;
  fs::path temporary_;
};

}  // namespace

std::string read_file(const fs::path& path, const ReadOptions& options) {
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= options.max_bytes) return;
    const std::size_t mebibytes = (options.max_bytes + 1) >> 20U;
    fail("read", path,
         fmt::format("it is over the limit of {}",
                     mebibytes < 1024 ? fmt::format("{} MiB", mebibytes) : fmt::format("{} GiB", mebibytes / 1024)));
  };
  std::error_code unknown_size;
  const std::uintmax_t size_on_disk = fs::file_size(path, unknown_size);
  if (!unknown_size) check_size(size_on_disk);

  // zlib passes a file through if it is not gzipped.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail("read", path, system_message());

  std::string bytes;
  std::string piece(std::size_t{1} << 16U, '\0');
  const auto read_piece = [&] {
    const int count = gzread(file.get(), piece.data(), piece.size());
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK)
      fail("read", path, status == Z_ERRNO ? system_message() : "the gzip data is damaged or cut off");
    check_size(bytes.size() + count);
    bytes.append(piece, 0, count);
    return count > 0;
  };
  read_piece();
  if (options.check_start != nullptr) naming(path.string(), [&] { options.check_start(bytes); });
  if (!unknown_size) bytes.reserve(size_on_disk);
  while (read_piece()) {
  }
  return bytes;
}

void check_writable(const fs::path& path) {
  std::error_code error;
  if (!path.has_filename() || fs::is_directory(path, error)) fail("write", path, "it is a folder; name a file");
  fs::path existing = fs::absolute(path);
  if (!fs::exists(existing, error)) {
    while (existing.has_relative_path() && !fs::exists(existing, error)) existing = existing.parent_path();
    if (!fs::is_directory(existing, error)) fail("write", path, system_message(ENOTDIR));
  }
  if (access(existing.c_str(), W_OK) != 0) fail("write", path, system_message());
}

void write_files(const std::vector<OutputFile>& files) {
  for (const OutputFile& file : files) check_writable(file.path);
  std::vector<StagedFile> staged(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!is_stream(files[i].path)) staged[i].write(files[i]);
  }
  for (const OutputFile& file : files) {
    if (is_stream(file.path) && !write_and_close(std::fopen(file.path.c_str(), "wb"), file.content, false)) {
      fail("write", file.path, system_message());
    }
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!is_stream(files[i].path)) staged[i].commit();
  }
}

void write_file(const fs::path& path, std::string content) {
  std::vector<OutputFile> files;
  files.push_back({path, std::move(content)});
  write_files(files);
}

}  // namespace squasher
