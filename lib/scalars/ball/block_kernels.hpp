#pragma once

// SIMD on plain arrays of Ball, for the blocks of wide layers. All need a StandardFloatEnvironment.

#include "squasher/scalars/ball.hpp"

namespace squasher {

struct BlockKernels {
  /// False, with nothing done, if the product is too small or too scattered to gain.
  bool (*multiply_add)(const MatrixProduct<Ball>&);
  /// Returns how many balls it did: it stops up to `activation_group` before the first that is too wide for its rules.
  std::size_t (*activate)(Activation, Ball* values, Ball* slopes, std::size_t count);
  std::size_t (*activate_doubles)(Activation, double* values, double* slopes, std::size_t count);
};

inline constexpr std::size_t activation_group = 32;

const BlockKernels& block_kernels();

}  // namespace squasher
