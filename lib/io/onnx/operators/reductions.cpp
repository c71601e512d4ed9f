// Sums and extremes over axes, and the softmax.

#include <algorithm>
#include <array>

#include "io/onnx/operators/operators.hpp"

namespace squasher::onnx_import {
namespace {

/// Each takes the last axis, which is not empty, away.
using Reduce = Tensor (*)(Builder&, const Tensor&);

Dims without_last(const Dims& dims) { return {dims.begin(), dims.end() - 1}; }
Windows one_window(std::size_t size) { return {{{.inputs = size, .taps = size}}}; }

/// Combines the two halves of each row until one element is left.
template <std::invocable<Tensor, Tensor> Combine>
Tensor by_halves(Tensor x, const Combine& combine) {
  const std::size_t last = x.rank() - 1;
  while (x.dims[last] > 1) {
    const std::size_t half = x.dims[last] / 2;
    const Tensor pairs = combine(picked(x, last, counting(0, half)), picked(x, last, counting(half, half)));
    const Tensor odd_one = picked(x, last, counting(2 * half, x.dims[last] % 2));
    x = concatenated(std::array{&pairs, &odd_one}, last);
  }
  return {without_last(x.dims), std::move(x.terms)};
}

Tensor row_means(Builder& builder, const Tensor& x) {
  return builder.mapped(row_sums(builder, x), {Coefficient(static_cast<double>(x.dims.back())).reciprocal()});
}

Tensor row_maxima(Builder& builder, const Tensor& x) {
  if (x.dims.back() == 1) return {without_last(x.dims), x.terms};
  return {without_last(x.dims), builder.maximum({x.size() / x.dims.back(), one_window(x.dims.back())}, x.terms)};
}

Tensor row_minima(Builder& builder, const Tensor& x) {
  return builder.mapped(row_maxima(builder, builder.mapped(x, {-1.0})), {-1.0});
}

Tensor row_products(Builder& builder, const Tensor& x) {
  return by_halves(x, [&](const Tensor& a, const Tensor& b) { return builder.multiply(a, b); });
}

Tensor row_square_sums(Builder& builder, const Tensor& x) { return row_sums(builder, builder.multiply(x, x)); }

Tensor row_absolute_sums(Builder& builder, const Tensor& x) {
  return row_sums(builder, builder.activate(x, "leaky_relu", {-1}));
}

/// log(e^a + e^b) = a + softplus(b - a), which needs no function that is undefined somewhere.
Tensor row_log_sum_exps(Builder& builder, const Tensor& x) {
  return by_halves(x, [&](const Tensor& a, const Tensor& b) {
    return builder.add(a, builder.activate(builder.subtract(b, a), "softplus"));
  });
}

/// The marked axes come to have size 1.
Tensor reduced(Builder& builder, const Tensor& x, const std::vector<bool>& marks, Reduce reduce) {
  if (x.size() == 0) throw InputError("its input is empty");
  Dims order = counting(0, x.rank());
  std::stable_partition(order.begin(), order.end(), [&](std::size_t axis) { return !marks[axis]; });
  Dims dims = x.dims;
  for (std::size_t axis = 0; axis < x.rank(); ++axis) dims[axis] = marks[axis] ? 1 : dims[axis];
  const std::size_t rows = element_count(dims);
  return {dims, reduce(builder, {{rows, x.size() / rows}, transposed(x, order).terms}).terms};
}

/// Exporters add up or multiply out the whole numbers in a shape.
template <Reduce Function, bool TakesWholeNumbers = false>
Value reduction(Call& call) {
  const Value& x = TakesWholeNumbers ? call.operand(0) : call.reals(0);
  Integers axes = call.integers("axes", 1);
  if (!call.flag("noop_with_empty_axes") && axes.empty()) {
    for (std::size_t axis = 0; axis < x.rank(); ++axis) axes.push_back(static_cast<std::int64_t>(axis));
  }
  for (const std::int64_t axis : axes) static_cast<void>(call.axis(axis, x.rank()));
  Value result(reduced(call.builder, x, marked(axes, x.rank()), Function), x.type);
  if (!call.flag("keepdims", true) && !axes.empty()) result.dims = squeezed(result.dims, axes);
  if (is_floating(x.type)) return result;
  for (const Term term : result.terms) static_cast<void>(cast_element(call.builder.number(term).to_double(), x.type));
  return result;
}

template <Reduce Function>
Value global_pool(Call& call) {
  const Tensor& x = call.reals(0);
  if (x.rank() < 3) throw InputError("its input needs a batch axis, channels and positions");
  std::vector<bool> marks(x.rank(), true);
  marks[0] = marks[1] = false;
  return reduced(call.builder, x, marks, Function);
}

template <Head Kind>
Value softmax(Call& call) {
  const Tensor& x = call.reals(0);
  const std::size_t axis = call.axis(call.integer("axis", call.opset < 13 ? 1 : -1), x.rank());
  if (call.opset >= 13) return with_softmax(call.builder, x, axis, Kind);
  // Before, it ran over all axes from `axis` on.
  Value result = with_softmax(call.builder, {flattened(x.dims, static_cast<std::int64_t>(axis)), x.terms}, 1, Kind);
  result.dims = x.dims;
  return result;
}

}  // namespace

Tensor row_sums(Builder& builder, const Tensor& x) {
  const std::size_t length = x.dims.back();
  if (length == 1 || x.is_constant()) {
    return by_halves(x, [&](const Tensor& a, const Tensor& b) { return builder.add(a, b); });
  }
  const Affine sums{.groups = x.size() / length, .windows = one_window(length)};
  return {without_last(x.dims), builder.affine(sums, Terms(x.size(), builder.constant(1.0)), x.terms)};
}

Tensor softmax_of(Builder& builder, const Tensor& x, std::size_t axis, Head head) {
  const std::vector<bool> marks = marked({static_cast<std::int64_t>(axis)}, x.rank());
  const Tensor logarithms = builder.subtract(x, reduced(builder, x, marks, row_log_sum_exps));
  return head == Head::log_softmax ? logarithms : builder.activate(logarithms, "exp");
}

Value with_softmax(Builder& builder, const Tensor& x, std::size_t axis, Head head) {
  if (x.dims[axis] != x.size() || x.size() < 2 || x.is_constant()) return softmax_of(builder, x, axis, head);
  Value logits = x;
  logits.head = head;
  return logits;
}

Operators reduction_operators() {
  return {{"GlobalAveragePool", global_pool<row_means>},
          {"GlobalMaxPool", global_pool<row_maxima>},
          {"LogSoftmax", softmax<Head::log_softmax>},
          {"ReduceL1", reduction<row_absolute_sums>},
          {"ReduceLogSumExp", reduction<row_log_sum_exps>},
          {"ReduceMax", reduction<row_maxima>},
          {"ReduceMean", reduction<row_means>},
          {"ReduceMin", reduction<row_minima>},
          {"ReduceProd", reduction<row_products, true>},
          {"ReduceSum", reduction<row_sums, true>},
          {"ReduceSumSquare", reduction<row_square_sums>},
          {"Softmax", softmax<Head::softmax>}};
}

}  // namespace squasher::onnx_import
