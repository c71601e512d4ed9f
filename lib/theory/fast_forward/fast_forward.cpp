#include "squasher/theory/fast_forward.hpp"

#include <fmt/core.h>

#include "squasher/scalars/error.hpp"
#include "theory/fast_forward/argument.hpp"

namespace squasher {
namespace {

void require_at_most(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit) throw InputError(fmt::format("the paper's start takes at most {} {}, not {}", limit, what, count));
}

void require_valid(const forwarding::Problem& problem) {
  const auto& [samples, options, net, distinct] = problem;
  net.require_valid();
  if (net.weights_per_subnet() > FastForwardOptions::max_weights_per_subnet) {
    throw InputError(fmt::format("a subnet would have {} weights, and fast-forward takes at most {}; lower k0 or L",
                                 net.weights_per_subnet(), FastForwardOptions::max_weights_per_subnet));
  }
  if (options.steps && options.steps->sign() < 0) throw InputError("the number of steps must not be negative");
  if (options.step && options.step->sign() <= 0) throw InputError("the step size must be positive");
  if (options.start == FastForwardStart::planted) {
    if (!options.points.empty()) throw InputError("predictions at given points need the paper's start");
    return;
  }
  require_at_most(net.d, FastForwardOptions::max_random_inputs, "inputs");
  require_at_most(net.k0, FastForwardOptions::max_random_width, "neurons per layer");
  require_at_most(distinct.points.size(), FastForwardOptions::max_random_distinct_inputs, "distinct samples");
  if (options.points.size() % net.d != 0) {
    throw InputError(
        fmt::format("the points have {} coordinates in all, but each needs {}", options.points.size(), net.d));
  }
}

}  // namespace

Interval forwarding::first_residual(const Problem& problem, Bits bits) {
  Interval sum;
  for (const DistinctInput& point : problem.distinct.points) {
    sum += square(Interval(point.mean_label, bits)) * point.count / problem.samples.labels.size();
  }
  return sqrt(sum);
}

FastForward fast_forward(const Samples<Exact>& samples, const FastForwardOptions& options) {
  const forwarding::Problem problem = {
      samples, options, {inputs_per_sample(samples), options.width, options.depth}, distinct_inputs(samples)};
  require_valid(problem);
  const std::size_t n = samples.labels.size();
  FastForward result;
  result.steps = options.steps ? *options.steps : regression::step_count(problem.net, n);
  result.step = options.step ? *options.step : regression::step_size(problem.net, n);
  result.least_risk = least_risk(samples, problem.distinct);
  try {
    if (options.start == FastForwardStart::planted) {
      result.subnets = problem.distinct.points.size();
      enclose_planted(problem, result);
    } else {
      result.random_subnets = regression::subnet_count(problem.net, n);
      enclose_random_start(problem, result);
    }
    result.verdict = Verdict::proved;
  } catch (const forwarding::NotClosed& failure) {
    result.reason = failure.reason;
  }
  return result;
}

}  // namespace squasher
