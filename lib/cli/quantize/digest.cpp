#include "cli/quantize/digest.hpp"

#include <fmt/core.h>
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

Rechecked check_files(const Certificate& certificate, const std::filesystem::path& folder) {
  const CCode code = print_c(certificate.quantized, certificate.name, certificate.c_options);
  for (const OutputFile& file : files_of(code, certificate.name)) {
    const std::string path = folder / file.path;
    if (!std::filesystem::exists(path))
      return {Verdict::undecided, path + " is missing; it belongs beside the certificate"};
    const std::string sum = sha256_of_file(path);
    const auto stored = certificate.file_sha256.find(file.path);
    if (stored == certificate.file_sha256.end() || stored->second != sum) {
      return {Verdict::refuted, path + " has not the SHA-256 sum that the certificate gives"};
    }
    if (sum == sha256(file.content) && code.fingerprint == certificate.fingerprint) continue;
    if (certificate.tool_version == SQUASHER_VERSION) {
      return {Verdict::refuted, path + " is not the code of the certificate's integers and bounds"};
    }
    return {Verdict::undecided, fmt::format("this version prints other code than {}; recheck with version {}", path,
                                            certificate.tool_version)};
  }
  return {Verdict::proved, ""};
}

}  // namespace squasher::cli
