#pragma once

// Cuts a job into tiles, runs them on threads and adds up their results. This is the only place where subnets meet.

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "squasher/evaluate/detail/tile_pass.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher::detail {

/// The size of a job's tiles. It depends on the job alone, so results do not depend on the number of threads.
struct TileSize {
  std::size_t subnets = 0;
  std::size_t samples = 0;
  bool worth_threads = false;
};

/// `all_subnets` keeps the subnets together. A scalar's size in bytes stands for its cost too.
[[nodiscard]] TileSize tile_size(const Shape& shape, ImageSize image, std::size_t samples, std::size_t scalar_bytes,
                                 bool all_subnets);

/// Whether the tapes of all subnets are small enough to keep, so that the gradient needs no second forward pass.
[[nodiscard]] bool tapes_fit(const Shape& shape, std::size_t scalar_bytes);

/// Memory for a tile whose results are to be added to those of another.
template <FieldScalar T>
class PartialResults {
 public:
  /// `target`, writing here in place of the outputs, the gradient or both.
  Tile<T> divert(const Tile<T>& target, bool outputs, bool gradient) {
    Tile<T> tile = target;
    outputs_.resize(outputs && tile.has_outputs() ? tile.output_count() : 0, T(0));
    gradient_.resize(gradient && tile.has_gradient() ? tile.inner_count() + tile.subnets : 0, T(0));
    if (!outputs_.empty()) tile.outputs = outputs_.data();
    if (!gradient_.empty()) {
      tile.inner_gradient = gradient_.data();
      tile.outer_gradient = gradient_.data() + tile.inner_count();
    }
    return tile;
  }

  void add_to(const Tile<T>& target) const {
    if (!outputs_.empty()) add_each(target.outputs, outputs_.data(), outputs_.size());
    if (gradient_.empty()) return;
    add_each(target.inner_gradient, gradient_.data(), target.inner_count());
    if (target.outer != nullptr) add_each(target.outer_gradient, &gradient_[target.inner_count()], target.subnets);
  }

 private:
  std::vector<T> outputs_, gradient_;
};

/// Writes the inputs of some samples, from the given one on. Several threads may call it at once.
template <FieldScalar T>
using SampleReader = std::function<void(std::size_t first_sample, std::span<T> inputs)>;

template <FieldScalar T>
class Tiling {
 public:
  /// If the job has no `inputs`, each tile reads its own.
  void run(const Tile<T>& job, unsigned threads, const SampleReader<T>& read) {
    const TileSize size = tile_size(*job.shape, job.image, job.samples, sizeof(T), job.labels != nullptr);
    const std::size_t subnet_parts = (job.subnets + size.subnets - 1) / size.subnets;
    const std::size_t tiles = subnet_parts * ((job.samples + size.samples - 1) / size.samples);
    const unsigned workers = size.worth_threads && tiles > 1 ? thread_count(threads) : 1;
    while (workers_.size() < std::min<std::size_t>(workers, tiles)) workers_.push_back({make_runner(), {}, {}});
    if (tiles == 1) return workers_[0].run(job, 0, read);

    const auto tile_at = [&](std::size_t index) {
      const std::size_t subnet = index % subnet_parts * size.subnets;
      const std::size_t sample = index / subnet_parts * size.samples;
      return job.with_subnets(subnet, std::min(size.subnets, job.subnets - subnet))
          .with_samples(sample, std::min(size.samples, job.samples - sample));
    };
    // The first tile to reach a result writes it; the others are added to it in order.
    parallel_for_in_order(
        tiles, workers,
        [&](std::size_t index, unsigned slot) {
          Worker& worker = workers_[slot];
          worker.run(worker.partial.divert(tile_at(index), index % subnet_parts > 0, index >= subnet_parts),
                     index / subnet_parts * size.samples, read);
        },
        [&](std::size_t index, unsigned slot) { workers_[slot].partial.add_to(tile_at(index)); });
  }

 private:
  struct Worker {
    std::unique_ptr<TileRunner<T>> runner;
    PartialResults<T> partial;
    std::vector<T> inputs;

    void run(Tile<T> tile, std::size_t first_sample, const SampleReader<T>& read) {
      if (tile.inputs == nullptr) {
        inputs.resize(tile.samples * tile.shape->inputs(tile.image), T(0));
        read(first_sample, inputs);
        tile.inputs = inputs.data();
      }
      runner->run(tile);
    }
  };

  static std::unique_ptr<TileRunner<T>> make_runner() {
    if constexpr (has_simd_packs<T>) {
      return make_tuned_runner<T>();
    } else {
      return std::make_unique<TilePass<T>>();
    }
  }

  std::vector<Worker> workers_;
};

}  // namespace squasher::detail
