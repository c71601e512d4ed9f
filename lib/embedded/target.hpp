#pragma once

#include <vector>

#include "embedded/bounds.hpp"
#include "embedded/chain.hpp"
#include "squasher/embedded/box.hpp"
#include "squasher/embedded/program.hpp"

namespace squasher::embedded {

/// Values up to 2^this, about 10^240, can be quantised, and no unit is below its reciprocal.
inline constexpr int max_exponent = 800;

/// The real network that an integer program is to imitate, once the inputs have their formats.
struct Target {
  std::vector<PortFormat> inputs;
  /// Its inputs are counted in the steps of their formats.
  Chain<Ball> chain;
  /// The range of the integer inputs.
  Box grid;
  /// Per input, how far a real one in the box is from its integer.
  std::vector<double> rounding;
  /// Per layer and neuron, an enclosure of its value at every input that is this near to the grid.
  std::vector<std::vector<Bounds>> values;

  /// A part of the grid, and all real inputs that round into it.
  [[nodiscard]] Box with_rounding(Box box) const;
};

[[nodiscard]] Target make_target(const Model& model, const InputBox& box, int word_bits, double work, unsigned threads);

/// The finest format that holds both ends, with the roundest offset that allows it. Steps stay above
/// 2^-significant_bits times the larger end, so that every value is a double.
[[nodiscard]] PortFormat fit_format(const Range& range, int word_bits, int significant_bits);

}  // namespace squasher::embedded
