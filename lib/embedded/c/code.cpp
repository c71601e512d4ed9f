#include "squasher/embedded/c_code.hpp"

#include <algorithm>
#include <array>
#include <boost/crc.hpp>

#include "embedded/c/text.hpp"

namespace squasher {
namespace {

using namespace embedded;

constexpr std::size_t max_name_length = 200;
constexpr std::size_t saved_register_bytes = 64;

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
  for (const char& c : text) {
    result += c == '@' ? name : c == '$' ? capitals : c == '`' ? fingerprint : std::string_view(&c, 1);
  }
  return result;
}

/// `@_load`, which clamps the inputs to the box.
CPart input_stage(const Program& program) {
  constexpr std::size_t most_unrolled = 64;
  const std::size_t count = program.inputs.size();
  std::vector<std::int64_t> limits;
  for (const PortFormat& port : program.inputs) limits.insert(limits.end(), {port.range.lower, port.range.upper});

  CPart part{
      "\nstatic inline @_word @_within(@_word v, @_word low, @_word high) { return v < low ? low : v > high ? high : "
      "v; }\n"};
  std::string body;
  if (count <= most_unrolled) {
    for (std::size_t j = 0; j < count; ++j) {
      body += fmt::format("  y[{0}] = @_within(x[{0}], {1}, {2});\n", j, c_integer(limits[2 * j]),
                          c_integer(limits[2 * j + 1]));
    }
    part.size.code = 22 * count;
  } else {
    part += c_array("@_box", program.variant.word_bits, limits);
    body = "  for (int32_t j = 0; j < $_INPUTS; ++j) y[j] = @_within(x[j], @_box[2 * j], @_box[2 * j + 1]);\n";
  }
  part.text += "\nstatic void @_load(const @_word *x, @_word *y) {\n" + body + "}\n";
  return part;
}

/// The layers take turns to write two arrays.
CPart run_function(const Program& program) {
  constexpr std::array<const char*, 2> arrays = {"even", "odd"};
  std::array<std::size_t, 2> lengths = {program.inputs.size(), 0};
  std::string calls = "  @_load(input, even);\n";
  for (std::size_t layer = 1; layer <= program.layers.size(); ++layer) {
    const bool is_last = layer == program.layers.size();
    if (!is_last) lengths.at(layer % 2) = std::max(lengths.at(layer % 2), program.layers[layer - 1].rows.size());
    calls += fmt::format("  @_layer{}({}, {});\n", layer, arrays.at(1 - layer % 2),
                         is_last ? "output" : arrays.at(layer % 2));
  }
  const int word_bits = program.variant.word_bits;
  std::string text = fmt::format("\nvoid @_run(const {0} *input, {0} *output) {{\n", c_type(word_bits));
  for (std::size_t k = 0; k < 2 && lengths.at(k) > 0; ++k) {
    text += fmt::format("  @_word {}[{}]{};\n", arrays.at(k), lengths.at(k), word_bits == 16 ? " @_ALIGNED" : "");
  }
  const std::size_t ram = (lengths[0] + lengths[1]) * static_cast<std::size_t>(word_bits / 8) + saved_register_bytes;
  return {text + calls + "}\n", {.code = 16, .ram = ram}};
}

CPart source(const Program& program) {
  CPart part{fmt::format("/* Written by squasher. The bounds in @.h are proved for exactly these operations. */\n{}\n",
                         fingerprint_check)};
  part += c_arithmetic(program);
  part += input_stage(program);
  for (std::size_t layer = 0; layer < program.layers.size(); ++layer) part += c_layer(program, layer);
  part += run_function(program);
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

CCode print_c(const Quantized& quantized, std::string_view name) {
  check_c_name(name);
  const std::string header = c_header(quantized);
  const CPart code = source(quantized.program);
  const std::string self_test =
      fmt::format("/* Written by squasher. With -D$_SELFTEST_MAIN this file is a program. */\n{}{}", fingerprint_check,
                  c_self_test(quantized.program, checksum_of(code)));
  const std::string fingerprint = fingerprint_of(header + code.text);
  return {filled_in(header, name, fingerprint), filled_in(code.text, name, fingerprint),
          filled_in(self_test, name, fingerprint), fingerprint};
}

std::string c_type(int bits) { return fmt::format("int{}_t", bits); }

Footprint footprint(const Program& program) { return source(program).size; }

}  // namespace squasher
