#pragma once

#include <optional>

#include "squasher/evaluate/classifier.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "squasher/io/samples.hpp"

namespace squasher::cli {

/// What `eval` has to print.
struct Evaluation {
  const Model& model;
  const Samples<Exact>& samples;
  const Reading& reading;
  Enclosures values;
  /// The digits asked for; 0 if the precision was fixed instead.
  int digits;

  [[nodiscard]] const Shape& shape() const { return model.shape(); }
  [[nodiscard]] std::size_t sample_count() const { return values.outputs.size() / shape().outputs(); }
  [[nodiscard]] bool classifies() const { return shape().kind() == NetworkKind::convolutional; }
  [[nodiscard]] bool is_short(const Interval& value) const { return digits > 0 && !has_digits(value, digits); }

  /// The plug-in class, unless the enclosure holds the threshold.
  [[nodiscard]] std::optional<int> class_of(std::size_t sample) const {
    const Verdict is_one = classify(values.outputs[sample]);
    return is_one == Verdict::undecided ? std::nullopt : std::optional<int>(is_one == Verdict::proved ? 1 : 0);
  }
};

void print_json(const Evaluation& result);
void print_text(const Evaluation& result);

}  // namespace squasher::cli
