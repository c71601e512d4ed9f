#pragma once

// Tiles on SIMD packs. What a ball's kernels cannot represent is found by halving the tile, and done in Interval.

#include <algorithm>
#include <optional>

#include "evaluate/kernels/pack.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/evaluate/evaluator.hpp"
#include "squasher/scalars/convert.hpp"

namespace squasher::detail {

template <Packable T>
class TunedRunner final : public TileRunner<T> {
 public:
  void run(const Tile<T>& tile) override {
    if constexpr (std::same_as<T, Ball>) {
      if (has_huge_factor(tile)) return repair(tile);
    }
    {
      const StandardFloatEnvironment environment;
      pass_for(tile).run(tile);
    }
    if constexpr (BallScalar<T>) {
      if (!is_finite(tile)) repair(tile);
    }
  }

 private:
  TileRunner<T>& pass_for(const Tile<T>& tile) {
    // Packing does not pay for one or two lanes, nor for a few samples if it spreads many weights over all lanes.
    const bool is_broadcast = tile.subnets == 1 && tile.inner_count() > 20'000 && tile.image.pixels() == 0;
    const bool plain =
        tile.subnets * tile.samples <= (is_broadcast ? 24 : 2) || has_wide_layers(*tile.shape, sizeof(T));
    std::unique_ptr<TileRunner<T>>& pass = plain ? single_ : packed_;
    if (!pass && plain) pass = std::make_unique<TilePass<T>>();
    if (!pass) pass = std::make_unique<TilePass<Pack<T>>>();
    return *pass;
  }

  // A Ball loses what is below 2^-1000, which a huge factor would bring back up.
  static bool has_huge_factor(const Tile<Ball>& tile) {
    const auto any_huge = [](const Ball* values, std::size_t count) {
      return values != nullptr &&
             std::any_of(values, values + count, [](const Ball& x) { return std::fabs(x.midpoint()) > 0x1p200; });
    };
    return any_huge(tile.inner, tile.inner_count()) || any_huge(tile.outer, tile.subnets) ||
           any_huge(tile.inputs, tile.samples * tile.shape->inputs(tile.image));
  }

  static bool is_finite(const T* values, std::size_t count) {
    return std::all_of(values, values + count, [](const T& value) { return value.is_finite(); });
  }

  static bool is_finite(const Tile<T>& tile) {
    if (tile.has_outputs() && !is_finite(tile.outputs, tile.output_count())) return false;
    return !tile.has_gradient() || (is_finite(tile.inner_gradient, tile.inner_count()) &&
                                    (tile.outer == nullptr || is_finite(tile.outer_gradient, tile.subnets)));
  }

  void repair(const Tile<T>& tile) {
    if (tile.labels != nullptr) return run_in_two_passes(tile);
    if (tile.subnets * tile.samples == 1) return run_in_intervals(tile);
    const bool by_subnets = tile.subnets >= tile.samples;
    const std::size_t size = by_subnets ? tile.subnets : tile.samples;
    const auto part = [&](std::size_t first, std::size_t count) {
      return by_subnets ? tile.with_subnets(first, count) : tile.with_samples(first, count);
    };
    run(part(0, size / 2));
    const Tile<T> rest = part(size / 2, size - size / 2);
    PartialResults<T> partial;
    run(partial.divert(rest, by_subnets, !by_subnets));
    partial.add_to(rest);
  }

  // Without labels, subnets are independent and the tile can be halved either way.
  void run_in_two_passes(Tile<T> tile) {
    const T* labels = std::exchange(tile.labels, nullptr);
    run(tile);
    std::vector<T> residuals(tile.output_count());
    std::vector<T> output_weights(tile.output_count());
    subtract_labels(residuals.data(), tile.outputs, labels, residuals.size());
    scale_each(output_weights.data(), *tile.residual_factor, residuals.data(), residuals.size());
    tile.output_weights = output_weights.data();
    run(tile);
  }

  static Interval all_bits_of(const T& value) {
    if constexpr (requires { ends_of(value); }) {
      return ends_of(value);
    } else {
      return value.to_interval();
    }
  }

  void run_in_intervals(const Tile<T>& tile) {
    std::vector<std::vector<Interval>> arrays;
    const auto read = [&](const T* values, std::size_t count) -> const Interval* {
      if (values == nullptr) return nullptr;
      std::vector<Interval>& array = arrays.emplace_back(count);
      std::transform(values, values + count, array.begin(), all_bits_of);
      return array.data();
    };
    std::vector<Interval> outputs(tile.has_outputs() ? tile.output_count() : 0);
    std::vector<Interval> gradient(tile.has_gradient() ? tile.inner_count() + 1 : 0);
    if (!intervals_) intervals_ = std::make_unique<TilePass<Interval>>();
    intervals_->run({.shape = tile.shape,
                     .image = tile.image,
                     .subnets = 1,
                     .samples = 1,
                     .inner = read(tile.inner, tile.inner_count()),
                     .outer = read(tile.outer, 1),
                     .bias = read(tile.bias, 1),
                     .inputs = read(tile.inputs, tile.shape->inputs(tile.image)),
                     .output_weights = read(tile.output_weights, tile.output_count()),
                     .pooling_factor = read(tile.pooling_factor, 1),
                     .outputs = outputs.data(),
                     .inner_gradient = gradient.data(),
                     .outer_gradient = gradient.empty() ? nullptr : &gradient.back()});
    for (std::size_t i = 0; i < outputs.size(); ++i) tile.outputs[i] = T(outputs[i]);
    if (gradient.empty()) return;
    for (std::size_t i = 0; i < tile.inner_count(); ++i) tile.inner_gradient[i] = T(gradient[i]);
    if (tile.outer != nullptr) *tile.outer_gradient = T(gradient.back());
  }

  std::unique_ptr<TileRunner<T>> packed_, single_;
  std::unique_ptr<TileRunner<Interval>> intervals_;
};

template <FieldScalar T>
requires has_simd_packs<T> std::unique_ptr<TileRunner<T>> make_tuned_runner() {
  return std::make_unique<TunedRunner<T>>();
}

}  // namespace squasher::detail

/// Compiles the evaluator for a scalar with packs. Each has a file of its own, to build in parallel.
#define SQUASHER_COMPILE_EVALUATOR(T)                                                                 \
  template std::unique_ptr<squasher::detail::TileRunner<T>> squasher::detail::make_tuned_runner<T>(); \
  template class squasher::Evaluator<T>
