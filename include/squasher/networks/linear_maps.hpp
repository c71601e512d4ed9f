#pragma once

// What the linear nodes do to a block: `columns` numbers per unit, unit by unit. A column may be a sample, a
// derivative or a linear bound, so every domain shares these.

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "squasher/networks/graph.hpp"
#include "squasher/scalars/block_ops.hpp"

namespace squasher {

/// totals[i] += values[i].
template <ArrayScalar T>
void add_each(T* totals, const T* values, std::size_t count) {
  ArrayOps<T>::add_rows({.totals = totals, .total_step = 1, .values = {values, 1, 0}, .rows = count, .terms = 1});
}

/// The incoming values of one group of an affine node, as a matrix: a row per weight, and `columns` per window.
template <ArrayScalar T>
class Patches {
 public:
  Patches(const Affine& affine, std::size_t columns)
      : channels_(affine.inputs), channel_size_(affine.windows.inputs() * columns), columns_(columns) {
    if (affine.windows.is_pointwise()) return;
    sources_ = affine.windows.sources();
    matrix_.assign(channels_ * sources_.size() * columns, T(0));
  }

  [[nodiscard]] const T* gather(const T* below, std::size_t group) {
    if (sources_.empty()) return below + first(group);
    for_each_tap(below + first(group), [&](const T* unit, T* entry) { std::copy_n(unit, columns_, entry); });
    return matrix_.data();
  }

  /// The transpose: `fill(matrix)` writes a matrix, whose entries then go to the zeros in `below` that they stand for.
  template <std::invocable<T*> Fill>
  void scatter(T* below, std::size_t group, const Fill& fill) {
    if (sources_.empty()) return fill(below + first(group));
    fill(matrix_.data());
    for_each_tap(below + first(group), [&](T* unit, const T* entry) { add_each(unit, entry, columns_); });
  }

 private:
  [[nodiscard]] std::size_t first(std::size_t group) const { return group * channels_ * channel_size_; }

  template <class Unit, std::invocable<Unit*, T*> Visit>
  void for_each_tap(Unit* channel, const Visit& visit) {
    T* entry = matrix_.data();
    for (std::size_t index = 0; index < channels_; ++index, channel += channel_size_) {
      for (const std::uint32_t source : sources_) {
        if (source != Windows::outside) visit(channel + source * columns_, entry);
        entry += columns_;
      }
    }
  }

  std::size_t channels_, channel_size_, columns_;
  std::vector<std::uint32_t> sources_;
  std::vector<T> matrix_;
};

enum class Bias { added, left_out };

/// `weights` are those of the whole graph.
template <ArrayScalar T>
[[nodiscard]] std::vector<T> apply(const Affine& affine, const T* weights, const std::vector<T>& below,
                                   Bias bias = Bias::added) {
  const std::size_t columns = below.size() / affine.input_size();
  const std::size_t width = affine.windows.outputs() * columns;
  const std::size_t row = affine.row_size();
  std::vector<T> above(affine.rows() * width, T(0));
  Patches<T> patches(affine, columns);
  for (std::size_t group = 0; group < affine.groups; ++group) {
    const T* rows = weights + affine.first_weight + group * affine.neurons * row;
    BlockOps<T>::multiply_add({.out = {&above[group * affine.neurons * width], width, 1},
                               .start = {bias == Bias::added ? rows : nullptr, row, 0},
                               .left = {rows + 1, row, 1},
                               .right = {patches.gather(below.data(), group), width, 1},
                               .rows = affine.neurons,
                               .columns = width,
                               .terms = row - 1});
  }
  return above;
}

/// The transposed weights, without the bias, times `above`.
template <ArrayScalar T>
[[nodiscard]] std::vector<T> apply_transposed(const Affine& affine, const T* weights, const std::vector<T>& above) {
  const std::size_t columns = above.size() / affine.output_size();
  const std::size_t width = affine.windows.outputs() * columns;
  const std::size_t row = affine.row_size();
  std::vector<T> below(affine.input_size() * columns, T(0));
  Patches<T> patches(affine, columns);
  for (std::size_t group = 0; group < affine.groups; ++group) {
    patches.scatter(below.data(), group, [&](T* matrix) {
      BlockOps<T>::multiply_add({.out = {matrix, width, 1},
                                 .start = {},
                                 .left = {weights + affine.first_weight + group * affine.neurons * row + 1, 1, row},
                                 .right = {&above[group * affine.neurons * width], width, 1},
                                 .rows = row - 1,
                                 .columns = width,
                                 .terms = affine.neurons});
    });
  }
  return below;
}

/// Adds to `gradient`, which is laid out like the graph's weights, the derivatives of the sum of above * apply(below).
template <ArrayScalar T>
void add_weight_gradient(const Affine& affine, const std::vector<T>& below, const std::vector<T>& above, T* gradient) {
  const std::size_t columns = below.size() / affine.input_size();
  const std::size_t width = affine.windows.outputs() * columns;
  const std::size_t row = affine.row_size();
  gradient += affine.first_weight;
  ArrayOps<T>::add_rows({.totals = gradient,
                         .total_step = row,
                         .values = {above.data(), width, 1},
                         .rows = affine.rows(),
                         .terms = width});
  Patches<T> patches(affine, columns);
  for (std::size_t group = 0; group < affine.groups; ++group) {
    T* rows = gradient + group * affine.neurons * row + 1;
    BlockOps<T>::multiply_add({.out = {rows, row, 1},
                               .start = {rows, row, 1},
                               .left = {&above[group * affine.neurons * width], width, 1},
                               .right = {patches.gather(below.data(), group), 1, width},
                               .rows = affine.neurons,
                               .columns = row - 1,
                               .terms = width});
  }
}

/// `operand(k)` points to the block of operand k.
template <std::copyable T, std::invocable<std::size_t> Operand>
[[nodiscard]] std::vector<T> apply(const Rearrangement& rearrangement, const Operand& operand, std::size_t columns,
                                   const T& zero) {
  std::vector<T> above(rearrangement.sources.size() * columns, zero);
  T* next = above.data();
  for (const auto [place, unit] : rearrangement.sources) {
    if (place != Rearrangement::Source::zero) std::copy_n(operand(place) + unit * columns, columns, next);
    next += columns;
  }
  return above;
}

/// The share of one operand, which has `units` units.
template <ArrayScalar T>
[[nodiscard]] std::vector<T> apply_transposed(const Rearrangement& rearrangement, std::size_t operand,
                                              std::size_t units, const std::vector<T>& above) {
  const std::size_t columns = above.size() / rearrangement.sources.size();
  std::vector<T> below(units * columns, T(0));
  const T* next = above.data();
  for (const auto [place, unit] : rearrangement.sources) {
    if (place == operand) add_each(&below[unit * columns], next, columns);
    next += columns;
  }
  return below;
}

/// Calls visit(unit, sources) for each unit of the node, with the operand's units that lie in its window.
template <std::invocable<std::size_t, std::span<const std::size_t>> Visit>
void for_each_window(const Maximum& maximum, const Visit& visit) {
  const std::vector<std::uint32_t> sources = maximum.windows.sources();
  const std::size_t windows = maximum.windows.outputs();
  const std::size_t positions = maximum.windows.inputs();
  std::vector<std::size_t> units;
  for (std::size_t unit = 0; unit < maximum.channels * windows; ++unit) {
    units.clear();
    for (std::size_t at = unit % windows; at < sources.size(); at += windows) {
      if (sources[at] != Windows::outside) units.push_back(unit / windows * positions + sources[at]);
    }
    visit(unit, std::span<const std::size_t>(units));
  }
}

}  // namespace squasher
