// The operators that make constants, or change the type of a tensor's elements.

#include <algorithm>
#include <cmath>

#include "io/onnx/operators/operators.hpp"

namespace squasher::onnx_import {
namespace {

Value constant(Call& call) {
  for (const char* name : {"value", "value_float", "value_floats", "value_int", "value_ints", "value_strings"}) {
    if (const Stored* stored = call.attribute(name)) return {call.builder, *stored};
  }
  throw InputError("it is not a dense tensor");
}

Value constant_of_shape(Call& call) {
  const Integers sizes = to_integers(call.doubles(0));
  const Stored* stored = call.attribute("value");
  const Value fill = stored == nullptr ? Value({{1}, {Term{}}}) : Value(call.builder, *stored);
  if (fill.size() != 1) throw InputError("'value' must be one number");
  const Dims dims(sizes.begin(), sizes.end());
  return {{dims, Terms(element_count(dims), fill.terms[0])}, fill.type};
}

Value shape(Call& call) {
  const Dims dims = call.stated_dims(call.with_head(0));
  call.drop_batch_axis();
  const std::int64_t rank = std::ssize(dims);
  const auto end_at = [&](std::int64_t axis) {
    return std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const std::int64_t start = end_at(call.integer("start", 0));
  const std::vector<double> sizes(dims.begin() + start,
                                  dims.begin() + std::max(start, end_at(call.integer("end", rank))));
  return {call.builder.constants({sizes.size()}, sizes), ElementType::int64};
}

/// A constant is rounded. What depends on the input stands for real numbers, so a floating-point type leaves it alone.
Value cast_to(Call& call, ElementType type) {
  Value result = call.any(0);
  const bool keeps_classes = is_floating(type) || type == ElementType::int64 || type == ElementType::int32;
  if (result.meaning == Meaning::label && keeps_classes) return result;
  const ElementType from = call.with_head(0).type;
  result.type = type;
  if (result.head != Head::none || !result.is_constant()) {
    if (!is_floating(type) && (from != type || result.head != Head::none)) {
      throw InputError("only a cast to a floating-point type is supported");
    }
    return result;
  }
  for (Term& term : result.terms) {
    const Coefficient& number = call.builder.number(term);
    if (is_floating(type) && !number.is_double()) continue;
    if (Builder::is_infinite(term) && !is_floating(from)) {
      if (type != from) throw InputError("a whole number is too large to be cast");
      continue;
    }
    // Folding is exact, so a computed number may lie just below a whole one that the runtime's rounding reaches.
    const double value = number.to_double();
    if (!is_floating(type) && is_floating(from) && value != cast_element(value, ElementType::float32)) {
      throw InputError("it cuts a computed number to a whole one; export the model with constant folding");
    }
    term = call.builder.constant(cast_element(value, type));
  }
  return result;
}

Value cast(Call& call) {
  call.ignore({"saturate"});  // For floats of 8 bits, which are refused.
  return cast_to(call, ElementType{call.integer("to", 0)});
}

Value cast_like(Call& call) {
  call.ignore({"saturate"});
  const ElementType type = call.with_head(1).type;
  if (!call.any(0).is_batched) call.drop_batch_axis();
  // Arithmetic does not follow which floating-point type its results have, so nothing is rounded to one.
  return cast_to(call, is_floating(type) ? ElementType::float64 : type);
}

/// (x - zero point) * scale, with one of each or one per index of an axis.
Value dequantize(Call& call) {
  if (call.integer("block_size", 0) != 0) throw InputError("scales for blocks are not supported");
  call.ignore({"output_dtype"});
  if (!is_whole(call.elements(0).type)) throw InputError("its input must hold whole numbers");
  Tensor x = call.as_reals(0);
  const Dims dims = x.dims;
  const std::int64_t axis = call.integer("axis", 1);
  const auto spread = [&](const Tensor& numbers) {
    if (numbers.size() == 1) return Tensor{{}, numbers.terms};
    return broadcast(aligned(numbers, call.axis(axis, dims.size()), dims.size()), dims);
  };
  if (call.has(2)) x = call.builder.subtract(x, spread(call.constant(2)));
  return call.builder.multiply(x, spread(call.constant(1)));
}

Value quantize(Call& /*call*/) {
  throw InputError(
      "rounded activations are not supported; export the model before it is quantised, or with only its "
      "weights quantised");
}

}  // namespace

Operators constant_operators() {
  return {{"Cast", cast},
          {"CastLike", cast_like},
          {"Constant", constant},
          {"ConstantOfShape", constant_of_shape},
          {"DequantizeLinear", dequantize},
          {"QuantizeLinear", quantize},
          {"Shape", shape}};
}

}  // namespace squasher::onnx_import
