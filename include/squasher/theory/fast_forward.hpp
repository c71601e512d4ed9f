#pragma once

// Gradient descent on a planted network, enclosed for any number of steps. docs/fast-forward.md has the argument.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "squasher/networks/network.hpp"
#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/interval.hpp"
#include "squasher/scalars/rational.hpp"
#include "squasher/scalars/verdict.hpp"

namespace squasher {

struct FastForwardOptions {
  /// Larger subnets are refused.
  static constexpr std::int64_t max_weights_per_subnet = 1'000'000;

  /// k0, at least twice the number of inputs.
  std::size_t width = 2;
  /// L, at least 2.
  std::size_t depth = 2;
  /// Theorem 1's t_n and lambda_n, unless given.
  std::optional<Integer> steps = {};
  std::optional<Rational> step = {};
};

/// The constants of the argument. Each is the point that was used as a bound.
struct FastForwardConstants {
  /// g: no derivative of a subnet's output in an inner weight is larger.
  Interval slope;
  /// mu: no eigenvalue of the Gram matrix is smaller.
  Interval least_eigenvalue;
  /// Delta: no inner weight moves further.
  Interval drift;
  /// gamma: the relative disturbance of the residual, per unit of step size.
  Interval disturbance;
};

struct FastForward {
  /// `proved`, or `undecided` with a `reason`. The fields from `constants` on mean something only if it is proved.
  Verdict verdict = Verdict::undecided;
  std::string reason;
  Integer steps;
  Rational step;
  /// One per distinct input.
  std::size_t subnets = 0;
  /// The least risk of any function.
  Rational least_risk;

  FastForwardConstants constants;
  /// F_n - least_risk and F_n after the last step.
  Interval excess_risk = Interval::whole_line();
  Interval risk = Interval::whole_line();
  /// The network's value at each sample's input, in the samples' order.
  std::vector<Interval> fitted;
  /// Its value at every point of [-1, 1]^d that is at least (n + 1)^-3 from all inputs in the sup norm.
  Interval elsewhere = Interval::whole_line();
};

/// Plants one indicator subnet on each distinct input, starts the outer weights at 0, and encloses the outcome of
/// gradient descent on all weights in exact arithmetic. The time does not grow with the number of steps.
///
/// This is not Theorem 1's estimator, which has k_n random subnets; nothing is said about that network.
/// There is one label per sample, which gives n and d. Throws InputError for no samples, k0 < 2d, L < 2, a negative
/// number of steps or a step that is not positive.
[[nodiscard]] FastForward fast_forward(const Samples<Exact>& samples, const FastForwardOptions& options = {});

}  // namespace squasher
