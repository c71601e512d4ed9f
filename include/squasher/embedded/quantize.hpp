#pragma once

#include <optional>
#include <vector>

#include "squasher/embedded/box.hpp"
#include "squasher/embedded/program.hpp"
#include "squasher/networks/model.hpp"

namespace squasher {

struct QuantizeOptions {
  /// 16 or 32, and 32 or 64. With neither and no tolerance, words have 16 bits and sums 32.
  std::optional<int> word_bits = {};
  std::optional<int> sum_bits = {};
  bool small_table = false;
  /// Takes the cheapest variant, among those that the widths above allow, whose `error_bound` is at most this.
  std::optional<Rational> tolerance = {};
  /// Multiplies the work spent on tightening the bound. The result does not depend on the thread count.
  double effort = 1;
  unsigned threads = 0;
};

/// How far one output of a program is from that of the model in real arithmetic. The bounds have four digits.
struct OutputError {
  /// Proved for any real input in the box, rounded to nearest.
  Rational bound;
  /// Proved for the inputs that the format holds exactly.
  Rational bound_on_grid;
  /// The largest error that a short search met at such an input. It proves nothing.
  double found = 0;
  /// From the least to the greatest value of the model that the search met; its size, if that never changed.
  double span = 0;

  /// Code that errs by more than this share of an output's span is of no use, unless a tolerance allows it.
  static constexpr double useful_share = 0.05;
  [[nodiscard]] bool is_useful() const { return found <= useful_share * span; }
};

/// Where a classifier with one output changes its class: at 1/2 after a sigmoid, and else at 0.
struct ClassThreshold {
  Rational value;
  /// The output's integer that is nearest to it.
  Integer integer;
};

/// A program that is proved not to overflow, and its errors.
struct Quantized {
  Program program;
  std::vector<OutputError> errors;
  /// For a model that ends in softmax, whose outputs are the logits and share one format. If an output's integer
  /// exceeds every other by at least this, the model picks the same class.
  std::optional<Integer> class_margin = {};
  /// For a classifier with one output. The margin is then the distance from this.
  std::optional<ClassThreshold> class_threshold = {};
  /// False if no variant met the tolerance; the program is then the one with the least bound. Without a tolerance,
  /// false if the error found for some output is not `is_useful`.
  bool meets_tolerance = true;

  /// The largest `bound`.
  [[nodiscard]] Rational worst_bound() const;
};

/// A convolutional model, a box that does not fit the model, or a value beyond 10^240 is an InputError.
[[nodiscard]] Quantized quantize(const Model& model, const InputBox& box, const QuantizeOptions& options = {});

}  // namespace squasher
