#pragma once

// What an operator sees of its node.

#include <optional>
#include <variant>

#include "io/onnx/graph.hpp"
#include "io/onnx/layer_builder.hpp"

namespace squasher::onnx_import {

/// The class that ArgMax picks from these scores, or a label looked up from it.
struct Decision {
  Signal scores;
};

using Value = std::variant<Constant, Signal, Decision>;

/// An input of the wrong kind, or a missing one, is an InputError.
struct Call {
  const Node& node;
  /// Null for an optional input that is left out.
  std::vector<const Value*> inputs;
  LayerBuilder& builder;
  std::int64_t opset;
  /// The batch size that the file states, for which 1 is put.
  std::size_t stated_batch;

  [[nodiscard]] bool has(std::size_t input) const { return input < inputs.size() && inputs[input] != nullptr; }
  [[nodiscard]] const Value& value(std::size_t input) const;
  [[nodiscard]] bool is_signal(std::size_t input) const { return std::holds_alternative<Signal>(value(input)); }
  /// Not one behind a softmax.
  [[nodiscard]] const Signal& signal(std::size_t input) const;
  [[nodiscard]] const Constant& constant(std::size_t input) const;
  /// Of a signal or a constant.
  [[nodiscard]] const Dims& dims(std::size_t input) const;

  /// Null if the node lacks it.
  [[nodiscard]] const Constant* attribute(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name, double fallback) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback) const;
  /// The attribute, or else the input that later operator sets have in its place; empty if there is neither.
  [[nodiscard]] Integers integers(std::string_view name, std::optional<std::size_t> input = {}) const;
};

[[nodiscard]] Integers to_integers(const std::vector<double>& values);

using Operator = Value (*)(const Call&);
using Operators = std::map<std::string_view, Operator>;

/// Those that compute: products, sums, activations and heads.
[[nodiscard]] Operators arithmetic_operators();
/// Those that only make constants, or move numbers about.
[[nodiscard]] Operators layout_operators();

}  // namespace squasher::onnx_import
