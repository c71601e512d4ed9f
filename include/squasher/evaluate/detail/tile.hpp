#pragma once

#include <cstddef>
#include <memory>

#include "squasher/networks/shape.hpp"
#include "squasher/scalars/block_ops.hpp"

namespace squasher {
class Ball;
template <int Precision>
class FloatingBall;
}  // namespace squasher

namespace squasher::detail {

/// Some subnets on some samples: the unit of work. A tile reads and writes plain scalars and needs no other tile.
///
/// With neither `labels` nor `output_weights` it writes `outputs`. With `output_weights` it writes the gradient of
/// the weighted sum of the outputs. With `labels`, which needs all the subnets, it writes `outputs` and the gradient
/// for the output weights residual_factor * (output - label).
template <FieldScalar T>
struct Tile {
  const Shape* shape = nullptr;
  ImageSize image = {};
  std::size_t subnets = 0;
  std::size_t samples = 0;

  const T* inner = nullptr;
  /// Null for a multilayer network.
  const T* outer = nullptr;
  /// Null unless this tile adds the output bias.
  const T* bias = nullptr;
  const T* inputs = nullptr;
  const T* labels = nullptr;
  const T* output_weights = nullptr;
  const T* residual_factor = nullptr;
  /// One over the number of pooled positions.
  const T* pooling_factor = nullptr;

  T* outputs = nullptr;
  T* inner_gradient = nullptr;
  T* outer_gradient = nullptr;

  [[nodiscard]] bool has_outputs() const { return output_weights == nullptr; }
  [[nodiscard]] bool has_gradient() const { return labels != nullptr || output_weights != nullptr; }
  [[nodiscard]] std::size_t output_count() const { return samples * shape->outputs(); }
  [[nodiscard]] std::size_t inner_count() const { return subnets * shape->weights_per_subnet(); }

  [[nodiscard]] Tile with_subnets(std::size_t first, std::size_t count) const {
    Tile part = *this;
    part.subnets = count;
    if (first > 0) part.bias = nullptr;
    advance(first * shape->weights_per_subnet(), part.inner, part.inner_gradient);
    advance(first, part.outer, part.outer_gradient);
    return part;
  }

  [[nodiscard]] Tile with_samples(std::size_t first, std::size_t count) const {
    Tile part = *this;
    part.samples = count;
    advance(first * shape->inputs(image), part.inputs);
    advance(first * shape->outputs(), part.labels, part.output_weights, part.outputs);
    return part;
  }

 private:
  static void advance(std::size_t distance, auto*&... arrays) {
    ((arrays = arrays == nullptr ? nullptr : arrays + distance), ...);
  }
};

/// Computes tiles, and owns the memory that this takes.
template <FieldScalar T>
class TileRunner {
 public:
  virtual ~TileRunner() = default;
  virtual void run(const Tile<T>& tile) = 0;
};

template <class T>
inline constexpr bool has_simd_packs = std::same_as<T, double> || std::same_as<T, Ball>;
template <int Precision>
inline constexpr bool has_simd_packs<FloatingBall<Precision>> = true;

/// The runner on SIMD packs, compiled in the library.
template <FieldScalar T>
requires has_simd_packs<T> std::unique_ptr<TileRunner<T>> make_tuned_runner();

/// The operations of the forward pass, whose products are all pre-activations.
template <class Packed>
struct ForwardOps : BlockOps<Packed> {};

/// totals[i] += terms[i].
template <ArrayScalar T>
void add_each(T* totals, const T* terms, std::size_t count) {
  ArrayOps<T>::add_rows({.totals = totals, .total_step = 1, .values = {terms, 1, 0}, .rows = count, .terms = 1});
}

/// out[i] = factor * terms[i], or += if `accumulate`.
template <ArrayScalar T>
void scale_each(T* out, const T& factor, const T* terms, std::size_t count, bool accumulate = false) {
  ArrayOps<T>::multiply_add({.out = {out, 0, 1},
                             .start = {accumulate ? out : nullptr, 0, 1},
                             .left = {&factor, 0, 0},
                             .right = {terms, 0, 1},
                             .rows = 1,
                             .columns = count,
                             .terms = 1});
}

/// residuals[i] = outputs[i] - labels[i].
template <FieldScalar T>
void subtract_labels(T* residuals, const T* outputs, const T* labels, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) residuals[i] = -labels[i];
  add_each(residuals, outputs, count);
}

}  // namespace squasher::detail
