#pragma once

// Lemmas 3 and 4 of the CNN paper with explicit constants: how large and how smooth the gradient of the risk (8) is.
// Pixels and labels lie in [0, 1]. Nothing here depends on the size of the image.

#include "squasher/scalars/interval.hpp"
#include "squasher/theory/cnn_setting.hpp"

namespace squasher::cnn {

/// Bounds on one subnet's derivatives in its weights.
struct SubnetBounds {
  Interval gradient;  ///< G, in the Euclidean norm
  Interval hessian;   ///< H, in the spectral norm
};

/// For filters of layers 2 ... L at most B in size. Biases and layer 1 are free.
[[nodiscard]] SubnetBounds subnet_bounds(const Topology& topology, const Interval& B, Bits bits);

/// The networks of K subnets whose outer weights are at most gamma, and whose later filters at most B, in size.
struct WeightRange {
  Interval K;
  Interval gamma;
  Interval B;
};

struct RiskBounds {
  Interval gradient;   ///< (G3) = 2 sqrt(K) ((K gamma + 1) sqrt(1 + gamma^2 G^2) + c4 gamma)
  Interval lipschitz;  ///< (G4) = 2K (1 + gamma^2 G^2) + 2 (K gamma + 1) (G + gamma H) + 2 c4
};

/// The norm of the risk's gradient, and a Lipschitz constant of that gradient, on the whole range.
[[nodiscard]] RiskBounds risk_bounds(const Topology& topology, const WeightRange& range, const Rational& c4, Bits bits);

/// The constants of Lemmas 3 and 4, which are (G3) and (G4) at K = gamma = B = 1.
[[nodiscard]] Interval c8(const Topology& topology, const Rational& c4, Bits bits);
[[nodiscard]] Interval c10(const Topology& topology, const Rational& c4, Bits bits);

}  // namespace squasher::cnn
