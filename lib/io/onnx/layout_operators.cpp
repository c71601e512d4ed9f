// The operators that make constants, or rearrange a constant or a signal without computing.

#include <algorithm>

#include "io/onnx/call.hpp"

namespace squasher::onnx_import {
namespace {

/// Input 0 with the same elements in another shape.
Value with_dims(const Call& call, const Dims& dims) {
  Value result = call.value(0);
  (call.is_signal(0) ? std::get<Signal>(result).dims : std::get<Constant>(result).dims) = dims;
  return result;
}

Value selected(const Call& call, const Selection& selection) {
  call.builder.charge(selection.values.size());
  if (call.is_signal(0)) return Signal{select(call.signal(0).values, selection), call.signal(0).stage};
  return Constant{select(call.constant(0).values, selection)};
}

Value identity(const Call& call) { return call.value(0); }

Value dropout(const Call& call) {
  if (call.has(2) && call.constant(2).values != std::vector{0.0}) {
    throw InputError("it is in training mode; export the model in evaluation mode");
  }
  return call.value(0);
}

/// A signal stands for real numbers, so a change of floating-point type leaves it alone.
Value cast(const Call& call) {
  const std::int64_t type = call.integer("to", 0);
  if (call.is_signal(0)) {
    if (!is_floating_type(type)) throw InputError("only a cast to a floating-point type is supported");
    return call.value(0);
  }
  Constant result = call.constant(0);
  for (double& value : result.values) value = cast_element(value, type);
  return result;
}

Value constant(const Call& call) {
  if (call.node.attributes.size() != 1 || call.node.attributes.contains("sparse_value")) {
    return Constant{{}, "is not a dense tensor of numbers"};
  }
  return call.node.attributes.begin()->second;
}

Value shape(const Call& call) {
  const Dims& dims = call.dims(0);
  const std::int64_t rank = std::ssize(dims);
  const auto end_at = [&](std::int64_t axis) {
    return std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const std::int64_t start = end_at(call.integer("start", 0));
  const std::int64_t end = std::max(start, end_at(call.integer("end", rank)));
  return Constant{{{static_cast<std::size_t>(end - start)}, {dims.begin() + start, dims.begin() + end}}};
}

Value reshape(const Call& call) {
  Integers target = call.integers("shape", 1);
  if (call.is_signal(0) && !target.empty() && target[0] == static_cast<std::int64_t>(call.stated_batch)) target[0] = 1;
  return with_dims(call, reshaped(call.dims(0), target));
}

Value flatten(const Call& call) { return with_dims(call, flattened(call.dims(0), call.integer("axis", 1))); }
Value squeeze(const Call& call) { return with_dims(call, squeezed(call.dims(0), call.integers("axes", 1))); }
Value unsqueeze(const Call& call) { return with_dims(call, unsqueezed(call.dims(0), call.integers("axes", 1))); }
Value transpose(const Call& call) { return selected(call, transposed(call.dims(0), call.integers("perm"))); }

Value gather(const Call& call) {
  const Constant& indices = call.constant(1);
  return selected(call, gathered(call.dims(0), call.integer("axis", 0), {indices.dims, to_integers(indices.values)}));
}

Value extract_features(const Call& call) {
  const Constant& indices = call.constant(1);
  return selected(call, gathered(call.dims(0), -1, {{indices.values.size()}, to_integers(indices.values)}));
}

Value concat(const Call& call) {
  std::vector<Dims> parts;
  std::vector<Term> terms;
  std::vector<double> numbers;
  const bool of_signals = call.is_signal(0);
  for (std::size_t input = 0; input < call.inputs.size(); ++input) {
    parts.push_back(call.dims(input));
    if (!of_signals) {
      numbers.insert(numbers.end(), call.constant(input).values.begin(), call.constant(input).values.end());
    } else if (call.is_signal(input) && call.signal(input).stage == call.signal(0).stage) {
      terms.insert(terms.end(), call.signal(input).values.begin(), call.signal(input).values.end());
    } else {
      throw InputError("it joins different branches; only a chain of dense layers is supported");
    }
  }
  const Selection selection = concatenated(parts, call.integer("axis", 1));
  if (of_signals) return Signal{select(terms, selection), call.signal(0).stage};
  return Constant{select(numbers, selection)};
}

}  // namespace

Operators layout_operators() {
  return {{"Cast", cast},
          {"Concat", concat},
          {"Constant", constant},
          {"Dropout", dropout},
          {"Flatten", flatten},
          {"Gather", gather},
          {"Identity", identity},
          {"Reshape", reshape},
          {"Shape", shape},
          {"Squeeze", squeeze},
          {"Transpose", transpose},
          {"Unsqueeze", unsqueeze},
          {"ai.onnx.ml.ArrayFeatureExtractor", extract_features},
          {"ai.onnx.ml.ZipMap", identity}};
}

}  // namespace squasher::onnx_import
