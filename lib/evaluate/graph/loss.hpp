#pragma once

// One sample's loss and its derivatives, from the values of one node of a graph.

#include <span>

#include "squasher/evaluate/enclose.hpp"

namespace squasher::detail {

[[nodiscard]] inline NumberSpan weights_of(const Graph& graph) {
  return std::visit([](const auto& weights) { return NumberSpan(std::span(weights)); }, graph.weights());
}

enum class LossForm {
  squared,
  /// The outputs are the logits of a softmax.
  softmax,
  /// Each output is the sigmoid of a logit, or the only output is a logit itself.
  binary,
  /// The two outputs are 1 - p and p for a sigmoid p, as scikit-learn writes them.
  binary_pair,
};

class SampleLoss {
 public:
  /// Labels that do not fit `samples` samples or the loss are an InputError.
  SampleLoss(const GraphProblem& problem, Loss loss, std::size_t samples);

  [[nodiscard]] LossForm form() const { return form_; }
  /// The node that the loss is a function of. Going back to the logits keeps the digits of a confident class.
  [[nodiscard]] NodeId node() const { return node_; }

  /// Replaces the node's values by the loss's derivatives in them if `wants_slopes`, and returns the loss.
  [[nodiscard]] Interval operator()(std::size_t sample, std::span<Interval> values, bool wants_slopes, Bits bits) const;

 private:
  [[nodiscard]] Interval label(std::size_t sample, std::size_t output, Bits bits) const;
  [[nodiscard]] Interval softmax_loss(std::size_t sample, std::span<Interval> logits, Bits bits) const;

  NumberSpan labels_;
  std::size_t outputs_;
  /// Empty if there is a label per output.
  std::vector<std::size_t> classes_;
  LossForm form_;
  NodeId node_;
};

[[nodiscard]] LossForm form_of(const Graph& graph, bool softmax, Loss loss);

}  // namespace squasher::detail
