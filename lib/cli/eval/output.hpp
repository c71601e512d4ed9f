#pragma once

#include <optional>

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
  Loss loss;

  [[nodiscard]] std::size_t sample_count() const { return values.outputs.size() / model.outputs(); }
  [[nodiscard]] bool is_short(const Interval& value) const { return digits > 0 && !has_digits(value, digits); }
};

/// Whether the model has several outputs, and the samples one label each.
[[nodiscard]] inline bool has_class_labels(const Model& model, const Samples<Exact>& samples) {
  return model.outputs() > 1 && samples.labels.size() * model.inputs(samples.image) == samples.inputs.size();
}

void print_json(const Evaluation& result);
void print_text(const Evaluation& result);

}  // namespace squasher::cli
