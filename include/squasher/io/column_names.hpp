#pragma once

#include <string>
#include <vector>

namespace squasher {

/// What a table's header calls a network's inputs and labels. A list is empty if they are not known.
struct ColumnNames {
  std::vector<std::string> inputs = {};
  std::vector<std::string> labels = {};

  friend bool operator==(const ColumnNames&, const ColumnNames&) = default;
};

}  // namespace squasher
