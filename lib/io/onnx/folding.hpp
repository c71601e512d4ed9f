#pragma once

#include "io/onnx/builder.hpp"

namespace squasher::onnx_import {

/// The graph of the steps that `outputs` need, which uses up the builder. Lines and rearrangements go into the weights
/// of an affine neighbour where they can, and only the rest become nodes.
[[nodiscard]] Graph finish_graph(Builder& builder, Terms outputs);

}  // namespace squasher::onnx_import
