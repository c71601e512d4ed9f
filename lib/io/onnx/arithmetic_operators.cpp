// The operators that compute: affine steps, activations and a classifier's head.

#include <fmt/core.h>

#include <algorithm>

#include "io/onnx/call.hpp"

namespace squasher::onnx_import {
namespace {

using Coefficients = std::vector<Coefficient>;

/// One number per element of `signal`, whose rank grows to that of the constant. The constant's axes are the last of
/// the signal's, or start at `axis`.
Coefficients spread(const Constant& constant, Signal& signal, std::optional<std::int64_t> axis = {}) {
  Dims dims = constant.dims;
  if (axis) dims.resize(std::max(dims.size(), signal.dims.size() - position(*axis, signal.dims.size())), 1);
  if (dims.size() > signal.dims.size()) signal.dims.insert(signal.dims.begin(), dims.size() - signal.dims.size(), 1);
  Coefficients coefficients;
  for (const std::size_t place : broadcast(dims, signal.dims).values) coefficients.emplace_back(constant.values[place]);
  return coefficients;
}

void scale(Signal& signal, const Coefficients& factors) {
  for (std::size_t i = 0; i < factors.size(); ++i) {
    signal.values[i].scale = signal.values[i].scale * factors[i];
    signal.values[i].shift = signal.values[i].shift * factors[i];
  }
}

void scale(Signal& signal, double factor) { scale(signal, Coefficients(signal.values.size(), Coefficient(factor))); }

/// signal += factor * amounts.
void shift(Signal& signal, const Coefficients& amounts, double factor = 1) {
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    signal.values[i].shift = signal.values[i].shift + Coefficient(factor) * amounts[i];
  }
}

/// The two inputs of Add, Sub, Mul or Div, in either order.
struct Operands {
  bool signal_first;
  Signal signal;
  Coefficients numbers;

  explicit Operands(const Call& call) : signal_first(call.is_signal(0)), signal(call.signal(signal_first ? 0 : 1)) {
    std::optional<std::int64_t> axis;  // Up to operator set 6, broadcasting could start at any axis.
    if (call.attribute("axis") != nullptr) axis = call.integer("axis", 0);
    numbers = spread(call.constant(signal_first ? 1 : 0), signal, axis);
  }
};

Value add(const Call& call) {
  Operands operands(call);
  shift(operands.signal, operands.numbers);
  return std::move(operands.signal);
}

Value subtract(const Call& call) {
  Operands operands(call);
  shift(operands.signal, operands.numbers, -1);
  if (!operands.signal_first) scale(operands.signal, -1);
  return std::move(operands.signal);
}

Value multiply(const Call& call) {
  Operands operands(call);
  scale(operands.signal, operands.numbers);
  return std::move(operands.signal);
}

Value divide(const Call& call) {
  Operands operands(call);
  if (!operands.signal_first) throw InputError("only division by a constant is supported");
  for (Coefficient& number : operands.numbers) number = number.reciprocal();
  scale(operands.signal, operands.numbers);
  return std::move(operands.signal);
}

Value negate(const Call& call) {
  Signal signal = call.signal(0);
  scale(signal, -1);
  return signal;
}

/// (x - offset) * scale.
Value scaler(const Call& call) {
  Signal signal = call.signal(0);
  if (const Constant* offsets = call.attribute("offset")) shift(signal, spread(*offsets, signal), -1);
  if (const Constant* factors = call.attribute("scale")) scale(signal, spread(*factors, signal));
  return signal;
}

/// (x - mean) / sqrt(variance + epsilon) * gain + bias, per channel.
Value batch_normalization(const Call& call) {
  if (call.integer("training_mode", 0) != 0 || call.node.outputs.size() > 1) {
    throw InputError("it is in training mode; export the model in evaluation mode");
  }
  Signal signal = call.signal(0);
  const auto per_channel = [&](std::size_t input) { return spread(call.constant(input), signal, 1); };
  const Coefficient epsilon(call.number("epsilon", 1e-5F));
  Coefficients factors = per_channel(4);
  for (Coefficient& factor : factors) factor = (factor + epsilon).square_root().reciprocal();
  shift(signal, per_channel(3), -1);
  scale(signal, factors);
  scale(signal, per_channel(1));
  shift(signal, per_channel(2));
  return signal;
}

/// The product of a constant matrix and a signal that is one vector, along `signal_axis`. The sum runs over axis
/// `matrix_axis` of the matrix. The result has the signal's shape but for that axis.
Signal dense(const Call& call, const Tensor<double>& matrix, std::size_t matrix_axis, const Signal& signal,
             std::int64_t signal_axis) {
  const std::size_t axis = position(signal_axis, signal.dims.size());
  const std::size_t count = signal.values.size();
  if (matrix.dims.size() != 2 || matrix.dims[matrix_axis] != count || signal.dims[axis] != count) {
    throw InputError(fmt::format("weights of shape {} on a sample of shape {} are no dense layer",
                                 to_string(matrix.dims), to_string(signal.dims)));
  }
  Dims dims = signal.dims;
  dims[axis] = matrix.dims[1 - matrix_axis];
  if (matrix_axis == 1) return call.builder.multiply(matrix.values, signal, dims);
  return call.builder.multiply(select(matrix.values, transposed(matrix.dims, {})).values, signal, dims);
}

Value matmul(const Call& call) {
  const bool signal_first = call.is_signal(0);
  const Signal& signal = call.signal(signal_first ? 0 : 1);
  const Constant& matrix = call.constant(signal_first ? 1 : 0);
  const std::int64_t axis = signal_first || signal.dims.size() == 1 ? -1 : -2;
  if (matrix.dims.size() != 1) return dense(call, matrix, signal_first ? 0 : 1, signal, axis);
  Signal result = dense(call, {{1, matrix.dims[0]}, matrix.values}, 1, signal, axis);
  result.dims = squeezed(result.dims, {axis});
  return result;
}

/// alpha A B + beta C, where A or B may be transposed. MATLAB passes a signal of rank 4, which means its flattening.
Value gemm(const Call& call) {
  const bool signal_first = call.is_signal(0);
  const std::size_t sum_axis_a = call.integer("transA", 0) != 0 ? 0 : 1;
  const std::size_t sum_axis_b = call.integer("transB", 0) != 0 ? 1 : 0;
  Signal signal = call.signal(signal_first ? 0 : 1);
  signal.dims = flattened(signal.dims, signal.dims.size() == 1 ? 0 : 1);
  signal = signal_first ? dense(call, call.constant(1), sum_axis_b, signal, static_cast<std::int64_t>(sum_axis_a))
                        : dense(call, call.constant(0), sum_axis_a, signal, static_cast<std::int64_t>(sum_axis_b));
  signal.dims = signal_first ? Dims{1, signal.values.size()} : Dims{signal.values.size(), 1};
  scale(signal, call.number("alpha", 1));
  if (call.has(2)) shift(signal, spread(call.constant(2), signal), call.number("beta", 1));
  return signal;
}

/// A convolution whose kernel covers its whole input is a dense layer.
Value convolution(const Call& call) {
  const Signal& signal = call.signal(0);
  const Constant& kernel = call.constant(1);
  const auto all_are = [&](std::string_view name, std::int64_t value) {
    const Integers values = call.integers(name);
    return std::ranges::count(values, value) == std::ssize(values);
  };
  const auto padding = call.node.text_attributes.find("auto_pad");
  const bool pads_itself = padding != call.node.text_attributes.end() && padding->second.starts_with("SAME");
  const bool covers = signal.dims.size() >= 3 && signal.dims[0] == 1 && kernel.dims.size() == signal.dims.size() &&
                      std::equal(signal.dims.begin() + 1, signal.dims.end(), kernel.dims.begin() + 1);
  if (!covers || !all_are("pads", 0) || !all_are("dilations", 1) || !all_are("group", 1) ||
      (pads_itself && signal.values.size() != signal.dims[1])) {
    throw InputError(fmt::format("a kernel of shape {} on {} is supported only if it covers the input without padding",
                                 to_string(kernel.dims), to_string(signal.dims)));
  }
  Dims dims(signal.dims.size(), 1);
  dims[1] = kernel.dims[0];
  Signal result = call.builder.multiply(kernel.values, signal, dims);
  if (call.has(2)) shift(result, spread(call.constant(2), result, 1));
  return result;
}

template <Activation Kind>
Value activation(const Call& call) {
  return call.builder.activate(call.signal(0), Kind);
}

Value softmax(const Call& call) {
  Signal signal = call.signal(0);
  // Before operator set 13 it runs over all axes from `axis` on.
  const std::int64_t axis = call.integer("axis", call.opset < 13 ? 1 : -1);
  const std::size_t classes =
      call.opset < 13 ? flattened(signal.dims, axis)[1] : signal.dims[position(axis, signal.dims.size())];
  if (classes != signal.values.size()) throw InputError("only a softmax over all of a sample's outputs is supported");
  signal.softmax = true;
  return signal;
}

Value arg_max(const Call& call) {
  return Decision{call.is_signal(0) ? std::get<Signal>(call.value(0)) : call.signal(0)};
}

}  // namespace

Operators arithmetic_operators() {
  return {{"Add", add},
          {"ArgMax", arg_max},
          {"BatchNormalization", batch_normalization},
          {"Conv", convolution},
          {"Div", divide},
          {"Gemm", gemm},
          {"LogSoftmax", softmax},
          {"MatMul", matmul},
          {"Mul", multiply},
          {"Neg", negate},
          {"Relu", activation<Activation::relu>},
          {"Sigmoid", activation<Activation::sigmoid>},
          {"Softmax", softmax},
          {"Sub", subtract},
          {"Tanh", activation<Activation::tanh>},
          {"ai.onnx.ml.Scaler", scaler}};
}

}  // namespace squasher::onnx_import
