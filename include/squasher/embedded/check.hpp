#pragma once

// Deciding a property of a model over the real numbers. If the model ends in softmax, its outputs are the logits.

#include <optional>
#include <vector>

#include "squasher/embedded/property.hpp"
#include "squasher/networks/model.hpp"
#include "squasher/search/watch.hpp"

namespace squasher {

struct CheckOptions {
  /// For the whole call. A verdict that comes before then depends on neither this nor the thread count.
  double seconds = 60;
  unsigned threads = 0;
  /// Without, nothing is refuted. That tests the proofs, since a false property must then stay undecided.
  bool seeks_counterexamples = true;
  /// For the CNN paper's networks.
  ImageSize image = {};
  Watch watch = {};
};

/// A point of an unsafe set, proved to be one.
struct Counterexample {
  std::vector<Exact> input;
  std::vector<Interval> outputs;
  /// The property also fails when the model is run at this point in float32. It proves nothing about other such runs.
  bool fails_in_float32 = false;
};

struct CheckResult {
  Verdict verdict = Verdict::undecided;
  /// If refuted.
  std::optional<Counterexample> counterexample = {};
  /// If undecided, about how much of the boxes' volume is open, from 0 to 1.
  double share_left = 0;
  /// Undecided for lack of time, and not because the model comes too close to the property's limit.
  bool ran_out = false;
  /// How many were bounded.
  std::size_t parts = 0;
};

/// A property that does not fit the model, or has a box that is not finite, is an InputError.
[[nodiscard]] CheckResult check(const Model& model, const Property& property, const CheckOptions& options = {});

struct Robustness {
  /// From 0.
  std::size_t kept_class = 0;
  CheckResult result = {};
};

/// Decides for each sample whether all points within `radius` in every input, and within `limits` if there are any,
/// get its class. That is its label, or without labels the class that the model gives it.
///
/// A point gets the class whose output exceeds all others. A single output means class 1 above 0, or above 1/2 if it
/// is a sigmoid's, and class 0 below.
[[nodiscard]] std::vector<Robustness> check_robustness(const Model& model, const Samples<Exact>& samples,
                                                       const Rational& radius, const InputBox& limits = {},
                                                       const CheckOptions& options = {});

}  // namespace squasher
