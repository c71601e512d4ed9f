#pragma once

// Activations that an exporter wrote as several operators. Each is recognised only if it is exactly the same function,
// with the file's own constants. The tensors have one shape.

#include "io/onnx/builder.hpp"

namespace squasher::onnx_import {

/// x times a sigmoid, tanh, erf or clip of x: SiLU, GELU or HardSwish.
[[nodiscard]] std::optional<Tensor> gated(Builder& builder, const Tensor& x, const Tensor& gate);

/// x / (1 + |x|), or 1 / (1 + exp(-x)).
[[nodiscard]] std::optional<Tensor> saturating_quotient(Builder& builder, const Tensor& top, const Tensor& bottom);

/// x where `excess` = x - threshold is positive, and softplus(x) elsewhere.
[[nodiscard]] std::optional<Tensor> softplus_with_threshold(Builder& builder, const Tensor& excess, const Tensor& above,
                                                            const Tensor& below);

/// x clamped to [lower, upper], where lower <= upper. Two clamps in a row become one.
[[nodiscard]] Tensor clamped(Builder& builder, Tensor x, double lower, double upper);

}  // namespace squasher::onnx_import
