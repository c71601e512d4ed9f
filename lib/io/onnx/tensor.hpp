#pragma once

// Row-major tensors of symbols, and the ways in which ONNX rearranges them.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace squasher::onnx_import {

inline constexpr std::size_t max_rank = 16;
/// In one tensor, and in all the tensors of a file together.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION  // Instrumented, one tensor of the full size takes half a minute.
inline constexpr std::size_t max_numbers = std::size_t{1} << 14;
#else
inline constexpr std::size_t max_numbers = std::size_t{1} << 24;
#endif

using Dims = std::vector<std::size_t>;
using Integers = std::vector<std::int64_t>;
/// A place in one of the `Builder`'s lists.
using Id = std::uint32_t;

/// An element of a tensor: a line applied to one unit of a step, or else the constant number `unit`. So rearranging,
/// scaling and shifting add no step. The default is the constant 0, and line 0 is the identity.
struct Term {
  static constexpr Id no_step = std::numeric_limits<Id>::max();

  Id step = no_step;
  Id unit = 0;
  Id line = 0;

  [[nodiscard]] bool is_constant() const { return step == no_step; }
  [[nodiscard]] bool shares_unit(const Term& other) const { return step == other.step && unit == other.unit; }
  /// Equal for terms that are the same constant, or the same line of their units.
  [[nodiscard]] Id form() const { return is_constant() ? ~unit : line; }

  friend auto operator<=>(const Term&, const Term&) = default;
};

using Terms = std::vector<Term>;

struct Tensor {
  Dims dims;
  Terms terms;

  [[nodiscard]] std::size_t rank() const { return dims.size(); }
  [[nodiscard]] std::size_t size() const { return terms.size(); }
  [[nodiscard]] bool is_constant() const;
  /// It has elements, and all are one constant.
  [[nodiscard]] bool is_uniform() const;
};

/// The product, or an InputError past the limits above.
[[nodiscard]] std::size_t element_count(std::span<const std::size_t> dims);
/// "[1, 4]".
[[nodiscard]] std::string to_string(const Dims& dims);
/// An axis or element among `size`; a negative one counts from the end.
[[nodiscard]] std::size_t position(std::int64_t index, std::size_t size);
/// Marks `axes` among `rank`, each at most once.
[[nodiscard]] std::vector<bool> marked(const Integers& axes, std::size_t rank);
/// `count` numbers from `first` on.
[[nodiscard]] Dims counting(std::size_t first, std::size_t count);

/// In `target`, 0 keeps a dimension and -1 takes what is left.
[[nodiscard]] Dims reshaped(const Dims& dims, const Integers& target);
[[nodiscard]] Dims flattened(const Dims& dims, std::int64_t axis);
/// No axes means all of size 1.
[[nodiscard]] Dims squeezed(const Dims& dims, const Integers& axes);
[[nodiscard]] Dims unsqueezed(const Dims& dims, const Integers& axes);
/// The shape that NumPy's broadcasting gives both.
[[nodiscard]] Dims common_dims(const Dims& a, const Dims& b);

/// `order` names each axis once.
[[nodiscard]] Tensor transposed(const Tensor& tensor, const Dims& order);
[[nodiscard]] Tensor with_axes_swapped(Tensor tensor, std::size_t a, std::size_t b);
/// Repeats a tensor to fill `target`.
[[nodiscard]] Tensor broadcast(const Tensor& tensor, const Dims& target);
/// The slices at `indices` along one axis. An index past the end gives a slice of `fill`.
[[nodiscard]] Tensor picked(const Tensor& tensor, std::size_t axis, const Dims& indices, Term fill = {});
[[nodiscard]] Tensor concatenated(std::span<const Tensor* const> parts, std::size_t axis);

}  // namespace squasher::onnx_import
