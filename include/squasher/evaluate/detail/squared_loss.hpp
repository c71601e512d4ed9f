#pragma once

// The part of the risk and its gradient that needs only the outputs and the outer weights.

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "squasher/evaluate/detail/tile.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher::detail {

/// A scalar whose precision is set at run time.
template <class T>
concept HasOwnPrecision = std::constructible_from<T, Interval> && requires(const T& x) {
  { x.precision() } -> std::same_as<Bits>;
};

/// 1 / denominator, as precise as `like`.
template <FieldScalar T>
[[nodiscard]] T reciprocal(std::size_t denominator, std::span<const T> like) {
  if constexpr (HasOwnPrecision<T>) {
    Bits bits = default_precision;
    for (const T& number : like) bits = std::max(bits, number.precision());
    return T(Interval(Rational(1, denominator), bits));
  } else {
    // A ball's division would make even an exact quotient cost time and width.
    if constexpr (has_simd_packs<T>) {
      if (std::has_single_bit(denominator)) return T(1 / static_cast<double>(denominator));
    }
    return T(1) / T(static_cast<int>(denominator));
  }
}

template <FieldScalar T>
[[nodiscard]] T sum_of(std::span<const T> terms) {
  T sum(0);
  ArrayOps<T>::add_rows({.totals = &sum, .values = {terms.data(), 0, 1}, .rows = 1, .terms = terms.size()});
  return sum;
}

template <FieldScalar T>
[[nodiscard]] T sum_of_squares(std::span<const T> terms) {
  T sum(0);
  if constexpr (std::same_as<T, Interval>) {
    for (const Interval& term : terms) sum += square(term);
  } else {
    const Strided<const T> row = {terms.data(), 1, 1};
    ArrayOps<T>::multiply_add(
        {.out = {&sum}, .start = {}, .left = row, .right = row, .rows = 1, .columns = 1, .terms = terms.size()});
  }
  return sum;
}

/// F_n = (1/n) sum of (output - label)^2, plus the ridge term of a convolutional network.
template <FieldScalar T>
class SquaredLoss {
 public:
  /// Call first. `like` shows the precision.
  void set_sample_count(std::size_t samples, std::span<const T> like) {
    if (samples == samples_ && !HasOwnPrecision<T>) return;
    samples_ = samples;
    mean_factor_ = reciprocal<T>(samples, like);
    residual_factor_ = mean_factor_ + mean_factor_;
  }
  /// 2/n: the loss's derivative in an output is this times the residual.
  [[nodiscard]] const T& residual_factor() const { return residual_factor_; }

  /// `ridged` are the weights in the ridge term, if any.
  T risk(std::span<const T> outputs, std::span<const T> labels, const T& ridge, std::span<const T> ridged) {
    residuals_.resize(outputs.size(), T(0));
    subtract_labels(residuals_.data(), outputs.data(), labels.data(), outputs.size());
    const T mean = mean_factor_ * sum_of_squares<T>(residuals_);
    return ridged.empty() ? mean : T(mean + T(ridge * sum_of_squares(ridged)));
  }

  // These three follow `risk`.
  [[nodiscard]] std::span<const T> residuals() const { return residuals_; }
  [[nodiscard]] T output_bias_derivative() const { return residual_factor_ * sum_of<T>(residuals_); }
  [[nodiscard]] std::span<const T> output_weights() {
    output_weights_.resize(residuals_.size(), T(0));
    scale_each(output_weights_.data(), residual_factor_, residuals_.data(), residuals_.size());
    return output_weights_;
  }

  static void add_ridge_gradient(const T& ridge, std::span<const T> ridged, T* gradient) {
    if (!ridged.empty()) scale_each(gradient, T(ridge + ridge), ridged.data(), ridged.size(), true);
  }

 private:
  std::size_t samples_ = 0;
  T mean_factor_ = T(0);
  T residual_factor_ = T(0);
  std::vector<T> residuals_, output_weights_;
};

}  // namespace squasher::detail
