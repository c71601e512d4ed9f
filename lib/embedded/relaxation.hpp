#pragma once

#include <optional>

#include "embedded/bounds.hpp"

namespace squasher::embedded {

/// What an activation g does on a range of arguments z.
struct Relaxation {
  /// g(z) - slope * z lies in `offset`.
  double slope = 0;
  Ball offset;
  Bounds values;
  /// Holds every difference quotient.
  Bounds slopes;
};

/// ReLU and the identity are both z clamped to some bounds: these, unless the caller knows narrower ones.
[[nodiscard]] inline Bounds natural_clamp(Activation activation) {
  return activation == Activation::relu ? Bounds{0, infinity} : Bounds{};
}

[[nodiscard]] inline bool is_smooth(Activation activation) {
  return activation == Activation::sigmoid || activation == Activation::tanh;
}

/// The slope is the chord's, unless the caller wants another. Sigmoid and tanh ignore `clamp`.
[[nodiscard]] Relaxation relax(Activation activation, Bounds z, Bounds clamp, std::optional<double> slope = {});

/// Only `slope` and `offset`, for the activation's derivative, whose values on z are within `slopes`.
[[nodiscard]] Relaxation relax_slope(Activation activation, Bounds z, Bounds slopes);

}  // namespace squasher::embedded
