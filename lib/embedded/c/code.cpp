#include "squasher/embedded/c_code.hpp"

#include <algorithm>
#include <boost/crc.hpp>

#include "embedded/c/text.hpp"

namespace squasher {
namespace {

using namespace embedded;

constexpr std::size_t max_name_length = 200;

constexpr std::string_view keywords =
    " auto break case char const continue default do double else enum extern float for goto if inline int long"
    " register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while"
    " _Bool _Complex _Imaginary ";
/// A header with one of these names would hide the C library's from every file that is compiled with -I.
constexpr std::string_view library_headers =
    // ISO C.
    " assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic"
    " stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype"
    // POSIX.
    " aio cpio devctl dirent dlfcn endian fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen libintl monetary"
    " mqueue ndbm netdb nl_types poll pthread pwd regex sched search semaphore spawn strings syslog tar termios ulimit"
    " unistd utime utmpx wordexp"
    // What glibc and newlib add, and include themselves.
    " _ansi _newlib_version _syslist alloca features getopt ieeefp malloc memory newlib picolibc reent ";

constexpr std::string_view fingerprint_check = R"(#include "@.h"

#if !defined($_FINGERPRINT) || ($_FINGERPRINT != 0x`U)
#error "@.h is from another run of squasher quantize than this file. Generate the files again."
#endif
)";

bool is_listed(std::string_view list, std::string_view name) {
  return list.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

bool is_lower(char c) { return 'a' <= c && c <= 'z'; }
bool is_digit(char c) { return '0' <= c && c <= '9'; }

std::string in_capitals(std::string_view text) {
  std::string capitals(text);
  for (char& c : capitals) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return capitals;
}

/// CRC-64/ECMA. It tells runs apart, and is no defence against forgery.
std::string fingerprint_of(std::string_view text) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> crc;
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{:016x}", crc.checksum());
}

std::string filled_in(std::string_view text, std::string_view name, std::string_view fingerprint) {
  const std::string capitals = in_capitals(name);
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t mark = std::min(text.find_first_of("@$`", at), text.size());
    result += text.substr(at, mark - at);
    at = mark;
    if (at < text.size()) result += text[at] == '@' ? name : text[at] == '$' ? capitals : fingerprint;
  }
  return result;
}

CPart source(const Program& program, const COptions& options) {
  const CPart network = c_network(program, options);
  CPart part{fmt::format("/* Written by squasher. The bounds in @.h are proved for exactly these operations. */\n{}\n",
                         fingerprint_check)};
  part += c_arithmetic(program.variant, options, network.text);
  part += network;
  return part += c_checksum(part);
}

}  // namespace

void check_c_name(std::string_view name) {
  const auto allowed = [](char c) { return is_lower(c) || ('A' <= c && c <= 'Z') || is_digit(c) || c == '_'; };
  if (name.empty() || is_digit(name.front()) || !std::all_of(name.begin(), name.end(), allowed)) {
    throw InputError("the name is no C identifier; use letters, digits and _, and do not start with a digit");
  }
  if (is_listed(keywords, name)) throw InputError(fmt::format("the name {} is a C keyword, not an identifier", name));
  // Many file systems ignore case.
  if (is_listed(in_capitals(library_headers), in_capitals(name))) {
    throw InputError(fmt::format("the name would make {}.h hide the C library's header; choose another", name));
  }
  if (name.size() > max_name_length) throw InputError(fmt::format("the name has over {} characters", max_name_length));
}

CCode print_c(const Quantized& quantized, std::string_view name, const COptions& options) {
  check_c_name(name);
  if (!options.table_from.empty()) check_c_name(options.table_from);
  const std::string header = c_header(quantized);
  const CPart code = source(quantized.program, options);
  const std::string self_test =
      fmt::format("/* Written by squasher. With -D$_SELFTEST_MAIN this file is a program. */\n{}{}", fingerprint_check,
                  c_self_test(quantized.program, checksum_of(code)));
  const std::string fingerprint = fingerprint_of(header + code.text);
  return {filled_in(header, name, fingerprint), filled_in(code.text, name, fingerprint),
          filled_in(self_test, name, fingerprint), fingerprint};
}

std::string c_type(int bits) { return fmt::format("int{}_t", bits); }

Footprint footprint(const Program& program, const COptions& options) { return source(program, options).size; }

}  // namespace squasher
