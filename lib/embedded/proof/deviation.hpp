#pragma once

// An integer program, read as real arithmetic on the values that its integers stand for.

#include <vector>

#include "embedded/proof/target.hpp"

namespace squasher::embedded {

/// Where the model applies g to z, the program gives G(z) + noise, with G(z) = g(z clamped).
struct UnitDeviation {
  Bounds clamp = {};
  /// At least the size of that noise. A product has noise too.
  double noise = 0;
  /// At least |G(z) - g(z)| at every z that the model takes.
  double saturation = 0;
};

struct Deviation {
  /// Laid out like the graph's weights. Where the model computes b + W a, the program computes b + W a + d + D a.
  /// The rounding of the shift is in the radius of d.
  std::vector<Ball> weights;
  /// By node and unit, for activations and products.
  std::vector<std::vector<UnitDeviation>> units;
  /// By node, what its `alarms` must be.
  std::vector<std::vector<std::int32_t>> alarms;
};

/// Throws UnsoundProgram if the program can overflow, or if its meanings do not fit together.
[[nodiscard]] Deviation deviation_from(const Target& target, const Program& program);

/// At least the distance of a table's words from the activation, at every argument that it covers.
[[nodiscard]] double table_error(const regions::Curve& curve, const ProgramNode& table, const Meaning& argument);

}  // namespace squasher::embedded
