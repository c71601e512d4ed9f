#pragma once

#include <optional>
#include <vector>

#include "squasher/embedded/box.hpp"
#include "squasher/networks/model.hpp"

namespace squasher {

struct RangeOptions {
  /// Multiplies the work, of which 1 is a second or two. The result does not depend on the thread count.
  double effort = 1;
  /// Works for about this long instead. The result is as sound, but does not repeat.
  std::optional<double> seconds = {};
  /// An end is done once it is this close to a value that the model takes, as a share of the range's width.
  /// The default is 10^-4 / effort, or 10^-12 with `seconds`.
  std::optional<double> gap = {};
  unsigned threads = 0;
};

/// A point of the box, and one output of the model there.
struct AttainedValue {
  std::vector<Exact> input;
  Interval value;
};

/// The true range lies within `enclosure`, and reaches at least from `least.value` to `greatest.value`.
struct OutputRange {
  Interval enclosure;
  AttainedValue least;
  AttainedValue greatest;
};

/// The range of each output over the box; of the logits, if the model ends in softmax.
/// A convolutional model, or a box that does not fit the model, is an InputError.
[[nodiscard]] std::vector<OutputRange> output_ranges(const Model& model, const InputBox& box,
                                                     const RangeOptions& options = {});

}  // namespace squasher
