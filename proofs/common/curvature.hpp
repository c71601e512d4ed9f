#pragma once

// Local Lipschitz constants of a risk's gradient, from enclosures of its Hessian. They do not rest on the papers'
// lemmas, whose constants would allow only steps too short to show anything.

#include "common/networks.hpp"

namespace squasher::proofs {

/// The empirical risk of a network of this shape, as a function of the weights.
struct Risk {
  Shape shape;
  Samples<Exact> samples;
  Exact ridge = Exact(0);
};

/// Bounds the Hessian's norm on a box of weights.
[[nodiscard]] Interval lipschitz_on_box(const Risk& risk, const Vector& box, Bits bits);

/// Assumes the regression paper's (11) between two iterates of gradient descent.
void assume_lipschitz_on_segment(Trial& trial, const Risk& risk, const Iterate& from, const Iterate& to,
                                 const Interval& L);

}  // namespace squasher::proofs
