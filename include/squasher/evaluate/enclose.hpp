#pragma once

// Rigorous value, risk and gradient to a wanted accuracy. This is the one place that chooses the arithmetic.

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "squasher/networks/model.hpp"

namespace squasher {

class Accuracy {
 public:
  static constexpr int max_digits = 10'000;
  static constexpr int max_bits = 65'536;

  /// Raise the precision until each value has this many correct digits, or the limit is reached: see `enclose`.
  [[nodiscard]] static Accuracy digits(int count);
  /// Work with this precision, whatever it gives.
  [[nodiscard]] static Accuracy bits(Bits precision);

  [[nodiscard]] bool is_fixed() const { return digits_ == 0; }
  /// 0 if the precision is fixed.
  [[nodiscard]] int wanted_digits() const { return digits_; }
  /// The working precision if fixed, and else the relative accuracy of each result.
  [[nodiscard]] int wanted_bits() const { return wanted_bits_; }

 private:
  Accuracy(int digits, int wanted_bits) : digits_(digits), wanted_bits_(wanted_bits) {}
  int digits_;
  int wanted_bits_;
};

/// Whether the width is at most 10^-digits times the value. An exact zero has all digits.
[[nodiscard]] bool has_digits(const Interval& value, int digits);

/// What the risk is the mean of.
enum class Loss {
  /// The squared residual, summed over the outputs.
  squared,
  /// -sum y_k log p_k, where p is the softmax of the outputs. Outputs that are sigmoids are probabilities already, and
  /// each has a binary cross-entropy; so has a single output, as a logit. Not for the papers' networks.
  cross_entropy,
};

struct EncloseOptions {
  Accuracy accuracy = Accuracy::digits(6);
  /// Needs labels.
  bool gradient = false;
  /// 0 means all.
  unsigned threads = 0;
  /// The derivatives of the outputs in the inputs.
  bool jacobian = false;
  Loss loss = Loss::squared;
};

struct Enclosures {
  std::vector<Interval> outputs;
  /// If the samples have labels.
  std::optional<Interval> risk;
  /// Of the risk, in the order of the weights.
  std::vector<Interval> gradient;
  /// The highest working precision that any part needed.
  Bits bits;
  /// By sample, output and input.
  std::vector<Interval> jacobian = {};
};

/// What `enclose` takes. A double means its binary value, and an interval every number in it.
template <class T>
concept EnclosableNumber = std::same_as<T, Exact> || std::same_as<T, double> || std::same_as<T, Interval>;

namespace detail {

using NumberSpan = std::variant<std::span<const Exact>, std::span<const double>, std::span<const Interval>>;

struct Problem {
  const Shape& shape;
  NumberSpan weights, ridge, inputs, labels;
  ImageSize image;
  const Scaling& scaling;
};

Enclosures enclose(const Problem& problem, const EncloseOptions& options);

struct GraphProblem {
  const Graph& graph;
  NumberSpan inputs, labels;
  /// As in `Model`.
  bool softmax = false;
};

Enclosures enclose(const GraphProblem& problem, const EncloseOptions& options);

}  // namespace detail

/// Each subnet and each sample gets the cheapest scalar that its size allows, and only values that fall short are
/// computed again. No tail underflows. The precision rises to 1024 bits or four times the wanted ones, and on to
/// `Accuracy::max_bits` while that takes about a second. A value can stay short, for instance if it is 0 by
/// cancellation or its inputs are wide; `has_digits` tells.
template <EnclosableNumber W, EnclosableNumber X>
[[nodiscard]] Enclosures enclose(const Network<W>& network, const Samples<X>& samples,
                                 const EncloseOptions& options = {}, const Scaling& scaling = {}) {
  return detail::enclose({network.shape, std::span(network.weights), std::span(&network.ridge, 1),
                          std::span(samples.inputs), std::span(samples.labels), samples.image, scaling},
                         options);
}

/// A graph with several outputs takes a label per output, or per sample one class, counted from 0.
template <EnclosableNumber X>
[[nodiscard]] Enclosures enclose(const Graph& graph, const Samples<X>& samples, const EncloseOptions& options = {}) {
  return detail::enclose({graph, std::span(samples.inputs), std::span(samples.labels)}, options);
}

/// The samples and all results are in raw units; the gradient is in the model's own weights.
template <EnclosableNumber X>
[[nodiscard]] Enclosures enclose(const Model& model, const Samples<X>& samples, const EncloseOptions& options = {}) {
  if (const auto* graph = std::get_if<Graph>(&model.network)) {
    return detail::enclose({*graph, std::span(samples.inputs), std::span(samples.labels), model.softmax}, options);
  }
  const auto* exact = std::get_if<Network<Exact>>(&model.network);
  return exact != nullptr ? enclose(*exact, samples, options, model.scaling)
                          : enclose(std::get<Network<Interval>>(model.network), samples, options, model.scaling);
}

}  // namespace squasher
