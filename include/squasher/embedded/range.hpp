#pragma once

// Bounds on a model over a box: on its outputs, which are the logits if it ends in softmax, and on their derivatives.
// A box that does not fit the model is an InputError.

#include <optional>
#include <vector>

#include "squasher/embedded/box.hpp"
#include "squasher/networks/model.hpp"
#include "squasher/search/watch.hpp"

namespace squasher {

struct RangeOptions {
  /// Multiplies the work of the whole call, of which 1 is a second or two. More never gives a wider result, and the
  /// result does not depend on the thread count.
  double effort = 1;
  /// Works for about this long instead. The result is as sound, but does not repeat.
  std::optional<double> seconds = {};
  /// An end is done once it is this close to a value that the model takes, as a share of the range's width. The
  /// default is 10^-4, a tenth of that for each factor of 10 in the effort, and 10^-12 with `seconds`.
  std::optional<double> gap = {};
  unsigned threads = 0;
  /// For the CNN paper's networks.
  ImageSize image = {};
  Watch watch = {};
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
  /// The search ended before both ends were within the gap.
  bool ran_out = false;
};

[[nodiscard]] std::vector<OutputRange> output_ranges(const Model& model, const InputBox& box,
                                                     const RangeOptions& options = {});

/// By output and input, an enclosure of the partial derivative on the whole box. At a kink it holds both slopes.
[[nodiscard]] std::vector<Interval> jacobian_over(const Model& model, const InputBox& box, ImageSize image = {});

/// Per output, an enclosure of the largest sum of absolute partial derivatives on the box. Its upper end L proves
/// |f(a) - f(b)| <= L max |a_j - b_j| there.
[[nodiscard]] std::vector<Interval> lipschitz_constants(const Model& model, const InputBox& box,
                                                        const RangeOptions& options = {});

}  // namespace squasher
