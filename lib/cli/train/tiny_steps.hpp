#pragma once

// Descent with a step below the range of double, such as the paper's lambda_n.

#include "squasher/learning/train.hpp"
#include "squasher/scalars/real.hpp"

namespace squasher::cli {

/// A double's digits, with an exponent that holds the step.
using WideReal = Real<16>;

/// As `train`, which would do all its arithmetic in MPFR. Here the gradients come from `WideBall`, on the SIMD path.
/// `options.state` must be set.
TrainResult<WideReal> train_with_tiny_steps(Network<WideReal>& network, const Samples<double>& samples,
                                            const TrainOptions<WideReal>& options);

}  // namespace squasher::cli
