#include "io/onnx/tensor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "squasher/scalars/error.hpp"

namespace squasher::onnx_import {
namespace {

std::size_t count_before(const Dims& dims, std::size_t axis) { return element_count(std::span(dims).first(axis)); }
std::size_t count_from(const Dims& dims, std::size_t axis) { return element_count(std::span(dims).subspan(axis)); }

/// Marks `axes` among `rank`, each at most once.
std::vector<bool> marked(const Integers& axes, std::size_t rank) {
  std::vector<bool> marks(rank, false);
  for (const std::int64_t axis : axes) {
    if (marks[position(axis, rank)]) throw InputError(fmt::format("axis {} is named twice", axis));
    marks[position(axis, rank)] = true;
  }
  return marks;
}

/// Element (i, j, ...) comes from the place i * steps[0] + j * steps[1] + ...
Selection strided(const Dims& dims, const Dims& steps) {
  Selection selection{dims, std::vector<std::size_t>(element_count(dims), 0)};
  for (std::size_t element = 0; element < selection.values.size(); ++element) {
    std::size_t rest = element;
    for (std::size_t axis = dims.size(); axis-- > 0; rest /= dims[axis]) {
      selection.values[element] += rest % dims[axis] * steps[axis];
    }
  }
  return selection;
}

}  // namespace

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

Dims reshaped(const Dims& dims, const Integers& target) {
  Dims result;
  for (const std::int64_t size : target) {
    const bool kept = size == 0 && result.size() < dims.size();
    result.push_back(kept ? dims[result.size()] : size == -1 ? 1 : static_cast<std::size_t>(size));
  }
  const auto open = std::ranges::find(target, -1);
  const std::size_t known = element_count(result);
  if (open != target.end() && known > 0) result[open - target.begin()] = element_count(dims) / known;
  if (element_count(result) != element_count(dims)) {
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

Selection transposed(const Dims& dims, const Integers& order) {
  if (!order.empty() && std::ranges::count(marked(order, dims.size()), false) > 0) {
    throw InputError("the permutation does not name every axis of " + to_string(dims));
  }
  Dims result;
  Dims steps;
  for (std::size_t i = 0; i < dims.size(); ++i) {
    const std::size_t axis = order.empty() ? dims.size() - 1 - i : position(order[i], dims.size());
    result.push_back(dims[axis]);
    steps.push_back(count_from(dims, axis + 1));
  }
  return strided(result, steps);
}

Selection broadcast(const Dims& dims, const Dims& target) {
  Dims steps(target.size(), 0);
  for (std::size_t back = 1; back <= dims.size(); ++back) {
    const std::size_t size = dims[dims.size() - back];
    if (back > target.size() || (size != 1 && size != target[target.size() - back])) {
      throw InputError(fmt::format("a constant of shape {} does not fit {}", to_string(dims), to_string(target)));
    }
    if (size != 1) steps[target.size() - back] = count_from(dims, dims.size() - back + 1);
  }
  return strided(target, steps);
}

Selection gathered(const Dims& dims, std::int64_t axis, const Tensor<std::int64_t>& indices) {
  const std::size_t at = position(axis, dims.size());
  Selection selection{dims, {}};
  const auto gap = selection.dims.erase(selection.dims.begin() + static_cast<std::ptrdiff_t>(at));
  selection.dims.insert(gap, indices.dims.begin(), indices.dims.end());
  if (element_count(selection.dims) == 0) return selection;
  const std::size_t outer = count_before(dims, at);
  const std::size_t inner = count_from(dims, at + 1);
  for (std::size_t block = 0; block < outer; ++block) {
    for (const std::int64_t index : indices.values) {
      const std::size_t first = (block * dims[at] + position(index, dims[at])) * inner;
      for (std::size_t i = 0; i < inner; ++i) selection.values.push_back(first + i);
    }
  }
  return selection;
}

Selection concatenated(const std::vector<Dims>& parts, std::int64_t axis) {
  const std::size_t at = position(axis, parts.front().size());
  Selection selection{parts.front(), {}};
  selection.dims[at] = 0;
  std::vector<std::pair<std::size_t, std::size_t>> runs;  // Each part's first place, and its elements per block.
  std::size_t first = 0;
  for (const Dims& part : parts) {
    Dims expected = parts.front();
    if (part.size() == expected.size()) expected[at] = part[at];
    if (part != expected) throw InputError(to_string(part) + " cannot be joined to " + to_string(parts.front()));
    selection.dims[at] += part[at];
    if (element_count(part) > 0) runs.emplace_back(first, count_from(part, at));
    first += element_count(part);
  }
  const std::size_t count = element_count(selection.dims);
  for (std::size_t block = 0; selection.values.size() < count; ++block) {
    for (const auto& [start, length] : runs) {
      for (std::size_t i = 0; i < length; ++i) selection.values.push_back(start + block * length + i);
    }
  }
  return selection;
}

}  // namespace squasher::onnx_import
