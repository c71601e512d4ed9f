#include "squasher/networks/shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "squasher/scalars/error.hpp"

namespace squasher {
namespace {

constexpr std::size_t max_depth = 100000;

[[noreturn]] void refuse_size() {
  throw InputError(
      fmt::format("a network may have at most {} weights; use fewer or smaller subnets", Shape::max_weights));
}

std::size_t limited_product(std::size_t a, std::size_t b) {
  if (a != 0 && b > Shape::max_weights / a) refuse_size();
  return a * b;
}

// depth - 1 layers of `width` neurons, then one neuron.
std::vector<std::size_t> uniform_widths(std::size_t width, std::size_t depth) {
  if (depth == 0 || depth > max_depth) {
    throw InputError(fmt::format("the depth L is {}; it must be from 1 to {}", depth, max_depth));
  }
  std::vector<std::size_t> widths(depth, width);
  widths.back() = 1;
  return widths;
}

void require_one_output(const std::vector<std::size_t>& widths) {
  if (widths.empty()) throw InputError("a subnet needs at least one layer");
  if (widths.back() != 1) {
    throw InputError(fmt::format("the last layer of a subnet has {} neurons; it must have one", widths.back()));
  }
}

}  // namespace

Shape::Shape(NetworkKind kind, std::vector<Layer> layers, std::vector<std::size_t> windows, std::size_t subnets)
    : kind_(kind), layers_(std::move(layers)), windows_(std::move(windows)), subnets_(subnets) {
  if (layers_.empty()) throw InputError("a network needs at least one layer");
  if (subnets_ == 0) throw InputError("a network needs at least one subnet");
  for (std::size_t index = 0; index < layers_.size(); ++index) {
    const Layer& layer = layers_[index];
    if (layer.inputs == 0 || layer.neurons == 0) {
      throw InputError(fmt::format("layer {} needs at least one input and one neuron", index + 1));
    }
    if (layer.inputs > max_weights) refuse_size();
    weights_per_subnet_ += limited_product(layer.neurons, layer.row_size());
  }
  limited_product(subnets_, weights_per_subnet_ + outer_per_subnet());
}

Shape Shape::parallel(std::size_t inputs, std::size_t width, std::size_t depth, std::size_t subnets) {
  return parallel(inputs, uniform_widths(width, depth), subnets);
}

Shape Shape::parallel(std::size_t inputs, const std::vector<std::size_t>& widths, std::size_t subnets) {
  require_one_output(widths);
  std::vector<Layer> layers;
  layers.reserve(widths.size());
  for (const std::size_t width : widths) layers.push_back({std::exchange(inputs, width), width});
  return {NetworkKind::parallel, std::move(layers), {}, subnets};
}

Shape Shape::convolutional(const std::vector<std::size_t>& channels, std::vector<std::size_t> windows,
                           std::size_t subnets) {
  if (channels.empty()) throw InputError("a subnet needs at least one layer");
  if (windows.size() != channels.size() + 1) {
    throw InputError(fmt::format("{} layers need {} windows, one each and one for the pooling, but there are {}",
                                 channels.size(), channels.size() + 1, windows.size()));
  }
  if (std::ranges::count(windows, 0) > 0) throw InputError("every window must be at least 1");
  std::vector<Layer> layers;
  for (std::size_t index = 0; index < channels.size(); ++index) {
    const std::size_t incoming = index == 0 ? 1 : channels[index - 1];
    layers.push_back({limited_product(limited_product(windows[index], windows[index]), incoming), channels[index]});
  }
  layers.front().inputs_alike = true;
  return {NetworkKind::convolutional, std::move(layers), std::move(windows), subnets};
}

Shape Shape::patchwise(std::size_t kappa, std::size_t depth, std::size_t subnets) {
  const std::vector<std::size_t> channels = uniform_widths(2 * limited_product(kappa, kappa), depth);
  std::vector<std::size_t> windows(depth + 1, 1);
  windows.front() = windows.back() = kappa;
  return convolutional(channels, std::move(windows), subnets);
}

Shape Shape::multilayer(std::vector<Layer> layers) {
  for (std::size_t index = 1; index < layers.size(); ++index) {
    if (layers[index].inputs != layers[index - 1].neurons) {
      throw InputError(fmt::format("layer {} has {} inputs, but the layer before it has {} neurons", index + 1,
                                   layers[index].inputs, layers[index - 1].neurons));
    }
  }
  return {NetworkKind::multilayer, std::move(layers), {}, 1};
}

Shape Shape::with_subnets(std::size_t subnets) const {
  if (kind_ == NetworkKind::multilayer && subnets != 1) throw InputError("a multilayer network has one subnet");
  return {kind_, layers_, windows_, subnets};
}

std::size_t Shape::inputs(ImageSize image) const {
  if (kind_ != NetworkKind::convolutional) return layers_.front().inputs;
  if (image.rows == 0 || image.columns == 0) throw InputError("a convolutional network needs the size of the images");
  for (std::size_t index = 0; index < windows_.size(); ++index) {
    if (windows_[index] > std::min(image.rows, image.columns)) {
      throw InputError(
          fmt::format("window M_{} = {} is larger than the {}x{} image; use larger images or a smaller window",
                      index + 1, windows_[index], image.rows, image.columns));
    }
  }
  return image.pixels();
}

std::size_t Shape::index(std::size_t subnet, std::size_t layer, std::size_t neuron, std::size_t input) const {
  if (subnet >= subnets_ || layer >= layers_.size() || neuron >= layers_[layer].neurons ||
      input > layers_[layer].inputs) {
    throw InputError(fmt::format("the network has no weight at subnet {}, layer {}, neuron {}, input {}", subnet, layer,
                                 neuron, input));
  }
  return subnet * weights_per_subnet_ + squasher::weight_count(layers().first(layer)) +
         neuron * layers_[layer].row_size() + input;
}

}  // namespace squasher
