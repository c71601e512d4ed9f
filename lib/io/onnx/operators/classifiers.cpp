// Classes, and scikit-learn's linear models.

#include <algorithm>

#include "io/onnx/operators/operators.hpp"
#include "io/text.hpp"

namespace squasher::onnx_import {
namespace {

/// A softmax keeps the order of the scores, and so stays put off.
Value arg_max(Call& call) {
  Value scores = call.with_head(0);
  call.ignore({"keepdims", "select_last_index"});
  const std::size_t axis = call.axis(call.integer("axis", 0), scores.rank());
  if (scores.dims[axis] != scores.size() || scores.size() < 2 || scores.is_constant()) {
    throw InputError("it is supported only over all of a sample's scores, of which there are at least two");
  }
  scores.meaning = Meaning::label;
  return scores;
}

Value zip_map(Call& call) {
  call.ignore({"classlabels_int64s", "classlabels_strings"});
  return call.with_head(0);
}

/// The rows of `coefficients` times a sample, plus `intercepts`.
Tensor linear_scores(Call& call, std::int64_t count) {
  Tensor x = call.as_reals(0);
  if (x.rank() == 1) call.move_batch_axis();
  if (x.rank() == 1) x.dims = {1, x.size()};
  const std::optional<Tensor> matrix = call.list("coefficients");
  if (x.rank() != 2 || x.size() == 0 || !matrix || count < 1 ||
      matrix->size() != element_count(Dims{x.dims[1], static_cast<std::size_t>(count)})) {
    throw InputError("'coefficients' needs a row per class or target, as long as a sample");
  }
  const Tensor scores = dense(call.builder, x, *matrix);
  const std::optional<Tensor> intercepts = call.list("intercepts");
  if (intercepts && std::ssize(intercepts->terms) != count) throw InputError("'intercepts' needs one number per row");
  return intercepts ? call.builder.add(scores, *intercepts) : scores;
}

Value linear_regressor(Call& call) {
  const std::string transform = call.text("post_transform", "NONE");
  if (transform != "NONE") throw InputError("the transform " + quote(transform) + " is not supported");
  return linear_scores(call, call.integer("targets", 1));
}

Value linear_classifier(Call& call) {
  call.ignore({"multi_class"});  // How it was trained.
  const Stored* numbers = call.attribute("classlabels_ints");
  const Stored* words = call.attribute("classlabels_strings");
  const std::size_t classes =
      std::max(numbers ? element_count(numbers->dims) : 0, words ? element_count(words->dims) : 0);
  Value scores = linear_scores(call, static_cast<std::int64_t>(classes));
  if (classes < 2 || scores.dims[0] != 1) throw InputError("it needs two classes or more, and one row per sample");
  Value label = scores;
  label.meaning = Meaning::label;
  const std::string transform = call.text("post_transform", "NONE");
  if (transform == "SOFTMAX") {
    scores = with_softmax(call.builder, scores, 1, Head::softmax);
  } else if (transform == "LOGISTIC") {
    scores = call.builder.activate(scores, "sigmoid");
  } else if (transform != "NONE") {
    throw InputError("the transform " + quote(transform) + " is not supported");
  }
  label.classifier = scores.classifier = &call.node;
  call.more_results.push_back(std::move(scores));
  return label;
}

/// Probabilities divided by their sum. For sigmoids, that is the softmax of log sigma(z) = -softplus(-z).
Value normalizer(Call& call) {
  Value x = call.with_head(0);
  const bool is_row = call.text("norm", "MAX") == "L1" && x.rank() == 2 && x.dims[0] == 1;
  if (is_row && x.head == Head::softmax) return x;
  Builder& builder = call.builder;
  for (Term& term : x.terms) {
    const auto applied = builder.application_of(term);
    if (!is_row || x.head != Head::none || !applied || !applied->is("sigmoid") || term.line != 0) {
      throw InputError("it is supported only with the norm L1, on a classifier's probabilities");
    }
    term = applied->argument;
  }
  const Tensor logarithms = builder.mapped(builder.activate(builder.mapped(x, {-1.0}), "softplus"), {-1.0});
  Value result = with_softmax(builder, logarithms, 1, Head::softmax);
  result.classifier = x.classifier;
  return result;
}

}  // namespace

Operators classifier_operators() {
  return {{"ArgMax", arg_max},
          {"ai.onnx.ml.LinearClassifier", linear_classifier},
          {"ai.onnx.ml.LinearRegressor", linear_regressor},
          {"ai.onnx.ml.Normalizer", normalizer},
          {"ai.onnx.ml.ZipMap", zip_map}};
}

}  // namespace squasher::onnx_import
