#include "squasher/io/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "io/large_pages.hpp"
#include "io/text.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path, std::string_view reason) {
  throw InputError(fmt::format("cannot {} {}: {}", verb, path.string(), reason));
}

std::string system_message(int code = errno) { return std::generic_category().message(code); }

/// The descriptor that a resolved path such as /dev/fd/1 stands for, or -1.
int descriptor_at(const fs::path& place) {
  std::error_code error;
  int descriptor = -1;
  const std::string name = place.filename();
  if (fs::equivalent(place.parent_path(), "/dev/fd", error)) {
    std::from_chars(name.data(), name.data() + name.size(), descriptor);
  }
  return descriptor;
}

/// Opening /dev/stdout anew would empty the file that it leads to, so the descriptor itself is used.
std::FILE* open_stream(const fs::path& path) {
  const int descriptor = descriptor_at(output_place(path));
  if (descriptor == STDOUT_FILENO) std::fflush(stdout);
  return descriptor < 0 ? std::fopen(path.c_str(), "wb") : fdopen(dup(descriptor), "wb");
}

fs::path temporary_name(const fs::path& folder) {
  static std::atomic<unsigned> serial = 0;
  return folder / fmt::format(".squasher-{}-{}.tmp", getpid(), serial++);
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
    std::error_code error;
    place_ = output_place(file.path);
    fs::create_directories(place_.parent_path(), error);
    if (error) fail("write", file.path, error.message());

    const fs::path name = temporary_name(place_.parent_path());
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

/// A file's bytes in pieces, unpacked if it is gzipped. zlib's gzread would drop what follows the packed data unsaid.
class Source {
 public:
  explicit Source(const fs::path& path)
      : path_(path),
        file_(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), std::fclose) {
    if (!file_) fail("read", path, system_message());
    refill();
    is_packed_ = unread_.starts_with("\x1f\x8b");
    if (is_packed_ && inflateInit2(&zlib_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() { inflateEnd(&zlib_); }

  /// Empty at the end. It lasts until the next call.
  std::string_view next() {
    if (is_packed_) return unpack();
    refill();
    return std::exchange(unread_, {});
  }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{1} << 16U;

  void refill() {
    if (!unread_.empty()) return;
    unread_ = {read_.data(), std::fread(read_.data(), 1, read_.size(), file_.get())};
    if (std::ferror(file_.get()) != 0) fail("read", path_, system_message());
  }

  std::string_view unpack() {
    unpacked_.resize(piece_bytes);
    zlib_.next_out = reinterpret_cast<Bytef*>(unpacked_.data());
    zlib_.avail_out = piece_bytes;
    while (zlib_.avail_out > 0) {
      refill();
      if (status_ == Z_STREAM_END) {  // Another gzip member may follow.
        if (unread_.empty()) break;
        if (unread_[0] != '\x1f')
          fail("read", path_, "bytes that are not gzipped follow the gzip data; pack it all again");
        inflateReset(&zlib_);
      }
      zlib_.next_in = reinterpret_cast<const Bytef*>(unread_.data());
      zlib_.avail_in = unread_.size();
      status_ = inflate(&zlib_, Z_NO_FLUSH);
      if (status_ != Z_OK && status_ != Z_STREAM_END) fail("read", path_, "the gzip data is damaged or cut off");
      unread_.remove_prefix(unread_.size() - zlib_.avail_in);
    }
    return {unpacked_.data(), piece_bytes - zlib_.avail_out};
  }

  const fs::path& path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string read_ = std::string(piece_bytes, '\0');
  std::string unpacked_;
  std::string_view unread_;
  bool is_packed_ = false;
  z_stream zlib_{};
  int status_ = Z_OK;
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

  Source source(path);
  std::string bytes;
  std::string_view piece = source.next();
  if (options.check_start != nullptr) naming(path.string(), [&] { options.check_start(piece); });
  if (!unknown_size) reserve_in_large_pages(bytes, size_on_disk);
  for (; !piece.empty(); piece = source.next()) {
    check_size(bytes.size() + piece.size());
    bytes += piece;
  }
  return bytes;
}

fs::path output_place(const fs::path& path) {
  constexpr int max_links = 40;
  fs::path place = fs::absolute(path);
  for (int links = 0; links < max_links; ++links) {
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(place.parent_path(), error);
    if (error) fail("write", path, error.message());
    place = folder / place.filename();
    if (descriptor_at(place) >= 0 || !fs::is_symlink(place, error)) return place;
    place = folder / fs::read_symlink(place, error);
  }
  fail("write", path, system_message(ELOOP));
}

bool is_stream(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error) || descriptor_at(output_place(path)) >= 0;
}

void check_writable(const fs::path& path) {
  std::error_code error;
  if (!path.has_filename() || fs::is_directory(path, error)) fail("write", path, "it is a folder; name a file");
  const fs::path place = output_place(path);
  if (const int descriptor = descriptor_at(place); descriptor >= 0) {
    const int flags = fcntl(descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) fail("write", path, system_message(EBADF));
    return;
  }
  if (faccessat(AT_FDCWD, place.c_str(), W_OK, AT_EACCESS) != 0 && errno != ENOENT)
    fail("write", path, system_message());
  if (is_stream(place)) return;

  // Even a writable file is replaced by a new one, so its folder must take one.
  fs::path folder = place.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, error)) folder = folder.parent_path();
  const fs::path trial = temporary_name(folder);
  if (!write_and_close(std::fopen(trial.c_str(), "wbx"), "", false)) {
    fail("write", path, fmt::format("no file can be made in {}: {}", folder.string(), system_message()));
  }
  std::remove(trial.c_str());
}

void write_files(const std::vector<OutputFile>& files) {
  for (const OutputFile& file : files) check_writable(file.path);
  std::vector<StagedFile> staged(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!is_stream(files[i].path)) staged[i].write(files[i]);
  }
  for (const OutputFile& file : files) {
    if (is_stream(file.path) && !write_and_close(open_stream(file.path), file.content, false)) {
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
