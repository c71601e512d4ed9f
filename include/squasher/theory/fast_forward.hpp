#pragma once

// Theorem 1's gradient descent, enclosed without taking its steps. proofs/fast_forward/ has the arguments.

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

enum class FastForwardStart {
  /// One indicator subnet on each distinct input.
  planted,
  /// Theorem 1's estimator: k_n subnets with weights that are uniform on [-n^4, n^4].
  paper,
};

struct FastForwardOptions {
  /// Larger subnets are refused.
  static constexpr std::int64_t max_weights_per_subnet = 1'000'000;
  /// The limits of the paper's start.
  static constexpr std::size_t max_random_inputs = 2;
  static constexpr std::size_t max_random_width = 64;
  static constexpr std::size_t max_random_distinct_inputs = 10'000;

  /// k0, at least twice the number of inputs.
  std::size_t width = 2;
  /// L, at least 2.
  std::size_t depth = 2;
  /// Theorem 1's t_n and lambda_n, unless given.
  std::optional<Integer> steps = {};
  std::optional<Rational> step = {};
  FastForwardStart start = FastForwardStart::planted;
  /// Where to enclose the predictions, point by point. It needs the paper's start.
  std::vector<Exact> points = {};
  /// 0 means all. The result does not depend on it.
  unsigned threads = 0;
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
  /// The planted subnets, one per distinct input, or k_n random ones. The other count is 0.
  std::size_t subnets = 0;
  Integer random_subnets;
  /// The least risk of any function.
  Rational least_risk;

  FastForwardConstants constants;
  /// F_n - least_risk and F_n after the last step.
  Interval excess_risk = Interval::whole_line();
  Interval risk = Interval::whole_line();
  /// The network's value at each sample's input, in the samples' order.
  std::vector<Interval> fitted;
  /// For the planted start, its value at every point of [-1, 1]^d that is at least (n + 1)^-3 from all inputs in the
  /// sup norm.
  Interval elsewhere = Interval::whole_line();
  /// For the paper's start, its value at each of the points.
  std::vector<Interval> predictions;
  /// The chance of a start for which any of these enclosures fails is at most this.
  Interval failure_probability;
};

/// Starts the outer weights at 0, and encloses the outcome of gradient descent on all weights in exact arithmetic.
/// The time does not grow with the number of steps.
///
/// There is one label per sample, which gives n and d. Throws InputError for no samples, k0 < 2d, L < 2, a negative
/// number of steps, a step that is not positive, or a size past the limits above.
[[nodiscard]] FastForward fast_forward(const Samples<Exact>& samples, const FastForwardOptions& options = {});

}  // namespace squasher
