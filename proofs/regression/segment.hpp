#pragma once

#include "regression/cases.hpp"

namespace squasher::regression {

/// Assumes (11) for the empirical risk between two iterates of gradient descent. It is proved from an enclosure of the
/// Hessian, times the direction of the step, on a box around the segment. So it does not rest on Lemma 6, whose
/// constant would allow only steps too short to show anything.
void assume_lipschitz_on_segment(Trial& trial, const Shape& shape, const Samples<Exact>& samples,
                                 const proofs::Iterate& from, const proofs::Iterate& to, const Interval& L);

}  // namespace squasher::regression
