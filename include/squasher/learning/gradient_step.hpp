#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include "squasher/core/scalar.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {

/// result = weights - step * gradient: the step of both papers, in any arithmetic. `result` may be `weights`.
/// Throws InputError unless the three have one length.
template <Ring T>
void gradient_step(std::span<const std::type_identity_t<T>> weights, std::span<const std::type_identity_t<T>> gradient,
                   const T& step, std::span<std::type_identity_t<T>> result) {
  if (gradient.size() != weights.size() || result.size() != weights.size()) {
    throw InputError("a gradient step needs one derivative per weight");
  }
  for (std::size_t i = 0; i < weights.size(); ++i) result[i] = weights[i] - T(step * gradient[i]);
}

/// weights -= step * gradient.
template <Ring T>
void gradient_step(std::span<std::type_identity_t<T>> weights, std::span<const std::type_identity_t<T>> gradient,
                   const T& step) {
  gradient_step<T>(weights, gradient, step, weights);
}

}  // namespace squasher
