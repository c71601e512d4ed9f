#include "io/onnx/tensor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "squasher/scalars/error.hpp"

namespace squasher::onnx_import {
namespace {

std::size_t count_before(const Dims& dims, std::size_t axis) { return element_count(std::span(dims).first(axis)); }
std::size_t count_from(const Dims& dims, std::size_t axis) { return element_count(std::span(dims).subspan(axis)); }

void append_strided(Terms& to, const Term* from, std::span<const std::size_t> dims, const std::size_t* steps) {
  for (std::size_t i = 0; i < dims[0]; ++i) {
    if (dims.size() == 1) {
      to.push_back(from[i * steps[0]]);
    } else {
      append_strided(to, from + i * steps[0], dims.subspan(1), steps + 1);
    }
  }
}

/// Element (i, j, ...) comes from the place i * steps[0] + j * steps[1] + ...
Tensor strided(const Terms& terms, const Dims& dims, const Dims& steps) {
  if (dims.empty()) return {dims, terms};
  Tensor result{dims, {}};
  result.terms.reserve(element_count(dims));
  if (element_count(dims) > 0) append_strided(result.terms, terms.data(), dims, steps.data());
  return result;
}

}  // namespace

bool Tensor::is_constant() const { return std::ranges::all_of(terms, &Term::is_constant); }

bool Tensor::is_uniform() const {
  return !terms.empty() && terms[0].is_constant() && std::ranges::count(terms, terms[0]) == std::ssize(terms);
}

std::size_t element_count(std::span<const std::size_t> dims) {
  if (dims.size() > max_rank) throw InputError(fmt::format("a tensor has more than {} axes", max_rank));
  std::size_t bound = 1;  // The product without the zeros.
  for (const std::size_t size : dims) {
    if (size > max_numbers / bound) throw InputError(fmt::format("a tensor has more than {} numbers", max_numbers));
    bound *= std::max<std::size_t>(size, 1);
  }
  return std::ranges::count(dims, 0) > 0 ? 0 : bound;
}

std::string to_string(const Dims& dims) { return fmt::format("[{}]", fmt::join(dims, ", ")); }

std::size_t position(std::int64_t index, std::size_t size) {
  const auto count = static_cast<std::int64_t>(size);
  if (index < -count || index >= count)
    throw InputError(fmt::format("there is no axis or index {} in {}", index, size));
  return static_cast<std::size_t>(index < 0 ? index + count : index);
}

std::vector<bool> marked(const Integers& axes, std::size_t rank) {
  std::vector<bool> marks(rank, false);
  for (const std::int64_t axis : axes) {
    if (marks[position(axis, rank)]) throw InputError(fmt::format("axis {} is named twice", axis));
    marks[position(axis, rank)] = true;
  }
  return marks;
}

Dims counting(std::size_t first, std::size_t count) {
  Dims numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

Dims reshaped(const Dims& dims, const Integers& target) {
  Dims result;
  for (const std::int64_t size : target) {
    const bool kept = size == 0 && result.size() < dims.size();
    result.push_back(kept ? dims[result.size()] : size == -1 ? 1 : static_cast<std::size_t>(size));
  }
  const auto open = std::ranges::find(target, -1);
  const std::size_t known = element_count(result);
  if (open != target.end() && known > 0) result[open - target.begin()] = element_count(dims) / known;
  if (element_count(result) != element_count(dims) || std::ranges::count(target, -1) > 1) {
    throw InputError(fmt::format("{} cannot be reshaped to [{}]", to_string(dims), fmt::join(target, ", ")));
  }
  return result;
}

Dims flattened(const Dims& dims, std::int64_t axis) {
  const std::size_t split = axis == std::ssize(dims) ? dims.size() : position(axis, dims.size());
  return {count_before(dims, split), count_from(dims, split)};
}

Dims squeezed(const Dims& dims, const Integers& axes) {
  const std::vector<bool> marks = marked(axes, dims.size());
  Dims result;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (marks[axis] && dims[axis] != 1) throw InputError(fmt::format("axis {} of {} is not 1", axis, to_string(dims)));
    if (axes.empty() ? dims[axis] != 1 : !marks[axis]) result.push_back(dims[axis]);
  }
  return result;
}

Dims unsqueezed(const Dims& dims, const Integers& axes) {
  if (dims.size() + axes.size() > max_rank) throw InputError(fmt::format("a tensor has more than {} axes", max_rank));
  Dims result;
  auto next = dims.begin();
  for (const bool is_new : marked(axes, dims.size() + axes.size())) result.push_back(is_new ? 1 : *next++);
  return result;
}

Dims common_dims(const Dims& a, const Dims& b) {
  if (a.size() < b.size()) return common_dims(b, a);
  Dims common = a;
  for (std::size_t axis = 0; axis < b.size(); ++axis) {
    std::size_t& size = common[a.size() - b.size() + axis];
    if (size == 1) size = b[axis];
    if (b[axis] != 1 && b[axis] != size) {
      throw InputError(fmt::format("the shapes {} and {} do not fit each other", to_string(a), to_string(b)));
    }
  }
  return common;
}

Tensor transposed(const Tensor& tensor, const Dims& order) {
  Dims dims;
  Dims steps;
  for (const std::size_t axis : order) {
    dims.push_back(tensor.dims[axis]);
    steps.push_back(count_from(tensor.dims, axis + 1));
  }
  return strided(tensor.terms, dims, steps);
}

Tensor with_axes_swapped(Tensor tensor, std::size_t a, std::size_t b) {
  Dims order = counting(0, tensor.rank());
  std::swap(order[a], order[b]);
  return a == b ? std::move(tensor) : transposed(tensor, order);
}

Tensor broadcast(const Tensor& tensor, const Dims& target) {
  if (tensor.dims == target) return tensor;
  if (common_dims(tensor.dims, target) != target) {
    throw InputError(fmt::format("a tensor of shape {} does not fit {}", to_string(tensor.dims), to_string(target)));
  }
  Dims steps(target.size() - tensor.rank(), 0);
  for (std::size_t axis = 0; axis < tensor.rank(); ++axis) {
    steps.push_back(tensor.dims[axis] == 1 ? 0 : count_from(tensor.dims, axis + 1));
  }
  return strided(tensor.terms, target, steps);
}

Tensor picked(const Tensor& tensor, std::size_t axis, const Dims& indices, Term fill) {
  Tensor result{tensor.dims, {}};
  result.dims[axis] = indices.size();
  const std::size_t count = element_count(result.dims);
  const std::size_t inner = count_from(tensor.dims, axis + 1);
  result.terms.reserve(count);
  for (std::size_t block = 0; result.size() < count; ++block) {
    for (const std::size_t index : indices) {
      if (index < tensor.dims[axis]) {
        const Term* first = &tensor.terms[(block * tensor.dims[axis] + index) * inner];
        result.terms.insert(result.terms.end(), first, first + inner);
      } else {
        result.terms.insert(result.terms.end(), inner, fill);
      }
    }
  }
  return result;
}

Tensor concatenated(std::span<const Tensor* const> parts, std::size_t axis) {
  Tensor result{parts[0]->dims, {}};
  result.dims[axis] = 0;
  std::vector<std::pair<const Term*, std::size_t>> runs;  // Each part's next element, and its elements per block.
  for (const Tensor* part : parts) {
    Dims expected = parts[0]->dims;
    if (part->rank() == expected.size()) expected[axis] = part->dims[axis];
    if (part->dims != expected) {
      throw InputError(to_string(part->dims) + " cannot be joined to " + to_string(parts[0]->dims));
    }
    result.dims[axis] += part->dims[axis];
    if (part->size() > 0) runs.emplace_back(part->terms.data(), count_from(part->dims, axis));
  }
  for (const std::size_t count = element_count(result.dims); result.size() < count;) {
    for (auto& [next, length] : runs) {
      result.terms.insert(result.terms.end(), next, next + length);
      next += length;
    }
  }
  return result;
}

}  // namespace squasher::onnx_import
