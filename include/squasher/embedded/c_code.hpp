#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "squasher/embedded/quantize.hpp"

namespace squasher {

/// C99 that needs only <stdint.h>.
struct CCode {
  /// NAME.h: the formats, the bounds and `void NAME_run(const IN *input, OUT *output)`.
  std::string header = {};
  /// NAME.c.
  std::string source = {};
  /// NAME_selftest.c: `int NAME_selftest(void)`, which counts wrong outputs on known vectors, and a wrong checksum.
  std::string self_test = {};
  /// 16 hexadecimal digits that the three files share. Files with different ones do not compile together.
  std::string fingerprint = {};
};

struct COptions {
  /// No assembly, attributes or casts between pointers. The bits are the same.
  bool portable = false;
  /// The name of another network in the same firmware, whose sigmoid table this one uses.
  std::string table_from = {};
};

/// An InputError unless `name` is a C identifier, and fit to be a file name.
void check_c_name(std::string_view name);

[[nodiscard]] CCode print_c(const Quantized& quantized, std::string_view name, const COptions& options = {});

/// "int16_t" for 16, and so on.
[[nodiscard]] std::string c_type(int bits);

/// Memory, in bytes. There is no heap and no writable static data.
struct Footprint {
  /// Weights and tables, exactly.
  std::size_t constants = 0;
  /// An estimate for a Cortex-M4 at -O2.
  std::size_t code = 0;
  /// The arrays on the stack, exactly, and an allowance for saved registers.
  std::size_t ram = 0;

  [[nodiscard]] std::size_t flash() const { return constants + code; }
};

[[nodiscard]] Footprint footprint(const Program& program, const COptions& options = {});

}  // namespace squasher
