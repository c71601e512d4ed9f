// Activations. An entry of the table that names its operator needs nothing here.

#include <algorithm>

#include "io/onnx/operators/operators.hpp"
#include "io/onnx/spelled_out.hpp"
#include "io/text.hpp"

namespace squasher::onnx_import {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Value from_table(Call& call) {
  const auto rule = std::ranges::find(activation_table(), call.node.operation, &ActivationRule::onnx_operator);
  return call.builder.activate(call.reals(0), {&*rule});
}

Tensor leaky(Builder& builder, const Tensor& x, double slope) {
  if (slope == 1) return x;
  return slope == 0 ? builder.activate(x, "relu") : builder.activate(x, "leaky_relu", {slope});
}

Value leaky_relu(Call& call) { return leaky(call.builder, call.reals(0), call.number("alpha", 0.01F)); }
Value absolute(Call& call) { return {leaky(call.builder, call.operand(0), -1), call.operand(0).type}; }

/// With several slopes a it is a x + (1 - a) relu(x). Up to operator set 6 they go by channel.
Value parametric_relu(Call& call) {
  Builder& builder = call.builder;
  const Tensor& x = call.reals(0);
  Tensor slopes = call.constant(1);
  if (slopes.is_uniform()) return leaky(builder, x, builder.number(slopes.terms[0]).to_double());
  if (call.opset < 7 && slopes.rank() == 1 && x.rank() > 1) slopes = aligned(slopes, 1, x.rank());
  slopes = broadcast(slopes, x.dims);
  return builder.add(builder.multiply(x, slopes),
                     builder.multiply(builder.activate(x, "relu"), builder.mapped(slopes, {-1.0, 1.0})));
}

/// A missing end is the largest number of the type, which no number of that type passes.
Value clip(Call& call) {
  const double upper = call.limit("max", 2, infinity);
  const double lower = std::min(call.limit("min", 1, -infinity), upper);
  return {clamped(call.builder, call.operand(0), lower, upper), call.operand(0).type};
}

Value hard_sigmoid(Call& call) {
  const Line line = {call.number("alpha", 0.2F), call.number("beta", 0.5)};
  return call.builder.activate(call.builder.mapped(call.reals(0), line), "clip", {0, 1});
}

Value elu(Call& call) { return call.builder.activate(call.reals(0), "elu", {call.number("alpha", 1)}); }

Value selu(Call& call) {
  const bool is_early = call.opset < 6;
  const double alpha = call.number("alpha", is_early ? 1.6732F : 1.67326319217681884765625);
  const double gamma = call.number("gamma", is_early ? 1.0507F : 1.05070102214813232421875);
  return call.builder.mapped(call.builder.activate(call.reals(0), "elu", {alpha}), {gamma});
}

/// alpha elu(x / alpha).
Value celu(Call& call) {
  const Coefficient alpha = call.number("alpha", 1);
  if (!alpha.is_positive()) throw InputError("'alpha' must be positive");
  const Tensor scaled = call.builder.mapped(call.reals(0), {alpha.reciprocal()});
  return call.builder.mapped(call.builder.activate(scaled, "elu", {1}), {alpha});
}

Value gelu(Call& call) {
  const std::string form = call.text("approximate", "none");
  if (form != "none" && form != "tanh") throw InputError("'approximate' is " + quote(form));
  return call.builder.activate(call.reals(0), form == "none" ? "gelu" : "gelu_tanh");
}

Value mish(Call& call) {
  const Tensor& x = call.reals(0);
  return call.builder.multiply(x, call.builder.activate(call.builder.activate(x, "softplus"), "tanh"));
}

}  // namespace

Operators activation_operators() {
  Operators operators = {{"Abs", absolute},
                         {"Celu", celu},
                         {"Clip", clip},
                         {"Elu", elu},
                         {"Gelu", gelu},
                         {"HardSigmoid", hard_sigmoid},
                         {"LeakyRelu", leaky_relu},
                         {"Mish", mish},
                         {"PRelu", parametric_relu},
                         {"Selu", selu}};
  for (const ActivationRule& rule : activation_table()) {
    if (!rule.onnx_operator.empty()) operators.emplace(rule.onnx_operator, from_table);
  }
  return operators;
}

}  // namespace squasher::onnx_import
