// Matrix products.

#include <fmt/core.h>

#include "io/onnx/operators/operators.hpp"

namespace squasher::onnx_import {
namespace {

Tensor flipped(Tensor x) {
  const std::size_t last = x.rank() - 1;
  return with_axes_swapped(std::move(x), last - 1, last);
}

/// Whether it is one constant matrix, whatever axes of size 1 come first.
bool is_weights(const Tensor& x) { return x.size() == element_count(std::span(x.dims).last(2)) && x.is_constant(); }

/// Both have two axes or more, and `b` comes transposed.
Tensor product(Builder& builder, Tensor a, Tensor b) {
  if (a.dims.back() != b.dims.back() || a.size() == 0 || b.size() == 0) {
    throw InputError(
        fmt::format("matrices of shapes {} and {} have no product", to_string(a.dims), to_string(flipped(b).dims)));
  }
  const std::size_t rank = std::max(a.rank(), b.rank());
  for (Tensor* factor : {&a, &b}) factor->dims.insert(factor->dims.begin(), rank - factor->rank(), 1);
  if (is_weights(b) && !a.is_constant()) return dense(builder, a, b);
  if (is_weights(a) && !b.is_constant()) return flipped(dense(builder, b, a));
  a.dims.insert(a.dims.end() - 1, 1);
  b.dims.insert(b.dims.end() - 2, 1);
  return row_sums(builder, builder.multiply(a, b));
}

/// As in NumPy: a vector is a row on the left and a column on the right, and loses that axis again.
Value matmul(Call& call) {
  Value a = call.reals(0);
  const Value& b = call.reals(1);
  if (a.rank() == 0 || b.rank() == 0) throw InputError("a factor has no axis");
  if ((a.is_batched && a.rank() < std::max<std::size_t>(b.rank(), 2)) ||
      (b.is_batched && b.rank() < std::max<std::size_t>(a.rank(), 3))) {
    call.move_batch_axis();
  }
  const bool is_row = a.rank() == 1;
  if (is_row) a.dims.insert(a.dims.begin(), 1);
  Tensor result = product(call.builder, std::move(a), b.rank() == 1 ? Tensor{{1, b.size()}, b.terms} : flipped(b));
  if (is_row) result.dims.erase(result.dims.end() - 2);
  if (b.rank() == 1) result.dims.pop_back();
  return result;
}

/// alpha A B + beta C, where A or B may be transposed. MATLAB passes a tensor of rank 4, which means its flattening.
Value gemm(Call& call) {
  const auto matrix = [&](std::size_t input, bool flip) {
    Tensor x = call.reals(input);
    if (call.any(input).is_batched && (input == 1 || flip || x.rank() < 2)) call.move_batch_axis();
    x.dims = flattened(x.dims, x.rank() < 2 ? 0 : 1);
    return flip ? flipped(std::move(x)) : x;
  };
  if (call.opset < 7) call.ignore({"broadcast"});
  Builder& builder = call.builder;
  Tensor result = product(builder, matrix(0, call.flag("transA")), matrix(1, !call.flag("transB")));
  result = builder.mapped(std::move(result), {call.number("alpha", 1)});
  const double beta = call.number("beta", 1);
  if (!call.has(2)) return result;
  if (call.any(2).is_batched) call.broadcast_to_rank(2);
  return builder.add(result, broadcast(builder.mapped(call.reals(2), {beta}), result.dims));
}

}  // namespace

Tensor dense(Builder& builder, const Tensor& x, const Tensor& matrix) {
  const std::size_t inputs = x.dims.back();
  const std::size_t rows = x.size() / inputs;
  const std::size_t neurons = matrix.size() / inputs;
  // Several rows are the positions of a convolution with one tap.
  const Terms channels = builder.affine({inputs, neurons, 1, Windows::pointwise(rows)}, matrix.terms,
                                        flipped({{rows, inputs}, x.terms}).terms);
  Tensor result{x.dims, flipped({{neurons, rows}, channels}).terms};
  result.dims.back() = neurons;
  return result;
}

Operators matrix_operators() { return {{"Gemm", gemm}, {"MatMul", matmul}}; }

}  // namespace squasher::onnx_import
