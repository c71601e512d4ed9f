#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "squasher/embedded/box.hpp"
#include "squasher/embedded/program.hpp"
#include "squasher/networks/model.hpp"
#include "squasher/search/watch.hpp"

namespace squasher {

struct QuantizeOptions {
  /// 16 or 32, and 32 or 64. With no tolerance, words have 16 bits, and sums 32 unless 64 cut the error by a third.
  std::optional<int> word_bits = {};
  std::optional<int> sum_bits = {};
  bool small_table = false;
  /// Takes the cheapest variant, among those that the widths allow, whose `error_bound` is at most this.
  std::optional<Rational> tolerance = {};
  /// Multiplies the work spent on tightening the bound. The result does not depend on the thread count.
  double effort = 1;
  unsigned threads = 0;
  /// 8 or 16, which both mean 16-bit words. By default a weight is a word.
  std::optional<int> weight_bits = {};
  /// One per output, in place of `tolerance`.
  std::vector<Rational> tolerances = {};
  /// What the integers stand for: one for all, one each, or none to have the finest formats chosen.
  std::vector<Meaning> input_units = {};
  std::vector<Meaning> output_units = {};
  /// The size of the images, for the CNN paper's networks.
  ImageSize image = {};
  Watch watch = {};

  [[nodiscard]] bool has_tolerance() const { return tolerance || !tolerances.empty(); }
  [[nodiscard]] const Rational& tolerance_of(std::size_t output) const {
    return tolerances.empty() ? tolerance.value() : tolerances.at(output);
  }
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

/// Where a classifier with one output changes its class: at 1/2 after a sigmoid and in the CNN paper, and else at 0.
struct ClassThreshold {
  Rational value;
  /// The output's integer that is nearest to it.
  Integer integer;

  friend bool operator==(const ClassThreshold&, const ClassThreshold&) = default;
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
  /// False if no variant met the tolerance; the program is then the one that comes nearest. Without a tolerance,
  /// false if the error found for some output is not `is_useful`.
  bool meets_tolerance = true;

  /// The largest `bound`.
  [[nodiscard]] Rational worst_bound() const;
};

/// A box or options that do not fit the model, or a value beyond 10^240, is an InputError.
[[nodiscard]] Quantized quantize(const Model& model, const InputBox& box, const QuantizeOptions& options = {});

/// The value at which a classifier with one output changes its class.
[[nodiscard]] Rational class_threshold_of(const Model& model, const Graph& graph);

struct Rechecked {
  Verdict verdict = Verdict::undecided;
  std::string reason;
};

/// Derives all that `claimed` says from its integers again: no overflow, the bounds, the alarms and the class margin.
/// Of the options, only the tolerances, the effort, the threads and the watch count.
[[nodiscard]] Rechecked recheck(const Quantized& claimed, const InputBox& box, const QuantizeOptions& options = {});

/// A program on given inputs, which are rounded to nearest.
struct SampleReport {
  std::size_t samples = 0;
  /// Samples that the code clamped to the box, and samples on which a value may have saturated.
  std::size_t outside_box = 0;
  std::size_t saturated = 0;
  /// Per output, the largest distance from the model in real arithmetic, rounded up, and the span of the model.
  std::vector<double> errors = {};
  std::vector<double> spans = {};
  /// For a classifier: how many decisions are the model's, and for how many the class margin proves it.
  std::size_t same_class = 0;
  std::size_t certified = 0;
};

/// `inputs` holds the samples one after the other.
[[nodiscard]] SampleReport test_on_samples(const Quantized& quantized, const InputBox& box,
                                           std::span<const Exact> inputs, unsigned threads = 0);

}  // namespace squasher
