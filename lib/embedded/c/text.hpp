#pragma once

// Pieces of the C files. In all of them '@' stands for the network's name and '$' for that name in capitals, and '`'
// for the fingerprint.

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/embedded/c_code.hpp"

namespace squasher::embedded {

/// The items with commas between them, in lines of about 100 columns that start with `indent`.
[[nodiscard]] std::string c_list(const std::vector<std::string>& items, std::string_view indent);

/// A constant that is right however wide `int` is.
[[nodiscard]] std::string c_integer(std::int64_t value);

template <class Range>
[[nodiscard]] std::vector<std::string> c_integers(const Range& values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const auto value : values) items.push_back(c_integer(value));
  return items;
}

/// Some text, and the memory that it takes once compiled.
struct CPart {
  std::string text;
  Footprint size = {};
  /// The statements that add its constants to the checksum `h`, and those constants in the same order.
  std::string checks = {};
  std::vector<std::int64_t> checked = {};

  CPart& operator+=(const CPart& other) {
    text += other.text;
    checks += other.checks;
    checked.insert(checked.end(), other.checked.begin(), other.checked.end());
    size = {size.constants + other.size.constants, size.code + other.size.code, size.ram + other.size.ram};
    return *this;
  }
};

/// `static const int<bits>_t <name>[] = {values};`
[[nodiscard]] CPart c_array(std::string_view name, int bits, std::vector<std::int64_t> values);

/// The statement that adds an array to the checksum.
[[nodiscard]] std::string c_check(std::string_view array, int bits, std::size_t count);

/// `uint32_t @_checksum(void)`, over all the constants of `source`, and what it must return.
[[nodiscard]] CPart c_checksum(const CPart& source);
[[nodiscard]] std::uint32_t checksum_of(const CPart& source);

/// The types, macros and functions that the layers use.
[[nodiscard]] CPart c_arithmetic(const Program& program);

/// The constants of layer `index`, and `static void @_layer<index + 1>(const @_word *x, @_word *y)`.
[[nodiscard]] CPart c_layer(const Program& program, std::size_t index);

[[nodiscard]] std::string c_header(const Quantized& quantized);
[[nodiscard]] std::string c_self_test(const Program& program, std::uint32_t checksum);

/// Whether the layer multiplies two 16-bit words at a time. Each group's words must then start on a 32-bit boundary.
[[nodiscard]] inline bool uses_pairs(const Variant& variant, const ProgramLayer& layer) {
  return variant.word_bits == 16 && layer.shape.inputs > 1 && (layer.groups == 1 || layer.shape.inputs % 2 == 0);
}

[[nodiscard]] inline bool shifts_left(const ProgramLayer& layer) {
  return std::any_of(layer.rows.begin(), layer.rows.end(), [](const ProgramRow& row) { return row.shift < 0; });
}

}  // namespace squasher::embedded
