#pragma once

// The supported operators, by subject. Each follows the ONNX specification in all its operator sets.

#include <map>
#include <string_view>

#include "io/onnx/call.hpp"

namespace squasher::onnx_import {

using Operators = std::map<std::string_view, Value (*)(Call&)>;

[[nodiscard]] Operators activation_operators();
[[nodiscard]] Operators arithmetic_operators();
[[nodiscard]] Operators classifier_operators();
[[nodiscard]] Operators constant_operators();
[[nodiscard]] Operators layout_operators();
[[nodiscard]] Operators matrix_operators();
[[nodiscard]] Operators reduction_operators();
[[nodiscard]] Operators window_operators();

/// The rows of `x`, along its last axis, times the transpose of a constant matrix.
[[nodiscard]] Tensor dense(Builder& builder, const Tensor& x, const Tensor& matrix);
/// The sums over the last axis, which goes.
[[nodiscard]] Tensor row_sums(Builder& builder, const Tensor& x);
/// The softmax along an axis, or its logarithm.
[[nodiscard]] Tensor softmax_of(Builder& builder, const Tensor& x, std::size_t axis, Head head);
/// The same, put off if it spans the whole sample.
[[nodiscard]] Value with_softmax(Builder& builder, const Tensor& x, std::size_t axis, Head head);
/// A tensor whose axes start at `axis`, given axes of size 1 up to `rank`.
[[nodiscard]] Tensor aligned(Tensor tensor, std::size_t axis, std::size_t rank);

}  // namespace squasher::onnx_import
