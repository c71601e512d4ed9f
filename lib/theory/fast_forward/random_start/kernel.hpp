#pragma once

// G(x, x') = E f(x) f(x') for a random subnet f whose sigmoids are steps: sections 2 and 3 of
// proofs/fast_forward/random_start.md.

#include <cstddef>
#include <span>
#include <vector>

#include "squasher/scalars/ball.hpp"

namespace squasher::forwarding {

/// q, the chance that a neuron of the first layer is on at just one of two points, with one coordinate or two.
[[nodiscard]] Ball first_layer_differs(std::span<const Ball> x, std::span<const Ball> y);

/// The chance Q(q) that the subnet's output differs, as the k0 + 1 Bernstein coefficients of Q: number j is that chance
/// when j neurons of the first layer differ.
[[nodiscard]] std::vector<Interval> output_differs(std::size_t width, std::size_t depth);

class StepKernel {
 public:
  explicit StepKernel(const std::vector<Interval>& bernstein_coefficients);

  /// (1 - Q(q)) / 2.
  [[nodiscard]] Ball operator()(std::span<const Ball> x, std::span<const Ball> y) const;

 private:
  /// Half of each coefficient, times its binomial.
  std::vector<Ball> terms_;
};

}  // namespace squasher::forwarding
