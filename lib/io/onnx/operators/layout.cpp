// The operators that move elements about without computing.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/onnx/operators/operators.hpp"
#include "io/text.hpp"

namespace squasher::onnx_import {
namespace {

Value identity(Call& call) { return call.any(0); }

Value dropout(Call& call) {
  if (call.opset < 7 ? !call.flag("is_test") : call.has(2) && call.doubles(2) != std::vector{0.0}) {
    throw InputError("it is in training mode; export the model in evaluation mode");
  }
  call.ignore({"ratio", "seed"});
  if (call.has(1)) static_cast<void>(call.any(1));
  return call.any(0);
}

/// Input 0 with the same elements, in the shape that `change` makes of its own. A class has no shape worth keeping.
template <std::invocable<Dims> Change>
Value with_dims(Call& call, const Change& change) {
  if (call.any(0).meaning == Meaning::label) return call.any(0);
  Value result = call.with_head(0);
  result.dims = call.sample_dims(change(call.stated_dims(result)));
  return result;
}

Value reshape(Call& call) {
  const Integers target = call.integers("shape", 1);
  if (call.flag("allowzero") && std::ranges::count(target, 0) > 0) throw InputError("it makes an empty tensor");
  return with_dims(call, [&](const Dims& dims) { return reshaped(dims, target); });
}

Value flatten(Call& call) {
  return with_dims(call, [axis = call.integer("axis", 1)](const Dims& dims) { return flattened(dims, axis); });
}

Value squeeze(Call& call) {
  return with_dims(call, [axes = call.integers("axes", 1)](const Dims& dims) { return squeezed(dims, axes); });
}

Value unsqueeze(Call& call) {
  const Integers axes = call.integers("axes", 1);
  return with_dims(call, [&](const Dims& dims) {
    if (!axes.empty() && marked(axes, dims.size() + axes.size())[0]) call.move_batch_axis();
    return unsqueezed(dims, axes);
  });
}

Value transpose(Call& call) {
  const Value& x = call.elements(0);
  const Integers given = call.integers("perm");
  if (!given.empty() && std::ranges::count(marked(given, x.rank()), false) > 0) {
    throw InputError("the permutation does not name every axis of " + to_string(x.dims));
  }
  Dims order(x.rank());
  for (std::size_t i = 0; i < x.rank(); ++i) order[i] = given.empty() ? x.rank() - 1 - i : position(given[i], x.rank());
  if (!order.empty() && order[0] != 0) call.move_batch_axis();
  return {transposed(x, order), x.type};
}

/// A table of whole numbers or words turns a class into its label. One of real numbers would be a quantity.
bool looks_up_label(Call& call) {
  const Value& table = call.any(0);
  return call.any(1).meaning == Meaning::label && table.meaning == Meaning::numbers && table.is_constant() &&
         !is_floating(table.type) && table.rank() == 1;
}

Value gathered(Call& call, std::int64_t along, const Dims& index_dims) {
  const Value& x = call.elements(0);
  const std::size_t axis = call.axis(along, x.rank());
  Dims indices;
  for (const std::int64_t index : to_integers(call.doubles(1))) indices.push_back(position(index, x.dims[axis]));
  Value result(picked(x, axis, indices), x.type);
  const auto gap = result.dims.erase(result.dims.begin() + static_cast<std::ptrdiff_t>(axis));
  result.dims.insert(gap, index_dims.begin(), index_dims.end());
  static_cast<void>(element_count(result.dims));
  return result;
}

Value gather(Call& call) {
  const std::int64_t axis = call.integer("axis", 0);
  return looks_up_label(call) ? call.any(1) : gathered(call, axis, call.constant(1).dims);
}

Value extract_features(Call& call) {
  if (looks_up_label(call)) return call.any(1);
  const std::size_t count = call.constant(1).size();
  return gathered(call, -1, call.any(0).rank() == 1 ? Dims{1, count} : Dims{count});
}

Value concat(Call& call) {
  if (call.opset >= 4 && call.attribute("axis") == nullptr) throw InputError("'axis' is missing");
  const std::size_t axis = call.axis(call.integer("axis", 1), call.elements(0).rank());
  std::vector<const Tensor*> parts;
  parts.reserve(call.input_count());
  for (std::size_t input = 0; input < call.input_count(); ++input) parts.push_back(&call.elements(input));
  return {concatenated(parts, axis), call.elements(0).type};
}

Dims slice_indices(std::int64_t size, std::int64_t start, std::int64_t end, std::int64_t step) {
  if (step == 0) throw InputError("a step is 0");
  if (size == 0) return {};
  start = std::clamp<std::int64_t>(start < 0 ? start + size : start, 0, step > 0 ? size : size - 1);
  end = std::clamp<std::int64_t>(end < 0 ? end + size : end, step > 0 ? 0 : -1, step > 0 ? size : size - 1);
  Dims indices;
  for (std::int64_t i = start; step > 0 ? i < end : i > end; i += step) indices.push_back(static_cast<std::size_t>(i));
  return indices;
}

/// The axes that the node names, or else the first `count`.
Integers axes_or_first(Call& call, std::size_t input, std::size_t count, std::size_t rank) {
  Integers axes = call.integers("axes", input);
  for (std::size_t axis = axes.empty() ? 0 : count; axis < count; ++axis)
    axes.push_back(static_cast<std::int64_t>(axis));
  static_cast<void>(marked(axes, rank));
  return axes;
}

Value slice(Call& call) {
  const Value& x = call.elements(0);
  const Integers starts = call.integers("starts", 1);
  const Integers ends = call.integers("ends", 2);
  const Integers axes = axes_or_first(call, 3, starts.size(), x.rank());
  const Integers steps = call.has(4) ? to_integers(call.doubles(4)) : Integers(starts.size(), 1);
  if (ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size()) {
    throw InputError("its starts, ends, axes and steps differ in number");
  }
  const Dims stated = call.stated_dims(x);
  Tensor result = x;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::size_t size = stated[position(axes[i], x.rank())];
    const Dims indices = slice_indices(static_cast<std::int64_t>(size), starts[i], ends[i], steps[i]);
    // Where the batch axis is open, x[0:1] and x[-1:] are not all of it.
    const bool is_all = starts[i] == 0 && steps[i] == 1 && ends[i] >= std::max<std::int64_t>(2, std::ssize(indices));
    if (is_all && indices.size() == size) continue;
    result = picked(result, call.axis(axes[i], x.rank()), indices);
  }
  return {std::move(result), x.type};
}

Value split(Call& call) {
  const Value& x = call.elements(0);
  const std::size_t axis = call.axis(call.integer("axis", 0), x.rank());
  const std::size_t parts = call.node.outputs.size();
  const std::size_t size = x.dims[axis];
  Integers sizes = call.integers("split", 1);
  if (call.integer("num_outputs", std::ssize(call.node.outputs)) != std::ssize(call.node.outputs)) {
    throw InputError("'num_outputs' is not the number of its outputs");
  }
  if (sizes.empty()) {
    // From operator set 18 on, the last part may be smaller.
    const std::size_t each = call.opset < 18 ? size / parts : (size + parts - 1) / parts;
    sizes.assign(parts, static_cast<std::int64_t>(each));
    if (call.opset >= 18) sizes.back() = static_cast<std::int64_t>(size - each * (parts - 1));
  }
  std::size_t first = 0;
  for (const std::int64_t count : sizes) {
    if (count < 0 || static_cast<std::size_t>(count) > size - first) break;
    call.more_results.emplace_back(picked(x, axis, counting(first, static_cast<std::size_t>(count))), x.type);
    first += static_cast<std::size_t>(count);
  }
  if (first != size || sizes.size() != parts || call.more_results.size() != parts) {
    throw InputError(fmt::format("its parts do not add up to the {} of axis {}", size, axis));
  }
  Value result = std::move(call.more_results.front());
  call.more_results.erase(call.more_results.begin());
  return result;
}

Value expand(Call& call) {
  const Value& x = call.elements(0);
  const Integers sizes = to_integers(call.doubles(1));
  const Dims stated = common_dims(call.stated_dims(x), Dims(sizes.begin(), sizes.end()));
  call.broadcast_to_rank(stated.size());
  return {broadcast(x, call.sample_dims(stated)), x.type};
}

Value tile(Call& call) {
  Value result(call.elements(0), call.elements(0).type);
  const Integers repeats = to_integers(call.doubles(1));
  if (repeats.size() != result.rank()) throw InputError("it needs one count per axis");
  for (std::size_t axis = 0; axis < repeats.size(); ++axis) {
    if (repeats[axis] == 1) continue;
    const std::size_t size = result.dims[call.axis(static_cast<std::int64_t>(axis), repeats.size())];
    Dims indices(element_count(Dims{size, static_cast<std::size_t>(repeats[axis])}));
    for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = i % size;
    result = {picked(result, axis, indices), result.type};
  }
  return result;
}

/// Where place `i` of a padded axis reads, counted from the unpadded start; `size` for the constant.
std::int64_t padded_index(std::string_view mode, std::int64_t i, std::int64_t size) {
  if (i >= 0 && i < size) return i;
  if (mode == "edge") return std::clamp<std::int64_t>(i, 0, size - 1);
  if (mode == "wrap") return (i % size + size) % size;
  if (mode != "reflect") return size;
  const std::int64_t period = std::max<std::int64_t>(2 * size - 2, 1);
  return std::min(std::abs(i) % period, period - std::abs(i) % period) % size;
}

Value pad(Call& call) {
  Value result(call.elements(0), call.elements(0).type);
  const std::string mode = call.text("mode", "constant");
  if (mode != "constant" && mode != "edge" && mode != "wrap" && mode != "reflect") {
    throw InputError("'mode' is " + quote(mode));
  }
  const Integers pads = call.integers("pads", 1);
  const Integers axes = axes_or_first(call, 3, result.rank(), result.rank());
  if (pads.size() != 2 * axes.size()) throw InputError("'pads' needs two numbers per axis");
  const Term fill = call.builder.constant(call.limit("value", 2, 0));
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::int64_t before = pads[i];
    const std::int64_t after = pads[axes.size() + i];
    if (before == 0 && after == 0) continue;
    const std::size_t axis = call.axis(axes[i], result.rank());
    const auto size = static_cast<std::int64_t>(result.dims[axis]);
    if (size + before + after < 0 || (mode != "constant" && (size == 0 || before < 0 || after < 0))) {
      throw InputError("it cuts off too much, or cuts in a mode other than 'constant'");
    }
    Dims indices(element_count(Dims{static_cast<std::size_t>(size + before + after)}));
    for (std::int64_t place = 0; place < std::ssize(indices); ++place) {
      indices[place] = static_cast<std::size_t>(padded_index(mode, place - before, size));
    }
    result = {picked(result, axis, indices, fill), result.type};
  }
  return result;
}

Value depth_to_space(Call& call) {
  const Value& x = call.elements(0);
  const auto side = static_cast<std::size_t>(call.integer("blocksize", 0));
  const std::string mode = call.text("mode", "DCR");
  if (x.rank() != 4 || side == 0 || x.dims[1] % element_count(Dims{side, side}) != 0 ||
      (mode != "DCR" && mode != "CRD")) {
    throw InputError("its block size or mode does not fit an input of shape " + to_string(x.dims));
  }
  const auto [n, c, h, w] = std::array{x.dims[0], x.dims[1] / (side * side), x.dims[2], x.dims[3]};
  const Tensor moved = mode == "DCR" ? transposed({{n, side, side, c, h, w}, x.terms}, {0, 3, 4, 1, 5, 2})
                                     : transposed({{n, c, side, side, h, w}, x.terms}, {0, 1, 4, 2, 5, 3});
  return {{{n, c, h * side, w * side}, moved.terms}, x.type};
}

}  // namespace

Operators layout_operators() {
  return {{"Concat", concat},       {"DepthToSpace", depth_to_space},
          {"Dropout", dropout},     {"Expand", expand},
          {"Flatten", flatten},     {"Gather", gather},
          {"Identity", identity},   {"Pad", pad},
          {"Reshape", reshape},     {"Slice", slice},
          {"Split", split},         {"Squeeze", squeeze},
          {"Tile", tile},           {"Transpose", transpose},
          {"Unsqueeze", unsqueeze}, {"ai.onnx.ml.ArrayFeatureExtractor", extract_features}};
}

}  // namespace squasher::onnx_import
