#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "squasher/prover/case.hpp"

namespace squasher {

/// A case, and what it is to be tried on.
///
///     {"format": "squasher-case", "version": 1, "claim": "regression.theorem2", "values": {"n": 10}}
struct CaseFile {
  /// A claim's id. May be empty.
  std::string claim;
  /// The description of one of that claim's mutants, or empty for the claim itself.
  std::string mutant;
  Case values;
};

/// Numbers are bare or in strings, and mean exactly what is written. Nested lists are read row by row into one list.
/// Throws an InputError that gives the line and column.
[[nodiscard]] CaseFile parse_case(std::string_view json);
[[nodiscard]] CaseFile read_case(const std::filesystem::path& path);

/// Text that `parse_case` reads back exactly.
[[nodiscard]] std::string to_json(const CaseFile& file);

}  // namespace squasher
