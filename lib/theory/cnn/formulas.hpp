#pragma once

// The formulas that are needed both at one n, on Interval, and on a half-line of n, on Growth.

#include <concepts>
#include <utility>

#include "squasher/prover/growth.hpp"
#include "squasher/theory/cnn_setting.hpp"
#include "squasher/theory/indicator.hpp"

namespace squasher::cnn {

template <class T>
concept Enclosure = std::same_as<T, Interval> || std::same_as<T, Growth>;

/// A constant, in the type of `other`.
[[nodiscard]] inline Interval like(const Interval& /*other*/, const Interval& constant) { return constant; }
[[nodiscard]] inline Growth like(const Growth& other, const Interval& constant) { return other.constant(constant); }

/// Encloses ceil(x), also where x is known to less than a unit.
[[nodiscard]] inline Interval enclose_ceil(const Interval& x) {
  const std::optional<Integer> exact = x.binary_exponent() <= x.precision().value ? ceil(x) : std::nullopt;
  return exact ? Interval(*exact, x.precision()) : hull(x, x + 1);
}

[[nodiscard]] inline Interval enclose_floor(const Interval& x) { return -enclose_ceil(-x); }

/// G and H.
template <Enclosure T>
[[nodiscard]] std::pair<T, T> subnet_derivatives(const Topology& topology, const T& B) {
  const Bits bits = B.precision();
  const Interval h(topology.width(), bits);
  const Interval curvature = 1 / sqrt(Interval(108, bits));  // sup |sigma''| = 1 / (6 sqrt 3)
  // Along a unit direction in the weights, P bounds the first derivative of a layer's pre-activations and Q the
  // second derivative of its outputs. omega bounds the norm of the layer's matrix.
  T P = like(B, sqrt(Interval(topology.inputs() + 1, bits)));
  T Q = curvature * square(P);
  for (int layer = 2; layer <= topology.depth; ++layer) {
    const T omega = (layer < topology.depth ? h : sqrt(h)) * B;
    const T next_square = h + 1 + square(omega * P / 4);
    Q = curvature * next_square + (P / 4 + omega * Q) / 4;
    P = sqrt(next_square);
  }
  return {P / 4, Q};
}

/// (G3) and (G4).
template <Enclosure T>
[[nodiscard]] std::pair<T, T> risk_derivatives(const Topology& topology, const T& K, const T& gamma, const T& B,
                                               const Rational& c4) {
  const auto [G, H] = subnet_derivatives(topology, B);
  const T residual = K * gamma + 1;
  const T output_gradient_squared = K * (1 + square(gamma * G));
  return {2 * (residual * sqrt(output_gradient_squared) + sqrt(K) * gamma * c4),
          2 * (output_gradient_squared + residual * (G + gamma * H) + c4)};
}

/// alpha and rho of (C1).
template <Enclosure T>
[[nodiscard]] std::pair<T, T> majorant(int inputs, int width, int depth, const T& A, const T& B) {
  const T q = B * width / 4;
  T power = q;
  T powers = 1 + q;
  for (int layer = 3; layer <= depth; ++layer) {
    power = power * q;
    powers = powers + power;
  }
  return {inputs * A * power / 4, inputs * A * powers / Interval::pi(A.precision())};
}

/// binom(k - 1 + d, d), for real k.
template <Enclosure T>
[[nodiscard]] T monomial_count(int inputs, const T& k) {
  T count = k;
  for (int i = 2; i <= inputs; ++i) count = count * (k + (i - 1)) / i;
  return count;
}

/// (C3).
template <Enclosure T>
[[nodiscard]] T log_cover_size(const T& dimension, const T& monomials, const T& C_over_epsilon) {
  return dimension * log(2 * C_over_epsilon * monomials + 2);
}

/// An indicator's first-layer slope times delta.
template <Enclosure T>
[[nodiscard]] T rise(int inputs, const T& radius) {
  return (inputs + 1) * radius + ell(inputs, radius.precision());
}

/// The gain of its later layers.
template <Enclosure T>
[[nodiscard]] T gain(int inputs, int width, const T& radius, const T& minus_log_eta) {
  return 4 * ((width + 1) * radius + max(minus_log_eta, ell(inputs, radius.precision())));
}

}  // namespace squasher::cnn
