#pragma once

// The parameters of the CNN paper (Kohler, Krzyżak and Walter, 2023). docs/cnn-paper.md has the formulas of the
// cnn_*.hpp headers, under the labels used here.

#include <optional>

#include "squasher/scalars/rational.hpp"

namespace squasher::cnn {

/// The topology (13): each subnet is a dense net of `depth` layers on kappa x kappa patches.
struct Topology {
  static constexpr int max_kappa = 64;
  static constexpr int max_depth = 100;

  int kappa = 1;
  int depth = 2;

  /// d = kappa^2.
  [[nodiscard]] int inputs() const { return kappa * kappa; }
  /// h = 2 d.
  [[nodiscard]] int width() const { return 2 * inputs(); }
  /// n1 = h (d + 1), per subnet.
  [[nodiscard]] Integer first_layer_weights() const { return Integer(width()) * (inputs() + 1); }
  /// n2 = (L - 2) h (h + 1) + h + 1, per subnet.
  [[nodiscard]] Integer later_weights() const { return (Integer(depth - 2) * width() + 1) * (width() + 1); }
  /// tau = 1 / (1 + d).
  [[nodiscard]] Rational tau() const { return {1, 1 + inputs()}; }
};

/// |f(x) - f(z)| <= C |x - z|^p, in the Euclidean norm.
struct Smoothness {
  Rational p{1, 2};
  Rational C = 1;
};

/// What Theorem 1 leaves to the user.
struct Setting {
  /// c2 ... c5 and C lie between 10^-max_decades and 10^max_decades.
  static constexpr int max_decades = 12;
  /// n and K are at most 10^max_digits.
  static constexpr int max_digits = 1'000'000;

  Topology topology = {};
  /// The start is uniform within c3 (log n)^2 n^tau of 0 in layer 1, and within c2 (log n)^2 in later layers.
  Rational c2 = 1;
  Rational c3 = 1;
  /// The ridge constant of (8).
  Rational c4 = 1;
  /// t_n = ceil(c5 log(n) L_n).
  Rational c5{1, 2};
  Smoothness smoothness = {};
  /// A number of subnets that does not depend on n. If empty, K_n = n^(2d + 8).
  std::optional<Integer> subnets = {};
};

/// Each throws InputError for a value outside the hypotheses of Theorem 1 or the limits above.
void validate(const Topology& topology);
void validate(const Smoothness& smoothness);
void validate(const Setting& setting);
void validate_sample_size(const Integer& n);

}  // namespace squasher::cnn
