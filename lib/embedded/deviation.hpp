#pragma once

#include <vector>

#include "embedded/target.hpp"

namespace squasher::embedded {

/// A layer of an integer program, read as real arithmetic. Where the target's layer computes g(b + W a), it computes
///   g(b + W a + d + D a) + noise,
/// with (d, D) in `weights`. The shift's rounding is in d's radius.
struct LayerDeviation {
  ChainLayer<Ball> weights;
  /// The kernel's error; 0 for ReLU and the identity.
  Ball noise;
  /// For those two, g clamps to these bounds. They hold all the target's values, so the target may clamp alike.
  std::vector<Bounds> clamps;
};

/// Throws std::logic_error if the program can overflow, or if its formats do not hold the target's values.
[[nodiscard]] std::vector<LayerDeviation> deviation_from(const Target& target, const Program& program);

}  // namespace squasher::embedded
