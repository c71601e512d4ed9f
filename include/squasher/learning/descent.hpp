#pragma once

// Full-batch gradient descent on any objective, in any arithmetic.

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "squasher/core/scalar.hpp"
#include "squasher/learning/gradient_step.hpp"

namespace squasher {

/// objective(weights, gradient) writes the gradient and returns the risk, which is never negative.
template <class F, class T>
concept Objective = std::is_invocable_r_v<T, F&, std::span<const T>, std::span<T>>;

enum class StepRule {
  /// A step that would raise the risk is not taken; its size is halved for good, and it is tried again.
  halving,
  /// The papers' rule. Enclosures always follow it, as they cannot always tell whether the risk rose.
  constant,
};

/// With the weights, this is all that a descent remembers: given both again, it goes on with the same bits.
template <class T>
struct DescentState {
  T step;
  StepRule rule = StepRule::halving;
  std::uint64_t steps_done = 0;
  /// The risk before the first step; `descend` fills it in.
  std::optional<T> first_risk = {};
};

/// What an observer is shown, before the first step and after each.
template <class T>
struct DescentProgress {
  const DescentState<T>& state;
  const T& risk;
  std::span<const T> weights;
};

/// Returns whether to go on.
template <class T>
using DescentObserver = std::function<bool(const DescentProgress<T>&)>;

enum class DescentEnd {
  /// All steps were taken.
  finished,
  /// The observer asked for it.
  stopped,
  /// In this arithmetic the step no longer changes any weight.
  converged,
  /// The risk is not a number, or grew a million times over, or ended 0.1% above the first. Discard the weights.
  diverged,
};

[[nodiscard]] constexpr const char* to_string(DescentEnd end) {
  return end == DescentEnd::finished    ? "finished"
         : end == DescentEnd::stopped   ? "stopped"
         : end == DescentEnd::converged ? "converged"
                                        : "diverged";
}

template <class T>
struct DescentResult {
  DescentEnd end;
  /// At the weights that the descent left behind.
  T risk;
};

namespace detail {

/// Whether a > b or a is NaN. Never so for enclosures.
template <Ring T>
[[nodiscard]] bool exceeds(const T& a, const T& b) {
  if constexpr (Ordered<T> && std::equality_comparable<T>) {
    return !(a < b || a == b);
  } else if constexpr (Ordered<T>) {
    return b < a;
  } else {
    return false;
  }
}

template <Ring T>
[[nodiscard]] bool is_finite(const T& a) {
  return !exceeds(T(a * T(0)), T(0));
}

/// Whether they are known to be the same numbers.
template <Ring T>
[[nodiscard]] bool same(std::span<const T> a, std::span<const T> b) {
  return Ordered<T> && std::equal(a.begin(), a.end(), b.begin(),
                                  [](const T& x, const T& y) { return !exceeds(x, y) && !exceeds(y, x); });
}

}  // namespace detail

/// Takes gradient steps on `weights`, in place, until state.steps_done is `steps`. Each costs one call of the
/// objective, and each halving one more.
template <FieldScalar T, Objective<T> F>
DescentResult<T> descend(F&& objective, std::span<std::type_identity_t<T>> weights, DescentState<T>& state,
                         std::uint64_t steps, const DescentObserver<std::type_identity_t<T>>& observer = {}) {
  std::vector<T> gradient(weights.size(), T(0));
  std::vector<T> trial = gradient;
  std::vector<T> trial_gradient = gradient;
  T risk = objective(std::span<const T>(weights), std::span<T>(gradient));
  if (!state.first_risk) state.first_risk = risk;
  const T first_risk = *state.first_risk;
  // A start that is already the best may be left by a rounding error.
  const T clearly_worse = first_risk + T(first_risk / T(1000));
  const T hopeless = first_risk * T(1'000'000);
  const auto end = [&](DescentEnd how) {
    const bool failed = detail::exceeds(risk, clearly_worse) || !detail::is_finite(risk);
    return DescentResult<T>{failed ? DescentEnd::diverged : how, risk};
  };

  while (true) {
    if (detail::exceeds(risk, hopeless) || !detail::is_finite(risk)) return end(DescentEnd::diverged);
    const bool go_on = !observer || observer({state, risk, weights});
    if (state.steps_done >= steps) return end(DescentEnd::finished);
    if (!go_on) return end(DescentEnd::stopped);

    while (true) {
      gradient_step(weights, gradient, state.step, trial);
      if (detail::same<T>(trial, weights)) return end(DescentEnd::converged);
      T trial_risk = objective(std::span<const T>(trial), std::span<T>(trial_gradient));
      if (state.rule == StepRule::constant || !detail::exceeds(trial_risk, risk)) {
        risk = std::move(trial_risk);
        break;
      }
      // No step is small enough for a gradient that is not a number.
      if (!detail::is_finite(state.step) || !std::all_of(gradient.begin(), gradient.end(), detail::is_finite<T>)) {
        return end(DescentEnd::diverged);
      }
      state.step = state.step / T(2);
    }
    std::swap_ranges(trial.begin(), trial.end(), weights.begin());
    gradient.swap(trial_gradient);
    ++state.steps_done;
  }
}

}  // namespace squasher
