// Convolutions and pooling, in any number of dimensions.

#include <fmt/core.h>

#include <algorithm>

#include "io/onnx/operators/operators.hpp"
#include "io/text.hpp"

namespace squasher::onnx_import {
namespace {

/// The axes before the positions: the batch and the channels.
constexpr std::size_t leading = 2;

/// An attribute of `count` sizes, each at least `least`, which is also the default.
Dims sizes(Call& call, std::string_view name, std::size_t count, std::int64_t least) {
  Integers given = call.integers(name);
  if (given.empty()) given.assign(count, least);
  const auto fits = [&](std::int64_t size) { return size >= least && size <= std::int64_t{max_numbers}; };
  if (given.size() != count || !std::ranges::all_of(given, fits)) {
    throw InputError(
        fmt::format("{} needs {} from {} to {}", quote(name), counted(count, "number"), least, max_numbers));
  }
  return {given.begin(), given.end()};
}

const Tensor& image_of(Call& call) {
  const Tensor& x = call.reals(0);
  if (x.rank() <= leading || x.size() == 0) throw InputError("its input needs a batch axis, channels and positions");
  return x;
}

struct Sliding {
  Windows windows;
  /// Per axis, the padding at its end.
  Dims after;
};

Sliding sliding(Call& call, const Dims& dims, const Dims& taps, bool rounds_up) {
  const std::size_t count = taps.size();
  const Dims strides = sizes(call, "strides", count, 1);
  const Dims dilations = sizes(call, "dilations", count, 1);
  const Dims pads = sizes(call, "pads", 2 * count, 0);
  const std::string mode = call.text("auto_pad", "NOTSET");
  const bool is_same = mode == "SAME_UPPER" || mode == "SAME_LOWER";
  if (mode != "NOTSET" && ((!is_same && mode != "VALID") || std::ranges::max(pads) > 0)) {
    throw InputError(fmt::format("'auto_pad' is {}, which is unknown or goes against 'pads'", quote(mode)));
  }
  Sliding result;
  for (std::size_t i = 0; i < count; ++i) {
    WindowAxis axis{dims[leading + i], 1, taps[i], strides[i], dilations[i], pads[i]};
    std::size_t after = pads[count + i];
    const std::size_t span = (axis.taps - 1) * axis.dilation + 1;
    if (is_same) {
      const std::size_t reach = (axis.inputs - 1) / axis.stride * axis.stride + span;
      if (reach + 1 < axis.inputs) throw InputError("runtimes differ on 'auto_pad' with this stride; give 'pads'");
      const std::size_t total = reach - std::min(reach, axis.inputs);
      axis.padding = (total + (mode == "SAME_LOWER" ? 1 : 0)) / 2;
      after = total - axis.padding;
    }
    const std::size_t padded = axis.padding + axis.inputs + after;
    const std::size_t slack = rounds_up && !is_same ? axis.stride - 1 : 0;
    if (padded + slack < span) throw InputError(fmt::format("its window is larger than its input {}", to_string(dims)));
    axis.outputs = (padded + slack - span) / axis.stride + 1;
    // Rounding up adds no window that starts past the input.
    if (rounds_up && (axis.outputs - 1) * axis.stride >= axis.padding + axis.inputs) --axis.outputs;
    if (mode == "VALID" && (axis.outputs - 1) * axis.stride + span > padded) {
      throw InputError("runtimes differ on 'ceil_mode' with 'auto_pad'; give 'pads'");
    }
    result.windows.axes.push_back(axis);
    result.after.push_back(after);
  }
  return result;
}

Dims result_dims(const Tensor& x, std::size_t channels, const Windows& windows) {
  Dims dims = {x.dims[0], channels};
  for (const WindowAxis& axis : windows.axes) dims.push_back(axis.outputs);
  static_cast<void>(element_count(dims));
  return dims;
}

/// A border of zeros, as Pad leaves, becomes the windows' own padding.
void take_over_padding(Tensor& x, Windows& windows) {
  if (std::ranges::count(x.terms, Term{}) == 0 || x.is_constant()) return;
  for (std::size_t i = 0; i < windows.axes.size(); ++i) {
    WindowAxis& axis = windows.axes[i];
    const std::size_t inner = element_count(std::span(x.dims).subspan(leading + i + 1));
    std::size_t first = axis.inputs;
    std::size_t last = 0;
    for (std::size_t place = 0; place < x.size(); ++place) {
      if (x.terms[place] == Term{}) continue;
      first = std::min(first, place / inner % axis.inputs);
      last = std::max(last, place / inner % axis.inputs);
    }
    axis.padding += first;
    axis.inputs = last + 1 - first;
    x = picked(x, leading + i, counting(first, axis.inputs));
  }
}

/// The graph has channels first, so an axis 0 that is longer than 1 becomes one of the positions.
Tensor convolved(Builder& builder, Tensor x, const Terms& kernel, Affine affine) {
  Dims dims = result_dims(x, affine.rows(), affine.windows);
  take_over_padding(x, affine.windows);
  if (dims[0] > 1) affine.windows.axes.insert(affine.windows.axes.begin(), {dims[0], dims[0]});
  std::swap(dims[0], dims[1]);
  return with_axes_swapped({dims, builder.affine(affine, kernel, with_axes_swapped(std::move(x), 0, 1).terms)}, 0, 1);
}

/// The taps per axis of a kernel of shape [channels, channels per group, taps...].
Dims taps_of(Call& call, const Tensor& x, const Tensor& kernel) {
  if (kernel.rank() != x.rank() || kernel.size() == 0) throw InputError("its kernel and its input differ in rank");
  Dims taps(kernel.dims.begin() + leading, kernel.dims.end());
  if (call.attribute("kernel_shape") != nullptr && sizes(call, "kernel_shape", taps.size(), 1) != taps) {
    throw InputError("'kernel_shape' is not the shape of its kernel");
  }
  return taps;
}

Tensor with_bias(Call& call, const Tensor& y) {
  if (!call.has(2)) return y;
  if (call.constant(2).size() != y.dims[1]) throw InputError("its bias needs one number per channel");
  return call.builder.add(y, aligned({{y.dims[1]}, call.constant(2).terms}, 1, y.rank()));
}

[[noreturn]] void refuse_channels(const Tensor& x, const Tensor& kernel, std::size_t groups) {
  throw InputError(fmt::format("a kernel of shape {} in {} does not fit an input of shape {}", to_string(kernel.dims),
                               counted(groups, "group"), to_string(x.dims)));
}

Value convolution(Call& call) {
  const Tensor& x = image_of(call);
  const Tensor& kernel = call.constant(1);
  const Dims taps = taps_of(call, x, kernel);
  const std::size_t groups = sizes(call, "group", 1, 1)[0];
  if (kernel.dims[0] % groups != 0 || kernel.dims[1] * groups != x.dims[1]) refuse_channels(x, kernel, groups);
  const Affine affine{kernel.dims[1], kernel.dims[0] / groups, groups, sliding(call, x.dims, taps, false).windows};
  return with_bias(call, convolved(call.builder, x, kernel.terms, affine));
}

/// The convolution, with the kernel mirrored, of the input spread out by zeros.
Value transposed_convolution(Call& call) {
  Tensor x = image_of(call);
  Tensor kernel = call.constant(1);
  const Dims taps = taps_of(call, x, kernel);
  const std::size_t count = taps.size();
  const std::size_t groups = sizes(call, "group", 1, 1)[0];
  if (kernel.dims[0] % groups != 0 || kernel.dims[0] != x.dims[1]) refuse_channels(x, kernel, groups);
  const Dims strides = sizes(call, "strides", count, 1);
  const Dims dilations = sizes(call, "dilations", count, 1);
  const Dims pads = sizes(call, "pads", 2 * count, 0);
  const Dims extra = sizes(call, "output_padding", count, 0);
  if (call.text("auto_pad", "NOTSET") != "NOTSET") throw InputError("'auto_pad' is not supported; give 'pads'");
  Affine affine{x.dims[1] / groups, kernel.dims[1], groups};
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t reach = (taps[i] - 1) * dilations[i];
    const std::size_t full = (x.dims[leading + i] - 1) * strides[i] + reach + 1 + extra[i];
    if (full <= pads[i] + pads[count + i]) throw InputError("its pads leave no output");
    const std::size_t outputs = full - pads[i] - pads[count + i];
    Dims indices(element_count(Dims{outputs + reach}), x.dims[leading + i]);
    for (std::size_t place = 0; place < indices.size(); ++place) {
      const std::size_t spread = place + pads[i];
      if (spread >= reach && (spread - reach) % strides[i] == 0) indices[place] = (spread - reach) / strides[i];
    }
    x = picked(x, leading + i, indices);
    Dims mirrored = counting(0, taps[i]);
    std::ranges::reverse(mirrored);
    kernel = picked(kernel, leading + i, mirrored);
    affine.windows.axes.push_back({indices.size(), outputs, taps[i], 1, dilations[i]});
  }
  kernel.dims = {groups, affine.inputs, affine.neurons, affine.windows.taps()};
  return with_bias(call, convolved(call.builder, x, with_axes_swapped(kernel, 1, 2).terms, affine));
}

Sliding pooling(Call& call, const Tensor& x) {
  if (call.attribute("kernel_shape") == nullptr) throw InputError("'kernel_shape' is missing");
  const Dims taps = sizes(call, "kernel_shape", x.rank() - leading, 1);
  static_cast<void>(element_count(taps));
  return sliding(call, x.dims, taps, call.flag("ceil_mode"));
}

/// Per window, its taps at the padded positions from `first` up to `end`. Each window must have one.
std::vector<double> taps_within(const WindowAxis& axis, std::size_t first, std::size_t end) {
  std::vector<double> counts(element_count(Dims{axis.outputs}));
  for (std::size_t window = 0; window < axis.outputs; ++window) {
    const auto taps_before = [&](std::size_t place) {
      const std::size_t distance = place - std::min(place, window * axis.stride);
      return std::min(axis.taps, (distance + axis.dilation - 1) / axis.dilation);
    };
    counts[window] = static_cast<double>(taps_before(end) - taps_before(first));
    if (counts[window] == 0) throw InputError("a window lies wholly on the padding");
  }
  return counts;
}

Value max_pool(Call& call) {
  call.ignore({"storage_order"});  // Of the indices, which are refused.
  const Tensor& x = image_of(call);
  const Windows windows = pooling(call, x).windows;
  for (const WindowAxis& axis : windows.axes) taps_within(axis, axis.padding, axis.padding + axis.inputs);
  const Dims dims = result_dims(x, x.dims[1], windows);
  return Tensor{dims, call.builder.maximum({x.dims[0] * x.dims[1], windows}, x.terms)};
}

Value average_pool(Call& call) {
  Builder& builder = call.builder;
  const Tensor& x = image_of(call);
  const auto [windows, after] = pooling(call, x);
  const bool counts_padding = call.flag("count_include_pad");
  const Terms ones(element_count(Dims{x.dims[1], windows.taps()}), builder.constant(1.0));
  Tensor means = convolved(builder, x, ones, {.groups = x.dims[1], .windows = windows});
  for (std::size_t i = 0; i < after.size(); ++i) {
    const WindowAxis& axis = windows.axes[i];
    const std::size_t end = axis.padding + axis.inputs;
    const auto counts = counts_padding ? taps_within(axis, 0, end + after[i]) : taps_within(axis, axis.padding, end);
    Tensor shares{{counts.size()}, {}};
    for (std::size_t window = 0; window < counts.size(); ++window) {
      const bool repeats = window > 0 && counts[window] == counts[window - 1];
      shares.terms.push_back(repeats ? shares.terms.back()
                                     : builder.constant(Coefficient(counts[window]).reciprocal()));
    }
    means = builder.multiply(means, aligned(shares, leading + i, x.rank()));
  }
  return means;
}

}  // namespace

Operators window_operators() {
  return {{"AveragePool", average_pool},
          {"Conv", convolution},
          {"ConvTranspose", transposed_convolution},
          {"MaxPool", max_pool}};
}

}  // namespace squasher::onnx_import
