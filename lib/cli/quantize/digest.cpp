#include "cli/quantize/digest.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

namespace squasher::cli {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data()) == nullptr) {
    throw std::runtime_error("OpenSSL could not compute a SHA-256 sum");
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256_of_file(const std::filesystem::path& path) {
  std::error_code error;
  return path == "-" || std::filesystem::is_other(path, error) ? "" : sha256(read_file(path));
}

std::vector<OutputFile> files_of(CCode code, const std::string& name) {
  return {{name + ".h", std::move(code.header)},
          {name + ".c", std::move(code.source)},
          {name + "_selftest.c", std::move(code.self_test)}};
}

}  // namespace squasher::cli
