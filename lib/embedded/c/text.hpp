#pragma once

// Pieces of the C files. In all of them '@' stands for the network's name, '$' for that name in capitals, and '`' for
// the fingerprint.

#include <fmt/format.h>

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
  std::string text = {};
  Footprint size = {};
  /// The statements that add its constants to the checksum `h`, and those constants in the same order.
  std::string checks = {};
  std::vector<std::int64_t> checked = {};

  /// The parts run one after the other, so they need only the larger stack.
  CPart& operator+=(const CPart& other);
};

/// A function, written line by line.
class CFunction {
 public:
  explicit CFunction(std::string_view head) { open("{}", head); }

  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_.append(2 * depth_, ' ').append(fmt::format(format, std::forward<Values>(values)...)).append("\n");
  }
  template <class... Values>
  void open(fmt::format_string<Values...> format, Values&&... values) {
    line("{} {{", fmt::format(format, std::forward<Values>(values)...));
    ++depth_;
  }
  void open_else();
  /// Closes blocks until this many are open.
  void close_to(std::size_t depth);
  void close() { close_to(depth_ - 1); }
  [[nodiscard]] std::size_t depth() const { return depth_; }

  /// Closes all blocks. The size of the code is an estimate, in bytes.
  [[nodiscard]] CPart finish(std::size_t code, std::size_t ram = 0);

 private:
  std::string text_ = "\n";
  std::size_t depth_ = 0;
};

/// `static const int<bits>_t <name>[] = {values};`, or with other words in place of `static`.
[[nodiscard]] CPart c_array(std::string_view name, int bits, std::vector<std::int64_t> values,
                            std::string_view storage = "static ");

/// The statement that adds an array to the checksum.
[[nodiscard]] std::string c_check(std::string_view array, int bits, std::size_t count);

/// `uint32_t @_checksum(void)`, over all the constants of `source`, and what it must return.
[[nodiscard]] CPart c_checksum(const CPart& source);
[[nodiscard]] std::uint32_t checksum_of(const CPart& source);

/// The types, and those macros and functions that the text `users` calls.
[[nodiscard]] CPart c_arithmetic(const Variant& variant, const COptions& options, std::string_view users);

/// An expression for `v` clamped to the limits. `is_narrow` says that v is an int32_t.
[[nodiscard]] std::string c_clamped(std::string_view v, WordRange limits, bool is_narrow);

/// The constants of an affine node, and a function of this name that computes one window of all its rows and their
/// activation. It takes the words, the first output and, with groups, the group. The words are by tap, then by channel.
[[nodiscard]] CPart c_rows(const Program& program, const COptions& options, NodeId id, const std::string& name);

/// `@_layer<id>(x, y)`, for an affine node with its activation or for a maximum.
[[nodiscard]] CPart c_layer(const Program& program, const COptions& options, NodeId id, const Affine& affine);
[[nodiscard]] CPart c_layer(const Program& program, NodeId id, const Maximum& maximum);

/// All the layers, `@_run` and `@_run_checked`.
[[nodiscard]] CPart c_network(const Program& program, const COptions& options);

[[nodiscard]] std::string c_header(const Quantized& quantized);
[[nodiscard]] std::string c_self_test(const Program& program, std::uint32_t checksum);

[[nodiscard]] inline std::size_t bytes_of(int bits) { return static_cast<std::size_t>(bits / 8); }

}  // namespace squasher::embedded
