#pragma once

// The network of Lemmas 7 and 8 of the CNN paper. It writes a function as a telescoping sum of steps on ever finer
// grids, and each step as one subnet that is the indicator of a cube, even when its weights are moved.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "squasher/networks/network.hpp"
#include "squasher/scalars/exact.hpp"
#include "squasher/theory/cnn_approximation.hpp"
#include "squasher/theory/indicator.hpp"

namespace squasher::cnn {

/// Encloses a function on [0, 1]^d at a point.
using EnclosedFunction = std::function<Interval(std::span<const Interval>)>;

/// The half-open cube [low, high) of one level's grid. That of level 0 is [-delta, 1 + delta)^d.
struct Cube {
  int level = 0;
  std::vector<Rational> low;
  std::vector<Rational> high;

  [[nodiscard]] bool contains(std::span<const Rational> z) const;
};

struct Multiscale {
  /// Larger networks, and grids with more shifts to choose from, are refused.
  static constexpr std::size_t max_weights = std::size_t{1} << 22;
  static constexpr std::size_t max_shifts = std::size_t{1} << 22;

  /// As asked for, with F0 = |f(1/2, ..., 1/2)|.
  MultiscalePlan plan;
  MultiscaleBounds bounds;
  /// Level k has its grid lines at shift_i + 2^-k Z on axis i.
  std::vector<Rational> shift;
  /// The slope and the gain, rounded up.
  IndicatorSlopes slopes;
  /// One per subnet, level by level.
  std::vector<Cube> cubes;
  /// Encloses the weights. Each subnet is stored once, with the outer weight a_A. The lemma's network has `copies` of
  /// it with the outer weight a_A / copies, and computes the same function.
  Network<Interval> network;
  Integer copies;

  /// Whether z is nearer than delta to a grid line of this level.
  [[nodiscard]] bool in_border(int level, std::span<const Rational> z) const;
  /// e(z) of (A0), which bounds the error at z for all inner weights within the plan's radius.
  [[nodiscard]] Interval envelope(std::span<const Rational> z) const;
  /// All networks whose inner weights are within the plan's radius.
  [[nodiscard]] Network<Interval> perturbed() const;
};

/// Builds the network for a (p,C)-smooth f; the bounds hold only if f is. `shape` gives the kind and one subnet:
/// Shape::patchwise for Lemma 7, Shape::parallel for Lemma 8. The grid is shifted so that (A1) holds for the uniform
/// law on `points`, which lie in [0, 1]^d, one after the other. With no points, (A1) holds for the uniform law on the
/// cube.
[[nodiscard]] Multiscale multiscale_network(const Shape& shape, MultiscalePlan plan, const EnclosedFunction& f,
                                            std::span<const Rational> points = {});

/// All kappa x kappa patches of all images: the `points` of Lemma 7.
[[nodiscard]] std::vector<Rational> all_patches(const Samples<Exact>& images, std::size_t kappa);

}  // namespace squasher::cnn
