#pragma once

// A convolutional subnet, the CNN paper's (4)-(6), as dense nets applied to patches.

#include <algorithm>
#include <span>
#include <vector>

#include "squasher/evaluate/detail/tile.hpp"

namespace squasher::detail {

/// The positions that the last layer is averaged over.
[[nodiscard]] inline ImageSize pooled_region(const Shape& shape, ImageSize image) {
  return {image.rows - shape.windows().back() + 1, image.columns - shape.windows().back() + 1};
}

/// A layer and the layers of window 1 that follow it: one dense net, applied to each patch of the map below.
/// The theorem's topology (13) is a single stage.
struct Stage {
  std::span<const Layer> layers;
  std::size_t first_weight = 0;
  std::size_t window = 0;
  /// The positions that the stage reads and writes. Only those that reach the pooling are computed.
  ImageSize below;
  ImageSize region;
};

void split_into_stages(const Shape& shape, ImageSize image, std::vector<Stage>& stages);

template <ArrayScalar Packed>
class Convolution {
 public:
  void prepare(const Shape& shape, ImageSize image, const Packed& pooling_factor) {
    split_into_stages(shape, image, stages_);
    pooling_factor_ = pooling_factor;
    maps_.resize(stages_.size() - 1);
    map_deltas_.resize(stages_.size() - 1);
    std::size_t patch_size = 0;
    for (const Layer& layer : shape.layers()) patch_size = std::max(patch_size, layer.inputs);
    for (auto* array : {&patches_, &patch_deltas_}) array->resize(patch_size * block, zero_);
    for (auto* array : {&values_, &slopes_, &deltas_}) array->resize(neuron_count(shape.layers()) * block, zero_);
  }

  /// The subnet's output on one image, and its gradient unless `gradient` is empty. The output is a mean, so its
  /// derivative in each position is known beforehand, and the last stage goes forward and backward in one pass.
  Packed evaluate(std::span<const Packed> weights, const Packed* image, std::span<Packed> gradient) {
    const std::size_t last = stages_.size() - 1;
    for (std::size_t stage = 0; stage < last; ++stage) {
      const std::size_t size = stages_[stage].layers.back().neurons * stages_[stage].region.pixels();
      maps_[stage].resize(size, zero_);
      if (!gradient.empty()) map_deltas_[stage].assign(size, zero_);
      sweep(stage, weights, image, {});
    }
    total_ = zero_;
    std::fill(gradient.begin(), gradient.end(), zero_);
    sweep(last, weights, image, gradient);
    for (std::size_t stage = last; !gradient.empty() && stage-- > 0;) sweep(stage, weights, image, gradient);
    ArrayOps<Packed>::multiply_each(&total_, &pooling_factor_, 1);
    return total_;
  }

 private:
  /// Positions per call of the dense pass.
  static constexpr std::size_t block = 16;

  void sweep(std::size_t index, std::span<const Packed> weights, const Packed* image, std::span<Packed> gradient) {
    const Stage& stage = stages_[index];
    const bool pooled = index + 1 == stages_.size();
    const std::size_t positions = stage.region.pixels();
    const std::size_t blocks = (positions + block - 1) / block;
    const Packed* below = index == 0 ? image : maps_[index - 1].data();
    weights = weights.subspan(stage.first_weight);
    for (std::size_t first = 0, done = 0; done < blocks; ++done) {
      const std::size_t count = done + 1 < blocks ? block : positions - first;
      for_each_tap(
          stage, first, count, [&](std::size_t tap, std::size_t pixel) { patches_[tap] = below[pixel]; },
          [&](std::size_t tap) { patches_[tap] = zero_; });
      const std::span<const Packed> patches(patches_.data(), stage.layers.front().inputs * count);
      const std::span<Packed> top = forward<Packed, ForwardOps<Packed>>(
          stage.layers, weights, patches, values_, gradient.empty() ? std::span<Packed>() : slopes_);
      if (pooled) {
        ArrayOps<Packed>::add_rows({.totals = &total_, .values = {top.data(), 0, 1}, .rows = 1, .terms = count});
      } else if (gradient.empty()) {
        for (std::size_t channel = 0; channel < stage.layers.back().neurons; ++channel) {
          std::copy_n(&top[channel * count], count, &maps_[index][channel * positions + first]);
        }
      }
      if (!gradient.empty()) backward_block(index, first, count, weights, gradient.subspan(stage.first_weight));
      first += count;
    }
  }

  void backward_block(std::size_t index, std::size_t first, std::size_t count, std::span<const Packed> weights,
                      std::span<Packed> gradient) {
    const Stage& stage = stages_[index];
    const std::size_t channels = stage.layers.back().neurons;
    Packed* top = &deltas_[(neuron_count(stage.layers) - channels) * count];
    if (index + 1 == stages_.size()) {
      std::fill_n(top, count, pooling_factor_);
    } else {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        std::copy_n(&map_deltas_[index][channel * stage.region.pixels() + first], count, top + channel * count);
      }
    }
    backward<Packed>(stage.layers, weights, {patches_.data(), stage.layers.front().inputs * count}, values_, slopes_,
                     deltas_, gradient, index == 0 ? nullptr : patch_deltas_.data());
    if (index == 0) return;
    for_each_tap(
        stage, first, count,
        [&](std::size_t tap, std::size_t pixel) { add_each(&map_deltas_[index - 1][pixel], &patch_deltas_[tap], 1); },
        [](std::size_t /*tap*/) {});
  }

  /// Pairs each entry of a block of patches with its place in the map below. The border rule of (5): a window that
  /// leaves the image reads nothing there.
  static void for_each_tap(const Stage& stage, std::size_t first, std::size_t count, auto inside, auto outside) {
    const std::size_t window = stage.window;
    const ImageSize below = stage.below;
    const std::size_t channels = stage.layers.front().inputs / (window * window);
    // A run of positions within one row reads neighbouring pixels.
    for (std::size_t done = 0, run = 0; done < count; done += run) {
      const std::size_t row = (first + done) / stage.region.columns;
      const std::size_t column = (first + done) % stage.region.columns;
      run = std::min(count - done, stage.region.columns - column);
      std::size_t tap = done;
      for (std::size_t i = row; i < row + window; ++i) {
        for (std::size_t j = column; j < column + window; ++j) {
          const std::size_t within = i < below.rows && j < below.columns ? std::min(run, below.columns - j) : 0;
          for (std::size_t channel = 0; channel < channels; ++channel, tap += count) {
            const std::size_t pixel = (channel * below.rows + i) * below.columns + j;
            for (std::size_t step = 0; step < within; ++step) inside(tap + step, pixel + step);
            for (std::size_t step = within; step < run; ++step) outside(tap + step);
          }
        }
      }
    }
  }

  Packed zero_ = Packed(0);
  Packed pooling_factor_ = zero_;
  Packed total_ = zero_;
  std::vector<Stage> stages_;
  /// Each stage's values, and the output's derivatives in them: channel by channel, row by row.
  std::vector<std::vector<Packed>> maps_, map_deltas_;
  std::vector<Packed> patches_, patch_deltas_, values_, slopes_, deltas_;
};

}  // namespace squasher::detail
