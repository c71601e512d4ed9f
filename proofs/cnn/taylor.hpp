#pragma once

// Taylor coefficients of a subnet along a line. A truncated power series is one more scalar for the forward pass.

#include <span>

#include "common/vectors.hpp"
#include "squasher/core/dense.hpp"

namespace squasher::cnn {

/// The coefficients 0 ... order of t -> g(centre + t direction), for a subnet g with these layers and weights.
[[nodiscard]] proofs::Vector taylor_coefficients(std::span<const Layer> layers, std::span<const Exact> weights,
                                                 const proofs::Vector& centre, const proofs::Vector& direction,
                                                 std::size_t order, Bits bits);

}  // namespace squasher::cnn
