#include "io/onnx/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/onnx/operators/operators.hpp"
#include "io/text.hpp"

namespace squasher::onnx_import {

Value::Value(Builder& builder, const Stored& stored)
    : Tensor(stored.defect.empty() ? builder.constants(stored.dims, stored.numbers) : Tensor{stored.dims, {}}),
      type(stored.type),
      defect(stored.defect) {}

Value without_head(Builder& builder, Value value) {
  if (value.head == Head::none) return value;
  value.terms = softmax_of(builder, {{value.size()}, value.terms}, 0, value.head).terms;
  value.head = Head::none;
  return value;
}

Call::Call(Builder& graph_builder, const FileNode& file_node, std::vector<const Value*> operands, std::int64_t version,
           std::size_t batch)
    : builder(graph_builder),
      node(file_node),
      opset(version),
      inputs_(std::move(operands)),
      batch_(batch),
      is_batched_(std::ranges::any_of(inputs_, [](const Value* input) { return input && input->is_batched; })),
      inputs_read_(inputs_.size(), false) {
  ignore({"consumed_inputs"});  // A hint on memory, in the first operator sets.
}

void Call::refuse(std::size_t input, std::string_view why) const {
  throw InputError(fmt::format("{} {}", quote(node.inputs[input]), why));
}

const Value& Call::any(std::size_t input) {
  if (!has(input)) throw InputError(fmt::format("input {} is missing", input + 1));
  inputs_read_[input] = true;
  return *inputs_[input];
}

const Value& Call::with_head(std::size_t input) {
  const Value& value = any(input);
  if (!value.defect.empty()) refuse(input, value.defect);
  if (value.meaning == Meaning::label) {
    refuse(input, "is a class, which jumps with the input; export the model up to its scores, without ArgMax");
  }
  if (value.meaning == Meaning::condition) refuse(input, "is a comparison, which jumps with the input");
  return value;
}

const Value& Call::elements(std::size_t input) {
  if (with_head(input).head != Head::none) inputs_[input] = &computed_.emplace_back(without_head(builder, any(input)));
  return any(input);
}

const Value& Call::as_reals(std::size_t input) {
  const Value& value = elements(input);
  if (std::ranges::any_of(value.terms, Builder::is_infinite)) refuse(input, "holds an infinity or a huge integer");
  return value;
}

const Value& Call::operand(std::size_t input) {
  const Value& value = as_reals(input);
  if (!is_floating(value.type) && !value.is_constant()) {
    refuse(input, "holds integers, whose arithmetic rounds and wraps; cast the input to a floating-point type first");
  }
  return value;
}

const Value& Call::reals(std::size_t input) {
  if (!is_floating(operand(input).type)) refuse(input, "must be of a floating-point type");
  return any(input);
}

const Value& Call::constant(std::size_t input) {
  if (!elements(input).is_constant() || any(input).is_batched)
    refuse(input, "depends on the input, but must be constant");
  return operand(input);
}

std::vector<double> Call::doubles(std::size_t input) {
  const Value& value = elements(input);
  if (!value.is_constant() || value.is_batched) refuse(input, "depends on the input, but must be constant");
  std::vector<double> numbers(value.size());
  std::ranges::transform(value.terms, numbers.begin(), [&](Term term) { return builder.number(term).to_double(); });
  return numbers;
}

const Stored* Call::attribute(std::string_view name) {
  const auto found = node.attributes.find(name);
  if (found == node.attributes.end()) return nullptr;
  attributes_read_.insert(found->first);
  return &found->second;
}

void Call::ignore(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) static_cast<void>(attribute(name));
}

const Stored* Call::numeric_attribute(std::string_view name) {
  const Stored* found = attribute(name);
  if (found != nullptr && !found->defect.empty()) throw InputError(quote(name) + " " + found->defect);
  return found;
}

std::string Call::text(std::string_view name, std::string_view fallback) {
  const Stored* found = attribute(name);
  if (found != nullptr && found->type != ElementType::text) throw InputError(quote(name) + " must be a string");
  return found == nullptr ? std::string(fallback) : found->text;
}

double Call::limit(std::string_view name, std::size_t input, double fallback) {
  const Stored* found = numeric_attribute(name);
  const std::vector<double> numbers = found ? found->numbers : has(input) ? doubles(input) : std::vector{fallback};
  if (numbers.size() != 1) throw InputError(quote(name) + " must be one number");
  return numbers[0];
}

double Call::number(std::string_view name, double fallback) {
  const double value = limit(name, inputs_.size(), fallback);
  if (std::isinf(value)) throw InputError(quote(name) + " must be finite");
  return value;
}

std::int64_t Call::integer(std::string_view name, std::int64_t fallback) {
  return to_integers({number(name, static_cast<double>(fallback))})[0];
}

Integers Call::integers(std::string_view name, std::optional<std::size_t> input) {
  if (const Stored* found = numeric_attribute(name)) return to_integers(found->numbers);
  return input && has(*input) ? to_integers(doubles(*input)) : Integers{};
}

std::optional<Tensor> Call::list(std::string_view name) {
  const Stored* found = numeric_attribute(name);
  if (found == nullptr) return std::nullopt;
  Tensor numbers = builder.constants({found->numbers.size()}, found->numbers);
  if (std::ranges::any_of(numbers.terms, Builder::is_infinite)) throw InputError(quote(name) + " must be finite");
  return numbers;
}

Dims Call::stated_dims(const Value& value) const {
  Dims dims = value.dims;
  if (value.is_batched && batch_ > 0) dims[0] = batch_;
  return dims;
}

Dims Call::sample_dims(Dims stated) {
  if (!is_batched_) return stated;
  if (!stated.empty() && stated[0] == std::max<std::size_t>(batch_, 1)) {
    stated[0] = 1;
  } else {
    move_batch_axis();
  }
  return stated;
}

std::size_t Call::axis(std::int64_t index, std::size_t rank) const {
  if (position(index, rank) == 0 && is_batched_) {
    throw InputError("it works across axis 0, which counts the samples; if it does not, export it with a fixed size");
  }
  return position(index, rank);
}

void Call::move_batch_axis() {
  if (is_batched_ && batch_ > 0) throw InputError("it mixes the samples of a batch");
  is_batched_ = false;
}

void Call::broadcast_to_rank(std::size_t rank) {
  for (const Value* input : inputs_) {
    if (input != nullptr && input->is_batched && input->rank() != rank) move_batch_axis();
  }
}

void Call::check_all_read() const {
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    if (has(input) && !inputs_read_[input]) throw InputError(fmt::format("its input {} is not supported", input + 1));
  }
  for (const auto& [name, value] : node.attributes) {
    if (!attributes_read_.contains(name))
      throw InputError(fmt::format("its attribute {} is not supported", quote(name)));
  }
}

Integers to_integers(const std::vector<double>& values) {
  Integers integers;
  for (const double value : values) {
    if (value != std::trunc(value)) throw InputError(fmt::format("{} is no index", value));
    integers.push_back(static_cast<std::int64_t>(std::clamp(value, -0x1p53, 0x1p53)));
  }
  return integers;
}

}  // namespace squasher::onnx_import
