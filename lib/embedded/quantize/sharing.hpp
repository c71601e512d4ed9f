#pragma once

// Which units must share one format: those of a channel, of a window of a maximum, or of a table.

#include <cstdint>
#include <vector>

#include "squasher/embedded/program.hpp"

namespace squasher::embedded {

/// Units with one format.
struct Family {
  /// What writes their words, as a set.
  enum Maker : unsigned { input = 1, linear = 2, relu = 4, sigmoid = 8, tanh = 16, product = 32 };

  unsigned makers = 0;
  /// A word must stand for 0, as padding does.
  bool has_zero = false;
  /// The word 0 must, as in a factor of a product.
  bool is_factor = false;
  bool is_output = false;
};

struct Sharing {
  /// `alike_terms` says, by node, whether all that one row reads must have one format.
  Sharing(const Graph& graph, bool alike_outputs, const std::vector<bool>& alike_terms);

  std::vector<Family> families;
  /// By node and unit. An affine node has those of its activation.
  std::vector<std::vector<std::uint32_t>> family_of;
  /// By node. ReLU and the kernel fix their formats, so where they share one with something else they get a table.
  std::vector<Form> forms;
};

}  // namespace squasher::embedded
