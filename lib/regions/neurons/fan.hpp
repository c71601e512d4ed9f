#pragma once

// The lines from which a bound may choose for one neuron.

#include <array>
#include <span>

#include "regions/rounded_graph.hpp"

namespace squasher::regions {

/// Lines on one side of an activation, from left to right. Any mean of two of them lies on that side too.
struct Fan {
  static constexpr std::size_t most_lines = 8;

  std::array<Line, most_lines> lines = {};
  std::size_t count = 0;
  /// These only steer. The position of the line that is nearest in the middle of the range, the greatest distance
  /// from the activation to the nearest line, and where that is.
  double middle = 0;
  double gap = 0;
  double widest = 0;

  /// A position from 0 to 1 lies between this line and the next.
  [[nodiscard]] std::size_t before(double position) const {
    return std::min(static_cast<std::size_t>(position * static_cast<double>(count - 1)), count - 2);
  }
  /// Up to the rounding of the mean.
  [[nodiscard]] Line at(double position) const {
    if (count == 1) return lines[0];
    const std::size_t k = before(position);
    const double share = position * static_cast<double>(count - 1) - static_cast<double>(k);
    return {lines[k].slope + share * (lines[k + 1].slope - lines[k].slope),
            lines[k].offset + share * (lines[k + 1].offset - lines[k].offset)};
  }
};

/// A neuron whose argument lies in `z`, which is finite.
struct Neuron {
  Neuron() = default;
  Neuron(const Curve& activation, Bounds range);

  /// The side that bounds coefficient * g(z) from above.
  [[nodiscard]] const Fan& fan(double coefficient) const { return fans[coefficient > 0 ? 1 : 0]; }

  const Curve* curve = nullptr;
  Bounds z;
  /// Below the activation, and above it.
  std::array<Fan, 2> fans;
  /// At least Rounding::underflow + |slope * z| + |offset| for each line, up to rounding.
  double size = 0;
  /// The range comes from a split, so the inputs alone do not keep the argument within it.
  bool is_split = false;
};

/// By unit of a shrunk network. Only the neurons' entries are read.
using Neurons = std::span<const Neuron* const>;

}  // namespace squasher::regions
