#pragma once

// Gradient descent on a network's empirical risk: the estimators of both papers.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "squasher/evaluate/evaluate.hpp"
#include "squasher/evaluate/evaluator.hpp"
#include "squasher/learning/descent.hpp"
#include "squasher/networks/network.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {

template <FieldScalar T>
struct TrainOptions {
  /// In all, with those that `state` has done.
  std::uint64_t steps = 1000;
  /// Where a descent left off, or just {.step = ..., .rule = ...}. Without it the step comes from the curvature.
  std::optional<DescentState<T>> state = {};
  /// Moves the outer weights alone, and so evaluates the subnets only once. The observer is shown only these weights.
  bool frozen = false;
  /// 0 means all. The result does not depend on it.
  unsigned threads = 0;
  DescentObserver<T> observer = {};
};

template <FieldScalar T>
struct TrainResult {
  DescentEnd end;
  T risk;
  DescentState<T> state;
};

/// The risk as a function of the outer weights alone. The network is then one linear neuron on its subnets' outputs.
template <FieldScalar T>
class FrozenObjective {
 public:
  FrozenObjective(const Network<T>& network, const Samples<T>& samples, unsigned threads = 0)
      : features_(subnet_outputs(network, samples, threads)),
        labels_(samples.labels),
        ridge_(network.shape.kind() == NetworkKind::convolutional ? network.ridge : T(0)),
        neuron_(network.shape.subnets() + 1, T(0)),
        neuron_gradient_(neuron_),
        evaluator_(Shape::multilayer({Layer{network.shape.subnets(), 1, Activation::identity}}), {.threads = threads}) {
  }

  T operator()(std::span<const T> outer, std::span<T> gradient) {
    // Without an output bias the neuron's own stays 0.
    const std::size_t first = neuron_.size() - outer.size();
    std::copy(outer.begin(), outer.end(), &neuron_[first]);
    T risk = evaluator_.risk_and_gradient(neuron_, features_, labels_, neuron_gradient_);
    for (std::size_t k = 0; k < outer.size(); ++k) {
      const T half_slope = ridge_ * outer[k];
      risk = risk + T(half_slope * outer[k]);
      gradient[k] = neuron_gradient_[first + k] + T(half_slope + half_slope);
    }
    return risk;
  }

 private:
  std::vector<T> features_;
  std::vector<T> labels_;
  T ridge_;
  std::vector<T> neuron_;
  std::vector<T> neuron_gradient_;
  Evaluator<T> evaluator_;
};

/// Estimates, from below, the largest eigenvalue of the Hessian H in the last `outer_count` weights, in which the
/// objective is quadratic. H has no negative entry, so two steps of the power method from (1, ..., 1) come close.
/// The result is never above `most`, which also stands in when nothing can be measured.
template <FieldScalar T, Objective<T> F>
[[nodiscard]] T approx_outer_curvature(F&& objective, std::span<const T> weights, std::size_t outer_count,
                                       const T& most) {
  if constexpr (Ordered<T>) {
    const std::size_t first = weights.size() - outer_count;
    std::vector<T> probe(weights.begin(), weights.end());
    std::vector<T> gradient = probe;
    std::vector<T> probe_gradient = probe;
    objective(weights, std::span<T>(gradient));
    std::vector<T> direction(outer_count, T(1));
    T curvature = most;
    for (int round = 0; round < 2; ++round) {
      for (std::size_t k = 0; k < outer_count; ++k) probe[first + k] = weights[first + k] + direction[k];
      objective(std::span<const T>(probe), std::span<T>(probe_gradient));
      T along(0);
      T squared_length(0);
      for (std::size_t k = 0; k < outer_count; ++k) {
        const T image = probe_gradient[first + k] - gradient[first + k];
        along = along + T(image * direction[k]);
        squared_length = squared_length + T(direction[k] * direction[k]);
        direction[k] = image / most;
      }
      curvature = along / squared_length;
      if (!(T(0) < curvature && curvature < most)) return most;
    }
    return curvature;
  } else {
    return most;
  }
}

/// Trains a parallel or convolutional network in place. The default step is 3/2 over the curvature in the outer
/// weights, where 2 over it is the edge of stability. Throws InputError if the samples do not fit the network.
template <FieldScalar T>
TrainResult<T> train(Network<T>& network, const Samples<T>& samples, const TrainOptions<T>& options = {}) {
  const std::size_t outer_count = network.shape.outer_count();
  if (outer_count == 0) throw InputError("train takes a parallel or a convolutional network; call descend for others");

  const auto run = [&](auto&& objective, std::span<T> weights) {
    const auto first_state = [&] {
      // Subnets have values in [0, 1], which bounds the Hessian's trace.
      const T most = T(2) * T(T(static_cast<int>(outer_count)) + network.ridge);
      return DescentState<T>{T(3) / T(T(2) * approx_outer_curvature<T>(objective, weights, outer_count, most))};
    };
    DescentState<T> state = options.state ? *options.state : first_state();
    const DescentResult<T> result = descend(objective, weights, state, options.steps, options.observer);
    return TrainResult<T>{result.end, result.risk, state};
  };

  if (options.frozen) {
    return run(FrozenObjective<T>(network, samples, options.threads), std::span(network.weights).last(outer_count));
  }
  Evaluator<T> evaluator(network.shape, {.image = samples.image, .ridge = network.ridge, .threads = options.threads});
  const auto risk_and_gradient = [&](std::span<const T> weights, std::span<T> gradient) {
    return evaluator.risk_and_gradient(weights, samples.inputs, samples.labels, gradient);
  };
  return run(risk_and_gradient, network.weights);
}

}  // namespace squasher
