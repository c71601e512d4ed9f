#pragma once

// A tile on packs. A pack's lanes hold several subnets, several samples, or both: lane l has subnet l mod a and
// sample l div a, where a is a power of two. The a subnets of a pack are a group.

#include <algorithm>
#include <span>
#include <vector>

#include "squasher/evaluate/detail/lanes.hpp"
#include "squasher/evaluate/detail/subnet_pass.hpp"

namespace squasher::detail {

/// The a that wastes the least on empty lanes and on sums across lanes.
[[nodiscard]] std::size_t subnets_per_pack(const Shape& shape, std::size_t subnets, std::size_t samples,
                                           std::size_t lanes);

/// Whether the layers are so wide that blocked matrix products on plain arrays of double or Ball beat packs.
[[nodiscard]] bool has_wide_layers(const Shape& shape, std::size_t scalar_bytes);

/// Packs of samples per call of the subnet's pass, when `tapes` tapes are alive.
[[nodiscard]] std::size_t block_size(const Shape& shape, std::size_t tapes, std::size_t bytes_per_pack);

template <ArrayScalar Packed>
class TilePass final : public TileRunner<typename Lanes<Packed>::Element> {
  using Lane = Lanes<Packed>;
  using T = typename Lane::Element;

 public:
  void run(const Tile<T>& tile) override {
    prepare(tile);
    for (std::size_t first = 0; first < tile.samples; first += block_ * samples_per_pack_) {
      run_block(tile.with_samples(first, std::min(block_ * samples_per_pack_, tile.samples - first)));
    }
    if (!tile.has_gradient()) return;
    unpack_gradient(inner_gradient_, weight_count_, tile.subnets, tile.inner_gradient);
    if (tile.outer != nullptr) unpack_gradient(outer_gradient_, 1, tile.subnets, tile.outer_gradient);
  }

 private:
  void prepare(const Tile<T>& tile) {
    const Shape& shape = *tile.shape;
    weight_count_ = shape.weights_per_subnet();
    subnets_per_pack_ = subnets_per_pack(shape, tile.subnets, tile.samples, Lane::count);
    samples_per_pack_ = Lane::count / subnets_per_pack_;
    groups_ = (tile.subnets + subnets_per_pack_ - 1) / subnets_per_pack_;
    // Residuals need every subnet's output, so with labels each group keeps its own tape until they are known.
    const std::size_t tapes = tile.labels != nullptr ? groups_ : 1;
    block_ = std::min(block_size(shape, tapes, sizeof(Packed)), packs_for(tile.samples));
    tape_size_ = SubnetPass<Packed>::tape_size(shape, block_);
    tapes_.resize(tapes * tape_size_, zero_);
    subnet_.prepare(shape, tile.image, broadcast(tile.pooling_factor), block_);
    bias_ = broadcast(tile.bias);
    residual_factor_ = broadcast(tile.residual_factor);

    pack_weights(tile.inner, weight_count_, tile.subnets, inner_);
    if (tile.outer != nullptr) pack_weights(tile.outer, 1, tile.subnets, outer_);
    subnet_outputs_.resize(groups_ * shape.outputs() * block_, zero_);
    if (!tile.has_gradient()) return;
    inner_gradient_.assign(inner_.size(), zero_);
    outer_gradient_.assign(groups_, zero_);
  }

  void run_block(const Tile<T>& block) {
    const std::size_t count = packs_for(block.samples);
    const std::size_t size = block.shape->outputs() * count;
    const auto same = [](const T& value) -> const T& { return value; };
    pack_samples(block.inputs, block.shape->inputs(block.image), block.samples, inputs_, same);
    if (block.has_outputs()) {
      for (std::size_t group = 0; group < groups_; ++group) forward(block, group, size);
      sum_over_subnets(block, size);
    }
    if (!block.has_gradient()) return;

    if (block.labels != nullptr) {
      pack_samples(block.labels, block.shape->outputs(), block.samples, residuals_, [](const T& y) { return T(-y); });
      add_each(residuals_.data(), outputs_.data(), size);
      seeds_.resize(size, zero_);
      scale_each(seeds_.data(), residual_factor_, residuals_.data(), size);
    } else {
      pack_samples(block.output_weights, block.shape->outputs(), block.samples, seeds_, same);
    }
    silence_repeated_samples(block.samples, size);
    // Backwards, since the last tapes are still in the cache.
    for (std::size_t group = groups_; group-- > 0;) {
      if (!block.has_outputs()) forward(block, group, size);
      backward(block, group, count);
    }
    if (block.outer == nullptr) return;
    ArrayOps<Packed>::multiply_add({.out = {outer_gradient_.data(), 0, 1},
                                    .start = {outer_gradient_.data(), 0, 1},
                                    .left = {seeds_.data(), 0, 1},
                                    .right = {subnet_outputs_.data(), 1, size},
                                    .rows = 1,
                                    .columns = groups_,
                                    .terms = size});
  }

  void forward(const Tile<T>& block, std::size_t group, std::size_t size) {
    const Packed* outputs = subnet_.forward(row_of(inner_, group), inputs_, tape(block, group), block.has_gradient());
    std::copy_n(outputs, size, &subnet_outputs_[group * size]);
  }

  void backward(const Tile<T>& block, std::size_t group, std::size_t count) {
    if (block.outer == nullptr) {
      std::copy(seeds_.begin(), seeds_.end(), subnet_.output_deltas(count));
    } else {
      scale_each(subnet_.output_deltas(count), outer_[group], seeds_.data(), count);
    }
    subnet_.backward(row_of(inner_, group), inputs_, tape(block, group), row_of(inner_gradient_, group));
  }

  /// Leaves each sample's output in all of its lanes, and writes it to the tile.
  void sum_over_subnets(const Tile<T>& block, std::size_t size) {
    outputs_.resize(size, zero_);
    if (block.outer == nullptr) {
      std::copy_n(subnet_outputs_.begin(), size, outputs_.begin());
    } else {
      ArrayOps<Packed>::multiply_add({.out = {outputs_.data(), 0, 1},
                                      .start = {},
                                      .left = {outer_.data(), 0, 1},
                                      .right = {subnet_outputs_.data(), size, 1},
                                      .rows = 1,
                                      .columns = size,
                                      .terms = groups_});
      add_across_lanes(outputs_, 1, subnets_per_pack_);
    }
    if (block.bias != nullptr) {
      ArrayOps<Packed>::add_rows(
          {.totals = outputs_.data(), .total_step = 1, .values = {&bias_, 0, 0}, .rows = size, .terms = 1});
    }
    const std::size_t width = block.shape->outputs();
    const std::size_t count = size / width;
    for (std::size_t pack = 0, sample = 0; pack < count; ++pack) {
      for (std::size_t lane = 0; lane < Lane::count && sample < block.samples; lane += subnets_per_pack_, ++sample) {
        for (std::size_t i = 0; i < width; ++i)
          block.outputs[sample * width + i] = Lane::get(outputs_[i * count + pack], lane);
      }
    }
  }

  /// A butterfly: adds the lanes whose numbers differ only in the bits from `first` up to, not including, `end`.
  void add_across_lanes(std::span<Packed> packs, std::size_t first, std::size_t end) {
    for (std::size_t distance = first; distance < end; distance *= 2) {
      exchanged_.resize(packs.size(), zero_);
      for (std::size_t i = 0; i < packs.size(); ++i) exchanged_[i] = Lane::exchange(packs[i], distance);
      add_each(packs.data(), exchanged_.data(), packs.size());
    }
  }

  /// Lanes beyond the last subnet get zeros; with an outer weight of zero they add nothing.
  void pack_weights(const T* weights, std::size_t width, std::size_t subnets, std::vector<Packed>& packs) const {
    packs.resize(groups_ * width, zero_);
    const T zero(0);
    for (std::size_t group = 0; group < groups_; ++group) {
      for (std::size_t lane = 0; lane < Lane::count; ++lane) {
        const std::size_t subnet = group * subnets_per_pack_ + (lane & (subnets_per_pack_ - 1));
        Packed* row = &packs[group * width];
        for (std::size_t i = 0; i < width; ++i)
          Lane::set(row[i], lane, subnet < subnets ? weights[subnet * width + i] : zero);
      }
    }
  }

  void unpack_gradient(std::vector<Packed>& packs, std::size_t width, std::size_t subnets, T* gradient) {
    for (std::size_t subnet = 0, group = 0; group < groups_; ++group) {
      const std::span<Packed> row(&packs[group * width], width);
      add_across_lanes(row, subnets_per_pack_, Lane::count);
      for (std::size_t lane = 0; lane < subnets_per_pack_ && subnet < subnets; ++lane, ++subnet) {
        for (std::size_t i = 0; i < width; ++i) gradient[subnet * width + i] = Lane::get(row[i], lane);
      }
    }
  }

  /// Lanes beyond the last sample repeat it.
  void pack_samples(const T* rows, std::size_t width, std::size_t samples, std::vector<Packed>& packs,
                    auto read) const {
    const std::size_t count = packs_for(samples);
    packs.resize(width * count, zero_);
    if constexpr (Lane::count == 1) {
      // A transposition, in strips that fill whole lines of the cache.
      for (std::size_t first = 0; first < samples; first += 16) {
        for (std::size_t i = 0; i < width; ++i) {
          for (std::size_t sample = first; sample < std::min(first + 16, samples); ++sample) {
            packs[i * count + sample] = read(rows[sample * width + i]);
          }
        }
      }
      return;
    }
    for (std::size_t pack = 0, sample = 0; pack < count; ++pack) {
      for (std::size_t first_lane = 0; first_lane < Lane::count; first_lane += subnets_per_pack_, ++sample) {
        const T* row = rows + std::min(sample, samples - 1) * width;
        for (std::size_t i = 0; i < width; ++i) {
          const T& value = read(row[i]);
          for (std::size_t lane = 0; lane < subnets_per_pack_; ++lane)
            Lane::set(packs[i * count + pack], first_lane + lane, value);
        }
      }
    }
  }

  void silence_repeated_samples(std::size_t samples, std::size_t size) {
    const std::size_t count = packs_for(samples);
    for (std::size_t lane = (samples - (count - 1) * samples_per_pack_) * subnets_per_pack_; lane < Lane::count;
         ++lane) {
      for (std::size_t last = count - 1; last < size; last += count) Lane::set(seeds_[last], lane, T(0));
    }
  }

  Packed broadcast(const T* value) const {
    Packed pack = zero_;
    for (std::size_t lane = 0; value != nullptr && lane < Lane::count; ++lane) Lane::set(pack, lane, *value);
    return pack;
  }
  [[nodiscard]] std::size_t packs_for(std::size_t samples) const {
    return (samples + samples_per_pack_ - 1) / samples_per_pack_;
  }
  std::span<Packed> row_of(std::vector<Packed>& packs, std::size_t group) const {
    return {&packs[group * weight_count_], weight_count_};
  }
  std::span<Packed> tape(const Tile<T>& block, std::size_t group) {
    return {&tapes_[block.labels != nullptr ? group * tape_size_ : 0], tape_size_};
  }

  Packed zero_ = Packed(0);
  Packed bias_ = zero_;
  Packed residual_factor_ = zero_;
  SubnetPass<Packed> subnet_;
  std::size_t weight_count_ = 0, subnets_per_pack_ = 1, samples_per_pack_ = 1, groups_ = 0, block_ = 0, tape_size_ = 0;
  std::vector<Packed> inner_, outer_, inner_gradient_, outer_gradient_, tapes_;
  /// For one block. The seeds are the loss's derivatives in the network's outputs.
  std::vector<Packed> inputs_, subnet_outputs_, outputs_, residuals_, seeds_, exchanged_;
};

}  // namespace squasher::detail
