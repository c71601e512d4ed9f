#pragma once

// Row-major tensors, and the ways in which ONNX rearranges them.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace squasher::onnx_import {

inline constexpr std::size_t max_rank = 16;
/// In one tensor, and in all the tensors of a file together.
inline constexpr std::size_t max_numbers = std::size_t{1} << 24;

using Dims = std::vector<std::size_t>;
using Integers = std::vector<std::int64_t>;

template <class T>
struct Tensor {
  Dims dims;
  std::vector<T> values;
};

/// A new tensor, given as the places of its elements in an old one.
using Selection = Tensor<std::size_t>;

/// The product, or an InputError past the limits above.
[[nodiscard]] std::size_t element_count(std::span<const std::size_t> dims);
/// "[1, 4]".
[[nodiscard]] std::string to_string(const Dims& dims);
/// An axis or element among `size`; a negative one counts from the end.
[[nodiscard]] std::size_t position(std::int64_t index, std::size_t size);

/// In `target`, 0 keeps a dimension and -1 takes what is left.
[[nodiscard]] Dims reshaped(const Dims& dims, const Integers& target);
[[nodiscard]] Dims flattened(const Dims& dims, std::int64_t axis);
/// No axes means all of size 1.
[[nodiscard]] Dims squeezed(const Dims& dims, const Integers& axes);
[[nodiscard]] Dims unsqueezed(const Dims& dims, const Integers& axes);

/// An empty `order` reverses the axes.
[[nodiscard]] Selection transposed(const Dims& dims, const Integers& order);
/// Repeats a tensor to fill `target`, which has at least its rank.
[[nodiscard]] Selection broadcast(const Dims& dims, const Dims& target);
[[nodiscard]] Selection gathered(const Dims& dims, std::int64_t axis, const Tensor<std::int64_t>& indices);
/// Places count through the parts, one after the other.
[[nodiscard]] Selection concatenated(const std::vector<Dims>& parts, std::int64_t axis);

template <class T>
[[nodiscard]] Tensor<T> select(const std::vector<T>& values, const Selection& selection) {
  Tensor<T> result{selection.dims, {}};
  result.values.reserve(selection.values.size());
  for (const std::size_t place : selection.values) result.values.push_back(values[place]);
  return result;
}

}  // namespace squasher::onnx_import
