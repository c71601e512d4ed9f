#include "evaluate/graph/loss.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "evaluate/backend.hpp"

namespace squasher::detail {
namespace {

bool is_sigmoid(const Node& node) {
  const auto* activate = std::get_if<Activate>(&node.operation);
  return activate != nullptr && activate->rule->kernel == Activation::sigmoid;
}

bool ends_in_binary_pair(const Graph& graph) {
  const Node& last = graph[graph.output_node()];
  const auto* affine = std::get_if<Affine>(&last.operation);
  if (affine == nullptr || last.size != 2 || affine->input_size() != 1 || affine->weight_count() != 4) return false;
  const NumberSpan weights = weights_of(graph);
  std::size_t next = affine->first_weight;
  const auto next_is = [&](int value) { return (interval_at(weights, next++, default_precision) - value).is_zero(); };
  return is_sigmoid(graph[last.operands[0]]) && affine->windows.is_pointwise() &&
         std::ranges::all_of(std::array{1, -1, 0, 1}, next_is);
}

/// -yes log sigma(z) - no log sigma(-z).
Interval binary_loss(Interval& z, const Interval& yes, const Interval& no, bool wants_slope) {
  Interval loss;
  if (!yes.is_zero()) loss -= yes * log_sigmoid(z);
  if (!no.is_zero()) loss -= no * log_sigmoid(-z);
  if (wants_slope) z = no * sigmoid(z) - yes * sigmoid(-z);
  return loss;
}

}  // namespace

LossForm form_of(const Graph& graph, bool softmax, Loss loss) {
  if (loss == Loss::squared) return LossForm::squared;
  if (softmax) return LossForm::softmax;
  if (ends_in_binary_pair(graph)) return LossForm::binary_pair;
  return graph.outputs() == 1 || is_sigmoid(graph[graph.output_node()]) ? LossForm::binary : LossForm::softmax;
}

SampleLoss::SampleLoss(const GraphProblem& problem, Loss loss, std::size_t samples)
    : labels_(problem.labels),
      outputs_(problem.graph.outputs()),
      form_(form_of(problem.graph, problem.softmax, loss)),
      node_(problem.graph.output_node()) {
  const Graph& graph = problem.graph;
  if (form_ == LossForm::binary_pair) node_ = graph[node_].operands[0];
  if (form_ != LossForm::squared && form_ != LossForm::softmax && is_sigmoid(graph[node_])) {
    node_ = graph[node_].operands[0];
  }
  const std::size_t count = size_of(labels_);
  if (count != samples && count != samples * outputs_) {
    throw InputError(fmt::format("there are {} labels for {} samples; give one per output, or one class per sample",
                                 count, samples));
  }
  const bool are_classes = count != samples * outputs_;
  for (std::size_t i = 0; i < count && (are_classes || loss == Loss::cross_entropy); ++i) {
    const Interval label = interval_at(labels_, i, default_precision);
    if (are_classes) {
      const std::optional<Integer> whole =
          label.is_point() && Interval(0.0, static_cast<double>(outputs_ - 1)).contains(label) ? floor(label)
                                                                                               : std::nullopt;
      if (!whole || !label.contains(Rational(*whole))) {
        throw InputError(fmt::format("the label {} of sample {} is no class; the {} outputs are the classes 0 to {}",
                                     to_short_string(label), i + 1, outputs_, outputs_ - 1));
      }
      classes_.push_back(static_cast<std::size_t>(whole->to_int64()));
    } else if (!Interval(0.0, 1.0).contains(label)) {
      throw InputError(fmt::format("the label {} of sample {} is not from 0 to 1, as a cross-entropy needs",
                                   to_short_string(label), i / outputs_ + 1));
    }
  }
}

Interval SampleLoss::label(std::size_t sample, std::size_t output, Bits bits) const {
  if (classes_.empty()) return interval_at(labels_, sample * outputs_ + output, bits);
  return Interval(classes_[sample] == output ? 1 : 0);
}

Interval SampleLoss::operator()(std::size_t sample, std::span<Interval> values, bool wants_slopes, Bits bits) const {
  if (form_ == LossForm::softmax) return softmax_loss(sample, values, bits);
  if (form_ == LossForm::binary_pair) {
    return binary_loss(values[0], label(sample, 1, bits), label(sample, 0, bits), wants_slopes);
  }
  Interval loss;
  for (std::size_t k = 0; k < outputs_; ++k) {
    const Interval y = label(sample, k, bits);
    if (form_ == LossForm::binary) {
      loss += binary_loss(values[k], y, 1 - y, wants_slopes);
    } else {
      values[k] -= y;
      loss += square(values[k]);
      if (wants_slopes) values[k] += values[k];
    }
  }
  return loss;
}

// With the top logit t and the rest r = sum over k != t of exp(z_k - z_t), -log p_k = z_t - z_k + log(1 + r). Nothing
// cancels if class t is certain.
Interval SampleLoss::softmax_loss(std::size_t sample, std::span<Interval> logits, Bits bits) const {
  const auto top =
      static_cast<std::size_t>(std::ranges::max_element(logits, {}, &Interval::approx_double) - logits.begin());
  Interval loss;
  Interval rest;
  Interval other_labels;
  for (std::size_t k = 0; k < outputs_; ++k) {
    if (k == top) continue;
    const Interval y = label(sample, k, bits);
    logits[k] -= logits[top];
    loss -= y * logits[k];
    rest += logits[k] = exp(logits[k]);
    other_labels += y;
  }
  const Interval top_label = label(sample, top, bits);
  const Interval all_labels = top_label + other_labels;
  const Interval share = 1 / (1 + rest);
  for (std::size_t k = 0; k < outputs_; ++k) {
    logits[k] =
        k == top ? (other_labels - top_label * rest) * share : all_labels * logits[k] * share - label(sample, k, bits);
  }
  return loss + all_labels * log1p(rest);
}

}  // namespace squasher::detail
