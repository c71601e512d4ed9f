// How work is cut up: stages, lanes, blocks and tiles. Nothing here changes what is computed, only how fast.

#include <algorithm>
#include <cmath>

#include "squasher/evaluate/detail/tiling.hpp"

namespace squasher::detail {
namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t ball_bytes = 16;
constexpr std::size_t dense_block = 16;
/// Enough samples to pay for a matrix product's pass over the weights.
constexpr std::size_t wide_block = 512;

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

// Roughly what a multiply-add costs, with a Ball's as 1.
std::size_t cost_of(std::size_t scalar_bytes) {
  const std::size_t words = divide_up(scalar_bytes, 8);
  return words <= 3 ? 1 : words * words / 2;
}

// A size of at most about `wanted`, a multiple of `unit`, that cuts `total` into an even number of like parts.
std::size_t even_part(std::size_t total, std::size_t wanted, std::size_t unit) {
  if (total < 2 * wanted) return total;
  const std::size_t parts = total / (2 * wanted) * 2;
  return divide_up(divide_up(total, parts), unit) * unit;
}

}  // namespace

void split_into_stages(const Shape& shape, ImageSize image, std::vector<Stage>& stages) {
  const std::span<const Layer> layers = shape.layers();
  const std::span<const std::size_t> windows = shape.windows();
  stages.clear();
  ImageSize region = pooled_region(shape, image);
  for (std::size_t end = layers.size(); end > 0;) {
    std::size_t first = end - 1;
    while (first > 0 && windows[first] == 1) --first;
    const std::size_t reach = windows[first] - 1;
    const ImageSize below = {std::min(image.rows, region.rows + reach),
                             std::min(image.columns, region.columns + reach)};
    stages.push_back({layers.subspan(first, end - first), weight_count(layers.first(first)), windows[first],
                      first == 0 ? image : below, region});
    region = below;
    end = first;
  }
  std::reverse(stages.begin(), stages.end());
}

std::size_t subnets_per_pack(const Shape& shape, std::size_t subnets, std::size_t samples, std::size_t lanes) {
  if (shape.kind() == NetworkKind::multilayer) return 1;
  // In multiply-adds on packs. A convolutional subnet uses each weight at many positions.
  const auto weights = static_cast<double>(shape.weights_per_subnet());
  const double pass = (shape.kind() == NetworkKind::convolutional ? 100 : 4) * weights;
  std::size_t best = 1;
  double least = HUGE_VAL;
  for (std::size_t together = 1; together <= lanes; together *= 2) {
    const auto groups = static_cast<double>(divide_up(subnets, together));
    const auto packs = static_cast<double>(divide_up(samples, lanes / together));
    const double per_group = 4 * weights * (2 + std::log2(lanes / together));
    const double per_pack = 4 * (3 + std::log2(together) + static_cast<double>(shape.layers().front().inputs));
    const double cost = groups * packs * pass + groups * per_group + packs * per_pack;
    if (cost < least) {
      least = cost;
      best = together;
    }
  }
  return best;
}

bool has_wide_layers(const Shape& shape, std::size_t scalar_bytes) {
  return shape.kind() != NetworkKind::convolutional && scalar_bytes <= ball_bytes && shape.subnets() <= 8 &&
         shape.weights_per_subnet() >= std::max<std::size_t>(32 * neuron_count(shape.layers()), 1024);
}

std::size_t block_size(const Shape& shape, std::size_t tapes, std::size_t bytes_per_pack) {
  if (shape.kind() == NetworkKind::convolutional) return 1;
  if (has_wide_layers(shape, bytes_per_pack)) return wide_block;
  // Short blocks cost more calls and more roundings of the gradient; long ones push the tapes out of the cache.
  const std::size_t bytes = tapes * SubnetPass<double>::tape_size(shape, dense_block) * bytes_per_pack;
  return bytes <= 640 * kibibyte ? dense_block : dense_block / 2;
}

bool tapes_fit(const Shape& shape, std::size_t scalar_bytes) {
  // The dearer the arithmetic, the more it pays to go to memory and not compute again.
  const std::size_t limit = 8 * kibibyte * kibibyte * std::clamp<std::size_t>(scalar_bytes / ball_bytes, 1, 8);
  const std::size_t per_subnet = SubnetPass<double>::tape_size(shape, dense_block / 2) + 2 * shape.weights_per_subnet();
  return shape.subnets() <= 8 || shape.subnets() * per_subnet * scalar_bytes <= limit;
}

TileSize tile_size(const Shape& shape, ImageSize image, std::size_t samples, std::size_t scalar_bytes,
                   bool all_subnets) {
  // A tile of this many weights times samples takes about half a millisecond.
  constexpr std::size_t tile_work = 1'000'000;
  const std::size_t positions = shape.kind() == NetworkKind::convolutional ? pooled_region(shape, image).pixels() : 1;
  const std::size_t cost = cost_of(scalar_bytes) * positions;
  const std::size_t weights = shape.weights_per_subnet();

  TileSize size = {shape.subnets(), samples, false};
  if (!all_subnets) {
    // Weights and gradient stay in the second-level cache.
    size.subnets = even_part(shape.subnets(), std::max<std::size_t>(96 * kibibyte / (weights * scalar_bytes), 8), 8);
  }
  // Enough samples to pay for packing the weights and adding up the gradient.
  std::size_t fewest = std::max<std::size_t>(std::clamp<std::size_t>(samples / 8, 128, 1024) / cost, 16);
  if (positions == 1) fewest = std::max(fewest, std::min<std::size_t>(samples / 4, 128));
  if (has_wide_layers(shape, scalar_bytes)) fewest = std::clamp(samples / 8, wide_block / 4, wide_block);
  size.samples = even_part(samples, std::max(fewest, tile_work / (size.subnets * weights * cost)), 8);
  if (has_wide_layers(shape, scalar_bytes) && samples >= 8 * wide_block) size.samples = 2 * wide_block;
  size.worth_threads = static_cast<double>(shape.inner_count()) * static_cast<double>(samples * cost) >= tile_work;
  return size;
}

}  // namespace squasher::detail
