#pragma once

// VNN-LIB, the property format of the verification competition: version 1.0, and the part of 2.0 that is linear and
// has one network. Its assertions describe where the property fails.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "squasher/embedded/check.hpp"

namespace squasher {

inline constexpr std::size_t max_vnnlib_bytes = std::size_t{1} << 26;
inline constexpr std::size_t max_vnnlib_nesting = 200;

/// For a model with so many inputs and outputs. A mistake, another number of variables, or an input without bounds
/// is an InputError that names the line.
[[nodiscard]] Property parse_vnnlib(std::string_view text, std::size_t inputs, std::size_t outputs);
/// The file may be gzipped.
[[nodiscard]] Property read_vnnlib(const std::filesystem::path& path, std::size_t inputs, std::size_t outputs);

/// The competition's result file: unsat, timeout, unknown, or sat and the counterexample. With `softmax`, the outputs
/// are written as probabilities.
[[nodiscard]] std::string vnnlib_result(const CheckResult& result, bool softmax = false);

}  // namespace squasher
