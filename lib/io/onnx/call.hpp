#pragma once

// What an operator sees of its node.

#include <optional>
#include <set>

#include "io/onnx/builder.hpp"
#include "io/onnx/file.hpp"

namespace squasher::onnx_import {

/// A last step that is put off, so that a classifier can end at its logits.
enum class Head { none, softmax, log_softmax };

enum class Meaning {
  numbers,
  /// The class that ArgMax picks, or a label looked up from it. The terms are the scores.
  label,
  /// True where the term is positive.
  condition,
};

/// A named tensor of the file, for one sample.
struct Value : Tensor {
  ElementType type = ElementType::float32;
  /// The tensor is really this function of all its terms.
  Head head = Head::none;
  Meaning meaning = Meaning::numbers;
  /// Axis 0 has size 1 here, and counts the samples in the file.
  bool is_batched = false;
  /// The LinearClassifier whose label or scores these are.
  const FileNode* classifier = nullptr;
  /// As in `Stored`.
  std::string defect = {};

  Value(Tensor tensor, ElementType element_type = ElementType::float32)
      : Tensor(std::move(tensor)), type(element_type) {}
  Value(Builder& builder, const Stored& stored);
};

/// The same value, with its head carried out.
[[nodiscard]] Value without_head(Builder& builder, Value value);

/// Hands out inputs and attributes, and remembers which: one that the operator never asks for is refused, not dropped.
/// An input of the wrong kind, or a missing one, is an InputError.
class Call {
 public:
  /// `operands` has a null for an optional input that is left out. `batch` is the size that the file states for the
  /// batch axis, or 0 if it leaves that open.
  Call(Builder& graph_builder, const FileNode& file_node, std::vector<const Value*> operands, std::int64_t version,
       std::size_t batch);

  Builder& builder;
  const FileNode& node;
  const std::int64_t opset;
  /// The results after the first.
  std::vector<Value> more_results;

  [[nodiscard]] std::size_t input_count() const { return inputs_.size(); }
  [[nodiscard]] bool has(std::size_t input) const { return input < inputs_.size() && inputs_[input] != nullptr; }
  /// As it is, with any meaning, head or defect.
  [[nodiscard]] const Value& any(std::size_t input);
  /// The same, but numbers.
  [[nodiscard]] const Value& with_head(std::size_t input);
  /// Numbers of any type, to be moved about. Constants may be infinite.
  [[nodiscard]] const Value& elements(std::size_t input);
  /// To be computed with: finite, and floating-point unless constant.
  [[nodiscard]] const Value& operand(std::size_t input);
  /// Finite and floating-point.
  [[nodiscard]] const Value& reals(std::size_t input);
  /// Finite, for an operator that turns whole numbers into reals.
  [[nodiscard]] const Value& as_reals(std::size_t input);
  /// Finite, and the same for all samples.
  [[nodiscard]] const Value& constant(std::size_t input);
  /// The elements of a constant, which may be infinite.
  [[nodiscard]] std::vector<double> doubles(std::size_t input);

  /// Null if the node lacks it.
  [[nodiscard]] const Stored* attribute(std::string_view name);
  /// For attributes that do not change the function.
  void ignore(std::initializer_list<std::string_view> names);
  [[nodiscard]] std::string text(std::string_view name, std::string_view fallback);
  [[nodiscard]] double number(std::string_view name, double fallback);
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback);
  [[nodiscard]] bool flag(std::string_view name, bool fallback = false) { return integer(name, fallback) != 0; }
  /// The attribute, or else the input that later operator sets have in its place; empty if there is neither.
  [[nodiscard]] Integers integers(std::string_view name, std::optional<std::size_t> input = {});
  /// One number, which may be infinite, found in the same way.
  [[nodiscard]] double limit(std::string_view name, std::size_t input, double fallback);
  /// An attribute that is a list of finite numbers.
  [[nodiscard]] std::optional<Tensor> list(std::string_view name);

  /// Whether axis 0 of the results counts samples.
  [[nodiscard]] bool is_batched() const { return is_batched_; }
  /// The shape that the file gives the value, with the stated batch size.
  [[nodiscard]] Dims stated_dims(const Value& value) const;
  /// The shape of one sample's share of a result of this stated shape.
  [[nodiscard]] Dims sample_dims(Dims stated);
  /// The axis that the operator works along. The batch axis is refused.
  [[nodiscard]] std::size_t axis(std::int64_t index, std::size_t rank) const;
  /// The operator moves the batch axis. That is harmless for a batch of one, but the file may state another.
  void move_batch_axis();
  /// Broadcasting to this rank moves the batch axis of an input with fewer axes.
  void broadcast_to_rank(std::size_t rank);
  /// The result tells only a shape.
  void drop_batch_axis() { is_batched_ = false; }

  /// Throws unless every input and attribute was asked for.
  void check_all_read() const;

 private:
  [[noreturn]] void refuse(std::size_t input, std::string_view why) const;
  [[nodiscard]] const Stored* numeric_attribute(std::string_view name);

  std::vector<const Value*> inputs_;
  std::size_t batch_;
  bool is_batched_ = false;
  std::vector<bool> inputs_read_;
  std::set<std::string_view> attributes_read_;
  std::deque<Value> computed_;
};

/// An infinity, as in the open end of a slice, becomes +-2^53.
[[nodiscard]] Integers to_integers(const std::vector<double>& values);

}  // namespace squasher::onnx_import
